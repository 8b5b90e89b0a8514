#include "format/placed_name.h"

#include "base/number.h"

/* Takes " (FILE)" from the end, at the last bracket that follows one of `ends`, or anything. */
static bool take_file(struct str *name, const char *ends, struct str *file)
{
    for (size_t i = name->length; str_ends(*name, ")") && i-- > 2;) {
        if (name->at[i] == '(' && name->at[i - 1] == ' ' &&
            (!ends || strchr(ends, name->at[i - 2]))) {
            *file = str_between(name->at + i + 1, str_end(*name) - 1);
            name->length = i - 1;
            return true;
        }
    }
    return false;
}

static bool read_coq(struct str name, struct placed_name *placed)
{
    if ((!str_take(&name, "line ") && !str_take(&name, "char ")) ||
        parse_count(str_cut(&name, ':'), &placed->position) != NUMBER_OK || !str_take(&name, " "))
        return false;
    /* A command ends in a full stop, or is a bullet or a brace. */
    take_file(&name, ".-+*{}", &placed->file);
    placed->text = name;
    placed->is_step = !str_has(name, " ") || !is_upper(name.at[0]) || str_starts(name, "Proof ");
    return true;
}

static bool read_declaration(struct str name, struct placed_name *placed)
{
    struct str place;
    const char *colon = take_file(&name, NULL, &place) ? str_find_last(place, ':') : NULL;
    if (!colon)
        return false;
    *placed = (struct placed_name){.text = name, .file = str_between(place.at, colon)};
    return (str_ends(placed->file, ".lean") || str_ends(placed->file, ".v")) &&
           parse_count(str_between(colon + 1, str_end(place)), &placed->position) == NUMBER_OK;
}

bool placed_name_read(struct str name, struct placed_name *placed)
{
    struct placed_name read = {.file = STR("")};
    if (!read_coq(name, &read) && !read_declaration(name, &read))
        return false;
    *placed = read;
    return true;
}
