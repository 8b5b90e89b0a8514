/* Any rows of numbers: vmstat, CSV, TSV, one number a line. */
#include <math.h>
#include <stdlib.h>

#include "format/parser.h"
#include "format/table/table.h"

enum { NO_AXIS = MAX_COLUMNS, REMEMBERED_HEADINGS = 16 };

struct columns {
    bool has_shape;
    struct table_shape shape;
    struct words names;
    struct names headings; /* the lines above the first row, which may come again */
    struct buffer title;

    size_t axis;
    double axis_ticks_per_second;
    int64_t first_instant;
    double first_fraction;

    uint64_t rows;
    double time;
    double first_arrival;
    bool writer_left;
    bool warned_of_mark;
    struct fields fields;
};

static bool resembles(struct str start)
{
    struct table_shape shape;
    if (!table_find_shape(start, &shape))
        return false;
    size_t numeric = 0;
    for (size_t i = 0; i < MIN(shape.width, (size_t)MAX_COLUMNS); i++)
        numeric += shape.is_numeric[i];
    /* Prose has numbers too, so mostly textual rows need a header or several rows. */
    const bool is_plain = 2 * numeric > shape.width;
    return shape.rows > shape.others / 2 && shape.title_lines <= 4 * shape.rows + 4 &&
           (is_plain || shape.rows > 2 ||
            (shape.header && (shape.separator != BLANKS || shape.rows > 1)));
}

static void start(struct parser *parser, struct str text)
{
    struct columns *table = parser->state;
    table->has_shape = table_find_shape(text, &table->shape);
    if (table->shape.width > MAX_COLUMNS)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d columns", MAX_COLUMNS);
}

/* The lower-case words of a name, between blanks: "Time (ms)" gives " time ms ". */
static struct buffer name_words(const char *name)
{
    struct buffer words = {0};
    buffer_add_char(&words, ' ');
    for (const char *at = name; *at; at++) {
        if (is_letter(*at))
            buffer_add_char(&words, (char)(*at | ('a' - 'A')));
        else if (!str_ends(buffer_str(&words), " "))
            buffer_add_char(&words, ' ');
    }
    if (!str_ends(buffer_str(&words), " "))
        buffer_add_char(&words, ' ');
    return words;
}

/* Zero unless the name is that of a time axis. "cpu time" is a measurement, not an axis. */
static double ticks_per_second(const char *name)
{
    static const char *const stems[] = {" time stamp", " elapsed time", " date time", " timestamp",
                                        " datetime",   " time",         " elapsed",   " date",
                                        " epoch",      " ts",           " t",         ""};
    static const struct {
        const char *words;
        double ticks;
    } units[] = {{" ", 1},     {" s ", 1},    {" sec ", 1},  {" secs ", 1}, {" seconds ", 1},
                 {" utc ", 1}, {" ms ", 1e3}, {" us ", 1e6}, {" ns ", 1e9}, {" min ", 1 / 60.0}};
    struct buffer words = name_words(name);
    double ticks = 0;
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        struct str rest = buffer_str(&words);
        if (!str_take(&rest, stems[i]) || (!*stems[i] && !str_starts(rest, " sec")))
            continue;
        for (size_t j = 0; j < COUNT_OF(units); j++)
            ticks = str_is(rest, units[j].words) ? units[j].ticks : ticks;
    }
    buffer_free(&words);
    return ticks;
}

static enum unit unit_in_name(const char *name)
{
    struct buffer words = name_words(name);
    const bool is_bytes = str_has(buffer_str(&words), " bytes ");
    buffer_free(&words);
    return is_bytes ? UNIT_BYTES : strchr(name, '%') ? UNIT_PERCENT : UNIT_COUNT;
}

static void read_heading(struct parser *parser, struct str line)
{
    struct columns *table = parser->state;
    if (table->headings.count < REMEMBERED_HEADINGS || parser->line == table->shape.header)
        names_intern(&table->headings, str_trim(line));
    if (parser->line != table->shape.header) {
        TELL(parser, add_output, line);
        if (table->title.length == 0 && table->names.count == 0 && !str_has(line, "---")) {
            table_split(&table->fields, table_uncommented(line), table->shape.separator);
            buffer_set(&table->title, table->fields.count == 1 ? table->fields.cells[0] : line);
        }
        return;
    }
    table_split(&table->fields, table_uncommented(line), table->shape.separator);
    for (size_t i = 0; i < MIN(table->fields.count, (size_t)MAX_COLUMNS); i++)
        words_add(&table->names, table->fields.cells[i]);
}

/* Dates make an axis whatever their column is called; numbers need a fitting name. */
static void choose_axis(struct columns *table, const struct fields *first_row)
{
    table->axis = NO_AXIS;
    table->axis_ticks_per_second = 0;
    for (size_t i = 0; table->shape.width > 1 && i < first_row->count; i++) {
        const double ticks = i < table->names.count ? ticks_per_second(table->names.items[i]) : 0;
        if (field_instant(first_row->cells[i], &table->first_instant, &table->first_fraction)) {
            table->axis = i;
            table->axis_ticks_per_second = 0;
            return;
        }
        if (ticks > 0 && table->shape.is_numeric[i] && table->axis == NO_AXIS) {
            table->axis = i;
            table->axis_ticks_per_second = ticks;
        }
    }
}

/* Digits around slashes or colons, as in 13/03/2024 and 9:05 PM, or under a name such as "date". */
static bool looks_like_instant(struct str cell, const char *name)
{
    size_t digits = 0;
    size_t joints = 0;
    for (size_t i = 0; i < cell.length; i++) {
        digits += is_digit(cell.at[i]);
        joints += i > 0 && i + 1 < cell.length && (cell.at[i] == '/' || cell.at[i] == ':') &&
                  is_digit(cell.at[i - 1]) && is_digit(cell.at[i + 1]);
    }
    return joints >= 2 || (digits > 0 && ticks_per_second(name) > 0);
}

/* 03/04/2024 is March or April, so such a date is not guessed at. */
static void warn_of_unread_times(struct parser *parser, const struct fields *first_row)
{
    const struct columns *table = parser->state;
    for (size_t i = 0; table->axis == NO_AXIS && i < first_row->count; i++) {
        const struct str cell = first_row->cells[i];
        if (!table->shape.is_numeric[i] &&
            looks_like_instant(cell, i < table->names.count ? table->names.items[i] : "")) {
            parser_note(parser, NOTE_WARNING,
                        "\"%.*s\" is no time that heaptop reads, so it is not the axis; write "
                        "times as in 2024-03-13 10:00:00 (ISO 8601)",
                        STR_ARG(str_head(cell, 40)));
            return;
        }
    }
}

static void begin_run(struct parser *parser, const struct fields *first_row)
{
    struct columns *table = parser->state;
    choose_axis(table, first_row);
    struct run_spec run = {.format = "columns",
                           .time_unit = UNIT_SECONDS,
                           .time_label = "time",
                           .hides_in_place = true};
    if (table->axis != NO_AXIS && table->axis_ticks_per_second == 0) {
        run.time_label = "time since the first row";
    } else if (table->axis == NO_AXIS) {
        run.time_unit = parser->is_live ? UNIT_SECONDS : UNIT_ROWS;
        run.time_label = parser->is_live ? "arrival time" : "row";
    }
    parser_begin_run(parser, &run, NULL, 0);
    TELL(parser, set_title, buffer_str(&table->title));
    warn_of_unread_times(parser, first_row);
    table->rows = 0;
    table->first_arrival = parser->arrival;

    for (size_t i = 0; i < table->shape.width; i++) {
        const struct label position = label_printf("%zu", i);
        const bool is_named = i < table->names.count && *table->names.items[i];
        const char *name = is_named ? table->names.items[i] : position.text;
        const struct column_spec spec = {
            .name = name,
            .unit = unit_in_name(name),
            .hidden = i == table->axis || !table->shape.is_numeric[i],
        };
        TELL(parser, define_column, i, &spec);
    }
}

static bool row_time(const struct parser *parser, double *time)
{
    const struct columns *table = parser->state;
    if (table->axis == NO_AXIS) {
        const double milliseconds = round((parser->arrival - table->first_arrival) * 1e3);
        *time = parser->is_live ? milliseconds / 1e3 : (double)table->rows + 1;
        return true;
    }
    if (table->axis >= table->fields.count)
        return false;
    const struct str cell = table->fields.cells[table->axis];
    if (table->axis_ticks_per_second > 0) {
        struct decimal ticks = {0};
        const bool valid = table_number(&table->shape, cell, &ticks) == NUMBER_OK;
        *time = decimal_value(ticks) / table->axis_ticks_per_second;
        return valid;
    }
    int64_t seconds;
    const bool valid = field_instant(cell, &seconds, time);
    *time += (double)(seconds - table->first_instant) - table->first_fraction;
    return valid;
}

static bool is_missing_value(struct str cell)
{
    return cell.length == 0 || str_is(cell, "-") || str_is_caseless(cell, "na") ||
           str_is_caseless(cell, "n/a") || str_is_caseless(cell, "nan") ||
           str_is_caseless(cell, "null");
}

static void send_cell(struct parser *parser, size_t column)
{
    struct columns *table = parser->state;
    const struct str cell = table->fields.cells[column];
    struct decimal value = {0};
    const enum number_status status = table_number(&table->shape, cell, &value);
    if (status == NUMBER_OK)
        parser_send_value(parser, column, table->time, value);
    else if (status == NUMBER_TOO_LARGE)
        parser_note(parser, NOTE_FAILURE,
                    "a value is too large: it overflows the limit of 63 bits");
    else if (!is_missing_value(cell))
        parser_skip(parser, cell);

    if (value.places == 3 && !table->warned_of_mark &&
        table_number_is_guessed(&table->shape, cell)) {
        table->warned_of_mark = true;
        parser_note(parser, NOTE_WARNING,
                    "%.*s is ambiguous and is read as %s; write numbers with a decimal point and "
                    "no thousands separator to be sure",
                    STR_ARG(cell), format_decimal(value).text);
    }
}

static bool read_row(struct parser *parser)
{
    struct columns *table = parser->state;
    double time;
    if (!parser->names)
        begin_run(parser, &table->fields);
    if (!row_time(parser, &time))
        return false;
    if (table->writer_left && time < table->time) {
        begin_run(parser, &table->fields);
        row_time(parser, &time);
    }
    table->writer_left = false;
    table->time = time;
    table->rows++;
    for (size_t i = 0; i < table->fields.count && !parser->failed; i++) {
        if (i != table->axis && table->shape.is_numeric[i])
            send_cell(parser, i);
    }
    return true;
}

static void read_line(struct parser *parser, struct str line)
{
    struct columns *table = parser->state;
    table_split(&table->fields, line, table->shape.separator);
    if (table->fields.count == 0)
        return;
    if (table->has_shape && parser->line < table->shape.first_row) {
        read_heading(parser, line);
    } else if (names_find(&table->headings, str_trim(line)) != NO_NAME) {
        /* A header from a FIFO's next writer starts a run. */
        if (table->writer_left)
            parser->names = NULL;
        table->writer_left = false;
    } else if (!table->has_shape || !table_is_row(&table->shape, &table->fields) ||
               !read_row(parser)) {
        parser_skip(parser, line);
    }
}

static void finish(struct parser *parser)
{
    ((struct columns *)parser->state)->writer_left = true;
}

static void release(struct parser *parser)
{
    struct columns *table = parser->state;
    words_free(&table->names);
    names_free(&table->headings);
    buffer_free(&table->title);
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
