#include "format/ghc/stats_row.h"

enum { FIELD_WIDTH = 9 };

static bool read_whole(struct str word, struct decimal *field)
{
    field->places = 0;
    return parse_count(word, &field->digits) == NUMBER_OK;
}

static bool read_seconds(struct str word, struct decimal *field)
{
    return parse_decimal(word, field) == NUMBER_OK && field->places > 0;
}

static bool read_field(struct str word, struct stats_row *row, int field)
{
    const bool is_time = field >= STATS_GC_CPU && field <= STATS_ELAPSED;
    return is_time ? read_seconds(word, &row->fields[field])
                   : read_whole(word, &row->fields[field]);
}

bool stats_take_second_piece(struct str *line, struct stats_row *row)
{
    struct str rest = str_trim(*line);
    const char *bracket = str_take_end(&rest, ")") ? str_find_last(rest, '(') : NULL;
    struct str generation = bracket ? str_between(bracket, str_end(rest)) : STR("");
    if (!str_take(&generation, "(Gen:") || !read_field(str_trim(generation), row, STATS_GENERATION))
        return false;

    rest = str_between(line->at, bracket);
    const char *start = bracket;
    for (int field = STATS_MUTATOR_FAULTS; field > STATS_LIVE; field--) {
        const struct str word = str_last_word(&rest);
        if (!read_field(word, row, field))
            return false;
        start = word.at;
    }
    *line = str_between(line->at, rest.length > 0 ? str_end(rest) : start);
    return true;
}

/* A number right-aligned in nine cells. It can be longer only if it has no padding. */
static bool take_padded(struct str *text, struct decimal *field)
{
    const size_t padding = str_indent(*text);
    size_t length = FIELD_WIDTH;
    while (padding == 0 && length < text->length && is_digit(text->at[length]))
        length++;
    if (text->length < FIELD_WIDTH ||
        !read_whole(str_from(str_head(*text, length), padding), field))
        return false;
    *text = str_from(*text, length);
    return true;
}

bool stats_find_first_piece(struct str text, struct stats_row *row, struct str *piece)
{
    for (; text.length > 3 * (size_t)FIELD_WIDTH; text = str_from(text, 1)) {
        struct str rest = text;
        if (is_digit(text.at[FIELD_WIDTH - 1]) && take_padded(&rest, &row->fields[STATS_ALLOC]) &&
            str_take(&rest, " ") && take_padded(&rest, &row->fields[STATS_COPIED]) &&
            str_take(&rest, " ") && take_padded(&rest, &row->fields[STATS_LIVE])) {
            *piece = str_between(text.at, rest.at);
            return true;
        }
        /* Never start in the middle of a number. */
        while (text.length > 1 && is_digit(text.at[1]) && is_digit(text.at[0]))
            text = str_from(text, 1);
    }
    return false;
}

bool stats_take_last_three(struct str *text, struct stats_row *row)
{
    struct str rest = *text;
    for (int field = STATS_LIVE; field >= STATS_ALLOC; field--) {
        if (!read_field(str_last_word(&rest), row, field))
            return false;
    }
    *text = rest;
    return true;
}

bool stats_read_first_three(struct str text, struct stats_row *row)
{
    if (!read_field(str_word(&text), row, STATS_ALLOC) ||
        !read_field(str_word(&text), row, STATS_COPIED))
        return false;
    const struct str word = str_word(&text);
    size_t digits = 0;
    while (digits < word.length && is_digit(word.at[digits]))
        digits++;
    return read_field(str_head(word, digits), row, STATS_LIVE);
}

bool stats_read_old_row(struct str line, struct stats_row *row)
{
    for (int field = STATS_ALLOC; field < STATS_GENERATION; field++) {
        if (!read_field(str_word(&line), row, field) ||
            (field == STATS_LIVE && !str_ends(str_word(&line), "%")))
            return false;
    }
    row->fields[STATS_GENERATION] = (struct decimal){!str_has(line, "Minor"), 0};
    return true;
}

bool stats_is_exit_line(struct str line)
{
    struct decimal number;
    return read_whole(str_word(&line), &number) && read_seconds(str_word(&line), &number) &&
           number.digits == 0 && read_seconds(str_word(&line), &number) && number.digits == 0 &&
           str_trim(line).length == 0;
}
