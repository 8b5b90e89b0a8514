#include "ghc/kinds.h"

#include <stdlib.h>

#include "ghc/haskell_name.h"

enum { MAX_CONSTRUCTOR_BYTES = 256, MAX_TEXT_BYTES = 8 << 20, PROBES = 4 };

struct key {
    uint64_t code;
    uint64_t derived_type; /* 0 for an info table's own kind */
};

static struct str key_bytes(const struct key *key)
{
    return (struct str){(const char *)key, sizeof *key};
}

static struct kind *look_up(const struct kinds *kinds, struct key key)
{
    const name_id id = names_find(&kinds->keys, key_bytes(&key));
    return id == NO_NAME ? NULL : kinds->items[id];
}

void kinds_init(struct kinds *kinds, const struct target *target, const struct runtime *runtime,
                const struct maps *maps, struct declarations *source)
{
    *kinds = (struct kinds){target, runtime, maps,
                            .origins = {{target, maps, source}, {target, maps}, &kinds->texts}};
}

bool kinds_are_full(const struct kinds *kinds)
{
    return kinds->count == MAX_KINDS || kinds->texts.bytes > MAX_TEXT_BYTES;
}

static struct kind *add(struct kinds *kinds, struct key key, const struct kind *model)
{
    struct kind *kind = xcalloc(1, sizeof *kind);
    *kind = *model;
    kind->number = (uint32_t)kinds->count;
    names_intern(&kinds->keys, key_bytes(&key));
    RESERVE(kinds->items, kinds->capacity, kinds->count + 1);
    kinds->items[kinds->count++] = kind;
    return kind;
}

static const char *keep_text(struct kinds *kinds, struct str text)
{
    return names_text(&kinds->texts, names_intern(&kinds->texts, text)).at;
}

static bool name_constructor(struct kinds *kinds, struct kind *kind)
{
    const uint64_t field =
        kinds->runtime->profiled ? PROFILED_CONSTRUCTOR_FIELD : CONSTRUCTOR_FIELD;
    int32_t offset;
    if (!target_read(kinds->target, kind->code - field, &offset, sizeof offset))
        return false;

    /* Names are in files or beside interpreted code. A false table must not lead to user data. */
    const uint64_t address = kind->code + (uint64_t)offset;
    const struct mapping *mapping = maps_find(kinds->maps, address);
    if (!mapping || (mapping->writable && !mapping->executable && mapping->inode == 0))
        return false;
    char bytes[MAX_CONSTRUCTOR_BYTES];
    const size_t length = (size_t)MIN(sizeof bytes, mapping->end - address);
    if (!target_read(kinds->target, address, bytes, length))
        return false;
    const struct str name = {bytes, strnlen(bytes, length)};
    if (!haskell_name_is_printable(name))
        return false;

    kind->type_name = keep_text(kinds, name);
    if (str_has(name, ":GHC.") && str_has(name, ".Event.PSQ."))
        kind->request = AWAITS_TIMER;
    else if (str_has(name, ":GHC.") && str_ends(name, ".Event.Manager.FdData"))
        kind->request = AWAITS_FILE;
    struct str unit;
    const struct str module = haskell_constructor_module(name, &unit);
    if (module.length > 0) {
        kind->origin.place.module = keep_text(kinds, module);
        kind->origin.place.own = own_code_has(&kinds->origins.own, unit, module);
    }
    return true;
}

/* Without symbols, only provenance can name a function that a library's thunk holds. */
static bool may_hold_own_code(const struct kinds *kinds, const struct origin *origin)
{
    if (!origin->place.module)
        return kinds->origins.provenance.tables.count > 0;
    return !origin->place.own || origin->is_inlined;
}

static void name_code(struct kinds *kinds, struct kind *kind, const struct mapping *code)
{
    const enum closure_type type = kind->shape.type;
    if (is_thunk(type) || is_function(type))
        kind->origin = origin_find(&kinds->origins, code, kind->code);

    if ((kind->origin.generic && kind->shape.least.pointers > 0) || type == PAP || type == AP) {
        kind->origin.generic = true;
        kind->naming.function_fields = 1;
    } else if (is_thunk(type) && may_hold_own_code(kinds, &kind->origin)) {
        kind->naming.probes_left = PROBES;
    }
}

static void add_site(struct kinds *kinds, struct kind *kind, const struct mapping *code)
{
    if (origin_add_site(&kind->origin, &kinds->origins, code, kind->code))
        return;
    const uint64_t name = (uintptr_t)kind->type_name;
    const uint32_t first = number_map_get(&kinds->constructors, name);
    if (first == 0)
        number_map_set(&kinds->constructors, name, kind->number + 1);
    else if (memcmp(&kinds->items[first - 1]->table, &kind->table, sizeof kind->table) == 0)
        kind->first_alike = kinds->items[first - 1];
}

static struct kind *read_kind(struct kinds *kinds, const struct mapping *code, uint64_t info)
{
    struct kind kind = {.code = info};
    if (kinds_are_full(kinds) ||
        !target_read(kinds->target, info - sizeof kind.table, &kind.table, sizeof kind.table) ||
        !shape_from_table(&kind.shape, kind.table, kinds->runtime))
        return NULL;

    kind.type_name = closure_type_name(kind.shape.type);
    if (!is_constructor(kind.shape.type))
        name_code(kinds, &kind, code);
    else if (!name_constructor(kinds, &kind))
        return NULL;
    struct kind *added = add(kinds, (struct key){info, 0}, &kind);
    if (is_constructor(kind.shape.type))
        add_site(kinds, added, code);
    return added;
}

struct kind *kinds_find(struct kinds *kinds, uint64_t word)
{
    struct kind_slot *slot = &kinds->cache[word / WORD_BYTES % COUNT_OF(kinds->cache)];
    if (slot->info == word)
        return slot->kind;
    if (word % WORD_BYTES != 0)
        return NULL;
    const struct mapping *code = maps_find(kinds->maps, word);
    if (!code || !code->executable)
        return NULL;

    struct kind *kind = look_up(kinds, (struct key){word, 0});
    if (!kind)
        kind = read_kind(kinds, code, word);
    *slot = (struct kind_slot){word, kind};
    return kind;
}

struct kind *kinds_derive(struct kinds *kinds, enum closure_type type, const struct kind *function)
{
    const struct key key = {function ? function->code : 0, type};
    struct kind *known = look_up(kinds, key);
    if (known || kinds_are_full(kinds))
        return known;
    struct kind kind = {.shape.type = type, .type_name = closure_type_name(type), .code = key.code};
    if (function) {
        kind.shape.header_words = function->shape.header_words;
        kind.origin.place = function->origin.place;
    }
    return add(kinds, key, &kind);
}

void kind_write_name(const struct kind *kind, struct buffer *name)
{
    const struct code_place *place = &kind->origin.place;
    buffer_set(name, str_of(kind->type_name));
    if (is_constructor(kind->shape.type) || !place->module)
        return;
    if (place->function)
        buffer_printf(name, " (%s.%s)", place->module, place->function);
    else
        buffer_printf(name, " (%s)", place->module);
}

unsigned kind_slice_unit(const struct kind *kind)
{
    struct str name = str_of(kind->type_name);
    const struct str unit = str_cut(&name, ':');
    if (kind->table.pointers != 1 || kind->table.non_pointers < 2 || kind->table.non_pointers > 3)
        return 0;
    if (str_is(name, "Data.Text.Internal.Text"))
        return str_starts(unit, "text-1") ? 2 : 1;
    return str_starts(name, "Data.ByteString.Internal.") &&
           (str_ends(name, ".PS") || str_ends(name, ".BS"));
}

void kinds_add_line(struct kinds *kinds, struct kind *kind)
{
    if (!is_constructor(kind->shape.type))
        origin_add_line(&kind->origin, &kinds->origins, kind->code);
}

void kinds_clear_tallies(struct kinds *kinds)
{
    for (size_t i = 0; i < kinds->count; i++)
        kinds->items[i]->tally = (struct tally){0};
    /* What was not an info pointer may have become one. */
    memset(kinds->cache, 0, sizeof kinds->cache);
}

void kinds_clear(struct kinds *kinds)
{
    for (size_t i = 0; i < kinds->count; i++)
        free(kinds->items[i]);
    free(kinds->items);
    names_free(&kinds->keys);
    names_free(&kinds->texts);
    number_map_free(&kinds->constructors);
    provenance_clear(&kinds->origins.provenance);
    kinds_init(kinds, kinds->target, kinds->runtime, kinds->maps, kinds->origins.own.source);
}
