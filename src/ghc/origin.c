#include "ghc/origin.h"

#include "base/bounds.h"
#include "ghc/haskell_name.h"

enum {
    /* A symbol further from some code than this is not believed to be of the same module. */
    MAX_DISTANCE = MIB,
    NEIGHBOURS = 8,
    MAX_TYPE_BYTES = 60,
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

static struct origin origin_by_symbols(struct origins *origins, const struct mapping *code,
                                       uint64_t address)
{
    struct names *texts = origins->texts;
    const struct site site = {origins->own.target, code, address};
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
    origin.place.own = origin.place.module &&
                       own_code_has(&origins->own, str_of(symbol.unit), str_of(symbol.module));
    origin.place.exact = distance == 0;
    if (origin.place.exact || function_is_near(site, &symbol))
        origin.place.function = keep_text(texts, source_name(site, &symbol));
    return origin;
}

/* GHC lays a long type out over several lines. */
static const char *keep_type(struct names *texts, struct str type)
{
    char line[MAX_TYPE_BYTES + sizeof "..."];
    size_t length = 0;
    size_t at = 0;
    for (; at < type.length && length < MAX_TYPE_BYTES; at++) {
        if ((unsigned char)type.at[at] > ' ')
            line[length++] = type.at[at];
        else if (length > 0 && line[length - 1] != ' ')
            line[length++] = ' ';
    }
    if (at < type.length) {
        while (length > 0 && line[length - 1] != ' ')
            length--;
        memcpy(line + length, "...", sizeof "...");
        length += strlen("...");
    }
    return keep_text(texts, (struct str){line, length});
}

static void set_line(struct code_place *place, struct names *texts, struct str file, uint32_t line)
{
    while (str_take(&file, "./"))
        continue;
    place->file = keep_text(texts, file);
    place->line = place->file ? line : 0;
}

/* Before 9.10 an entry does not name its unit, so the symbols say whose it is, if there are any. */
static bool entry_is_own(struct origins *origins, const struct provenance_entry *entry,
                         const struct code_place *by_symbols)
{
    if (entry->unit.length == 0 && by_symbols->module && str_is(entry->module, by_symbols->module))
        return by_symbols->own;
    return own_code_has(&origins->own, entry->unit, entry->module);
}

/* What a symbol would have said. The name of local code has a number after an underscore. */
static void name_after_table(struct code_place *place, struct names *texts, struct str name)
{
    while (str_take(&name, "$w") || str_take(&name, "$s"))
        continue;
    if (place->function || !str_take_end(&name, "_info") || str_has(name, "_"))
        return;
    place->function = keep_text(texts, name);
    place->exact = true;
}

/* The optimiser loses the place of some code, whose entry then has no label and no span. */
static struct origin with_provenance(struct origins *origins, struct origin origin,
                                     const struct mapping *code, uint64_t address)
{
    struct names *texts = origins->texts;
    struct code_place *place = &origin.place;
    struct provenance_entry entry;
    /* GHC 9.2 has entries for the runtime's own code, too. */
    if (!provenance_find(&origins->provenance, code, address, &entry) ||
        !haskell_name_is_printable(entry.module) || str_starts(entry.module, "Cmm$"))
        return origin;
    const bool is_own = entry_is_own(origins, &entry, place);
    if (!place->module || !str_is(entry.module, place->module))
        *place = (struct code_place){keep_text(texts, entry.module)};
    place->own = is_own;
    origin.type = keep_type(texts, entry.type);
    if (entry.line == 0 || !haskell_name_is_printable(entry.label)) {
        name_after_table(place, texts, entry.name);
        origin.is_inlined = true;
        return origin;
    }
    place->function = keep_text(texts, entry.label);
    place->exact = origin.line_sought = true;
    set_line(place, texts, entry.file, entry.line);
    origin.span = keep_text(texts, entry.span);
    return origin;
}

struct origin origin_find(struct origins *origins, const struct mapping *code, uint64_t address)
{
    return with_provenance(origins, origin_by_symbols(origins, code, address), code, address);
}

struct origin origin_of_return(struct origins *origins, const struct mapping *code,
                               uint64_t address)
{
    struct symbol before;
    const bool is_inside =
        find_symbol((struct site){origins->own.target, code, address}, -1, &before) &&
        address - before.address < before.size;
    const struct origin origin =
        origin_by_symbols(origins, code, is_inside ? before.address : address);
    return with_provenance(origins, origin, code, address);
}

bool origin_add_site(struct origin *origin, struct origins *origins, const struct mapping *code,
                     uint64_t address)
{
    struct provenance_entry entry;
    if (!provenance_find(&origins->provenance, code, address, &entry) || entry.line == 0)
        return false;
    const struct origin site = origin_by_symbols(origins, code, address);
    if (!entry_is_own(origins, &entry, &site.place))
        return false;
    set_line(&origin->place, origins->texts, entry.file, entry.line);
    return true;
}

void origin_add_line(struct origin *origin, struct origins *origins, uint64_t address)
{
    const struct target *target = origins->own.target;
    struct names *texts = origins->texts;
    struct code_place *place = &origin->place;
    const struct mapping *code = maps_find(origins->own.maps, address);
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
    set_line(place, texts, name, line.line);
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
