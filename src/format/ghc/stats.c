/* The garbage collector's statistics from +RTS -S. */
#include "base/spill.h"
#include "format/ghc/rate.h"
#include "format/ghc/stats_row.h"
#include "format/parser.h"

enum { RESIDENCY = STATS_FIELDS, ALLOC_RATE, GC_SHARE };

struct stats {
    bool has_rows;
    bool in_summary;
    double time;
    struct rate_window allocation;
    struct rate_window collecting;

    /*
     * Nothing says which generation is the oldest, except a -G in the title. It is the highest one
     * seen, but zero only if the run ends so; until then such rows wait in the spill log.
     */
    int64_t oldest;
    struct spill_log undecided;

    struct buffer title; /* for the run that is about to begin */
    bool has_first_piece;
    struct stats_row first_piece;
    struct buffer hidden_piece; /* its text, if it was taken out of the output */
    struct buffer open_output;  /* the start of a line that a row interrupted */
};

static const struct run_spec run = {
    .format = "stats",
    .marks_end = true,
    .has_command_title = true,
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .default_column = "live",
    .empty_hint = "No garbage collection yet.",
    .empty_end_hint = "The run ended before the first garbage collection.",
};

static const struct column_spec columns[] = {
    {.name = "alloc", .unit = UNIT_BYTES, .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "copied", .unit = UNIT_BYTES, .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "live", .unit = UNIT_BYTES, .judged_by = "residency"},
    {.name = "gc-cpu", .unit = UNIT_SECONDS, .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "gc-elapsed", .unit = UNIT_SECONDS, .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "cpu", .unit = UNIT_SECONDS, .judged_by = "residency"},
    {.name = "elapsed", .unit = UNIT_SECONDS, .judged_by = "residency"},
    {.name = "faults-gc", .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "faults-mut", .kind = COLUMN_FLOW, .judged_by = "residency"},
    {.name = "gen", .stepped = true, .judged_by = "residency"},
    [RESIDENCY] = {.name = "residency",
                   .unit = UNIT_BYTES,
                   .overlay = true,
                   .samples_major_collections = true,
                   .bounded_by = "live",
                   .meter = "residency"},
    [ALLOC_RATE] = {.name = "alloc-rate",
                    .unit = UNIT_BYTES_PER_SECOND,
                    .judged_by = "residency",
                    .meter = "alloc"},
    [GC_SHARE] = {.name = "gc-share",
                  .unit = UNIT_PERCENT,
                  .judged_by = "residency",
                  .meter = "GC"},
};

static bool is_first_heading(struct str line)
{
    return str_is(str_word(&line), "Alloc") && str_starts(str_word(&line), "Co") &&
           str_is(str_word(&line), "Live");
}

static bool claims_line(struct str line)
{
    struct stats_row row;
    return is_first_heading(line) || stats_read_old_row(line, &row) ||
           stats_take_second_piece(&line, &row);
}

static void send_rates(struct parser *parser, double allocated, double collected, bool last)
{
    struct stats *stats = parser->state;
    double rate;
    if (rate_add(&stats->allocation, stats->time, allocated, last, &rate))
        parser_send_value(parser, ALLOC_RATE, stats->time,
                          (struct decimal){round_saturating(rate), 0});
    /* Times are rounded to milliseconds, which can take a share past the whole. */
    if (rate_add(&stats->collecting, stats->time, collected, last, &rate))
        parser_send_value(parser, GC_SHARE, stats->time,
                          (struct decimal){round_saturating(MIN(rate, 1) * 1e4), 2});
}

static void send_major(struct parser *parser, double time, int64_t live)
{
    parser_send_value(parser, RESIDENCY, time, (struct decimal){live, 0});
    TELL(parser, add_marker, time, STR("major GC"), true);
}

static void begin_run(struct parser *parser)
{
    struct stats *stats = parser->state;
    if (stats->has_rows)
        send_rates(parser, 0, 0, true);
    spill_free(&stats->undecided);
    stats->has_rows = stats->in_summary = false;
    stats->allocation = stats->collecting = (struct rate_window){0};
    stats->time = 0;
    parser_begin_run(parser, &run, columns, COUNT_OF(columns));

    struct buffer title = {0};
    stats->oldest = 1;
    bool is_for_runtime = false;
    for (struct str rest = buffer_str(&stats->title); str_trim(rest).length > 0;) {
        struct str word = str_word(&rest);
        str_take(&word, "'");
        str_take_end(&word, "'");
        buffer_separate(&title, " ");
        buffer_add(&title, word);
        int64_t generations;
        is_for_runtime = str_is(word, "+RTS") || (is_for_runtime && !str_is(word, "-RTS"));
        if (is_for_runtime && str_take(&word, "-G") && parse_count(word, &generations) == NUMBER_OK)
            stats->oldest = MAX(generations, 1) - 1;
    }
    TELL(parser, set_title, buffer_str(&title));
    buffer_free(&title);
    buffer_truncate(&stats->title, 0);
}

static void classify_generation(struct parser *parser, int64_t generation, int64_t live)
{
    struct stats *stats = parser->state;
    if (generation > stats->oldest) {
        stats->oldest = generation;
        TELL(parser, clear_column, RESIDENCY);
        parser->sink->ops->clear_ticks(parser->sink);
    }
    if (generation == stats->oldest)
        send_major(parser, stats->time, live);

    const bool only_generation_zero = !stats->has_rows || spill_length(&stats->undecided) > 0;
    if (generation > 0) {
        spill_free(&stats->undecided);
    } else if (only_generation_zero && stats->oldest > 0) {
        spill_write(&stats->undecided, &stats->time, sizeof stats->time);
        spill_write_number(&stats->undecided, live);
    }
}

static void send_row(struct parser *parser, const struct stats_row *row)
{
    struct stats *stats = parser->state;
    const double time = decimal_value(row->fields[STATS_ELAPSED]);
    if (!parser->names || stats->in_summary || time < stats->time / 2)
        begin_run(parser);
    stats->time = MAX(time, stats->time);

    for (size_t field = 0; field < STATS_FIELDS; field++)
        parser_send_value(parser, field, stats->time, row->fields[field]);
    classify_generation(parser, row->fields[STATS_GENERATION].digits,
                        row->fields[STATS_LIVE].digits);
    send_rates(parser, decimal_value(row->fields[STATS_ALLOC]),
               decimal_value(row->fields[STATS_GC_ELAPSED]), false);
    stats->has_rows = true;
}

/* A run always ends with a major collection, so if all were of generation 0 it ran with -G1. */
static void begin_summary(struct parser *parser)
{
    struct stats *stats = parser->state;
    spill_require_whole(&stats->undecided);
    struct spill_reader reader = spill_reader_at(&stats->undecided, 0);
    while (!spill_reader_done(&reader)) {
        double time;
        spill_read(&reader, &time, sizeof time);
        send_major(parser, time, spill_read_number(&reader));
    }
    spill_reader_free(&reader);
    spill_free(&stats->undecided);
    send_rates(parser, 0, 0, true);
    stats->in_summary = true;
    parser_end_run(parser);
}

static void add_output(struct parser *parser, struct str text, bool ends_line)
{
    struct buffer *line = &((struct stats *)parser->state)->open_output;
    buffer_add(line, text);
    if (!ends_line && line->length < MAX_LINE_BYTES)
        return;
    if (str_trim(buffer_str(line)).length == 0)
        TELL(parser, add_output, buffer_str(line));
    parser_pass_over(parser, buffer_str(line));
    buffer_truncate(line, 0);
}

/* What looked like a first piece was the program's own text after all. */
static void output_first_piece(struct parser *parser)
{
    struct stats *stats = parser->state;
    if (stats->has_first_piece && stats->hidden_piece.length > 0)
        add_output(parser, buffer_str(&stats->hidden_piece), true);
    stats->has_first_piece = false;
}

static void add_output_around(struct parser *parser, struct str text, struct str piece,
                              bool ends_line)
{
    add_output(parser, str_between(text.at, piece.at), false);
    add_output(parser, str_between(str_end(piece), str_end(text)), ends_line);
}

static bool read_row(struct parser *parser, struct str line)
{
    struct stats *stats = parser->state;
    struct stats_row row;
    struct str piece;
    if (stats_read_old_row(line, &row)) {
        send_row(parser, &row);
        return true;
    }
    if (!stats_take_second_piece(&line, &row))
        return false;

    if (stats_find_first_piece(line, &row, &piece)) {
        output_first_piece(parser);
        add_output_around(parser, line, piece, false);
    } else if (stats_take_last_three(&line, &row)) {
        output_first_piece(parser);
        add_output(parser, line, false);
    } else if (stats->has_first_piece) {
        memcpy(row.fields, stats->first_piece.fields, STATS_GC_CPU * sizeof row.fields[0]);
        stats->has_first_piece = false;
        add_output(parser, str_trim(line), false);
    } else if (stats_read_first_three(line, &row)) {
        add_output(parser, line, true);
    } else {
        return false;
    }
    send_row(parser, &row);
    return true;
}

static bool is_summary_line(struct str line)
{
    static const char *const marks[] = {
        " bytes ",      "memory in use", "Tot time",       " colls,", " syncs,",
        "concurrent,",  " time ",        "TASKS:",         "SPARKS:", "Alloc rate",
        "Productivity", "work balance",  "collections in",
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (str_has(line, marks[i]))
            return true;
    }
    return str_trim(line).length == 0;
}

static bool read_runtime_line(struct parser *parser, struct str line)
{
    struct stats *stats = parser->state;
    const struct str trimmed = str_trim(line);
    if (is_first_heading(line)) {
        if (!parser->names || stats->has_rows)
            begin_run(parser);
    } else if (str_has(line, " +RTS ") &&
               (!parser->names || stats->in_summary || line.at[0] == '\'')) {
        buffer_set(&stats->title, line);
    } else if (parser->names && !stats->in_summary && !parser->line_is_cut &&
               stats_is_exit_line(line)) {
        begin_summary(parser);
    } else if (parser->names && str_ends(trimmed, " bytes allocated in the heap")) {
        if (!stats->in_summary)
            begin_summary(parser);
        TELL(parser, add_output, line);
    } else if (stats->in_summary && is_summary_line(line)) {
        TELL(parser, add_output, line);
    } else {
        return (str_starts(trimmed, "bytes ") && str_has(line, " elap")) ||
               str_starts(trimmed, "Collector: ") || str_starts(trimmed, "# sync ");
    }
    return true;
}

static void read_line(struct parser *parser, struct str line)
{
    struct stats *stats = parser->state;
    struct stats_row row;
    struct str piece;
    if (read_row(parser, line) || read_runtime_line(parser, line))
        return;

    const bool is_exact = stats_find_first_piece(line, &row, &piece);
    if (is_exact || (!stats->has_first_piece && stats_read_first_three(line, &row))) {
        output_first_piece(parser);
        stats->has_first_piece = true;
        stats->first_piece = row;
        buffer_set(&stats->hidden_piece, is_exact ? piece : STR(""));
    }
    if (parser->line_is_cut && parser->names && !stats->in_summary &&
        (is_exact || str_all_digits(str_head(str_trim(line), 1)))) {
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a row");
        stats->has_first_piece = false;
    } else if (is_exact) {
        add_output_around(parser, line, piece, true);
    } else {
        add_output(parser, line, true);
    }
}

static void resync(struct parser *parser)
{
    ((struct stats *)parser->state)->has_first_piece = false;
}

static void finish(struct parser *parser)
{
    struct stats *stats = parser->state;
    output_first_piece(parser);
    if (stats->open_output.length > 0)
        add_output(parser, STR(""), true);
    if (stats->has_rows)
        send_rates(parser, 0, 0, true);
}

static void release(struct parser *parser)
{
    struct stats *stats = parser->state;
    spill_free(&stats->undecided);
    buffer_free(&stats->title);
    buffer_free(&stats->hidden_piece);
    buffer_free(&stats->open_output);
}

const struct format stats_format = {
    .name = "stats",
    .state_size = sizeof(struct stats),
    .claims_line = claims_line,
    .line = read_line,
    .resync = resync,
    .finish = finish,
    .release = release,
    .mixes_output = true,
    .resumes = true,
};
