#include "present/band_label.h"

#include <stdlib.h>

#include "format/band_name.h"
#include "leaks/glossary.h"
#include "leaks/place.h"

/* How much of a name is told. Between the first two, each step goes one caller further out. */
enum { SHORTEST = 0, WITHOUT_ID = 12, WITH_ID };
enum { LONGEST_LABEL = 4096 };

/* "containers-0.7:Data.IntMap.Internal.Tip" gives "IntMap.Tip". */
static void add_constructor(struct str name, int detail, struct buffer *text)
{
    struct str module = band_name_module(name);
    const struct str constructor = str_between(str_end(module) + 1, str_end(name));
    if (detail == SHORTEST) {
        str_take_end(&module, ".Type");
        str_take_end(&module, ".Internal");
        const char *dot = str_find_last(module, '.');
        module = str_starts(module, "GHC.") ? STR("")
                 : dot                      ? str_between(dot + 1, str_end(module))
                                            : module;
    }
    if (module.length > 0)
        buffer_printf(text, "%.*s.", STR_ARG(module));
    buffer_add(text, str_is(constructor, ":") ? STR("(:)") : constructor);
}

/* A census's "THUNK_2_0 (Main.go)", or an info table's "sat_info :: Int (Main.go Main.hs:3:1)". */
static void add_closure(struct str name, const struct source_place *place, int detail,
                        struct buffer *text)
{
    struct str what = band_name_type(name);
    const char *colons = str_find(what, STR(" :: "));
    const char *blank = str_find_last(name, ' ');
    if (colons)
        what = str_between(colons + strlen(" :: "), str_end(what));
    else if (detail == SHORTEST && str_starts(what, "THUNK") && !str_is(what, "THUNK_SELECTOR"))
        what = STR("thunk");
    else if (detail == SHORTEST && str_starts(what, "FUN"))
        what = STR("closure");

    if (colons && detail > SHORTEST && place->line > 0)
        buffer_printf(text, "%.*s at %.*s", STR_ARG(what),
                      STR_ARG(str_between(blank + 1, str_end(name) - 1)));
    else if (place->function.length > 0)
        buffer_printf(text, "%.*s %s %.*s", STR_ARG(what), place->is_near ? "near" : "in",
                      STR_ARG(place->function));
    else
        buffer_printf(text, "%.*s in %.*s", STR_ARG(what), STR_ARG(place->module));
}

/* The innermost cost centre, and the one that is `detail` steps out from it. */
static void add_stack(struct str stack, int detail, struct buffer *text)
{
    buffer_add(text, band_name_take_centre(&stack));
    for (int step = 1; step <= detail && stack.length > 0; step++) {
        const struct str caller = band_name_take_centre(&stack);
        if (step == detail || stack.length == 0)
            buffer_printf(text, "/%s%.*s", step > 1 ? ".../" : "", STR_ARG(caller));
    }
}

/* Nit's "core::flat::FlatString" gives "FlatString". Empty for any other kind of name. */
static struct str class_name(struct str name)
{
    const struct str module = band_name_module(name);
    struct str rest = str_from(name, module.length);
    if (module.length == 0 || module.at != name.at || !str_take(&rest, "::") || rest.length == 0)
        return STR("");
    return is_upper(rest.at[0]) && !str_has(name, " ") && !str_has(name, "<") ? rest : STR("");
}

static void add_label(struct named_band band, int detail, struct buffer *text)
{
    const struct str whole = str_head(names_text(&band.run->names, band.name), LONGEST_LABEL);
    const struct str name = band_name_without_id(whole);
    if (detail == SHORTEST && class_name(name).length > 0) {
        buffer_add(text, class_name(name));
        return;
    }
    if (detail >= WITHOUT_ID || !glossary_applies(band.run, band.column)) {
        buffer_add(text, detail == WITH_ID ? whole : name);
        return;
    }
    const struct source_place place = place_of_band(band.run, band.column, band.name);
    if (band_name_type(name).length < name.length && place.module.length > 0)
        add_closure(name, &place, detail, text);
    else if (band_name_package(name).at == name.at && band_name_module(name).length > 0)
        add_constructor(name, detail, text);
    else if (name.length < whole.length ||
             band.run->columns[band.column]->spec.key >= KEYED_BY_STACK)
        add_stack(name, detail, text);
    else
        buffer_add(text, name);
}

void band_label(struct named_band band, struct buffer *text)
{
    add_label(band, SHORTEST, text);
}

struct str band_label_function(struct str label)
{
    const char *blank = str_find_last(label, ' ');
    const struct str before = str_between(label.at, blank ? blank : label.at);
    return (str_ends(before, " in") || str_ends(before, " near")) && !str_ends(label, ")")
               ? str_between(blank + 1, str_end(label))
               : STR("");
}

void band_labels(const struct named_band *bands, size_t count, bool are_whole,
                 struct buffer *labels)
{
    bool *is_settled = xcalloc(count, sizeof *is_settled);
    for (int detail = are_whole ? WITHOUT_ID : SHORTEST; detail <= WITH_ID; detail++) {
        for (size_t i = 0; i < count; i++) {
            if (is_settled[i])
                continue;
            buffer_truncate(&labels[i], 0);
            add_label(bands[i], detail, &labels[i]);
        }
        for (size_t i = 0; i < count; i++) {
            size_t twin = 0;
            while (!is_settled[i] && twin < count &&
                   (twin == i || !str_equal(buffer_str(&labels[i]), buffer_str(&labels[twin]))))
                twin++;
            is_settled[i] = is_settled[i] || twin == count;
        }
    }
    free(is_settled);
}
