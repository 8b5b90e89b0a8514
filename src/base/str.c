#include "base/str.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"

bool str_ends(struct str text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length && str_is(str_from(text, text.length - length), suffix);
}

bool str_take_end(struct str *text, const char *suffix)
{
    if (!str_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

bool str_is_caseless(struct str text, const char *word)
{
    return text.length == strlen(word) && strncasecmp(text.at, word, text.length) == 0;
}

bool str_all_zeros(struct str bytes)
{
    return bytes.length == 0 ||
           (bytes.at[0] == '\0' && memcmp(bytes.at, bytes.at + 1, bytes.length - 1) == 0);
}

bool str_all_digits(struct str text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i]))
            return false;
    }
    return text.length > 0;
}

int str_compare(struct str a, struct str b)
{
    const int order = memcmp(a.at, b.at, MIN(a.length, b.length));
    return order ? order : ORDER(a.length, b.length);
}

const char *str_find(struct str text, struct str needle)
{
    return memmem(text.at, text.length, needle.at, needle.length);
}

const char *str_find_last(struct str text, char c)
{
    return memrchr(text.at, c, text.length);
}

bool str_has(struct str text, const char *needle)
{
    return str_find(text, str_of(needle)) != NULL;
}

size_t str_indent(struct str text)
{
    size_t indent = 0;
    while (indent < text.length && is_blank(text.at[indent]))
        indent++;
    return indent;
}

struct str str_trim(struct str text)
{
    text = str_from(text, str_indent(text));
    while (text.length > 0 && is_blank(text.at[text.length - 1]))
        text.length--;
    return text;
}

struct str str_cut(struct str *text, char separator)
{
    const char *found = memchr(text->at, separator, text->length);
    const struct str piece = found ? str_between(text->at, found) : *text;
    *text = str_from(*text, piece.length + 1);
    return piece;
}

struct str str_word(struct str *text)
{
    const struct str rest = str_from(*text, str_indent(*text));
    size_t length = 0;
    while (length < rest.length && !is_blank(rest.at[length]))
        length++;
    *text = str_from(rest, length);
    return str_head(rest, length);
}

struct str str_last_word(struct str *text)
{
    const struct str rest = str_trim(*text);
    size_t start = rest.length;
    while (start > 0 && !is_blank(rest.at[start - 1]))
        start--;
    *text = str_trim(str_head(rest, start));
    return str_from(rest, start);
}

char *str_copy(struct str text)
{
    char *copy = xcalloc(text.length + 1, 1);
    memcpy(copy, text.at, text.length);
    return copy;
}

size_t str_distance(struct str a, struct str b)
{
    size_t *row = xcalloc(b.length + 1, sizeof *row);
    for (size_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.length; j++) {
            const size_t replaced = diagonal + (a.at[i] != b.at[j]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    const size_t distance = row[b.length];
    free(row);
    return distance;
}
