/* The tables that heaptop writes itself: --to csv, over time or of a tree, and --to memplot. */
#include "format/parser.h"
#include "format/table/cell.h"
#include "format/table/records.h"

enum kind { SAMPLES, STACKS, MEMPLOT, UNKNOWN };
enum { MOST_CELLS = 8, MEMPLOT_COUNTERS = 6 };

static const char *const headers[UNKNOWN][MOST_CELLS + 1] = {
    [SAMPLES] = {"run", "time", "column", "band", "value"},
    [STACKS] = {"path", "column", "self", "total"},
    [MEMPLOT] = {"time", "class", "acpt", "asiz", "dcpt", "dsiz", "cpttot", "siztot"},
};

/* A CSV has no units, so these are known by their names. The first six are in a memlog's order. */
static const struct column_spec known_columns[] = {
    {"siztot", UNIT_BYTES, .counts_in = "cpttot"},
    {"cpttot"},
    {"asiz", UNIT_BYTES, COLUMN_FLOW, .counts_in = "acpt"},
    {"acpt", UNIT_COUNT, COLUMN_FLOW},
    {"dsiz", UNIT_BYTES, COLUMN_FLOW, .counts_in = "dcpt"},
    {"dcpt", UNIT_COUNT, COLUMN_FLOW},
    {"heap", UNIT_BYTES},
    {"live", UNIT_BYTES, .judged_by = "residency"},
    {"residency", UNIT_BYTES},
    {"alloc", UNIT_BYTES, COLUMN_FLOW},
    {"copied", UNIT_BYTES, COLUMN_FLOW},
    {"gc-cpu", UNIT_SECONDS, COLUMN_FLOW},
    {"gc-elapsed", UNIT_SECONDS, COLUMN_FLOW},
    {"faults-gc", UNIT_COUNT, COLUMN_FLOW},
    {"faults-mut", UNIT_COUNT, COLUMN_FLOW},
    {"alloc-rate", UNIT_BYTES_PER_SECOND},
    {"gc-share", UNIT_PERCENT},
};

struct exported_column {
    struct column_spec spec;
    struct sample_builder sample;
    double time;
    bool is_open;
};

struct exported {
    enum kind kind;
    struct records records;
    struct buffer scratch;
    double run;
    bool warned_of_mark;
    struct names names; /* a column's index is its name's id */
    struct exported_column columns[MAX_COLUMNS];
};

static enum kind header_kind(const struct fields *fields)
{
    enum kind kind = SAMPLES;
    for (; kind < UNKNOWN; kind++) {
        size_t i = 0;
        while (i < fields->count && headers[kind][i] &&
               str_is_caseless(fields->cells[i], headers[kind][i]))
            i++;
        if (i == fields->count && !headers[kind][i])
            break;
    }
    return kind;
}

/* A spreadsheet may have saved it again. Zero unless the line is one of the headers. */
static char header_separator(struct str line)
{
    const size_t shortest = strlen("path,column,self,total");
    if (line.length < shortest || line.length > 4 * shortest || !strchr("\"rptRPT", line.at[0]))
        return '\0';
    for (const char *separator = ",;\t"; *separator; separator++) {
        struct fields fields;
        fields_split(&fields, line, *separator);
        if (header_kind(&fields) != UNKNOWN)
            return *separator;
    }
    return '\0';
}

static bool claims_line(struct str line)
{
    return header_separator(line) != '\0';
}

/* Without the apostrophe that keeps a spreadsheet from taking it for a formula. */
static struct str name_in(struct exported *table, size_t cell)
{
    const struct str name = field_text(table->records.fields.cells[cell], &table->scratch);
    const bool is_guarded = name.length > 1 && name.at[0] == '\'' && strchr("=+-@\t\r", name.at[1]);
    return str_from(name, is_guarded);
}

static bool number_in(struct parser *parser, size_t index, struct decimal *number)
{
    struct exported *table = parser->state;
    const struct str text = table->records.fields.cells[index];
    const struct table_cell cell = cell_read(text, (struct notation){table->records.separator});
    if (cell.is_ambiguous && !table->warned_of_mark)
        cell_warn_of_mark(parser, text, &cell);
    table->warned_of_mark |= cell.is_ambiguous;
    *number = cell.number;
    return cell.kind == CELL_NUMBER;
}

static void send_sample(struct parser *parser, size_t index)
{
    struct exported_column *column = &((struct exported *)parser->state)->columns[index];
    if (column->is_open)
        parser_send_built(parser, &column->sample, index, column->time);
    column->is_open = false;
}

static void send_samples(struct parser *parser)
{
    for (size_t i = 0; i < MIN(((struct exported *)parser->state)->names.count, MAX_COLUMNS); i++)
        send_sample(parser, i);
}

static void begin_run(struct parser *parser)
{
    struct exported *table = parser->state;
    const struct run_spec run = {
        .format = "columns",
        .time_unit = UNIT_SECONDS,
        .time_label = "time",
        .lacks_call_counts = true,
    };
    send_samples(parser);
    names_free(&table->names);
    table->names = (struct names){0};
    parser_begin_run(parser, &run, NULL, 0);
    parser_note(parser, NOTE_HINT, "%s",
                table->kind == MEMPLOT  ? "Read as memplot's CSV. Axis: time, in ms. Bands: class."
                : table->kind == STACKS ? "Read as heaptop's CSV of a tree."
                                        : "Read as heaptop's CSV. Axis: time, taken as seconds.");
}

static enum unit cost_unit(struct str name)
{
    static const char *const sizes[] = {"alloc", "top-heap", "minor", "major"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (str_is(name, sizes[i]))
            return UNIT_BYTES;
    }
    return str_is(name, "time") ? UNIT_MICROSECONDS : UNIT_COUNT;
}

/* MAX_COLUMNS if the parser has failed. */
static size_t column_named(struct parser *parser, struct str name)
{
    struct exported *table = parser->state;
    const size_t known = table->names.count;
    const size_t index = names_intern(&table->names, name);
    if (index == MAX_COLUMNS)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d columns", MAX_COLUMNS);
    if (index < known || index == MAX_COLUMNS)
        return index;

    struct column_spec spec = {.kind = table->kind == STACKS ? COLUMN_SELF_COST : COLUMN_LEVEL};
    if (table->kind == STACKS)
        spec.unit = cost_unit(name);
    for (size_t i = 0; table->kind != STACKS && i < COUNT_OF(known_columns); i++)
        spec = str_is(name, known_columns[i].name) ? known_columns[i] : spec;
    spec.name = names_text(&table->names, (name_id)index).at;
    spec.key = table->kind == MEMPLOT ? KEYED_BY_NAME : KEYED_BY_NOTHING;
    spec.cumulative = str_is(name, "siztot") || str_is(name, "cpttot");
    table->columns[index].spec = spec;
    TELL(parser, define_column, index, &spec);
    return index;
}

/* Nit logs no frees, so its totals are cumulative unless the table shows one. */
static void notice_frees(struct parser *parser)
{
    struct exported *table = parser->state;
    for (size_t i = 0; i < table->names.count; i++) {
        struct column_spec *spec = &table->columns[i].spec;
        if (spec->cumulative) {
            spec->cumulative = false;
            TELL(parser, define_column, i, spec);
        }
    }
}

static bool read_memplot_row(struct parser *parser)
{
    static const size_t cell_of[MEMPLOT_COUNTERS] = {7, 6, 3, 2, 5, 4};
    struct exported *table = parser->state;
    struct decimal milliseconds;
    struct decimal values[MEMPLOT_COUNTERS];
    for (size_t i = 0; i < MEMPLOT_COUNTERS; i++) {
        if (!number_in(parser, cell_of[i], &values[i]))
            return false;
    }
    if (!number_in(parser, 0, &milliseconds))
        return false;
    const double time = decimal_value(milliseconds) / 1e3;
    if (!parser->names || time < table->columns[0].time)
        begin_run(parser);

    const name_id band = parser_band(parser, name_in(table, 1));
    for (size_t i = 0; i < MEMPLOT_COUNTERS && band != NO_NAME; i++) {
        struct exported_column *column =
            &table->columns[column_named(parser, str_of(known_columns[i].name))];
        if (column->time != time)
            send_sample(parser, i);
        column->time = time;
        column->is_open = true;
        if (values[i].digits != 0)
            sample_builder_add_decimal(&column->sample, band, values[i]);
    }
    if (values[MEMPLOT_COUNTERS - 1].digits != 0)
        notice_frees(parser);
    return true;
}

static bool read_sample_row(struct parser *parser)
{
    struct exported *table = parser->state;
    const struct str *cells = table->records.fields.cells;
    struct decimal run;
    struct decimal seconds;
    struct decimal value;
    if (!number_in(parser, 0, &run) || !number_in(parser, 1, &seconds) ||
        !number_in(parser, 4, &value))
        return false;
    const double time = decimal_value(seconds);
    if (!parser->names || decimal_value(run) != table->run)
        begin_run(parser);
    table->run = decimal_value(run);
    const size_t index = column_named(parser, name_in(table, 2));
    const name_id band = parser_band(parser, name_in(table, 3));
    if (parser->failed)
        return true;

    struct exported_column *column = &table->columns[index];
    if (column->time != time || sample_builder_has(&column->sample, band))
        send_sample(parser, index);
    /* A column without bands is written with its own name as the band. */
    if (column->spec.key == KEYED_BY_NOTHING && !str_equal(cells[2], cells[3])) {
        column->spec.key = KEYED_BY_NAME;
        TELL(parser, define_column, index, &column->spec);
    }
    if (str_is(cells[2], "dsiz") || str_is(cells[2], "dcpt"))
        notice_frees(parser);
    sample_builder_add_decimal(&column->sample, band, value);
    column->time = time;
    column->is_open = true;
    return true;
}

static bool read_stack_row(struct parser *parser)
{
    struct exported *table = parser->state;
    struct decimal self;
    if (!number_in(parser, 2, &self) || self.digits < 0 || name_in(table, 0).length == 0)
        return false;
    if (!parser->names)
        begin_run(parser);
    const size_t column = column_named(parser, name_in(table, 1));
    size_t depth = 0;
    struct str path = name_in(table, 0);
    for (; path.length > 0 && depth < MAX_DEPTH && !parser->failed; depth++)
        TELL(parser, enter, 0, parser_frame(parser, str_cut(&path, ';')), NO_NAME, 0);
    if (path.length > 0)
        parser_fail_depth(parser);
    if (!parser->failed)
        TELL(parser, add_cost, 0, column, self);
    while (depth-- > 0)
        TELL(parser, leave, 0, 0);
    return true;
}

static void take_record(void *context, struct str record, uint64_t line)
{
    static bool (*const readers[UNKNOWN])(struct parser *) = {
        [SAMPLES] = read_sample_row, [STACKS] = read_stack_row, [MEMPLOT] = read_memplot_row};
    struct parser *parser = context;
    const struct exported *table = parser->state;
    const struct fields *fields = &table->records.fields;
    const char *const *names = headers[table->kind];
    const bool is_whole =
        fields->count <= MOST_CELLS && names[fields->count - 1] && !names[fields->count];
    (void)line;
    if (!parser->failed && (!is_whole || !readers[table->kind](parser)))
        parser_skip(parser, record);
}

static void finish(struct parser *parser)
{
    records_finish(&((struct exported *)parser->state)->records);
    send_samples(parser);
}

static void read_line(struct parser *parser, struct str line)
{
    struct exported *table = parser->state;
    const char separator = header_separator(line);
    if (separator) {
        /* Another header starts another run. */
        finish(parser);
        records_free(&table->records);
        table->records = (struct records){separator, .take = take_record, .context = parser};
        fields_split(&table->records.fields, line, separator);
        table->kind = header_kind(&table->records.fields);
        parser->names = NULL;
    } else if (table->records.separator) {
        records_add_line(&table->records, line, parser->line);
    } else {
        TELL(parser, add_output, line);
    }
}

static void release(struct parser *parser)
{
    struct exported *table = parser->state;
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        sample_builder_free(&table->columns[i].sample);
    records_free(&table->records);
    names_free(&table->names);
    buffer_free(&table->scratch);
}

const struct format exported_format = {
    .name = "columns",
    .state_size = sizeof(struct exported),
    .claims_line = claims_line,
    .line = read_line,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
