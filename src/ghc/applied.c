#include "ghc/applied.h"

enum {
    FIRST_READS = 2048,
    MAX_FIELDS = 6,
    /* Closures examined for one name: a library often wraps the function that it is given. */
    MAX_VISITS = 8,
};

_Static_assert(1 + PROFILING_WORDS + 1 + MAX_FIELDS <= PREFIX_WORDS, "a thunk's fields are read");

struct closure {
    const struct kind *kind;
    const uint64_t *words;
    uint64_t copy[PREFIX_WORDS];
};

void applied_begin(struct applied *applied)
{
    applied->reads_left = FIRST_READS;
    memset(applied->cache, 0, sizeof applied->cache);
}

static uint64_t field_count(const struct kind *kind)
{
    return MIN(kind->shape.least.pointers, MAX_FIELDS);
}

static uint64_t field(const struct kind *kind, const uint64_t *object, uint64_t index)
{
    return untagged(object[kind->shape.least.first_pointer + index]);
}

static bool read_closure(struct applied *applied, uint64_t address, struct closure *closure)
{
    const struct survey *survey = applied->survey;
    closure->words = excerpt_words(applied->excerpt, address, PREFIX_WORDS);
    if (!closure->words) {
        if (extent_has(survey->heap, address) && !survey_has(survey, address, OLD) &&
            !survey_has(survey, address, YOUNG))
            return false;
        applied->reads_left--;
        if (!target_read(survey->target, address, closure->copy, sizeof closure->copy))
            return false;
        closure->words = closure->copy;
    }
    closure->kind = kinds_find(applied->kinds, closure->words[0]);
    return closure->kind != NULL;
}

/* Breadth first: the first of the program's own code, or failing that the first with a name. */
static const struct kind *search(struct applied *applied, uint64_t address)
{
    const struct kind *first = NULL;
    uint64_t queue[MAX_VISITS] = {address};
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        struct closure closure;
        if (!read_closure(applied, queue[next], &closure))
            continue;
        const struct kind *kind = closure.kind;
        const enum closure_type type = kind->shape.type;
        /* Further on, a thunk is more likely an argument than the function. */
        const bool names = is_function(type) || (is_thunk(type) && !first);
        if (names && kind->origin.place.own)
            return kind;
        if (names && kind->origin.place.module && !first)
            first = kind;

        if (is_indirection(type) && count < MAX_VISITS)
            queue[count++] = untagged(closure.words[kind->shape.header_words]);
        const uint64_t fields = kind->origin.generic ? 1 : is_function(type) ? MAX_FIELDS : 0;
        for (uint64_t i = 0; i < MIN(fields, field_count(kind)) && count < MAX_VISITS; i++)
            queue[count++] = field(kind, closure.words, i);
    }
    return first;
}

/* Which fields are functions follows from a thunk's type, so a few of its objects show it. */
static void probe(struct applied *applied, struct kind *kind, const uint64_t *object)
{
    const int64_t reads_left = applied->reads_left;
    kind->naming.probes_left--;
    for (uint64_t i = 0; i < field_count(kind); i++) {
        struct closure closure;
        if (read_closure(applied, field(kind, object, i), &closure) &&
            (is_function(closure.kind->shape.type) || closure.kind->shape.type == PAP))
            kind->naming.function_fields |= (uint8_t)(1U << i);
    }
    applied->reads_left = reads_left;
}

/* NULL if the answer would take more reads than are left. */
static const struct applied_slot *find_function(struct applied *applied, uint64_t address)
{
    struct applied_slot *slot = &applied->cache[address / WORD_BYTES % COUNT_OF(applied->cache)];
    if (slot->address != address) {
        if (applied->reads_left <= 0)
            return NULL;
        *slot = (struct applied_slot){address, search(applied, address)};
    }
    return slot;
}

static struct kind *name_after(struct applied *applied, struct kind *kind,
                               const struct kind *function)
{
    if (kind->naming.last && kind->naming.last->code == function->code)
        return kind->naming.last;
    struct kind *named = kinds_derive(applied->kinds, kind->shape.type, function);
    return named ? named : kind;
}

struct kind *applied_kind(struct applied *applied, struct kind *kind, const uint64_t *object)
{
    if (kind->naming.probes_left > 0)
        probe(applied, kind, object);

    struct kind *named = kind;
    for (uint64_t i = 0; kind->naming.function_fields >> i && i < field_count(kind); i++) {
        if (!(kind->naming.function_fields >> i & 1))
            continue;
        const struct applied_slot *slot = find_function(applied, field(kind, object, i));
        /* Neighbours in the heap were mostly made by the same code. */
        if (!slot)
            return kind->naming.last ? kind->naming.last : kind;
        if (slot->function && (kind->origin.generic || slot->function->origin.place.own)) {
            named = name_after(applied, kind, slot->function);
            break;
        }
    }
    kind->naming.last = named;
    return named;
}

bool applied_deciding_word(const struct kind *kind, uint64_t *index)
{
    const unsigned fields = kind->naming.function_fields;
    *index = fields == 0 ? 0 : kind->shape.least.first_pointer + (uint64_t)__builtin_ctz(fields);
    return kind->naming.probes_left == 0 && (fields & (fields - 1)) == 0;
}
