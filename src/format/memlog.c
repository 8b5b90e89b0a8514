/* Nit's memory.log: allocations and frees by class, added up in slices as memplot does. */
#include <stdlib.h>

#include "base/scan.h"
#include "format/parser.h"

enum counter { SIZE_TOTAL, COUNT_TOTAL, ALLOC_SIZE, ALLOC_COUNT, FREE_SIZE, FREE_COUNT, COUNTERS };
enum { NANOSECOND_PLACES = 6 }; /* of a time in milliseconds */

struct class
{
    int64_t counters[COUNTERS];
};

struct memlog {
    int64_t slice_nanoseconds;
    int64_t slice;
    bool has_frees;
    struct class *classes; /* by name */
    size_t class_count;
    size_t class_capacity;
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
    return split_event(line, &event) &&
           (line.at[1] == '\t' || (!event.is_free && !str_has(event.tag, " ")));
}

static void define_columns(struct parser *parser)
{
    const struct memlog *log = parser->state;
    for (size_t i = 0; i < COUNTERS; i++) {
        struct column_spec spec = columns[i];
        spec.banded = true;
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
    const double seconds = parser->slice > 0 ? parser->slice : 0.1;
    *log = (struct memlog){
        .slice_nanoseconds = MAX(round_saturating(seconds * NANOSECONDS_PER_SECOND), 1),
    };
    parser_begin_run(parser, &run, NULL, 0);
    define_columns(parser);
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

    const double start = (double)(log->slice * log->slice_nanoseconds) / NANOSECONDS_PER_SECOND;
    for (size_t counter = 0; counter < COUNTERS; counter++) {
        for (size_t i = 0; i < log->class_count; i++) {
            int64_t *value = &log->classes[i].counters[counter];
            if (*value != 0)
                sample_builder_add(&parser->sample, (name_id)i, *value);
            if (columns[counter].kind == COLUMN_FLOW)
                *value = 0;
        }
        parser_send_sample(parser, counter, start);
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
    for (; log->slice < slice && !parser->failed; log->slice++)
        send_slice(parser);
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

/* Reads `wanted` plain events of known classes. False if it stops before that. */
static bool read_known_events(struct parser *parser, const char **at, const char *end,
                              size_t wanted)
{
    const struct memlog *log = parser->state;
    const char *starts[NAME_BATCH + 1] = {*at};
    struct str tags[NAME_BATCH];
    int64_t sizes[NAME_BATCH];
    name_id names[NAME_BATCH];
    /* Signs come in no order, so they are tested without a branch. */
    const char other_sign = log->has_frees ? '-' : '+';
    size_t count = 0;
    for (const char *line = *at; count < wanted && line < end; starts[++count] = line) {
        if (((line[0] ^ '+') * (line[0] ^ other_sign)) != 0 || line[1] != '\t')
            break;
        const char *tab = scan_count(line + 2, end, &sizes[count]);
        if (tab == line + 2 || *tab != '\t')
            break;
        const char *newline = scan_until_newline(line, end);
        tags[count] = str_between(tab + 1, newline - (newline[-1] == '\r'));
        line = newline + 1;
    }
    if (count == 0)
        return false;

    names_find_batch(parser->names, tags, count, names);
    size_t taken = 0;
    for (; taken < count && names[taken] < log->class_count; taken++)
        count_event(parser, names[taken], *starts[taken] == '-', sizes[taken]);
    parser->line += taken;
    *at = starts[taken];
    return taken == wanted;
}

/* Batches start small, since a new class wastes the rest of its batch. */
static const char *read_events(struct parser *parser, const char *at, const char *end)
{
    for (size_t batch = 2; parser->names && read_known_events(parser, &at, end, batch);)
        batch = MIN(2 * batch, (size_t)NAME_BATCH);
    return at;
}

static void finish(struct parser *parser)
{
    if (parser->names)
        send_slice(parser);
}

static void release(struct parser *parser)
{
    free(((struct memlog *)parser->state)->classes);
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
