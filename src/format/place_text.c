#include "format/place_text.h"

#include "base/alloc.h"
#include "base/number.h"
#include "format/band_name.h"
#include "format/memory/allocators.h"

static bool starts_with_any(struct str text, const char *prefixes)
{
    for (struct str rest = str_of(prefixes); rest.length > 0;) {
        const struct str prefix = str_word(&rest);
        if (str_equal(str_head(text, prefix.length), prefix))
            return true;
    }
    return false;
}

/* Sets the file and the line from "FILE:12..." or "FILE:(12,...", if the text is such. */
static void take_file_and_line(struct source_place *place, struct str text)
{
    const struct str file = str_cut(&text, ':');
    str_take(&text, "(");
    size_t digits = 0;
    while (digits < text.length && is_digit(text.at[digits]))
        digits++;
    int64_t line;
    if (parse_count(str_head(text, digits), &line) == NUMBER_OK && line <= UINT32_MAX) {
        place->file = file;
        place->line = (uint32_t)line;
    }
}

struct source_place place_of_ghc_span(struct str module, struct str function, struct str span)
{
    struct source_place place = {.module = module, .function = function};
    take_file_and_line(&place, span);
    place.is_own = place.line > 0 && !str_starts(place.file, "libraries/") &&
                   !starts_with_any(module, "GHC. Data. Control. System. Foreign. Network. Text.");
    return place;
}

/* What the last " (" and the final ")" enclose; `before` gets the rest. */
static struct str last_brackets(struct str text, struct str *before)
{
    *before = text;
    if (!str_take_end(&text, ")"))
        return STR("");
    for (size_t open = text.length; open-- > 1;) {
        if (text.at[open] == '(' && text.at[open - 1] == ' ') {
            *before = str_head(text, open - 1);
            return str_from(text, open + 1);
        }
    }
    return STR("");
}

struct source_place place_of_info_table(struct str band)
{
    struct str table;
    struct str inside = last_brackets(band, &table);
    if (inside.length == 0 || !str_has(table, "_info"))
        return (struct source_place){0};
    const struct str qualified = str_word(&inside);
    const struct str module = inside.length > 0 ? band_name_module(band) : qualified;
    return place_of_ghc_span(module, str_from(qualified, module.length + 1), str_trim(inside));
}

struct source_place place_of_native_frame(struct str frame)
{
    struct source_place place = {0};
    if (str_starts(frame, "(") || str_starts(frame, "0x"))
        return place;
    const struct str inside = last_brackets(frame, &place.function);
    if (!str_starts(inside, "in "))
        take_file_and_line(&place, inside);
    /* The C library's inner functions have lines too. */
    place.is_own = place.line > 0 && !starts_with_any(place.function, "__ _IO_ _dl_") &&
                   !is_allocator_frame(STR(""), place.function, place.file);
    return place;
}
