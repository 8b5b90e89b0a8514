#include "graph/owners.h"

#include <stdlib.h>

#include "base/number.h"

/* What is known of a text that is the name of steps. */
struct name_use {
    int64_t objects;
    bool is_ambiguous; /* without its module */
};

struct assigner {
    struct snapshot *snapshot;
    struct owner_paths *paths;
    struct name_use *uses; /* by text */
    struct buffer text;
};

static const struct path_step *step_of(const struct assigner *assigner, uint32_t holding)
{
    return &assigner->paths->steps[assigner->snapshot->holdings[holding].step];
}

/* Two modules may each have a record called State. */
static void study_names(struct assigner *assigner)
{
    const struct owner_paths *paths = assigner->paths;
    struct names short_names = {0};
    name_id *first_meant = xcalloc(paths->texts.count, sizeof *first_meant);
    for (uint32_t i = 1; i < assigner->snapshot->holding_count; i++) {
        const struct path_step *step = step_of(assigner, i);
        assigner->uses[step->name].objects += assigner->snapshot->holdings[i].own.objects;
        if (step->parent != TOP_STEP && !(step->flags & STEP_IS_RECORD))
            continue;
        const struct str name = unqualified_name(owner_paths_text(paths, step->name));
        name_id *first = &first_meant[names_intern(&short_names, name)];
        *first = *first == NO_TEXT ? step->name : *first;
        if (*first != step->name)
            assigner->uses[*first].is_ambiguous = assigner->uses[step->name].is_ambiguous = true;
    }
    free(first_meant);
    names_free(&short_names);
}

/* A rare constructor among the many entries of a table is still an entry. */
static bool is_singular(const struct assigner *assigner, uint32_t index)
{
    const struct holding *holdings = assigner->snapshot->holdings;
    return assigner->uses[step_of(assigner, index)->name].objects <= FEW_RECORDS ||
           (holdings[index].own.objects <= FEW_RECORDS &&
            holdings[holdings[index].parent].own.objects <= FEW_RECORDS);
}

/* Leaves the text empty if the holding has the owner of its parent. */
static void write_owner(struct assigner *assigner, uint32_t index, bool follows_own_code)
{
    const struct holding *holding = &assigner->snapshot->holdings[index];
    const struct path_step *step = step_of(assigner, index);
    const struct path_step *parent = step_of(assigner, holding->parent);
    const bool is_ambiguous = assigner->uses[step->name].is_ambiguous;
    if (holding->parent == 0) {
        step_write_name(assigner->paths, holding->step, is_ambiguous, &assigner->text);
    } else if (parent->kind == STEP_STABLE_POINTER && !(step->flags & STEP_AFTER_GAP)) {
        buffer_add(&assigner->text, STR("stable pointers to "));
        step_write_name(assigner->paths, holding->step, is_ambiguous, &assigner->text);
    } else if (step->field != NO_FIELD && (parent->flags & STEP_IS_OWN || !follows_own_code) &&
               is_singular(assigner, holding->parent)) {
        step_write_field(assigner->paths, holding->step, assigner->uses[parent->name].is_ambiguous,
                         &assigner->text);
    }
}

/* A library's record is an owner only where the program's own code has no part in the path. */
void owners_assign(struct snapshot *snapshot, struct owner_paths *paths)
{
    struct assigner assigner = {snapshot, paths,
                                xcalloc(paths->texts.count, sizeof *assigner.uses)};
    bool *has_own_code = xcalloc(snapshot->holding_count, sizeof *has_own_code);
    study_names(&assigner);
    for (uint32_t i = 1; i < snapshot->holding_count; i++) {
        struct holding *holding = &snapshot->holdings[i];
        const uint32_t flags = step_of(&assigner, i)->flags;
        has_own_code[i] =
            has_own_code[holding->parent] || (flags & STEP_IS_OWN && !(flags & STEP_IS_CODE));
        buffer_truncate(&assigner.text, 0);
        write_owner(&assigner, i, has_own_code[holding->parent]);
        holding->owner = assigner.text.length > 0
                             ? owner_paths_name(paths, buffer_str(&assigner.text))
                             : snapshot->holdings[holding->parent].owner;
    }
    free(has_own_code);
    free(assigner.uses);
    buffer_free(&assigner.text);
}

static int largest_first(const void *left, const void *right)
{
    const struct owner *a = left;
    const struct owner *b = right;
    return a->retained != b->retained ? ORDER(b->retained, a->retained)
                                      : ORDER(a->holding, b->holding);
}

struct owner *owners_list(const struct snapshot *snapshot, const struct owner_paths *paths,
                          size_t *count)
{
    const struct holding *holdings = snapshot->holdings;
    struct owner *owners = xcalloc(paths->texts.count, sizeof *owners);
    /* By holding: what it retains without passing to another owner. */
    int64_t *parts = xcalloc(snapshot->holding_count, sizeof *parts);
    for (size_t i = snapshot->holding_count; i-- > 1;) {
        const struct holding *holding = &holdings[i];
        struct owner *owner = &owners[holding->owner];
        owner->retained = add_saturating(owner->retained, holding->own.bytes);
        owner->objects = add_saturating(owner->objects, holding->own.objects);
        owner->slack = add_saturating(owner->slack, holding->own.slack);
        parts[i] = add_saturating(parts[i], holding->own.bytes);
        if (holding->parent != 0 && holdings[holding->parent].owner == holding->owner) {
            parts[holding->parent] = add_saturating(parts[holding->parent], parts[i]);
            continue;
        }
        owner->shared = add_saturating(owner->shared, MIN(holding->own.shared, parts[i]));
        if (owner->holding == 0 || parts[i] >= parts[owner->holding])
            owner->holding = (uint32_t)i;
    }
    *count = 0;
    for (name_id name = 0; name < paths->texts.count; name++) {
        owners[name].name = name;
        if (owners[name].retained > 0)
            owners[(*count)++] = owners[name];
    }
    sort_array(owners, *count, sizeof *owners, largest_first);
    free(parts);
    return owners;
}

uint32_t owner_innermost(const struct snapshot *snapshot, const struct owner *owner)
{
    const struct holding *holdings = snapshot->holdings;
    uint32_t at = owner->holding;
    for (uint32_t next; (next = holdings[at].first_child) != 0; at = next) {
        if (holdings[next].owner != owner->name || holdings[next].retained < owner->retained / 2)
            break;
    }
    return at;
}
