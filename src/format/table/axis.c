#include "format/table/axis.h"

#include "format/table/header.h"

enum { DAY = 24 * 60 * 60, YEAR = 365 * DAY, QUOTED_BYTES = 40 };

static const char *name_of(const struct table_layout *layout, size_t column)
{
    return column < layout->names.count ? layout->names.items[column] : "";
}

static bool has_name(const struct table_layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->names.count; i++) {
        if (strcmp(layout->names.items[i], name) == 0)
            return true;
    }
    return false;
}

/* ps and top write a process's start and its CPU time like times of day. */
static bool is_about_process(const struct table_layout *layout, size_t column)
{
    const struct str name = str_of(name_of(layout, column));
    const bool lists_processes =
        has_name(layout, "PID") || has_name(layout, "CMD") || has_name(layout, "COMMAND");
    return str_is(name, "TIME+") ||
           (column > 0 && lists_processes &&
            (str_is(name, "TIME") || str_is(name, "STIME") || str_starts(name, "START")));
}

/* A process's age, as ps writes it: [[DD-]HH:]MM:SS. */
static bool read_age(struct str cell, struct instant *age)
{
    *age = (struct instant){.has_year = true, .has_time = true};
    int64_t days = 0;
    if (!str_has(cell, ":") || cell.length > strlen("DDDDD-HH:MM:SS") ||
        (str_has(cell, "-") && parse_count(str_cut(&cell, '-'), &days) != NUMBER_OK))
        return false;
    for (int64_t part; cell.length > 0; age->seconds = age->seconds * 60 + part) {
        if (parse_count(str_cut(&cell, ':'), &part) != NUMBER_OK)
            return false;
    }
    age->seconds += days * DAY;
    return true;
}

static bool is_age(const struct table_layout *layout, size_t column, const struct fields *row)
{
    struct instant age;
    return column < row->count && strcmp(name_of(layout, column), "ELAPSED") == 0 &&
           read_age(row->cells[column], &age);
}

/* Dates make an axis whatever their column is called; numbers need a fitting name. */
size_t axis_find(const struct table_layout *layout, const struct fields *row)
{
    size_t found = NO_CELL;
    for (size_t i = 0; layout->width > 1 && i < row->count; i++) {
        struct instant instant;
        const bool is_named = name_is_time(name_of(layout, i));
        if (instant_parse(row->cells[i], &(struct date_cache){0}, &instant) &&
            (is_named || !instant.is_short) && !is_about_process(layout, i))
            return i;
        if (is_age(layout, i, row))
            return i;
        if (is_named && content_is_numeric(layout->contents[i]) && found == NO_CELL &&
            cell_read(row->cells[i], layout->notation).measures != QUANTITY_SIZE)
            found = i;
    }
    return found;
}

static bool read_instant(struct time_axis *axis, const struct fields *row, struct instant *instant)
{
    struct instant time;
    if (axis->is_age)
        return read_age(row->cells[axis->column], instant);
    if (!instant_parse(row->cells[axis->column], &axis->dates, instant))
        return false;
    if (axis->time_of_day == NO_CELL)
        return true;
    if (axis->time_of_day >= row->count ||
        !instant_parse(row->cells[axis->time_of_day], &axis->dates, &time) || time.has_date)
        return false;
    instant->seconds += time.seconds;
    instant->fraction = time.fraction;
    return true;
}

/* As date +%s prints it in this century. A size can look the same, so it is not made the axis. */
static bool looks_like_epoch(struct str cell)
{
    const struct str whole = str_cut(&cell, '.');
    return whole.length == strlen("1700000000") && str_all_digits(whole) &&
           str_compare(whole, STR("15")) > 0 && str_compare(whole, STR("22")) < 0;
}

/* Loggers count from 1970 in milliseconds or less, without saying so. 1 for any other number. */
static double ticks_of_epoch(struct str cell)
{
    const struct str whole = str_cut(&cell, '.');
    const size_t finer = whole.length - MIN(whole.length, strlen("1700000000"));
    const bool is_epoch = finer % 3 == 0 && finer <= 9 && str_all_digits(whole) &&
                          looks_like_epoch(str_head(whole, whole.length - finer));
    return is_epoch ? decimal_unit((int)finer) : 1;
}

bool axis_begin(struct time_axis *axis, const struct parser *parser,
                const struct table_layout *layout, const struct fields *row, size_t column)
{
    *axis = (struct time_axis){
        .kind = parser->is_live ? AXIS_ARRIVAL : AXIS_ROWS,
        .column = column,
        .time_of_day = NO_CELL,
        .ticks_per_second = name_ticks_per_second(name_of(layout, column)),
        .is_age = is_age(layout, column, row),
        .first_arrival = parser->arrival,
    };
    if (column == NO_CELL)
        return true;
    if (column >= row->count || !read_instant(axis, row, &axis->first)) {
        axis->kind = AXIS_NUMBERS;
        if (column < row->count && axis->ticks_per_second == 1)
            axis->ticks_per_second = ticks_of_epoch(row->cells[column]);
        return content_is_numeric(layout->contents[column]);
    }

    axis->kind = AXIS_INSTANTS;
    axis->time_of_day = axis->first.has_time ? NO_CELL : column + 1;
    if (!read_instant(axis, row, &axis->first))
        axis->time_of_day = NO_CELL;
    axis->latest = axis->first.seconds;
    return true;
}

struct calendar axis_calendar(const struct time_axis *axis)
{
    return axis->kind == AXIS_INSTANTS && !axis->is_age ? instant_calendar(&axis->first)
                                                        : (struct calendar){CALENDAR_NONE};
}

/* Without a date the clock starts again at midnight, and without a year at New Year. */
static void carry_over(struct time_axis *axis, const struct instant *instant)
{
    const int64_t fall = axis->latest - instant->seconds;
    if (!instant->has_year && fall > DAY / 2 && fall <= DAY)
        axis->carried += DAY; /* also after 29 February, which 1970 lacks */
    else if (!instant->has_year && fall > YEAR / 2)
        axis->carried += YEAR;
    axis->latest = instant->seconds;
}

bool axis_read(struct time_axis *axis, const struct table_layout *layout, const struct fields *row,
               double *time)
{
    if (axis->column >= row->count)
        return false;
    if (axis->kind == AXIS_NUMBERS) {
        const struct table_cell cell = cell_read(row->cells[axis->column], layout->notation);
        *time =
            decimal_value(cell.number) / (cell.kind == CELL_NUMBER ? axis->ticks_per_second : 1);
        return cell.kind == CELL_NUMBER ||
               (cell.kind == CELL_QUANTITY && cell.measures == QUANTITY_TIME);
    }
    struct instant instant;
    if (!read_instant(axis, row, &instant) || instant.has_date != axis->first.has_date)
        return false;
    carry_over(axis, &instant);
    *time = instant.fraction + ((double)(instant.seconds + axis->carried - axis->first.seconds) -
                                axis->first.fraction);
    return true;
}

/* Digits around slashes or colons, as in 13/03/2024, or under a name such as "date". */
static bool looks_like_instant(struct str cell, const char *name)
{
    size_t digits = 0;
    size_t joints = 0;
    for (size_t i = 0; i < cell.length; i++) {
        digits += is_digit(cell.at[i]);
        joints += i > 0 && i + 1 < cell.length && (cell.at[i] == '/' || cell.at[i] == ':') &&
                  is_digit(cell.at[i - 1]) && is_digit(cell.at[i + 1]);
    }
    return joints >= 2 || (digits > 0 && name_is_time(name));
}

/* Days since 1900, for a date from 1982 to 2064. */
static bool looks_like_serial_date(const struct table_layout *layout, struct str cell,
                                   const char *name)
{
    const double days = decimal_value(cell_read(cell, layout->notation).number);
    const struct str start = str_head(str_of(name), strlen("date"));
    return days > 30000 && days < 60000 &&
           (str_is_caseless(start, "date") || str_is_caseless(str_of(name), "timestamp"));
}

void axis_warn_of_unread(const struct time_axis *axis, struct parser *parser,
                         const struct table_layout *layout, const struct fields *row)
{
    const bool is_clock = axis->kind == AXIS_INSTANTS && !axis->first.has_date;
    for (size_t i = 0; is_clock && !layout->header && i < axis->column; i++) {
        if (layout->contents[i] == HOLDS_NUMBERS && row->cells[i].length <= strlen("31.")) {
            parser_note(parser, NOTE_WARNING,
                        "column %zu is read as values, but may be part of a date that heaptop does "
                        "not read; write times as in 2024-03-13 10:00:00 (ISO 8601)",
                        i);
            break;
        }
    }
    if (axis->kind == AXIS_NUMBERS && axis->column < row->count &&
        looks_like_serial_date(layout, row->cells[axis->column], name_of(layout, axis->column)))
        parser_note(parser, NOTE_WARNING,
                    "the axis is read as seconds, but may be a spreadsheet's count of days; write "
                    "times as in 2024-03-13 10:00:00 (ISO 8601)");
    if (axis->column != NO_CELL)
        return;
    if (row->count > 1 && looks_like_epoch(row->cells[0])) {
        parser_note(parser, NOTE_WARNING,
                    "column 0 may be seconds since 1970; to make it the axis, give --time 0");
        return;
    }
    for (size_t i = 0; i < row->count; i++) {
        const struct str cell = row->cells[i];
        if (layout->contents[i] == HOLDS_TEXT && looks_like_instant(cell, name_of(layout, i)) &&
            !is_about_process(layout, i)) {
            parser_note(parser, NOTE_WARNING,
                        "\"%.*s\" is no time that heaptop reads, so it is not the axis; write "
                        "times as in 2024-03-13 10:00:00 (ISO 8601)",
                        STR_ARG(str_head(cell, QUOTED_BYTES)));
            return;
        }
    }
}
