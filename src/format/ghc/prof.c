/* GHC's time and allocation report, from +RTS -p and -P. Its flat table repeats its tree. */
#include <stdlib.h>

#include "format/ghc/prof_line.h"

#define UNREAD_FRAME "(not read)"

/* An open row. Shares are per mille, by PROF_TIME and PROF_ALLOC. */
struct level {
    int64_t unexplained[2]; /* its inherited share, less its own and its callees' */
    int64_t callees;
};

struct prof {
    enum { BEFORE_TITLE, AT_COMMAND, IN_HEADER, IN_TREE, AFTER_TREE } stage;
    struct prof_totals totals;
    int64_t wholes[2];
    bool has_time;
    bool has_alloc;
    struct prof_layout layout;
    struct centre_places places;
    struct level *levels;
    size_t depth;
    size_t capacity;
    bool has_rows;
    bool lacks_rows; /* and that has been said */
};

static bool claims_line(struct str line)
{
    struct str date;
    return prof_read_title(line, &date);
}

static void add_shares(struct parser *parser, const int64_t shares[2])
{
    const struct prof *prof = parser->state;
    for (size_t i = 0; i < 2; i++) {
        const int64_t whole = prof->wholes[i];
        const int64_t share = MAX(shares[i], 0);
        const int64_t rest = whole % WHOLE_PER_MILLE * share + WHOLE_PER_MILLE / 2;
        const int64_t cost = whole / WHOLE_PER_MILLE * share + rest / WHOLE_PER_MILLE;
        TELL(parser, add_cost, 0, i, (struct decimal){cost, 0});
    }
}

static void note_missing_rows(struct parser *parser, const char *sign)
{
    struct prof *prof = parser->state;
    if (!prof->lacks_rows)
        parser_note(parser, NOTE_DAMAGE, "rows of the tree are missing: %s", sign);
    prof->lacks_rows = true;
}

/*
 * Many callees of "0.0" can add up to much, and that must not pass for the caller's own cost.
 * Rounding explains half a unit for each figure; more than that was in rows that are missing.
 */
static void leave_row(struct parser *parser)
{
    struct prof *prof = parser->state;
    const struct level *level = &prof->levels[--prof->depth];
    const int64_t most = MAX(level->unexplained[PROF_TIME], level->unexplained[PROF_ALLOC]);
    if (most > 0) {
        const bool is_rounding = level->callees > 0 && 2 * most <= level->callees + 2;
        if (!is_rounding)
            note_missing_rows(parser, "a cost centre inherits more than its callees have");
        TELL(parser, enter, 0,
             parser_frame(parser, is_rounding ? STR("(rounding)") : STR(UNREAD_FRAME)), NO_NAME, 0);
        add_shares(parser, level->unexplained);
        TELL(parser, leave, 0, 0);
    }
    TELL(parser, leave, 0, 0);
}

static void leave_rows(struct parser *parser, size_t depth)
{
    while (((struct prof *)parser->state)->depth > depth)
        leave_row(parser);
}

static struct level *enter_row(struct parser *parser, struct centre_frame frame)
{
    struct prof *prof = parser->state;
    TELL(parser, enter, 0, frame.name, frame.module, 0);
    RESERVE(prof->levels, prof->capacity, prof->depth + 1);
    prof->levels[prof->depth] = (struct level){0};
    return &prof->levels[prof->depth++];
}

/* Stands in for a row, so that its callees go to no other. */
static void enter_unread_row(struct parser *parser)
{
    enter_row(parser, (struct centre_frame){parser_frame(parser, STR(UNREAD_FRAME)), NO_NAME});
}

static void take_row(struct parser *parser, const struct prof_row *row)
{
    struct prof *prof = parser->state;
    leave_rows(parser, row->depth);
    if (prof->depth < row->depth)
        note_missing_rows(parser, "this one has no caller");
    while (prof->depth < row->depth)
        enter_unread_row(parser);
    prof->has_rows = true;

    struct level *level = enter_row(parser, cost_centre_frame(&prof->places, parser, &row->centre));
    prof_add_exact(parser, &prof->totals, PROF_ENTRIES, row->entries);
    if (prof->layout.is_exact) {
        prof_add_exact(parser, &prof->totals, PROF_TIME, row->exact[PROF_TIME]);
        prof_add_exact(parser, &prof->totals, PROF_ALLOC, row->exact[PROF_ALLOC]);
        return;
    }
    add_shares(parser, row->inherited);
    for (size_t i = 0; i < 2; i++)
        level->unexplained[i] = row->inherited[i] - row->individual[i];
    if (row->depth == 0)
        return;
    level[-1].callees++;
    for (size_t i = 0; i < 2; i++)
        level[-1].unexplained[i] -= row->inherited[i];
}

static void end_report(struct parser *parser)
{
    struct prof *prof = parser->state;
    if (prof->stage == BEFORE_TITLE || prof->stage == AFTER_TREE)
        return;
    leave_rows(parser, 0);
    if (!prof->has_rows)
        parser_note(parser, NOTE_DAMAGE, "the report ends before its tree of cost centres");
    else if (prof->layout.is_exact)
        prof_check_sums(parser, &prof->totals);
    prof->stage = AFTER_TREE;
}

static void read_tree_line(struct parser *parser, struct str line)
{
    struct prof *prof = parser->state;
    struct prof_row row;
    if (str_starts(line, "Retainer sets ")) {
        end_report(parser);
    } else if (parser->line_is_cut) {
        /* Its last number may have lost digits. */
        parser_skip(parser, line);
        prof->lacks_rows = true;
    } else if (str_indent(line) >= MAX_DEPTH) {
        parser_fail_depth(parser);
    } else if (prof_read_row(line, &prof->layout, &row)) {
        take_row(parser, &row);
    } else {
        parser_skip(parser, line);
        if (row.depth > 0 && row.depth <= prof->depth) {
            leave_rows(parser, row.depth);
            enter_unread_row(parser);
        }
    }
}

static void begin_tree(struct parser *parser)
{
    struct prof *prof = parser->state;
    if (!prof->has_time || !prof->has_alloc) {
        parser_note(parser, NOTE_FAILURE,
                    "no \"total %s\" could be read above the tree, whose figures depend on it",
                    prof->has_time ? "alloc" : "time");
        return;
    }
    prof->stage = IN_TREE;
    prof->wholes[PROF_TIME] = prof_time(parser, &prof->totals, prof->totals.ticks);
    prof->wholes[PROF_ALLOC] = prof->totals.bytes;
    if (prof->layout.is_exact)
        return;
    for (size_t i = 0; i < 2; i++) {
        struct column_spec rounded = prof_columns[i];
        rounded.kind = COLUMN_TOTAL_COST;
        rounded.is_rounded = true;
        TELL(parser, define_column, i, &rounded);
    }
    parser_note(parser, NOTE_HINT,
                "A frame's time and alloc come from percentages rounded to 0.1; "
                "+RTS -P writes exact figures.");
}

static void release(struct parser *parser)
{
    struct prof *prof = parser->state;
    centre_places_free(&prof->places);
    free(prof->levels);
}

static void read_line(struct parser *parser, struct str line)
{
    struct prof *prof = parser->state;
    if (str_trim(line).length == 0)
        return;
    if (claims_line(line)) {
        end_report(parser);
        release(parser);
        *prof = (struct prof){.stage = AT_COMMAND};
        prof_begin_run(parser);
    } else if (prof->stage == IN_TREE) {
        read_tree_line(parser, line);
    } else if (prof->stage == BEFORE_TITLE || prof->stage == AFTER_TREE) {
        /* +RTS -hr -p puts its log before the report, and its sets after it. */
        if (!str_starts(line, "Retainer Profiling: ") && !str_starts(line, "\t") &&
            !str_starts(line, "SET "))
            parser_pass_over(parser, line);
    } else if (prof->stage == AT_COMMAND) {
        TELL(parser, set_title, str_trim(line));
        prof->stage = IN_HEADER;
    } else if (prof_read_heading(line, &prof->layout)) {
        begin_tree(parser);
    } else {
        prof->has_time = prof_read_total_time(line, &prof->totals) || prof->has_time;
        prof->has_alloc = prof_read_total_alloc(line, &prof->totals) || prof->has_alloc;
    }
}

const struct format prof_format = {
    .name = "prof",
    .state_size = sizeof(struct prof),
    .claims_line = claims_line,
    .twin = &prof_json_format,
    .line = read_line,
    .finish = end_report,
    .release = release,
    .needs_finish = true,
};
