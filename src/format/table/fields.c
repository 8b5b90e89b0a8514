#include "format/table/fields.h"

#include <time.h>

#include "base/alloc.h"

enum { LONGEST_NUMBER = 64, LONGEST_INSTANT = 64 };

static struct str take_cell(struct str *line, char separator)
{
    struct str rest = *line;
    while (str_take(&rest, " "))
        continue;
    if (str_take(&rest, "\"")) {
        size_t length = 0;
        while (length < rest.length &&
               (rest.at[length] != '"' || str_starts(str_from(rest, length), "\"\"")))
            length += rest.at[length] == '"' ? 2 : 1;
        if (length < rest.length) {
            *line = str_from(rest, length + 1);
            if (separator != BLANKS)
                str_cut(line, separator);
            return str_trim(str_head(rest, length));
        }
    }
    return separator == BLANKS ? str_word(line) : str_trim(str_cut(line, separator));
}

void fields_split(struct fields *fields, struct str line, char separator)
{
    fields->count = 0;
    for (size_t position = 0; line.length > 0; position++) {
        const struct str cell = take_cell(&line, separator);
        if (position < COUNT_OF(fields->cells))
            fields->cells[position] = cell;
        if (cell.length > 0)
            fields->count = position + 1;
    }
}

static size_t count_of(struct str text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.at[i] == c;
    return count;
}

/* One to three digits, then groups of exactly three. */
static bool is_grouped_by(struct str text, char mark)
{
    if (!str_take(&text, "-"))
        str_take(&text, "+");
    const struct str first = str_cut(&text, mark);
    bool grouped =
        str_all_digits(first) && first.length <= 3 && first.at[0] != '0' && text.length > 0;
    while (grouped && text.length > 0) {
        const struct str group = str_cut(&text, mark);
        grouped = group.length == 3 && str_all_digits(group);
    }
    return grouped;
}

/* The thousands separator of a number, or zero. */
static char grouping_mark(struct str cell, char separator)
{
    static const char marks[] = ",.' ";
    for (const char *mark = marks; *mark; mark++) {
        struct str rest = cell;
        const struct str whole = str_cut(&rest, *mark == '.' ? ',' : '.');
        const bool has_fraction = whole.length < cell.length;
        const bool sure = has_fraction || count_of(whole, *mark) > 1 || *mark == '\'' ||
                          *mark == ' ' || (*mark == ',' && separator == ',');
        if (sure && is_grouped_by(whole, *mark))
            return *mark;
    }
    return '\0';
}

char field_ambiguous_mark(struct str cell, char separator)
{
    const char mark = count_of(cell, ',') == 1 ? ',' : '.';
    const bool is_ambiguous =
        count_of(cell, mark) == 1 && is_grouped_by(cell, mark) && !grouping_mark(cell, separator);
    return is_ambiguous ? mark : '\0';
}

char field_decimal_mark(struct str cell, char separator)
{
    for (size_t i = cell.length; i-- > 0;) {
        const char mark = cell.at[i];
        if (mark == ',' || mark == '.')
            return mark == grouping_mark(cell, separator) || field_ambiguous_mark(cell, separator)
                       ? '\0'
                       : mark;
    }
    return '\0';
}

enum number_status field_number(struct str cell, char separator, struct decimal *number)
{
    if (str_take_end(&cell, "%"))
        cell = str_trim(cell);
    const char mark = str_all_digits(cell) ? '\0' : grouping_mark(cell, separator);
    if (!mark || cell.length > LONGEST_NUMBER)
        return parse_decimal(cell, number);

    char plain[LONGEST_NUMBER];
    size_t length = 0;
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.at[i] != mark)
            plain[length++] = cell.at[i];
    }
    return parse_decimal((struct str){plain, length}, number);
}

/* strptime also takes short fields, as in 01/03/24 and the ratio 3:1, so the width is checked. */
struct time_pattern {
    const char *format;
    ptrdiff_t width;
};

static const struct time_pattern dates[] = {{"%Y-%m-%d", 10}, {"%Y/%m/%d", 10}, {NULL}};
/* ISO 8601 has 24:00 for the end of a day, which %H refuses. */
static const struct time_pattern times[] = {
    {"%H:%M:%S", 8}, {"%H:%M", 5}, {"24:%M:%S", 8}, {"24:%M", 5}, {NULL}};
static const struct time_pattern zones[] = {{"Z", 1},  {"UTC", 3}, {"%z", 6},
                                            {"%z", 5}, {"%z", 3},  {NULL}};

/* Takes the first pattern that fits; if none does, changes nothing. */
static bool take_pattern(const char **at, const struct time_pattern *pattern, struct tm *parts)
{
    for (; pattern->format; pattern++) {
        struct tm read = *parts;
        const char *end = strptime(*at, pattern->format, &read);
        if (end && end - *at == pattern->width) {
            *at = end;
            *parts = read;
            return true;
        }
    }
    return false;
}

/* A time of day, with any fraction of a second and any zone. */
static bool take_time(const char **at, struct tm *parts, double *fraction)
{
    parts->tm_hour = 24; /* for the patterns without %H */
    if (!take_pattern(at, times, parts))
        return false;
    if (**at == '.' || **at == ',') {
        const struct str digits = {*at, 1 + strspn(*at + 1, "0123456789")};
        if (!parse_real(digits, fraction))
            return false;
        *at = str_end(digits);
    }
    *at += strspn(*at, " \t");
    return **at == '\0' || take_pattern(at, zones, parts);
}

bool field_instant(struct str cell, int64_t *seconds, double *fraction)
{
    *seconds = 0;
    *fraction = 0;
    if (cell.length > LONGEST_INSTANT)
        return false;
    char text[LONGEST_INSTANT + 1] = "";
    memcpy(text, cell.at, cell.length);

    struct tm parts = {.tm_year = 70, .tm_mday = 1};
    const char *at = text;
    const bool has_date = take_pattern(&at, dates, &parts);
    const bool has_time = !has_date || *at == 'T' || *at == ' ';
    if (has_date && has_time)
        at++;
    if ((has_time && !take_time(&at, &parts, fraction)) || at != text + cell.length)
        return false;
    const long seconds_east = parts.tm_gmtoff; /* timegm clears it */
    *seconds = (int64_t)timegm(&parts) - seconds_east;
    return true;
}
