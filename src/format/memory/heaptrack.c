/* heaptrack's data: every allocation and release of a program, added up by stack. */
#include <stdlib.h>

#include "format/lines.h"
#include "format/memory/heaptrack.h"
#include "format/memory/heaptrack_sampler.h"
#include "format/memory/heaptrack_stacks.h"

enum { NEWEST_VERSION = 3, FIRST_WITH_LENGTHS = 3, LONGEST_NUMBER = 16 };

#define NO_KIND SIZE_MAX

/* Allocations of one size from one stack. */
struct kind {
    int64_t size;
    uint64_t live;
    uint32_t account;
};

struct heaptrack {
    uint64_t version;
    bool is_in_command; /* whose arguments may hold newlines */
    bool has_end_mark;
    bool is_lost;
    bool awaits_next;  /* the next header goes on with this run */
    int64_t own_start; /* of the present program on the run's clock; zero for the first */
    int64_t page_bytes;
    struct heaptrack_stacks stacks;
    struct kind *kinds; /* numbered from 0 */
    size_t kind_count;
    size_t kind_capacity;

    size_t latest_kind; /* of the last event, if that was an allocation */
    struct heaptrack_sampler sampler;
};

static const struct run_spec run = {
    .format = "heaptrack",
    .marks_end = true,
    .has_command_title = true,
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .empty_hint = "No sample is complete yet. heaptrack writes its data 4 KiB at a time.",
};

static const struct column_spec columns[HEAPTRACK_COLUMNS] = {
    [HEAPTRACK_MALLOC] = {.name = "malloc", .unit = UNIT_BYTES, .key = KEYED_BY_STACK},
    [HEAPTRACK_ALLOCATIONS] = {.name = "allocations", .kind = COLUMN_FLOW, .key = KEYED_BY_STACK},
    [HEAPTRACK_TEMPORARY] = {.name = "temporary", .kind = COLUMN_FLOW, .key = KEYED_BY_STACK},
    [HEAPTRACK_RESIDENT] = {.name = "rss",
                            .unit = UNIT_BYTES,
                            .is_resident_memory = true,
                            .meter = "rss"},
};

/* A digit's value plus one, so that every other byte is zero. */
static const uint8_t digit_after[UINT8_MAX + 1] = {
    ['0'] = 1, ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9, ['9'] = 10, ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

/* Takes a hexadecimal number, and the blank after it. */
static bool take_number(struct str *text, uint64_t *number)
{
    const struct str digits = str_cut(text, ' ');
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!digit_after[(uint8_t)digits.at[i]])
            return false;
        *number = *number << 4 | (digit_after[(uint8_t)digits.at[i]] - 1U);
    }
    return digits.length > 0 && digits.length <= LONGEST_NUMBER;
}

static bool is_number(struct str text, uint64_t *number)
{
    return take_number(&text, number) && text.length == 0;
}

static bool is_version_line(struct str line, uint64_t *version)
{
    uint64_t release;
    return str_take(&line, "v ") && take_number(&line, &release) && is_number(line, version);
}

static bool resembles(struct str start)
{
    uint64_t version;
    return is_version_line(lines_take(&start), &version) &&
           (str_starts(start, "X ") || str_starts(start, "x ") || str_starts(start, "I "));
}

/* The preloaded library is among the first strings. */
static bool claims_line(struct str line)
{
    uint64_t length;
    return str_take(&line, "s ") && take_number(&line, &length) && length == line.length &&
           str_has(line, "/libheaptrack_");
}

/* ---- The clock and resident memory ---- */

static bool read_clock(struct parser *parser, struct str text)
{
    struct heaptrack *track = parser->state;
    uint64_t clock;
    if (!is_number(text, &clock) || clock > INT64_MAX / NANOSECONDS_PER_SECOND)
        return false;
    clock += (uint64_t)track->own_start;
    if ((int64_t)clock < track->sampler.clock)
        return false;
    if ((int64_t)clock > track->sampler.clock)
        heaptrack_sampler_advance(&track->sampler, parser, (int64_t)clock);
    return true;
}

static bool read_resident(struct parser *parser, struct str text)
{
    const struct heaptrack *track = parser->state;
    uint64_t pages;
    int64_t bytes;
    if (!is_number(text, &pages) || track->page_bytes == 0 ||
        __builtin_mul_overflow(pages, track->page_bytes, &bytes))
        return false;
    if (!parser->is_monitored)
        parser_send_value(parser, HEAPTRACK_RESIDENT, (double)track->sampler.clock / 1000,
                          (struct decimal){bytes, 0});
    return true;
}

/* ---- Definitions. They are known by position, so even a damaged one takes its number. ---- */

static void note_missing(struct parser *parser, const char *what)
{
    parser_note(parser, NOTE_DAMAGE,
                "it refers to %s that is not defined; names and sizes from "
                "here on may be wrong",
                what);
}

/* What is not defined counts as unknown. */
static size_t checked(struct parser *parser, uint64_t number, size_t count, const char *what)
{
    if (number <= count)
        return (size_t)number;
    note_missing(parser, what);
    return 0;
}

static bool read_string(struct parser *parser, struct str text)
{
    struct heaptrack *track = parser->state;
    uint64_t length;
    const bool is_sound = track->version < FIRST_WITH_LENGTHS ||
                          (take_number(&text, &length) && length == text.length);
    heaptrack_add_string(&track->stacks, is_sound ? text : STR(""));
    return is_sound;
}

static bool take_string(struct parser *parser, struct str *text, size_t *string)
{
    const struct heaptrack *track = parser->state;
    uint64_t number;
    if (!take_number(text, &number))
        return false;
    *string = checked(parser, number, track->stacks.string_count, "a string");
    return true;
}

/* "FUNCTION [FILE LINE]", or nothing. */
static bool take_symbol(struct parser *parser, struct str *text, struct heaptrack_symbol *symbol)
{
    uint64_t line = 0;
    const bool is_sound = text->length == 0 ||
                          (take_string(parser, text, &symbol->function) &&
                           (text->length == 0 || (take_string(parser, text, &symbol->file) &&
                                                  take_number(text, &line) && line <= UINT32_MAX)));
    symbol->line = (uint32_t)line;
    return is_sound;
}

static bool read_instruction(struct parser *parser, struct str text)
{
    struct heaptrack *track = parser->state;
    struct heaptrack_symbol symbol = {0};
    uint64_t address;
    bool is_sound = take_number(&text, &address) && take_string(parser, &text, &symbol.module);
    do {
        is_sound = is_sound && take_symbol(parser, &text, &symbol);
        if (is_sound)
            heaptrack_add_frame(&track->stacks, symbol);
        if (track->stacks.texts.bytes > MAX_NAME_BYTES)
            parser_note(parser, NOTE_FAILURE, "more than the limit of %d MiB of names",
                        MAX_NAME_BYTES / MIB);
    } while (is_sound && text.length > 0 && !parser->failed);
    heaptrack_end_instruction(&track->stacks);
    return is_sound;
}

static bool read_trace(struct parser *parser, struct str text)
{
    struct heaptrack_stacks *stacks = &((struct heaptrack *)parser->state)->stacks;
    uint64_t instruction;
    uint64_t parent;
    const bool is_sound = take_number(&text, &instruction) && is_number(text, &parent);
    if (!is_sound)
        instruction = parent = 0;
    const size_t known = checked(parser, instruction, stacks->instruction_count, "an instruction");
    heaptrack_add_trace(stacks, parser, known,
                        checked(parser, parent, stacks->trace_count, "a stack"));
    return is_sound;
}

static void add_kind(struct parser *parser, int64_t size, size_t trace)
{
    struct heaptrack *track = parser->state;
    const stack_id key = heaptrack_key(&track->stacks, parser, trace);
    if (key == NO_STACK)
        return;
    RESERVE(track->kinds, track->kind_capacity, track->kind_count + 1);
    track->kinds[track->kind_count++] =
        (struct kind){.size = size, .account = ledger_account_of(&track->sampler.ledger, key)};
}

static bool read_kind(struct parser *parser, struct str text)
{
    const struct heaptrack *track = parser->state;
    uint64_t size;
    uint64_t trace;
    const bool is_sound = take_number(&text, &size) && size <= INT64_MAX && is_number(text, &trace);
    if (!is_sound)
        size = trace = 0;
    add_kind(parser, (int64_t)size, checked(parser, trace, track->stacks.trace_count, "a stack"));
    return is_sound;
}

/* ---- Events ---- */

/* False if it cannot have happened. */
static inline bool count_event(struct heaptrack *track, bool is_release, size_t number)
{
    struct kind *kind = &track->kinds[number];
    if (is_release ? kind->live == 0 : kind->size > INT64_MAX - track->sampler.ledger.total)
        return false;
    if (is_release) {
        kind->live--;
        ledger_release(&track->sampler.ledger, kind->account, kind->size,
                       track->latest_kind == number);
    } else {
        kind->live++;
        ledger_allocate(&track->sampler.ledger, kind->account, kind->size);
    }
    track->latest_kind = is_release ? NO_KIND : number;
    track->sampler.has_events = true;
    return true;
}

static bool read_event(struct parser *parser, bool is_release, struct str text)
{
    struct heaptrack *track = parser->state;
    uint64_t number;
    if (!is_number(text, &number))
        return false;
    if (number >= track->kind_count) {
        note_missing(parser, "an allocation");
        /* A kind is defined just before its first use. With that line lost, the others keep place.
         */
        if (number == track->kind_count && !is_release)
            add_kind(parser, 0, 0);
    }
    if (number >= track->kind_count || count_event(track, is_release, (size_t)number))
        return true;
    if (is_release)
        parser_note(parser, NOTE_DAMAGE, "a release of what is not allocated is left out");
    else
        parser_note(parser, NOTE_FAILURE, "the heap's size overflows the limit of 63 bits");
    return true;
}

static const char *read_events(struct parser *parser, const char *at, const char *end)
{
    struct heaptrack *track = parser->state;
    if (track->is_lost || track->is_in_command)
        return at;
    uint64_t lines = 0;
    for (; at < end && (at[0] == '+' || at[0] == '-') && at[1] == ' '; lines++) {
        const char *digits = at + 2;
        size_t length = 0;
        uint64_t number = 0;
        for (uint8_t digit; (digit = digit_after[(uint8_t)digits[length]]); length++)
            number = number << 4 | (digit - 1U);
        if (digits[length] != '\n' || length == 0 || length > LONGEST_NUMBER ||
            number >= track->kind_count || !count_event(track, at[0] == '-', (size_t)number))
            break;
        at = digits + length + 1;
    }
    parser->line += lines;
    return at;
}

/* ---- Runs ---- */

static void release(struct parser *parser)
{
    struct heaptrack *track = parser->state;
    heaptrack_stacks_free(&track->stacks);
    ledger_free(&track->sampler.ledger);
    free(track->kinds);
}

static void finish(struct parser *parser)
{
    struct heaptrack *track = parser->state;
    if (!parser->names || parser->failed)
        return;
    heaptrack_sampler_finish(&track->sampler, parser);
    if (track->has_end_mark)
        parser_end_run(parser);
    else if (!track->is_lost)
        parser_note(
            parser, NOTE_UNFINISHED,
            "heaptrack's end mark is missing, so what is live at the end may not have leaked");
}

/* The time between two programs is left out, as their heaps have none of it. */
static void go_on_with_next(struct parser *parser, uint64_t version)
{
    struct heaptrack *track = parser->state;
    if (track->own_start == 0)
        parser_note(parser, NOTE_HINT,
                    "Several programs follow one another, and findings are drawn from all of them "
                    "together. To judge one, run it alone or give its --range.");
    heaptrack_sampler_finish(&track->sampler, parser);
    release(parser);
    const int64_t start = track->sampler.clock + 1;
    *track = (struct heaptrack){
        .version = version,
        .latest_kind = NO_KIND,
        .own_start = start,
        .sampler = {.clock = start, .sample_clock = start, .peak = track->sampler.peak}};
}

static void begin_run(struct parser *parser, uint64_t version)
{
    struct heaptrack *track = parser->state;
    if (track->awaits_next) {
        go_on_with_next(parser, version);
    } else {
        finish(parser);
        release(parser);
        *track = (struct heaptrack){.version = version, .latest_kind = NO_KIND};
        parser_begin_run(parser, &run, columns,
                         parser->is_monitored ? HEAPTRACK_RESIDENT : HEAPTRACK_COLUMNS);
    }
    if (version == 0 || version > NEWEST_VERSION)
        parser_note(parser, NOTE_FAILURE,
                    "heaptop reads versions 1 to %d of heaptrack's format; convert this file with "
                    "heaptrack_print -M FILE",
                    NEWEST_VERSION);
}

static bool read_system(struct heaptrack *track, struct str text)
{
    uint64_t page_bytes;
    uint64_t pages;
    if (!take_number(&text, &page_bytes) || !is_number(text, &pages) || page_bytes > INT64_MAX)
        return false;
    track->page_bytes = (int64_t)page_bytes;
    return true;
}

static void read_comment(struct parser *parser, struct str line)
{
    struct heaptrack *track = parser->state;
    track->has_end_mark = track->has_end_mark || str_starts(line, "# strings: ");
    track->awaits_next = track->awaits_next || str_is(line, HEAPTRACK_NEXT_LINE);
    if (str_is(line, HEAPTRACK_FAILURE_LINE))
        parser_note(parser, NOTE_DAMAGE,
                    "heaptrack_interpret failed, and the rest is not recorded");
}

static void name_program(struct parser *parser, struct str command)
{
    const struct heaptrack *track = parser->state;
    if (track->own_start > 0) {
        const struct str path = str_word(&command);
        const char *slash = str_find_last(path, '/');
        TELL(parser, add_marker, (double)track->own_start / 1000,
             slash ? str_between(slash + 1, str_end(path)) : path, false);
    } else if (!parser->is_monitored) {
        TELL(parser, set_title, command);
    }
}

static bool read_record(struct parser *parser, char tag, struct str text)
{
    struct heaptrack *track = parser->state;
    switch (tag) {
    case '+':
    case '-':
        return read_event(parser, tag == '-', text);
    case 'c':
        return read_clock(parser, text);
    case 'R':
        return read_resident(parser, text);
    case 's':
        return read_string(parser, text);
    case 'i':
        return read_instruction(parser, text);
    case 't':
        return read_trace(parser, text);
    case 'a':
        return read_kind(parser, text);
    case 'I':
        return read_system(track, text);
    case 'X':
        track->is_in_command = track->page_bytes == 0 && track->stacks.string_count == 0;
        name_program(parser, text);
        return true;
    case 'x':
        if (track->stacks.string_count == 0)
            parser_note(parser, NOTE_FAILURE,
                        "this is the raw data of heaptrack -r; unpack it and pipe it through "
                        "heaptrack_interpret");
        return false;
    case 'S':
        parser_note(parser, NOTE_HINT, "The program's leak suppressions are not applied.");
        return true;
    default:
        return false;
    }
}

static void read_line(struct parser *parser, struct str line)
{
    struct heaptrack *track = parser->state;
    uint64_t version;
    if (track->is_lost)
        return;
    if (track->is_in_command && !str_starts(line, "I ") && !str_starts(line, "s "))
        return;
    track->is_in_command = false;
    if (parser->names && str_starts(line, "#"))
        read_comment(parser, line);
    else if (parser->names && parser->line_is_cut)
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a line, which is left out");
    else if (is_version_line(line, &version))
        begin_run(parser, version);
    else if (parser->names && str_is(line, "A"))
        TELL(parser, set_remark, "attached: earlier allocations are not counted");
    else if (!parser->names || line.length < 2 || line.at[1] != ' ' ||
             !read_record(parser, line.at[0], str_from(line, 2)))
        parser_skip(parser, line);
}

/* Every later figure would rest on the events and definitions that were dropped. */
static void resync(struct parser *parser)
{
    struct heaptrack *track = parser->state;
    track->is_lost = true;
    parser_note(parser, NOTE_DAMAGE, "heaptrack's data cannot be read beyond a gap");
}

const struct format heaptrack_format = {
    .name = "heaptrack",
    .state_size = sizeof(struct heaptrack),
    .claims_line = claims_line,
    .resembles = resembles,
    .line = read_line,
    .many_lines = read_events,
    .resync = resync,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
