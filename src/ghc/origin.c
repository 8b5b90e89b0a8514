#include "ghc/origin.h"

#include "base/bounds.h"
#include "ghc/haskell_name.h"

enum {
    /* A symbol further from some code than this is not believed to be of the same module. */
    MAX_DISTANCE = MIB,
    NEIGHBOURS = 8,
};

/* The code whose symbols are looked at. */
struct site {
    const struct target *target;
    const struct mapping *code;
    uint64_t address;
};

static const char *keep_text(struct names *texts, struct str text)
{
    return haskell_name_is_printable(text) ? names_text(texts, names_intern(texts, text)).at : NULL;
}

static bool find_symbol(struct site site, int offset, struct symbol *symbol)
{
    const struct target *target = site.target;
    return target->ops->find_symbol &&
           target->ops->find_symbol(target->context, site.code, site.address, offset, symbol);
}

static bool find_neighbour(struct site site, int offset, struct haskell_symbol *neighbour)
{
    struct symbol symbol;
    return find_symbol(site, offset, &symbol) &&
           haskell_symbol_parse(neighbour, str_of(symbol.name));
}

static bool same_module(const struct haskell_symbol *a, const struct haskell_symbol *b)
{
    return strcmp(a->module, b->module) == 0 && strcmp(a->unit, b->unit) == 0;
}

static struct str without_number(struct str name)
{
    while (name.length > 1 && is_digit(name.at[name.length - 1]))
        name.length--;
    return name;
}

/* GHC splits `f` into `f1`, `f2` and so on. A name such as `sha256` has no such neighbours. */
static struct str source_name(struct site site, const struct haskell_symbol *symbol)
{
    const struct str name = str_of(symbol->name);
    const struct str stem = without_number(name);
    struct haskell_symbol other;
    for (int i = 1; stem.length < name.length && i <= NEIGHBOURS; i++) {
        if (!find_neighbour(site, i, &other) || !same_module(symbol, &other))
            break;
        if (!str_is(name, other.name) && str_equal(stem, without_number(str_of(other.name))))
            return stem;
    }
    return name;
}

/*
 * Local code has no symbols. It comes before the code that uses it, so the next symbol is of the
 * same module, and probably of the function. That guess is made only where no module may end in
 * between: the symbol before agrees, or is C's, or is a constructor's, which come last.
 */
static bool function_is_near(struct site site, const struct haskell_symbol *after)
{
    struct haskell_symbol before;
    return !after->is_constructor && (!find_neighbour(site, -1, &before) || before.is_constructor ||
                                      same_module(&before, after));
}

struct origin origin_find(const struct target *target, const struct mapping *code, uint64_t address,
                          struct names *texts)
{
    const struct site site = {target, code, address};
    struct origin origin = {0};
    struct symbol next;
    if (!find_symbol(site, 0, &next))
        return origin;

    const uint64_t distance = next.address - address;
    struct haskell_symbol symbol;
    origin.generic = distance == 0 && haskell_symbol_is_generic(str_of(next.name));
    if (distance > MAX_DISTANCE || !haskell_symbol_parse(&symbol, str_of(next.name)))
        return origin;

    origin.place.module = keep_text(texts, str_of(symbol.module));
    origin.place.own = origin.place.module && haskell_unit_is_own(str_of(symbol.unit));
    origin.place.exact = distance == 0;
    if (origin.place.exact || function_is_near(site, &symbol))
        origin.place.function = keep_text(texts, source_name(site, &symbol));
    return origin;
}

struct origin origin_of_return(const struct target *target, const struct mapping *code,
                               uint64_t address, struct names *texts)
{
    struct symbol before;
    const bool is_inside = find_symbol((struct site){target, code, address}, -1, &before) &&
                           address - before.address < before.size;
    return origin_find(target, code, is_inside ? before.address : address, texts);
}

void origin_add_line(struct origin *origin, const struct target *target, const struct maps *maps,
                     uint64_t address, struct names *texts)
{
    struct code_place *place = &origin->place;
    const struct mapping *code = maps_find(maps, address);
    const bool is_wanted = !origin->line_sought && place->module && code && target->ops->find_line;
    struct source_line line;
    origin->line_sought = true;
    if (!is_wanted || !target->ops->find_line(target->context, code, address, &line))
        return;

    /* libdw puts the directory and a slash before a relative name; GHC's ends in one already. */
    struct str name = str_of(line.file);
    if (line.directory) {
        struct str relative = name;
        if (str_take(&relative, line.directory) &&
            (str_take(&relative, "/") || str_ends(str_of(line.directory), "/")))
            name = relative;
        place->directory = keep_text(texts, str_of(line.directory));
    }
    while (str_take(&name, "./"))
        continue;
    place->file = keep_text(texts, name);
    place->line = place->file ? line.line : 0;
}

struct code_place code_place_copy(struct code_place place, struct names *texts)
{
    const char **members[] = {&place.module, &place.function, &place.file, &place.directory};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (*members[i])
            *members[i] = keep_text(texts, str_of(*members[i]));
    }
    return place;
}
