#include "format/band_name.h"

struct str band_name_without_id(struct str name)
{
    struct str rest = name;
    if (str_take(&rest, "(") && str_all_digits(str_cut(&rest, ')')) && rest.length > 0)
        return rest;
    return name;
}

static bool is_word_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '\'' || (unsigned char)c >= 0x80;
}

struct str band_name_take_centre(struct str *stack)
{
    const struct str text = *stack;
    size_t length = text.length > 0;
    for (; length + 1 < text.length; length++) {
        const char before = text.at[length - 1];
        const char after = text.at[length + 1];
        if (text.at[length] == '/' && (is_word_character(before) || is_word_character(after) ||
                                       before == '\\' || after == '\\'))
            break;
    }
    length = length + 1 < text.length ? length : text.length;
    *stack = str_from(text, length + 1);
    return str_head(text, length);
}

/* "containers-0.7:Data.Map.Bin" and Nit's "core::Array"; but not "Main:label" or ":+:". */
struct str band_name_package(struct str name)
{
    name = band_name_without_id(name);
    str_take(&name, "<");
    struct str rest = name;
    const struct str package = str_cut(&rest, ':');
    const bool is_one = package.length > 0 && is_letter(package.at[0]) && !str_has(package, " ") &&
                        !str_has(package, "/") && rest.length > 0 &&
                        (rest.at[0] == ':' || (is_upper(rest.at[0]) && str_has(rest, ".")));
    return is_one ? package : STR("");
}

/* The capitalised parts of "Data.Map.insert" that have a dot after them. */
static struct str qualifier(struct str text)
{
    size_t length = 0;
    for (size_t at = 0; at < text.length && is_upper(text.at[at]); at++) {
        while (at < text.length && is_word_character(text.at[at]))
            at++;
        if (at + 1 >= text.length || text.at[at] != '.' || str_is(str_from(text, at), "..."))
            break;
        length = at;
    }
    return str_head(text, length);
}

/*
 * Massif's "malloc (file.c:4)", a resolved address's "sat_info (Main.label file.hs:3:1)", and a
 * census's "THUNK (Data.Map.insert)" or "THUNK (Data.Map)".
 */
static struct str module_in_brackets(struct str name)
{
    const char *open = NULL;
    for (const char *at;
         (at = str_find(str_between(open ? open + 1 : name.at, str_end(name)), STR(" (")));)
        open = at;
    if (!open || !str_ends(name, ")"))
        return STR("");
    struct str inside = str_between(open + 2, str_end(name) - 1);
    str_take(&inside, "in ");
    struct str word = str_word(&inside);
    const struct str module = qualifier(word);
    if (module.length == 0 || str_has(word, ":"))
        return str_cut(&word, ':');
    return inside.length == 0 && is_upper(word.at[module.length + 1]) ? word : module;
}

struct str band_name_type(struct str name)
{
    name = band_name_without_id(name);
    const char *origin = str_find(name, STR(" ("));
    return origin && str_ends(name, ")") ? str_between(name.at, origin) : name;
}

struct str band_name_module(struct str name)
{
    name = band_name_without_id(name);
    const struct str package = band_name_package(name);
    if (package.length > 0) {
        const struct str rest = str_between(str_end(package) + 1, str_end(name));
        const char *last_colon = str_find_last(name, ':');
        return rest.at[0] == ':' ? str_between(package.at, last_colon - 1) : qualifier(rest);
    }
    if (module_in_brackets(name).length > 0)
        return module_in_brackets(name);

    str_take(&name, "<");
    for (struct str stack = name; stack.length > 0;) {
        struct str centre = band_name_take_centre(&stack);
        struct str label = centre;
        const struct str before_colon = str_cut(&label, ':');
        if (label.length > 0 && before_colon.length > 0 && is_upper(centre.at[0]) &&
            is_word_character(label.at[0]))
            return before_colon;
        if (qualifier(centre).length > 0)
            return qualifier(centre);
    }
    return STR("");
}
