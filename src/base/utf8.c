#include "base/utf8.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <wchar.h>

enum { LAST_ASCII = 0x7F, LAST_CHARACTER = 0x10FFFF };

bool utf8_use_locale(void)
{
    if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
        return true;
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        fatal("the locale C.UTF-8 is missing; set LC_CTYPE to one with UTF-8");
    return false;
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The first byte, and the continuation bytes that it calls for. */
static size_t broken_length(struct str text)
{
    size_t length = 1;
    while (length < text.length && is_continuation(text.at[length]) &&
           mbrlen(text.at, length, &(mbstate_t){0}) == (size_t)-2)
        length++;
    return length;
}

uint32_t utf8_next(struct str *text)
{
    wchar_t character = (unsigned char)text->at[0];
    const size_t length =
        character <= LAST_ASCII ? 1 : mbrtowc(&character, text->at, text->length, &(mbstate_t){0});
    /* glibc also takes the longer sequences that Unicode has withdrawn. */
    const bool is_valid = length <= text->length && character <= LAST_CHARACTER;
    *text = str_from(*text, is_valid ? length : broken_length(*text));
    return is_valid ? (uint32_t)character : UTF8_REPLACEMENT;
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
    if (character <= LAST_ASCII) {
        buffer_add_char(out, (char)character);
        return;
    }
    char bytes[MB_LEN_MAX];
    const size_t length = wcrtomb(bytes, (wchar_t)character, &(mbstate_t){0});
    buffer_add(out, length == (size_t)-1 ? STR("\xEF\xBF\xBD") : (struct str){bytes, length});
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
