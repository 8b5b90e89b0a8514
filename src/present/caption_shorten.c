/* Cuts a name to a width, keeping the part that tells it from others of its kind. */
#include "base/utf8.h"
#include "format/band_name.h"
#include "present/band_label.h"
#include "present/caption.h"

/* Of a name, when its kind is looked for and when its template arguments are folded. */
enum { TELLING_BYTES = 256, LONGEST_FOLDED = 4096 };

struct cut {
    int width;
    int room; /* beside the ellipsis */
    const char *ellipsis;
    struct buffer *text;
};

static bool fits(struct str name, int width)
{
    return utf8_width(name, width) <= width;
}

static void keep_start(struct cut cut, struct str name)
{
    buffer_add(cut.text, fits(name, cut.width) ? name : utf8_head(name, cut.room));
    buffer_add(cut.text, str_of(fits(name, cut.width) ? "" : cut.ellipsis));
}

/* A path or a qualified name is known by its last part, and that by its start. */
static void keep_end(struct cut cut, struct str name, const char *last_part)
{
    const struct str last = str_between(last_part, str_end(name));
    if (fits(last, cut.room)) {
        buffer_add(cut.text, str_of(cut.ellipsis));
        buffer_add(cut.text, utf8_tail(name, cut.room));
    } else {
        keep_start(cut, last);
    }
}

/* Spelt as the runtime spells them, such as THUNK_2_0. */
static bool is_closure_type(struct str name)
{
    size_t length = 0;
    while (length < name.length &&
           (is_upper(name.at[length]) || is_digit(name.at[length]) || name.at[length] == '_'))
        length++;
    return length > 0 && length == name.length;
}

/* Code is known by its function, more than by its closure's layout. */
static void shorten_closure(struct cut cut, struct str name)
{
    struct str type = band_name_type(name);
    const struct str origin = str_between(str_end(type) + strlen(" ("), str_end(name) - 1);
    const struct str kind = utf8_head(str_cut(&type, '_'), 5);
    const int rest = cut.room - (int)kind.length - 1;
    const bool is_whole = fits(origin, rest + cut.width - cut.room);
    buffer_printf(cut.text, "%.*s %s%.*s", STR_ARG(kind), is_whole ? "" : cut.ellipsis,
                  STR_ARG(is_whole ? origin : utf8_tail(origin, rest)));
}

static void shorten_label(struct cut cut, struct str label)
{
    const struct str function = band_label_function(label);
    const struct str kind = str_word(&label);
    if (fits(function, cut.width - 1 - utf8_width(kind, cut.width)))
        buffer_printf(cut.text, "%.*s ", STR_ARG(kind));
    keep_start(cut, function);
}

/* "std::map<K, V>::find" gives "std::map<>::find". False if the brackets do not pair. */
static bool fold_arguments(struct str name, struct buffer *folded)
{
    int depth = 0;
    for (size_t i = 0; i < name.length && depth >= 0; i++) {
        depth -= name.at[i] == '>';
        if (depth == 0)
            buffer_add_char(folded, name.at[i]);
        depth += name.at[i] == '<';
    }
    return depth == 0 && folded->length < name.length;
}

/* Where the last part starts, or NULL for a name that begins with what it is, as a stack does. */
static const char *last_part_of(struct str name)
{
    const struct str start = str_head(name, TELLING_BYTES);
    const char *slash = str_find_last(name, '/');
    const char *colon = str_find_last(name, ':');
    const char *dot = str_find_last(name, '.');
    if (str_has(start, " "))
        return NULL;
    if (slash) {
        const bool has_extension = dot && dot > slash && str_end(name) - dot <= 5 &&
                                   dot + 1 < str_end(name) && is_letter(dot[1]) &&
                                   !is_upper(dot[1]);
        return name.at[0] == '/' || name.at[0] == '.' || has_extension ? slash + 1 : NULL;
    }
    if (str_has(start, "::"))
        return colon + 1;
    const struct str module = band_name_module(start);
    return module.length > 0 ? MIN(str_end(module) + 1, str_end(name)) : NULL;
}

void caption_shorten(struct str name, int width, const char *ellipsis, struct buffer *text)
{
    const struct cut cut = {width, MAX(width - utf8_width(str_of(ellipsis), width), 0), ellipsis,
                            text};
    struct buffer folded = {0};
    if (!fits(name, width) && name.length <= LONGEST_FOLDED && str_has(name, "::") &&
        fold_arguments(name, &folded))
        name = buffer_str(&folded);
    const struct str package = band_name_package(name);
    if (!fits(name, width) && package.length > 0 && package.at == name.at &&
        str_end(package)[1] != ':')
        name = str_from(name, package.length + 1);

    const struct str type = band_name_type(name);
    if (fits(name, width))
        buffer_add(text, name);
    else if (is_closure_type(type) && str_end(type) < str_end(name) && width >= 12)
        shorten_closure(cut, name);
    else if (band_label_function(name).length > 0)
        shorten_label(cut, name);
    else if (last_part_of(name))
        keep_end(cut, name, last_part_of(name));
    else
        keep_start(cut, name);
    buffer_free(&folded);
}
