/* GHC's time and allocation report, from +RTS -p and -P. Its flat table repeats its tree. */
#include "format/ghc/prof_tree.h"

struct prof {
    enum { BEFORE_TITLE, AT_COMMAND, IN_HEADER, IN_TREE, AFTER_TREE } stage;
    struct prof_tree tree;
    bool has_time;
    bool has_alloc;
    /* The flat table, in case the tree does not follow. */
    struct prof_layout flat_layout;
    struct buffer flat_rows;
};

static bool is_title(struct str line)
{
    struct str date;
    return prof_read_title(line, &date);
}

/* People paste a report from its totals on, too. */
static bool claims_line(struct str line)
{
    struct prof_totals totals;
    return is_title(line) || prof_read_total_time(line, &totals);
}

static bool begin_table(struct parser *parser, struct prof_layout layout)
{
    struct prof *prof = parser->state;
    if (!prof->has_time || !prof->has_alloc) {
        parser_note(parser, NOTE_FAILURE,
                    "no \"total %s\" could be read above the tree, whose figures depend on it",
                    prof->has_time ? "alloc" : "time");
        return false;
    }
    prof->tree.layout = layout;
    for (size_t i = 0; i < 2; i++) {
        struct column_spec column = prof_columns[i];
        column.kind = layout.is_exact ? COLUMN_SELF_COST : COLUMN_TOTAL_COST;
        column.is_rounded = !layout.is_exact;
        TELL(parser, define_column, i, &column);
    }
    if (!layout.is_exact)
        parser_note(parser, NOTE_HINT,
                    "A frame's time and alloc come from percentages rounded to 0.1; "
                    "+RTS -P writes exact figures.");
    return true;
}

static void end_report(struct parser *parser)
{
    struct prof *prof = parser->state;
    if (prof->stage == BEFORE_TITLE || prof->stage == AFTER_TREE)
        return;
    if (prof->tree.has_rows) {
        prof_tree_end(&prof->tree, parser);
    } else if (prof->flat_rows.length == 0 || prof->tree.depth > 0) {
        parser_note(parser, NOTE_DAMAGE, "the report ends before its tree of cost centres");
    } else if (begin_table(parser, prof->flat_layout)) {
        prof_tree_read_flat(&prof->tree, parser, buffer_str(&prof->flat_rows));
        parser_note(parser, NOTE_DAMAGE,
                    "the report ends before its tree of cost centres, so each frame has only its "
                    "own cost, from the first table");
    }
    prof->stage = AFTER_TREE;
}

static void release(struct parser *parser)
{
    struct prof *prof = parser->state;
    prof_tree_free(&prof->tree);
    buffer_free(&prof->flat_rows);
}

static void read_header_line(struct parser *parser, struct str line)
{
    struct prof *prof = parser->state;
    struct prof_layout layout;
    struct prof_row row;
    if (prof_read_heading(line, &layout)) {
        prof->stage = begin_table(parser, layout) ? IN_TREE : IN_HEADER;
    } else if (prof_read_flat_heading(line, &layout)) {
        prof->flat_layout = layout;
    } else if (prof->flat_layout.is_flat && prof_read_row(line, &prof->flat_layout, &row)) {
        /* A share ends with its one decimal, but a count may have lost digits. */
        if (!(parser->line_is_cut && prof->flat_layout.is_exact) &&
            prof->flat_rows.length < MAX_NAME_BYTES) {
            buffer_add(&prof->flat_rows, line);
            buffer_add_char(&prof->flat_rows, '\n');
        }
    } else {
        prof->has_time = prof_read_total_time(line, &prof->tree.totals) || prof->has_time;
        prof->has_alloc = prof_read_total_alloc(line, &prof->tree.totals) || prof->has_alloc;
    }
}

static void begin_report(struct parser *parser)
{
    end_report(parser);
    release(parser);
    *(struct prof *)parser->state = (struct prof){.stage = AT_COMMAND};
    prof_begin_run(parser);
}

static void read_line(struct parser *parser, struct str line)
{
    struct prof *prof = parser->state;
    if (str_trim(line).length == 0)
        return;
    if (is_title(line)) {
        begin_report(parser);
    } else if (prof->stage < IN_HEADER && claims_line(line)) {
        if (prof->stage == BEFORE_TITLE)
            begin_report(parser);
        prof->stage = IN_HEADER;
        read_header_line(parser, line);
    } else if (prof->stage == IN_TREE && str_starts(line, "Retainer sets ")) {
        end_report(parser);
    } else if (prof->stage == IN_TREE) {
        prof_tree_read(&prof->tree, parser, line);
    } else if (prof->stage == BEFORE_TITLE || prof->stage == AFTER_TREE) {
        /* +RTS -hr -p puts its log before the report, and its sets after it. */
        if (!str_starts(line, "Retainer Profiling: ") && !str_starts(line, "\t") &&
            !str_starts(line, "SET "))
            parser_pass_over(parser, line);
    } else if (prof->stage == AT_COMMAND) {
        TELL(parser, set_title, str_trim(line));
        prof->stage = IN_HEADER;
    } else {
        read_header_line(parser, line);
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
    .may_be_stamped = true,
    .needs_finish = true,
};
