#include "format/table/table.h"

#include <stdlib.h>

#include "format/lines.h"

enum { LINES_LOOKED_AT = 200 };

struct tally {
    size_t lines;
    size_t numbers;
    size_t texts;
};

static bool is_instant(struct str cell)
{
    int64_t seconds;
    double fraction;
    return field_instant(cell, &seconds, &fraction);
}

static bool is_number(struct str cell, char separator)
{
    struct decimal number;
    return field_number(cell, separator, &number) != NUMBER_BAD;
}

void table_split(struct fields *fields, struct str line, char separator)
{
    fields_split(fields, line, separator);
    if (separator != BLANKS || fields->count > MAX_COLUMNS)
        return;
    for (size_t i = 0; i + 1 < fields->count; i++) {
        const struct str both = str_between(fields->cells[i].at, str_end(fields->cells[i + 1]));
        if (fields->cells[i].length == strlen("2000-01-01") && is_instant(both)) {
            fields->cells[i] = both;
            memmove(&fields->cells[i + 1], &fields->cells[i + 2],
                    (--fields->count - i - 1) * sizeof both);
        }
    }
}

static struct tally tally_cells(const struct fields *fields, char separator)
{
    struct tally tally = {.lines = 1};
    for (size_t i = 0; i < MIN(fields->count, (size_t)MAX_COLUMNS); i++) {
        const struct str cell = fields->cells[i];
        if (is_number(cell, separator))
            tally.numbers++;
        else if (cell.length > 0 && !is_instant(cell))
            tally.texts++;
    }
    return tally;
}

bool table_is_row(const struct table_shape *shape, const struct fields *fields)
{
    if (fields->count > shape->width ||
        (shape->separator == BLANKS && fields->count < shape->width))
        return false;
    size_t numbers = 0;
    size_t misfits = 0;
    for (size_t i = 0; i < MIN(fields->count, (size_t)MAX_COLUMNS); i++) {
        if (shape->is_numeric[i] && is_number(fields->cells[i], shape->separator))
            numbers++;
        else if (shape->is_numeric[i] && fields->cells[i].length > 0)
            misfits++;
    }
    return numbers > 0 && numbers >= misfits;
}

enum number_status table_number(const struct table_shape *shape, struct str cell,
                                struct decimal *number)
{
    const enum number_status status = field_number(cell, shape->separator, number);
    if (status == NUMBER_OK && number->places == 3 && shape->decimal_mark) {
        const char mark = field_ambiguous_mark(cell, shape->separator);
        number->places = mark && mark != shape->decimal_mark ? 0 : 3;
    }
    return status;
}

/* Semicolons go with decimal commas, and other separators with decimal points. */
bool table_number_is_guessed(const struct table_shape *shape, struct str cell)
{
    return !shape->decimal_mark &&
           field_ambiguous_mark(cell, shape->separator) == (shape->separator == ';' ? '.' : ',');
}

static char find_decimal_mark(const struct str *lines, size_t count,
                              const struct table_shape *shape, struct fields *fields)
{
    char found = '\0';
    for (size_t i = shape->first_row - 1; i < count; i++) {
        table_split(fields, lines[i], shape->separator);
        const size_t cells = table_is_row(shape, fields) ? fields->count : 0;
        for (size_t j = 0; j < MIN(cells, (size_t)MAX_COLUMNS); j++) {
            const char mark = field_decimal_mark(fields->cells[j], shape->separator);
            if (!mark || !shape->is_numeric[j] || !is_number(fields->cells[j], shape->separator))
                continue;
            if (found && mark != found)
                return '\0';
            found = mark;
        }
    }
    return found;
}

/* The width that lines with numbers most often have. */
static size_t usual_width(const struct str *lines, size_t count, char separator,
                          struct fields *fields)
{
    size_t weights[MAX_COLUMNS + 2] = {0};
    size_t usual = 0;
    for (size_t i = 0; i < count; i++) {
        table_split(fields, lines[i], separator);
        const size_t width = MIN(fields->count, (size_t)MAX_COLUMNS + 1);
        const struct tally tally = tally_cells(fields, separator);
        weights[width] += tally.numbers == 0 ? 0U : tally.texts == 0 ? 3U : 2U;
        if (weights[width] > 0 && weights[width] >= weights[usual])
            usual = width;
    }
    return usual;
}

static void find_numeric_columns(const struct str *lines, size_t count, struct table_shape *shape,
                                 struct fields *fields)
{
    struct tally columns[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < count; i++) {
        table_split(fields, lines[i], shape->separator);
        if (fields->count != shape->width || tally_cells(fields, shape->separator).numbers == 0)
            continue;
        for (size_t j = 0; j < MIN(fields->count, (size_t)MAX_COLUMNS); j++) {
            columns[j].lines += fields->cells[j].length > 0;
            columns[j].numbers += is_number(fields->cells[j], shape->separator);
        }
    }
    for (size_t j = 0; j < MAX_COLUMNS; j++)
        shape->is_numeric[j] = 2 * columns[j].numbers >= columns[j].lines;
}

/* A header may name columns that the first rows leave empty. */
static bool is_header(const struct table_shape *shape, const struct fields *fields, struct str line)
{
    const struct tally tally = tally_cells(fields, shape->separator);
    const bool fits =
        shape->separator == BLANKS ? fields->count == shape->width : fields->count >= shape->width;
    return fits && tally.texts > tally.numbers && !str_has(line, "---");
}

struct str table_uncommented(struct str line)
{
    struct str rest = str_trim(line);
    return str_take(&rest, "#") ? str_trim(rest) : line;
}

static void classify_lines(const struct str *lines, size_t count, struct table_shape *shape,
                           struct fields *fields)
{
    size_t header_width = 0;
    bool header_is_full = false;
    for (size_t i = 0; i < count; i++) {
        table_split(fields, lines[i], shape->separator);
        if (table_is_row(shape, fields)) {
            shape->first_row = shape->rows++ == 0 ? i + 1 : shape->first_row;
            shape->width = MAX(shape->width, header_width);
        } else if (fields->count > 0 && shape->rows > 0) {
            shape->others += !shape->header || !str_equal(lines[i], lines[shape->header - 1]);
        } else if (fields->count > 0) {
            shape->title_lines++;
            table_split(fields, table_uncommented(lines[i]), shape->separator);
            /* In a spreadsheet, units come under the names. */
            const bool gives_units = shape->separator != BLANKS && shape->header == i &&
                                     header_is_full && fields->count == header_width;
            if (!gives_units && is_header(shape, fields, lines[i])) {
                shape->header = i + 1;
                header_width = fields->count;
                header_is_full = table_uncommented(lines[i]).at == lines[i].at &&
                                 tally_cells(fields, shape->separator).texts == fields->count;
            }
        }
    }
}

/* More rows win, then a header that fits, then more columns of numbers. */
static size_t score(const struct table_shape *shape)
{
    size_t numeric = 0;
    for (size_t i = 0; i < MIN(shape->width, (size_t)MAX_COLUMNS); i++)
        numeric += shape->is_numeric[i];
    const bool all_numeric = numeric == MIN(shape->width, (size_t)MAX_COLUMNS);
    return ((shape->rows * 2 + (shape->header > 0)) * 2 + all_numeric) * (MAX_COLUMNS + 1) +
           numeric;
}

bool table_find_shape(struct str start, struct table_shape *shape)
{
    struct str lines[LINES_LOOKED_AT];
    size_t count = 0;
    while (count < LINES_LOOKED_AT && start.length > 0)
        lines[count++] = lines_take(&start);

    struct fields *fields = xcalloc(1, sizeof *fields);
    *shape = (struct table_shape){0};
    /* With tabs, semicolons or blanks between the cells, a comma is a decimal one. */
    static const char separators[] = {'\t', ';', BLANKS, ',', '|'};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        struct table_shape tried = {.separator = separators[i]};
        tried.width = usual_width(lines, count, tried.separator, fields);
        if (tried.width == 0 || (tried.width == 1 && tried.separator != BLANKS))
            continue;
        find_numeric_columns(lines, count, &tried, fields);
        classify_lines(lines, count, &tried, fields);
        /* "time,size" over "1,5" is a header of two, not of one. */
        if (tried.width == 1 && tried.header && str_has(lines[tried.header - 1], ","))
            tried.header = 0;
        if (tried.rows > 0 && score(&tried) > score(shape))
            *shape = tried;
    }
    if (shape->rows > 0)
        shape->decimal_mark = find_decimal_mark(lines, count, shape, fields);
    free(fields);
    return shape->rows > 0;
}
