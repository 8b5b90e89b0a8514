#include "format/table/cell.h"

#include "base/scan.h"
#include "format/table/fields.h"

enum { LONGEST_NUMBER = 64, LONGEST_UNIT = 8, NANOSECOND_PLACES = 9 };

static bool is_missing(struct str text)
{
    static const char *const words[] = {"-",   "--",   "na",  "n/a",  "#n/a",           "[n/a]",
                                        "nan", "null", "nil", "none", "[not supported]"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_is_caseless(text, words[i]))
            return true;
    }
    return false;
}

/* Spreadsheets write no-break spaces, a typographic apostrophe and a true minus. */
static struct str to_ascii(struct str text, char ascii[LONGEST_NUMBER])
{
    static const struct {
        const char *from;
        char to;
    } signs[] = {{"\u00a0", ' '},  {"\u202f", ' '}, {"\u2009", ' '},
                 {"\u2019", '\''}, {"\u2212", '-'}, {"\u00b5", 'u'}};
    size_t length = 0;
    while (text.length > 0) {
        size_t i = (unsigned char)text.at[0] < 0x80 ? COUNT_OF(signs) : 0;
        while (i < COUNT_OF(signs) && !str_starts(text, signs[i].from))
            i++;
        ascii[length++] = i < COUNT_OF(signs) ? signs[i].to : text.at[0];
        text = str_from(text, i < COUNT_OF(signs) ? strlen(signs[i].from) : 1);
    }
    return str_trim((struct str){ascii, length});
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

/* The number's thousands separator, if it can be nothing else; else zero. */
static char grouping_mark(struct str number, char separator)
{
    const char *fraction = str_end(number);
    for (const char *at = number.at; at < str_end(number); at++)
        fraction = *at == ',' || *at == '.' ? at : fraction;
    const struct str whole = str_between(number.at, fraction);

    for (const char *mark = separator == GAPS ? ",.'" : ",.' "; *mark; mark++) {
        const size_t count = count_of(number, *mark);
        if (count == 0)
            continue;
        const bool is_last_mark = whole.length < number.length && *fraction == *mark;
        const bool is_sure = !is_last_mark || count > 1 || (*mark == ',' && separator == ',');
        if (is_sure && is_grouped_by(is_last_mark ? number : whole, *mark))
            return *mark;
    }
    return '\0';
}

static enum number_status read_number(struct str text, struct notation notation,
                                      struct table_cell *cell)
{
    /* A comma at the end separates. */
    if (str_ends(text, ","))
        return NUMBER_BAD;
    const char grouping = grouping_mark(text, notation.separator);
    char plain[LONGEST_NUMBER];
    size_t length = 0;
    char mark = '\0';
    for (size_t i = 0; i < text.length; i++) {
        if (grouping && text.at[i] == grouping)
            continue;
        plain[length++] = text.at[i];
        mark = text.at[i] == ',' || text.at[i] == '.' ? text.at[i] : mark;
    }
    const enum number_status status = parse_decimal((struct str){plain, length}, &cell->number);
    if (status != NUMBER_OK || !mark)
        return status;

    if (grouping || cell->number.places != 3 || !is_grouped_by(text, mark))
        cell->proven_mark = mark;
    else if (!notation.decimal_mark) /* semicolons go with decimal commas, the rest with points */
        cell->is_ambiguous = mark == (notation.separator == ';' ? '.' : ',');
    else if (mark != notation.decimal_mark)
        cell->number.places = 0;
    return NUMBER_OK;
}

static enum cell_kind apply_unit(struct str unit, struct table_cell *cell)
{
    if (unit.length == 1 && strchr("mgtp", unit.at[0]))
        return CELL_SCALED;
    char one[LONGEST_UNIT + 1] = "1";
    memcpy(one + 1, unit.at, unit.length);
    struct quantity quantity;
    if (!parse_quantity((struct str){one, unit.length + 1}, &quantity))
        return CELL_OTHER_UNIT;

    const double value = decimal_value(cell->number) * quantity.value;
    const int places = quantity.kind == QUANTITY_TIME && value < 1e9 ? NANOSECOND_PLACES : 0;
    cell->number = (struct decimal){round_saturating(value * decimal_unit(places)), places};
    cell->measures = quantity.kind;
    return value < 0x1p63 && value > -0x1p63 ? CELL_QUANTITY : CELL_TOO_LARGE;
}

static struct str letters_at_end(struct str text)
{
    size_t length = text.length;
    while (length > 0 && is_letter(text.at[length - 1]))
        length--;
    return str_from(text, length);
}

static enum cell_kind read_amount(struct str given, struct notation notation,
                                  struct table_cell *cell)
{
    if (given.length > LONGEST_NUMBER)
        return str_all_digits(given) ? CELL_TOO_LARGE : CELL_TEXT;
    char ascii[LONGEST_NUMBER];
    struct str text = to_ascii(given, ascii);
    const struct str unit = letters_at_end(text);
    if (unit.length > LONGEST_UNIT)
        return CELL_TEXT;
    text.length -= unit.length;
    if (unit.length == 0)
        str_take_end(&text, "%");
    const enum number_status status = read_number(str_trim(text), notation, cell);
    if (status != NUMBER_OK)
        return status == NUMBER_BAD ? CELL_TEXT : CELL_TOO_LARGE;
    cell->unit = letters_at_end(given);
    return unit.length == 0 ? CELL_NUMBER : apply_unit(unit, cell);
}

/* Digits, with a point that cannot be a thousands separator or that the table has proved. */
static bool read_plain(struct str text, struct notation notation, struct table_cell *cell)
{
    const char *end = str_end(text);
    const char *point = scan_count(text.at, end, &cell->number.digits);
    if (point == end || point == text.at)
        return point == end;
    if (*point != '.' || (end - point == 4 && notation.decimal_mark != '.') ||
        parse_decimal(text, &cell->number) != NUMBER_OK)
        return false;
    cell->proven_mark = '.';
    return true;
}

struct table_cell cell_read(struct str text, struct notation notation)
{
    struct table_cell cell = {.kind = text.length > 0 ? CELL_NUMBER : CELL_EMPTY};
    if (text.length == 0 || read_plain(text, notation, &cell))
        return cell;
    cell.kind = is_missing(text)        ? CELL_MISSING
                : is_letter(text.at[0]) ? CELL_TEXT
                                        : read_amount(text, notation, &cell);

    /* docker stats writes "used / limit". */
    const char *slash = cell.kind == CELL_TEXT ? str_find(text, STR(" / ")) : NULL;
    if (slash && read_amount(str_between(text.at, slash), notation, &cell) == CELL_QUANTITY)
        cell.kind = CELL_QUANTITY;
    return cell;
}

void cell_warn_of_mark(struct parser *parser, struct str text, const struct table_cell *cell)
{
    parser_note(parser, NOTE_WARNING,
                "%.*s is ambiguous and is read as %s; write numbers with a decimal point and no "
                "thousands separator to be sure",
                STR_ARG(text), format_decimal(cell->number).text);
}
