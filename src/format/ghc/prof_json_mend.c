#include "format/ghc/prof_json_mend.h"

#include <ctype.h>

/* A text is known by what the runtime writes around it. */
static const struct {
    const char *before;
    const char *after;
} texts[] = {
    {"\"label\": \"", "\", \"module\": \""},
    {"\"src_loc\": \"", "\", \"is_caf\": "},
};

static bool starts_with_code(struct str text)
{
    size_t digits = 0;
    while (digits + 1 < text.length && isxdigit((unsigned char)text.at[digits + 1]))
        digits++;
    return str_starts(text, "u") && digits >= 4;
}

/* No name has a control character, so the \n of src\new.hs is no escape. */
static bool is_escaped(struct str text)
{
    for (; text.length > 0; text = str_from(text, 1)) {
        if (text.at[0] == '"' || text.at[0] == '\t')
            return false;
        if (str_take(&text, "\\") && !str_starts(text, "\\") && !str_starts(text, "\"") &&
            !str_starts(text, "/") && !starts_with_code(text))
            return false;
    }
    return true;
}

static void add_text(struct buffer *mended, struct str text)
{
    if (is_escaped(text)) {
        buffer_add(mended, text);
        return;
    }
    for (const char *at = text.at; at < str_end(text); at++) {
        if (*at == '"' || *at == '\\' || *at == '\t')
            buffer_add_char(mended, '\\');
        buffer_add_char(mended, *at == '\t' ? 't' : *at);
    }
}

/* A line with one member, whose value nothing needs. */
static bool is_dispensable(struct str line)
{
    return (str_take(&line, "\"rts_arguments\": [") && str_ends(line, "],") &&
            !str_has(line, "\": ")) ||
           (str_take(&line, "\"total_time\": ") && str_ends(line, ",") && !str_has(line, "\""));
}

void prof_json_mend(struct str piece, struct buffer *mended)
{
    struct str line = piece;
    str_take_end(&line, "\n");
    str_take_end(&line, "\r");
    line = str_trim(line);
    if (is_dispensable(line))
        return;
    if (str_take(&line, "\"program\": \"") && str_take_end(&line, "\",") &&
        !str_has(line, "\": ")) {
        buffer_add(mended, str_between(piece.at, line.at));
        add_text(mended, line);
        piece = str_between(str_end(line), str_end(piece));
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *key = str_find(piece, str_of(texts[i].before));
        const char *start = key ? key + strlen(texts[i].before) : str_end(piece);
        const char *end = str_find(str_between(start, str_end(piece)), str_of(texts[i].after));
        if (!end)
            continue;
        buffer_add(mended, str_between(piece.at, start));
        add_text(mended, str_between(start, end));
        piece = str_between(end, str_end(piece));
    }
    buffer_add(mended, piece);
}
