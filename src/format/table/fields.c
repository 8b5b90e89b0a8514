#include "format/table/fields.h"

#include "base/alloc.h"

enum { LONGEST_NUMBER = 64 };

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

static bool take_digits(struct str *text, size_t count, int64_t most, int64_t *number)
{
    if (text->length < count || parse_count(str_head(*text, count), number) != NUMBER_OK)
        return false;
    *text = str_from(*text, count);
    return *number <= most;
}

/* Years start in March here, so that a leap day is a year's last. */
static int64_t days_since_year_zero(int64_t year, int64_t month, int64_t day)
{
    year += month > 2 ? 400 : 399;
    month = (month + 9) % 12;
    return year * 365 + year / 4 - year / 100 + year / 400 + (month * 306 + 5) / 10 + day;
}

static bool take_date_mark(struct str *text)
{
    return str_take(text, "-") || str_take(text, "/");
}

static bool take_date(struct str *text, int64_t *seconds)
{
    struct str rest = *text;
    int64_t year;
    int64_t month;
    int64_t day;
    if (!take_digits(&rest, 4, 9999, &year) || !take_date_mark(&rest) ||
        !take_digits(&rest, 2, 12, &month) || !take_date_mark(&rest) ||
        !take_digits(&rest, 2, 31, &day))
        return false;
    *seconds = days_since_year_zero(year, month, day) * 86400;
    *text = rest;
    return true;
}

static bool take_zone(struct str *text, int64_t *seconds)
{
    int64_t hours;
    int64_t minutes = 0;
    *text = str_trim(*text);
    if (text->length == 0 || str_take(text, "Z") || str_take(text, "UTC"))
        return true;
    const bool is_west = str_take(text, "-");
    if ((!is_west && !str_take(text, "+")) || !take_digits(text, 2, 23, &hours))
        return false;
    str_take(text, ":");
    if (text->length > 0 && !take_digits(text, 2, 59, &minutes))
        return false;
    *seconds += (is_west ? 60 : -60) * (hours * 60 + minutes);
    return true;
}

bool field_instant(struct str cell, int64_t *seconds, double *fraction)
{
    *seconds = 0;
    *fraction = 0;
    if (take_date(&cell, seconds) && !str_take(&cell, "T") && !str_take(&cell, " "))
        return cell.length == 0;

    int64_t hour;
    int64_t minute;
    int64_t second = 0;
    if (!take_digits(&cell, 2, 24, &hour) || !str_take(&cell, ":") ||
        !take_digits(&cell, 2, 59, &minute) ||
        (str_take(&cell, ":") && !take_digits(&cell, 2, 60, &second)))
        return false;
    *seconds += (hour * 60 + minute) * 60 + second;

    if (str_starts(cell, ".") || str_starts(cell, ",")) {
        size_t length = 1;
        while (length < cell.length && is_digit(cell.at[length]))
            length++;
        if (!parse_real(str_head(cell, length), fraction))
            return false;
        cell = str_from(cell, length);
    }
    return take_zone(&cell, seconds) && cell.length == 0;
}
