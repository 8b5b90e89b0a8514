/* A table of numbers: vmstat, CSV, TSV, one number a line. */
#include <math.h>

#include "format/foreign.h"
#include "format/table/counters.h"
#include "format/table/header.h"
#include "format/table/pivot.h"
#include "format/table/records.h"
#include "format/table/sources.h"

enum { REMEMBERED_HEADINGS = 16, QUOTED_BYTES = 40 };

struct columns {
    bool has_layout;
    struct table_layout layout;
    bool has_times[MAX_COLUMNS];
    struct records records;
    struct names headings; /* the lines above the first row, which may come again */
    struct buffer title;
    uint64_t unused_header; /* the last of them, if it has several cells and there is no header */

    struct schema schema;
    struct sources sources;
    struct pivot pivot;
    struct counters counters;             /* by band and column */
    struct table_cell cells[MAX_COLUMNS]; /* of the present row */
    uint64_t rows;
    double time;
    bool writer_left;
    bool warned_of_mark;
    bool warned_of_key;
};

static bool resembles(struct str start)
{
    struct table_layout layout;
    const bool is_table = layout_find(start, &layout) && layout_is_table(&layout);
    layout_free(&layout);
    return is_table && !foreign_report(start);
}

static void read_heading(struct parser *parser, struct str line)
{
    struct columns *table = parser->state;
    const struct fields *fields = &table->records.fields;
    if (table->headings.count < REMEMBERED_HEADINGS || parser->line == table->layout.header)
        names_intern(&table->headings, header_key(line));
    if (parser->line == table->layout.header)
        return;
    TELL(parser, add_output, line);
    if (table->layout.notation.separator == OBJECTS ||
        (parser->line > table->layout.header && table->layout.header))
        return;
    if (!table->layout.header && fields->count > 1 && !str_has(line, "---"))
        table->unused_header = parser->line;
    if (table->title.length == 0 && !str_has(line, "---")) {
        struct fields *words = &table->records.fields;
        fields_split(words, header_uncommented(line), table->layout.notation.separator);
        buffer_set(&table->title, words->count == 1 ? words->cells[0] : line);
    }
}

/* "4096;8192 30" is also a stack of addresses with its count. */
static bool may_be_stack(struct str record)
{
    const struct str count = str_last_word(&record);
    return str_all_digits(count) && str_has(record, ";") && !str_has(record, " ") &&
           !str_ends(record, ";");
}

static void begin_run(struct parser *parser, struct str record)
{
    struct columns *table = parser->state;
    pivot_clear(&table->pivot);
    sources_clear(&table->sources);
    counters_clear(&table->counters);
    table->rows = 0;
    schema_begin_run(&table->schema, parser, &table->layout, &table->records.fields);
    TELL(parser, set_title, buffer_str(&table->title));
    if (table->unused_header && table->layout.width > 1)
        parser_note(parser, NOTE_WARNING,
                    "the columns are numbered, since line %s does not have one name for each of "
                    "the %zu",
                    format_grouped(table->unused_header).text, table->layout.width);
    if (table->layout.names.count == 0 && may_be_stack(record))
        parser_note(parser, NOTE_WARNING,
                    "this is read as a table; if it is folded stacks, give --format folded");
}

static bool row_time(struct parser *parser, double *time)
{
    struct columns *table = parser->state;
    struct time_axis *axis = &table->schema.axis;
    if (axis->column != NO_CELL)
        return axis_read(axis, &table->layout, &table->records.fields, time);
    const double milliseconds = round((parser->arrival - axis->first_arrival) * 1e3);
    *time = axis->kind == AXIS_ARRIVAL ? milliseconds / 1e3 : (double)table->rows + 1;
    return true;
}

static bool has_digit(struct str cell)
{
    while (cell.length > 0 && !is_digit(cell.at[0]))
        cell = str_from(cell, 1);
    return cell.length > 0;
}

static bool may_be_text(const struct columns *table, size_t index)
{
    const struct table_column *column = &table->schema.columns[index];
    return index < table->schema.width && column->is_unproven && column->number_lead <= 0;
}

/* Fills table->cells. False unless the record is mostly what the columns hold. */
static bool read_cells(struct columns *table, size_t *numbers)
{
    const struct fields *fields = &table->records.fields;
    size_t misfits = 0;
    size_t instants = 0;
    *numbers = 0;
    for (size_t i = 0; i < MIN(fields->count, table->layout.width); i++) {
        const enum content content = table->layout.contents[i];
        instants += content == HOLDS_INSTANTS && has_digit(fields->cells[i]);
        if (content == HOLDS_TEXT || content == HOLDS_INSTANTS)
            continue;
        table->cells[i] = cell_read(fields->cells[i], table->layout.notation);
        const enum cell_kind kind = table->cells[i].kind;
        *numbers += kind >= CELL_NUMBER && kind <= CELL_SCALED;
        misfits += kind > CELL_SCALED && content != HOLDS_OTHER_UNIT && !may_be_text(table, i);
    }
    return layout_admits(&table->layout, fields->count) && *numbers >= misfits &&
           (*numbers > 0 || instants > 0 || fields->count == table->layout.width);
}

/* A column's unit is that of its first value; zero is the same in all. */
static bool settle_unit(struct parser *parser, size_t index)
{
    struct columns *table = parser->state;
    struct table_column *column = &table->schema.columns[index];
    const struct table_cell *cell = &table->cells[index];
    if (cell->kind == CELL_SCALED ||
        (column->has_unit && cell->measures != column->measures && cell->number.digits != 0)) {
        parser_note(parser, NOTE_FAILURE,
                    "\"%.*s\" cannot be compared with the other values of the column \"%s\": give "
                    "each a unit such as KiB, or none; in place of top, use heaptop -p PID",
                    STR_ARG(str_head(table->records.fields.cells[index], QUOTED_BYTES)),
                    column->name);
        return false;
    }
    if (!column->has_unit &&
        (cell->number.digits != 0 || cell->kind == CELL_QUANTITY || !column->is_offered)) {
        column->has_unit = cell->number.digits != 0;
        column->measures = cell->measures;
        column->is_offered = true;
        schema_define(&table->schema, parser, index);
    }
    return true;
}

static bool accept_cell(struct parser *parser, size_t index)
{
    struct columns *table = parser->state;
    const struct table_cell *cell = &table->cells[index];
    const struct str text = table->records.fields.cells[index];
    if (cell->kind == CELL_EMPTY || cell->kind == CELL_MISSING)
        return false;
    if (cell->kind == CELL_TOO_LARGE) {
        parser_note(parser, NOTE_FAILURE,
                    "a value is too large: it overflows the limit of 63 bits");
        return false;
    }
    const bool has_own_unit = (cell->kind == CELL_OTHER_UNIT || cell->kind == CELL_SCALED) &&
                              name_has_unit(table->schema.columns[index].name, cell->unit);
    const bool is_word = cell->kind > CELL_SCALED && !has_own_unit;
    if (is_word && !may_be_text(table, index))
        parser_skip(parser, text);
    table->schema.columns[index].number_lead += is_word ? -1 : 1;
    if (is_word)
        return false;
    if (cell->is_ambiguous && !table->warned_of_mark)
        cell_warn_of_mark(parser, text, cell);
    table->warned_of_mark |= cell->is_ambiguous;
    return has_own_unit || settle_unit(parser, index);
}

static void watch_sources(struct parser *parser, bool repeats_time)
{
    struct columns *table = parser->state;
    struct schema *schema = &table->schema;
    const size_t key =
        sources_add_row(&table->sources, schema, &table->records.fields, repeats_time);
    if (key == NO_CELL)
        return;
    const char *name = schema->columns[key].name;
    const char *quote = strpbrk(name, " ()[]") ? "'" : "";
    parser_note(parser, NOTE_WARNING,
                "%s, so several sources are drawn as one line and leaks are not judged; give "
                "--by %s%s%s",
                table->sources.turns[key].splits_time ? "times repeat" : "the rows take turns",
                quote, name, quote);
    schema->mixes_sources = true;
    for (size_t i = 0; i < schema->width; i++)
        schema_define(schema, parser, i);
}

static void send_row(struct parser *parser, double time)
{
    struct columns *table = parser->state;
    const struct schema *schema = &table->schema;
    const struct fields *fields = &table->records.fields;
    name_id band = NO_NAME;
    if (schema->by != NO_CELL)
        band =
            pivot_begin_row(&table->pivot, parser, schema,
                            schema->by < fields->count ? fields->cells[schema->by] : STR(""), time);
    else if (!schema->mixes_sources)
        watch_sources(parser,
                      schema->axis.column != NO_CELL && table->rows > 0 && time == table->time);
    for (size_t i = 0; i < fields->count && !parser->failed; i++) {
        if (!schema->columns[i].has_values || !accept_cell(parser, i))
            continue;
        const size_t counter = (band == NO_NAME ? 0 : band * schema->width) + i;
        if (parser->table.is_rate &&
            !counters_to_rate(&table->counters, parser, counter,
                              band == NO_NAME ? time : table->pivot.time, &table->cells[i].number))
            continue;
        if (band == NO_NAME)
            parser_send_value(parser, schema->columns[i].position, time, table->cells[i].number);
        else
            pivot_set(&table->pivot, band, i, table->cells[i].number);
    }
    parser->holds_sample = table->pivot.is_open;
    table->time = time;
    table->rows++;
}

static bool read_row(struct parser *parser, struct str record)
{
    struct columns *table = parser->state;
    const struct table_layout *layout = &table->layout;
    struct fields *fields = &table->records.fields;
    if (layout->ends_in_phrase && fields->count > layout->width) {
        struct str *last = &fields->cells[layout->width - 1];
        *last = str_trim(str_between(last->at, str_end(record)));
        fields->count = layout->width;
    }
    if (!parser->names) {
        /* The axis is chosen by the first row, so that must have its time. */
        for (size_t i = 0; parser->line < layout->first_row && i < layout->width; i++) {
            if (table->has_times[i] && (i >= fields->count || !has_digit(fields->cells[i])))
                return false;
        }
        begin_run(parser, record);
    }

    double time;
    if (parser->failed || !row_time(parser, &time))
        return false;
    if (table->writer_left && time < table->time) {
        begin_run(parser, record);
        row_time(parser, &time);
    }
    table->writer_left = false;
    send_row(parser, time);
    return true;
}

static bool is_cut_short(const struct parser *parser, struct str record)
{
    const struct columns *table = parser->state;
    return parser->line_is_cut && table->records.fields.count < table->layout.width &&
           record.at[record.length - 1] != table->layout.notation.separator;
}

static void read_record(struct parser *parser, struct str record)
{
    struct columns *table = parser->state;
    const struct table_layout *layout = &table->layout;
    size_t numbers = 0;
    const bool fits = parser->line > layout->header && read_cells(table, &numbers);
    const bool is_early = parser->line < layout->first_row;
    if (fits && numbers > 0 && !is_cut_short(parser, record) && read_row(parser, record))
        return;

    if (is_early && (numbers == 0 ||
                     (!layout->header && !fits && 2 * numbers <= table->records.fields.count))) {
        read_heading(parser, record);
    } else if (names_find(&table->headings, header_key(record)) != NO_NAME) {
        /* A header from a FIFO's next writer starts a run. */
        if (table->writer_left)
            parser->names = NULL;
        table->writer_left = false;
    } else if (!fits || numbers > 0 || !read_row(parser, record)) {
        parser_skip(parser, record);
    }
}

static void take_record(void *context, struct str record, uint64_t line)
{
    struct parser *parser = context;
    const uint64_t present = parser->line;
    parser->line = line;
    if (!parser->failed)
        read_record(parser, record);
    parser->line = present;
}

static void start(struct parser *parser, struct str text)
{
    struct columns *table = parser->state;
    table->has_layout = layout_find(text, &table->layout);
    if (table->layout.width > MAX_COLUMNS)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d columns", MAX_COLUMNS);
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        table->has_times[i] = table->layout.contents[i] == HOLDS_INSTANTS;
    table->records = (struct records){table->layout.notation.separator, table->has_times,
                                      take_record, parser, &table->layout.objects};
}

static void read_line(struct parser *parser, struct str line)
{
    struct columns *table = parser->state;
    const struct buffer *unknown = &table->layout.objects.unknown_key;
    if (table->has_layout)
        records_add_line(&table->records, line, parser->line);
    else
        parser_skip(parser, line);
    if (unknown->length > 0 && !table->warned_of_key)
        parser_note(parser, NOTE_WARNING,
                    "\"%.*s\" is left out: the columns are the first %d keys of the first lines",
                    STR_ARG(str_head(buffer_str(unknown), QUOTED_BYTES)), MAX_COLUMNS);
    table->warned_of_key = unknown->length > 0;
}

static void finish(struct parser *parser)
{
    struct columns *table = parser->state;
    records_finish(&table->records);
    if (!parser->failed)
        pivot_send(&table->pivot, parser, &table->schema);
    parser->holds_sample = false;
    table->writer_left = true;
}

static void release(struct parser *parser)
{
    struct columns *table = parser->state;
    layout_free(&table->layout);
    records_free(&table->records);
    names_free(&table->headings);
    buffer_free(&table->title);
    schema_free(&table->schema);
    sources_clear(&table->sources);
    pivot_clear(&table->pivot);
    counters_clear(&table->counters);
}

const struct format columns_format = {
    .name = "columns",
    .state_size = sizeof(struct columns),
    .resembles = resembles,
    .start = start,
    .line = read_line,
    .finish = finish,
    .release = release,
    .resumes = true,
};
