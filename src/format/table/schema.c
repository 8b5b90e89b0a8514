#include "format/table/schema.h"

#include <stdlib.h>

#include "format/table/counters.h"
#include "format/table/header.h"

enum { LISTED_NAMES = 8, QUOTED_BYTES = 40 };

/* Between blanks each word has a position, but a date in numbers shares one with its time. */
static size_t positions_taken(const struct table_layout *layout, size_t column, struct str cell)
{
    if (layout->notation.separator != BLANKS || layout->contents[column] != HOLDS_INSTANTS)
        return 1;
    const bool starts_with_date = str_word(&cell).length == strlen("2000-01-01");
    size_t words = 1;
    while (str_word(&cell).length > 0)
        words++;
    return words - (starts_with_date && words > 1);
}

static void name_columns(struct schema *schema, const struct table_layout *layout,
                         const struct fields *row)
{
    schema_free(schema);
    schema->width = layout->width;
    size_t spare = MAX_COLUMNS - layout->width;
    for (size_t i = 0, position = 0; i < layout->width; i++) {
        const struct str cell = i < row->count ? row->cells[i] : STR("");
        const char *name = i < layout->names.count ? layout->names.items[i] : "";
        /* sar starts its header with a time. */
        const bool is_named = layout->contents[i] == HOLDS_INSTANTS
                                  ? header_key(str_of(name)).length > 0
                                  : *name != '\0';
        const struct table_cell value = cell_read(cell, layout->notation);
        schema->columns[i] = (struct table_column){
            .name = is_named ? xstrdup(name) : xformat("%zu", position),
            .position = position,
            .has_values =
                content_is_numeric(layout->contents[i]) ||
                (layout->contents[i] == HOLDS_OTHER_UNIT && name_has_unit(name, value.unit)),
            .is_clock = name_tells_progress(name) && !layout->falls[i],
            .is_unproven = !layout->has_numbers[i],
            .is_offered = layout->contents[i] != HOLDS_MISSING,
        };
        const size_t extra = MIN(positions_taken(layout, i, cell) - 1, spare);
        spare -= extra;
        position += 1 + extra;
    }
}

/* As for --column: a name in any case, or a position. */
static size_t find_column(const struct schema *schema, struct parser *parser, const char *option,
                          const char *spelling)
{
    size_t found = NO_CELL;
    struct buffer choices = {0};
    for (size_t i = schema->width; i-- > 0;) {
        if (str_is_caseless(str_of(spelling), schema->columns[i].name) ||
            strcmp(spelling, label_printf("%zu", schema->columns[i].position).text) == 0)
            found = i;
    }
    for (size_t i = 0; i < schema->width; i++) {
        found = strcmp(spelling, schema->columns[i].name) == 0 ? i : found;
        buffer_separate(&choices, ", ");
        buffer_printf(&choices, "%s (%zu)", schema->columns[i].name, schema->columns[i].position);
    }
    if (found == NO_CELL)
        parser_note(parser, NOTE_FAILURE, "%s: no column \"%s\"; the columns are %s", option,
                    spelling, buffer_text(&choices));
    buffer_free(&choices);
    return found;
}

static void choose_axis_and_bands(struct schema *schema, struct parser *parser,
                                  const struct table_layout *layout, const struct fields *row)
{
    const struct table_options *options = &parser->table;
    schema->by = options->by ? find_column(schema, parser, "--by", options->by) : NO_CELL;
    size_t time = NO_CELL;
    if (!options->time)
        time = axis_find(layout, row);
    else if (strcmp(options->time, "none") != 0)
        time = find_column(schema, parser, "--time", options->time);

    if (!axis_begin(&schema->axis, parser, layout, row, time))
        parser_note(parser, NOTE_FAILURE,
                    "--time: the column \"%s\" holds neither numbers nor times that heaptop "
                    "reads; write times as in 2024-03-13 10:00:00 (ISO 8601)",
                    schema->columns[time].name);
    else if (time != NO_CELL && time == schema->by)
        parser_note(parser, NOTE_FAILURE,
                    "--by: the column \"%s\" is the time axis; name another with --time",
                    schema->columns[time].name);
    else if (!options->time)
        axis_warn_of_unread(&schema->axis, parser, layout, row);
    bool has_measurement = false;
    for (size_t i = 0; i < schema->width; i++) {
        struct table_column *column = &schema->columns[i];
        column->has_values &= i != time && i != schema->by;
        has_measurement |= column->has_values && !column->is_clock && !column->is_unproven;
    }
    /* Something in a table is measured, whatever it is called. */
    for (size_t i = 0; i < schema->width; i++)
        schema->columns[i].is_clock &= has_measurement;
}

/*
 * The first of plain numbers, so that it stays the same whichever units are understood. Any
 * measurement comes before a clock.
 */
static const char *default_column(const struct schema *schema, struct parser *parser,
                                  const struct table_layout *layout)
{
    const struct table_column *best = NULL;
    for (size_t i = 0; i < schema->width; i++) {
        const struct table_column *column = &schema->columns[i];
        if (!column->has_values || column->is_clock || column->is_unproven)
            continue;
        if (!best || layout->contents[i] == HOLDS_NUMBERS)
            best = column;
        if (layout->contents[i] == HOLDS_NUMBERS)
            break;
    }
    return best ? names_text(parser->names, names_intern(parser->names, str_of(best->name))).at
                : NULL;
}

static enum unit time_unit(const struct schema *schema)
{
    return schema->axis.kind == AXIS_ROWS ? UNIT_ROWS : UNIT_SECONDS;
}

static void describe_run(const struct schema *schema, struct parser *parser, const char *first)
{
    static const char *const labels[] = {
        [AXIS_ROWS] = "row",
        [AXIS_ARRIVAL] = "arrival time",
        [AXIS_NUMBERS] = "time",
        [AXIS_INSTANTS] = "time since the first row",
    };
    const struct run_spec run = {
        .format = "columns",
        .time_unit = time_unit(schema),
        .time_label = labels[schema->axis.kind],
        .default_column = first,
        .calendar = axis_calendar(&schema->axis),
        .hides_in_place = true,
    };
    TELL(parser, describe_run, &run);
}

void schema_define(const struct schema *schema, struct parser *parser, size_t column)
{
    const struct table_column *of = &schema->columns[column];
    const enum unit unit = of->measures == QUANTITY_SIZE   ? UNIT_BYTES
                           : of->measures == QUANTITY_TIME ? UNIT_SECONDS
                                                           : name_unit(of->name);
    const struct column_spec spec = {
        .name = of->name,
        .unit = parser->table.is_rate ? counters_unit(unit, time_unit(schema)) : unit,
        .key = schema->by == NO_CELL ? KEYED_BY_NOTHING : KEYED_BY_NAME,
        .hidden = !of->has_values || !of->is_offered,
        .cumulative = of->is_clock,
        .mixes_sources = schema->mixes_sources,
    };
    TELL(parser, define_column, of->position, &spec);
}

static void define_columns(const struct schema *schema, struct parser *parser)
{
    static const struct column_spec word_of_date = {.name = "", .hidden = true};
    for (size_t i = 0, position = 0; i < schema->width; i++, position++) {
        for (; position < schema->columns[i].position; position++)
            TELL(parser, define_column, position, &word_of_date);
        schema_define(schema, parser, i);
    }
}

static void add_name(struct buffer *text, const struct table_column *column)
{
    const struct str name = str_head(str_of(column->name), QUOTED_BYTES);
    buffer_printf(text, str_all_digits(name) ? "column %.*s" : "%.*s", STR_ARG(name));
}

static void list_columns(const struct schema *schema, bool with_values, const char *lead,
                         struct buffer *text)
{
    size_t count = 0;
    for (size_t i = 0; i < schema->width; i++) {
        if (schema->columns[i].has_values != with_values || i == schema->by ||
            i == schema->axis.column || i == schema->axis.time_of_day || count++ >= LISTED_NAMES)
            continue;
        buffer_add(text, str_of(count == 1 ? lead : ", "));
        add_name(text, &schema->columns[i]);
    }
    if (count > LISTED_NAMES)
        buffer_printf(text, " and %zu more", count - LISTED_NAMES);
}

static void tell_reading(const struct schema *schema, struct parser *parser)
{
    const struct time_axis *axis = &schema->axis;
    struct buffer text = {0};
    buffer_add(&text, STR("Axis: "));
    if (axis->column == NO_CELL)
        buffer_add(&text, axis->kind == AXIS_ROWS ? STR("row number") : STR("time of arrival"));
    else
        add_name(&text, &schema->columns[axis->column]);
    if (axis->kind == AXIS_NUMBERS)
        buffer_printf(&text, ", in units of %s",
                      axis->ticks_per_second > 1e6
                          ? "1 ns"
                          : format_amount(1 / axis->ticks_per_second, UNIT_SECONDS).text);
    if (axis->time_of_day != NO_CELL) {
        buffer_add(&text, STR(" and "));
        add_name(&text, &schema->columns[axis->time_of_day]);
    }
    if (schema->by != NO_CELL) {
        buffer_add(&text, STR(". Bands: "));
        add_name(&text, &schema->columns[schema->by]);
    }
    list_columns(schema, false, ". Left out, as not numbers: ", &text);
    list_columns(schema, true, ". Values: ", &text);
    parser_note(parser, NOTE_HINT, "%s.", buffer_text(&text));
    buffer_free(&text);
}

static void warn_of_units(const struct schema *schema, struct parser *parser,
                          const struct table_layout *layout, const struct fields *row)
{
    for (size_t i = 0; i < row->count; i++) {
        if (layout->contents[i] == HOLDS_OTHER_UNIT && !schema->columns[i].has_values &&
            i != schema->by)
            parser_note(parser, NOTE_WARNING,
                        "the column \"%s\" is left out: the unit of \"%.*s\" is unknown or "
                        "ambiguous",
                        schema->columns[i].name, STR_ARG(str_head(row->cells[i], QUOTED_BYTES)));
    }
}

void schema_begin_run(struct schema *schema, struct parser *parser,
                      const struct table_layout *layout, const struct fields *row)
{
    parser_begin_run(parser, &(struct run_spec){.format = "columns"}, NULL, 0);
    name_columns(schema, layout, row);
    choose_axis_and_bands(schema, parser, layout, row);
    describe_run(schema, parser, default_column(schema, parser, layout));
    define_columns(schema, parser);
    warn_of_units(schema, parser, layout, row);
    tell_reading(schema, parser);

    bool has_values = false;
    for (size_t i = 0; i < schema->width; i++)
        has_values = has_values || schema->columns[i].has_values;
    if (!has_values)
        parser_note(parser, NOTE_FAILURE,
                    "no column of numbers is left beside the axis and the bands' names; to draw "
                    "the axis's own column, give --time none");
}

void schema_free(struct schema *schema)
{
    for (size_t i = 0; i < schema->width; i++)
        free(schema->columns[i].name);
    schema->width = 0;
    schema->mixes_sources = false;
}
