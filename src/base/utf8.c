#include "base/utf8.h"

#include <wchar.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

uint32_t utf8_next(struct str *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)text->at[0];
    if (lead < 0xC2 || lead > 0xF4) {
        *text = str_from(*text, 1);
        return lead < 0x80 ? lead : UTF8_REPLACEMENT;
    }

    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t character = lead & (0x7FU >> length);
    size_t taken = 1;
    for (; taken < length && taken < text->length && is_continuation(text->at[taken]); taken++)
        character = character << 6 | ((unsigned char)text->at[taken] & 0x3FU);
    *text = str_from(*text, taken);

    const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (taken < length || character < smallest[length] || character > 0x10FFFF || surrogate)
        return UTF8_REPLACEMENT;
    return character;
}

static bool is_line_space(uint32_t character)
{
    return character == '\t' || character == '\n' || character == '\r';
}

static uint32_t made_safe(uint32_t character)
{
    const bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    const bool reorders = (character >= 0x2028 && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    const bool barred_from_xml = character == 0xFFFE || character == 0xFFFF;
    return control || reorders || barred_from_xml ? UTF8_REPLACEMENT : character;
}

uint32_t utf8_next_safe(struct str *text)
{
    const uint32_t character = utf8_next(text);
    return is_line_space(character) ? ' ' : made_safe(character);
}

void utf8_add(struct buffer *out, uint32_t character)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = character < 0x80      ? 1
                          : character < 0x800   ? 2
                          : character < 0x10000 ? 3
                                                : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(lead[length] | character);
    buffer_add(out, (struct str){bytes, length});
}

/* Moves the leading printable ASCII, which is nearly every name, in one piece. */
static bool add_plain_start(struct buffer *out, struct str *text)
{
    size_t plain = 0;
    while (plain < text->length && text->at[plain] >= ' ' && text->at[plain] <= '~')
        plain++;
    buffer_add(out, str_head(*text, plain));
    *text = str_from(*text, plain);
    return text->length > 0;
}

void utf8_add_safe(struct buffer *out, struct str text)
{
    while (add_plain_start(out, &text))
        utf8_add(out, utf8_next_safe(&text));
}

void utf8_add_field(struct buffer *out, struct str text)
{
    while (add_plain_start(out, &text)) {
        const uint32_t character = utf8_next(&text);
        utf8_add(out, is_line_space(character) ? character : made_safe(character));
    }
}

int utf8_character_width(uint32_t character)
{
    if (character < 0x7F)
        return 1;
    const int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

int utf8_width(struct str text, int most)
{
    int width = 0;
    while (text.length > 0 && width <= most)
        width += utf8_character_width(utf8_next_safe(&text));
    return width;
}

struct str utf8_head(struct str text, int width)
{
    struct str rest = text;
    while (rest.length > 0) {
        struct str after = rest;
        width -= utf8_character_width(utf8_next_safe(&after));
        if (width < 0)
            break;
        rest = after;
    }
    return str_between(text.at, rest.at);
}

struct str utf8_tail(struct str text, int width)
{
    size_t start = text.length;
    while (start > 0) {
        size_t before = start - 1;
        while (before > 0 && start - before < 4 && is_continuation(text.at[before]))
            before--;
        width -= utf8_width(str_from(str_head(text, start), before), 8);
        if (width < 0)
            break;
        start = before;
    }
    return str_from(text, start);
}
