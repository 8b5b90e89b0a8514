/* Nit's memory.log: allocations and frees by class, added up in slices as memplot does. */
#include <stdlib.h>

#include "base/scan.h"
#include "format/parser.h"

enum counter { SIZE_TOTAL, COUNT_TOTAL, ALLOC_SIZE, ALLOC_COUNT, FREE_SIZE, FREE_COUNT, COUNTERS };
enum { NANOSECOND_PLACES = 6 }; /* of a time in milliseconds */
enum { LONG_PAUSE = 100 };      /* slices; history need not keep each of them */

struct class
{
    int64_t counters[COUNTERS];
};

enum { MEMO_BITS = 13, SHORTEST_MEMO = 8, LONGEST_MEMO = 50 };

/* Most classes have one size, so the same few lines come again and again. */
struct memo {
    int64_t size;
    name_id name;
    bool is_free;
    uint8_t length;
    char line[LONGEST_MEMO];
};

struct memlog {
    int64_t slice_nanoseconds;
    int64_t slice;
    bool has_frees;
    struct class *classes; /* by name */
    size_t class_count;
    size_t class_capacity;
    struct memo *memos; /* by a hash of the line; a newer one replaces an older */
};

static const struct run_spec run = {
    .format = "memlog",
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .empty_hint = "No slice is complete yet. Nit writes its log 4 KiB at a time.",
};

static const struct column_spec columns[COUNTERS] = {
    [SIZE_TOTAL] = {.name = "siztot", .unit = UNIT_BYTES, .counts_in = "cpttot"},
    [COUNT_TOTAL] = {.name = "cpttot"},
    [ALLOC_SIZE] = {.name = "asiz", .unit = UNIT_BYTES, .kind = COLUMN_FLOW, .counts_in = "acpt"},
    [ALLOC_COUNT] = {.name = "acpt", .kind = COLUMN_FLOW},
    [FREE_SIZE] = {.name = "dsiz", .unit = UNIT_BYTES, .kind = COLUMN_FLOW, .counts_in = "dcpt"},
    [FREE_COUNT] = {.name = "dcpt", .kind = COLUMN_FLOW},
};

struct event {
    bool is_free;
    struct str size;
    struct str tag;
};

static bool split_event(struct str line, struct event *event)
{
    const struct str sign = str_word(&line);
    event->is_free = str_is(sign, "-");
    event->size = str_word(&line);
    event->tag = str_trim(line);
    struct str digits = event->size;
    str_take(&digits, "-");
    return (event->is_free || str_is(sign, "+")) && str_all_digits(digits) && event->tag.length > 0;
}

/* With blanks for tabs, "- 3 warnings" is more likely a list item than a free. */
static bool claims_line(struct str line)
{
    struct event event;
    const struct str text = str_from(line, str_indent(line));
    return (str_starts(text, "+") || str_starts(text, "-")) && split_event(line, &event) &&
           (line.at[1] == '\t' || (!event.is_free && !str_has(event.tag, " ")));
}

static void define_columns(struct parser *parser)
{
    const struct memlog *log = parser->state;
    for (size_t i = 0; i < COUNTERS; i++) {
        struct column_spec spec = columns[i];
        spec.key = KEYED_BY_NAME;
        spec.step = (double)log->slice_nanoseconds / NANOSECONDS_PER_SECOND;
        spec.cumulative = spec.kind == COLUMN_LEVEL && !log->has_frees;
        TELL(parser, define_column, i, &spec);
    }
    TELL(parser, set_remark, log->has_frees ? "" : "no frees logged: cumulative allocation");
}

static void begin_run(struct parser *parser)
{
    struct memlog *log = parser->state;
    free(log->classes);
    free(log->memos);
    const double seconds = parser->slice > 0 ? parser->slice : 0.1;
    *log = (struct memlog){
        .slice_nanoseconds = MAX(round_saturating(seconds * NANOSECONDS_PER_SECOND), 1),
        .memos = xcalloc((size_t)1 << MEMO_BITS, sizeof *log->memos),
    };
    parser_begin_run(parser, &run, NULL, 0);
    define_columns(parser);
}

static double slice_start(const struct memlog *log, int64_t slice)
{
    return (double)(slice * log->slice_nanoseconds) / NANOSECONDS_PER_SECOND;
}

/* Fills parser->sample. A flow starts again from zero. */
static void collect(struct parser *parser, size_t counter)
{
    struct memlog *log = parser->state;
    for (size_t i = 0; i < log->class_count; i++) {
        int64_t *value = &log->classes[i].counters[counter];
        if (*value != 0)
            sample_builder_add(&parser->sample, (name_id)i, *value);
        if (columns[counter].kind == COLUMN_FLOW)
            *value = 0;
    }
}

static void send_slice(struct parser *parser)
{
    struct memlog *log = parser->state;
    for (size_t i = 0; i < log->class_count; i++) {
        int64_t *counters = log->classes[i].counters;
        counters[COUNT_TOTAL] += counters[ALLOC_COUNT] - counters[FREE_COUNT];
        int64_t growth;
        if (__builtin_sub_overflow(counters[ALLOC_SIZE], counters[FREE_SIZE], &growth) ||
            __builtin_add_overflow(counters[SIZE_TOTAL], growth, &counters[SIZE_TOTAL]))
            parser->sample.overflowed = true;
    }

    for (size_t counter = 0; counter < COUNTERS; counter++) {
        collect(parser, counter);
        parser_send_sample(parser, counter, slice_start(log, log->slice));
    }
}

/* Slices without events: the totals stay, and the flows are empty. */
static void send_idle_slices(struct parser *parser, int64_t first, int64_t end)
{
    static const struct sample_changes none;
    const struct memlog *log = parser->state;
    for (size_t counter = 0; counter < COUNTERS && first < end && !parser->failed; counter++) {
        collect(parser, counter);
        struct sample sample = sample_built(&parser->sample, 0);
        if (columns[counter].kind == COLUMN_LEVEL && end - first > LONG_PAUSE)
            sample.changes = &none;
        for (int64_t slice = first; slice < end; slice++) {
            sample.time = slice_start(log, slice);
            TELL(parser, add_sample, counter, &sample);
        }
        TELL(parser, settle, counter);
        sample_builder_clear(&parser->sample);
    }
}

static bool read_time(struct parser *parser, struct str text)
{
    struct memlog *log = parser->state;
    int64_t time = 0;
    const enum number_status status = parse_scaled(str_trim(text), NANOSECOND_PLACES, &time);
    if (status == NUMBER_TOO_LARGE)
        time = INT64_MAX;
    if (status == NUMBER_BAD || time < 0)
        return false;
    if (!parser->names)
        begin_run(parser);

    /* A time on a slice's end still belongs to that slice. */
    const int64_t slice = time > 0 ? (time - 1) / log->slice_nanoseconds : 0;
    if (slice == 0 && log->slice > 1) {
        /* The clock is monotonic, so this is the log of another run. */
        send_slice(parser);
        begin_run(parser);
    }
    if (slice - log->slice > MAX_EMPTY_SLICES)
        parser_note(parser, NOTE_FAILURE,
                    "time jumps by more than the limit of %d slices; if that is real, give a "
                    "wider --slice",
                    MAX_EMPTY_SLICES);
    if (log->slice < slice && !parser->failed) {
        send_slice(parser);
        send_idle_slices(parser, log->slice + 1, slice);
        log->slice = slice;
    }
    return true;
}

static inline void count_event(struct parser *parser, name_id name, bool is_free, int64_t size)
{
    struct memlog *log = parser->state;
    /* Arithmetic, since a branch on the sign would be mispredicted. */
    int64_t *counters = log->classes[name].counters + (size_t)is_free * (FREE_SIZE - ALLOC_SIZE);
    int64_t *bytes = &counters[ALLOC_SIZE];
    counters[ALLOC_COUNT]++;
    if (__builtin_add_overflow(*bytes, size, bytes))
        parser->sample.overflowed = true;
}

static bool read_event(struct parser *parser, struct str line)
{
    struct memlog *log = parser->state;
    struct event event;
    struct decimal size;
    if (!split_event(line, &event) || !parser_decimal(parser, event.size, &size))
        return false;
    if (!parser->names)
        begin_run(parser);
    const name_id name = parser_band(parser, event.tag);
    if (name == NO_NAME)
        return true;

    log->class_count = MAX(log->class_count, name + (size_t)1);
    RESERVE(log->classes, log->class_capacity, log->class_count);
    if (event.is_free && !log->has_frees) {
        log->has_frees = true;
        define_columns(parser);
    }
    /* The logger prints sizes as signed 32-bit numbers. */
    const bool wrapped = size.digits < 0 && size.digits >= INT32_MIN;
    count_event(parser, name, event.is_free,
                wrapped ? size.digits + (INT64_C(1) << 32) : size.digits);
    return true;
}

static void read_line(struct parser *parser, struct str line)
{
    struct str rest = str_trim(line);
    if (parser->line_is_cut && rest.length > 0)
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a line, which is left out");
    else if (str_take(&rest, "#") ? !read_time(parser, rest) : !read_event(parser, line))
        parser_skip(parser, line);
}

/* False unless it is a plain event of a known class. A newline follows the line. */
static bool scan_event(const struct parser *parser, struct str line, struct memo *event)
{
    const struct memlog *log = parser->state;
    const char *end = str_end(line);
    event->is_free = line.at[0] == '-';
    if ((event->is_free ? !log->has_frees : line.at[0] != '+') || line.at[1] != '\t')
        return false;
    const char *tab = scan_count(line.at + 2, end, &event->size);
    if (tab == line.at + 2 || *tab != '\t')
        return false;
    event->name = names_find(parser->names, str_between(tab + 1, end - (end[-1] == '\r')));
    return event->name < log->class_count;
}

/* NULL if the line is too short or too long to be remembered. */
static inline struct memo *memo_for(const struct memlog *log, struct str line)
{
    if (line.length < SHORTEST_MEMO || line.length > LONGEST_MEMO)
        return NULL;
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    const size_t last = line.length - sizeof(uint64_t);
    uint64_t hash = scan_word(line.at) * odd;
    hash = (hash ^ scan_word(line.at + last / 2)) * odd;
    hash = (hash ^ scan_word(line.at + last)) * odd;
    return &log->memos[hash >> (64 - MEMO_BITS)];
}

static const char *read_events(struct parser *parser, const char *at, const char *end)
{
    const struct memlog *log = parser->state;
    if (!parser->names)
        return at;
    uint64_t lines = 0;
    for (; at < end; lines++) {
        const struct str line = str_between(at, scan_until_newline(at, end));
        struct memo *memo = memo_for(log, line);
        if (memo && memo->length == line.length && scan_same(memo->line, at, line.length)) {
            count_event(parser, memo->name, memo->is_free, memo->size);
        } else {
            struct memo event = {.length = (uint8_t)line.length};
            if (!scan_event(parser, line, &event))
                break;
            count_event(parser, event.name, event.is_free, event.size);
            if (memo) {
                *memo = event;
                memcpy(memo->line, at, line.length);
            }
        }
        at = str_end(line) + 1;
    }
    parser->line += lines;
    return at;
}

static void finish(struct parser *parser)
{
    if (parser->names)
        send_slice(parser);
}

static void release(struct parser *parser)
{
    struct memlog *log = parser->state;
    free(log->classes);
    free(log->memos);
}

const struct format memlog_format = {
    .name = "memlog",
    .state_size = sizeof(struct memlog),
    .claims_line = claims_line,
    .line = read_line,
    .many_lines = read_events,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
