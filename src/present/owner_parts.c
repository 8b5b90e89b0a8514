#include "present/owner_parts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "present/snapshot_text.h"

/* What was too small to record joins its parent, unless it is one part in this many of that. */
enum { CRUMBS_IN_A_PART = 200 };

struct joiner {
    struct owner_parts parts;
    const struct owner_paths *paths;
    struct names keys; /* numbered as the parts are */
    int64_t *largest;  /* by part: what its largest holding retains */
    uint64_t *bases;   /* by part: what its children's ids are made from */
    struct buffer text;
};

void owner_sums_add(struct owner_sums *sums, struct owner_sums more)
{
    *sums = (struct owner_sums){
        add_saturating(sums->bytes, more.bytes), add_saturating(sums->objects, more.objects),
        add_saturating(sums->slack, more.slack), add_saturating(sums->before, more.before)};
}

static struct str keep_text(struct joiner *joiner)
{
    const name_id text = names_intern(&joiner->parts.texts, buffer_str(&joiner->text));
    buffer_truncate(&joiner->text, 0);
    return names_text(&joiner->parts.texts, text);
}

static struct owner_part describe(struct joiner *joiner, const struct holding *holding)
{
    const struct path_step *step = &joiner->paths->steps[holding->step];
    struct owner_part part = {.step = holding->step, .owner = holding->owner};
    if (step->flags & STEP_AFTER_GAP)
        buffer_add(&joiner->text, STR(GAP_NAME " "));
    step_describe(joiner->paths, holding->step, &joiner->text);
    part.name = keep_text(joiner);
    if (step->field_name != NO_TEXT)
        buffer_add(&joiner->text, owner_paths_text(joiner->paths, step->field_name));
    else if (step->field != NO_FIELD && step_field_is_telling(step))
        buffer_printf(&joiner->text, "[%" PRIu32 "]", step->field);
    part.field = keep_text(joiner);
    return part;
}

/* Finds or adds the part that a holding begins. */
static uint32_t begin_part(struct joiner *joiner, const struct holding *holding,
                           const struct familiar_type *type)
{
    struct owner_parts *parts = &joiner->parts;
    struct owner_part part = describe(joiner, holding);
    part.parent = parts->of_holding[holding->parent];
    part.type = type;
    const uint64_t key[] = {part.parent, part.owner, hash_bytes(part.field), hash_bytes(part.name)};
    const name_id index = names_intern(&joiner->keys, (struct str){(const char *)key, sizeof key});
    if (index == parts->count) {
        parts->items[parts->count++] = part;
        const bool begins_owner = owner_part_begins_owner(parts, index);
        const bool is_frame = joiner->paths->steps[holding->step].kind == STEP_FRAME;
        const uint64_t base = begins_owner ? hash_bytes(owner_paths_text(joiner->paths, part.owner))
                                           : joiner->bases[part.parent];
        parts->items[index].id = JOB_HASH(base, key[2], key[3]);
        joiner->bases[index] = is_frame ? base : parts->items[index].id;
    }
    if (holding->retained > joiner->largest[index]) {
        joiner->largest[index] = holding->retained;
        parts->items[index].step = holding->step;
    }
    parts->items[index].shared = add_saturating(parts->items[index].shared, holding->own.shared);
    return index;
}

static uint32_t place_holding(struct joiner *joiner, const struct holding *holding)
{
    const struct path_step *step = &joiner->paths->steps[holding->step];
    const struct familiar_type *type =
        step->kind == STEP_OBJECT ? familiar_type(owner_paths_text(joiner->paths, step->name))
                                  : NULL;
    uint32_t index = joiner->parts.of_holding[holding->parent];
    const struct owner_part *outer = &joiner->parts.items[index];
    const bool is_crumb =
        step->flags & STEP_IS_REST && holding->retained < joiner->largest[index] / CRUMBS_IN_A_PART;
    if (!(is_crumb || familiar_is_inside(type, outer->type)) || step->flags & STEP_AFTER_GAP ||
        outer->owner != holding->owner)
        index = begin_part(joiner, holding, type);
    struct owner_part *part = &joiner->parts.items[index];
    if (type && type->is_entry)
        part->entries = add_saturating(part->entries, holding->own.objects);
    return index;
}

static void add_up(struct owner_parts *parts)
{
    for (size_t i = parts->count; i-- > 0;) {
        struct owner_part *part = &parts->items[i];
        struct owner_part *parent = &parts->items[part->parent];
        owner_sums_add(&part->retained, part->own);
        part->owned = add_saturating(part->owned, part->own.bytes);
        if (i == 0)
            break;
        owner_sums_add(&parent->retained, part->retained);
        if (parent->owner == part->owner)
            parent->owned = add_saturating(parent->owned, part->owned);
        if (parent->child_count++ == 0 ||
            part->retained.bytes >= parts->items[parent->largest_child].retained.bytes)
            parent->largest_child = (uint32_t)i;
    }
}

struct owner_parts owner_parts_new(const struct snapshot *snapshot, const struct owner_paths *paths,
                                   const int64_t *before)
{
    const size_t most = snapshot->holding_count;
    struct joiner joiner = {
        {xcalloc(most, sizeof(struct owner_part)), 1, xcalloc(most, sizeof(uint32_t))},
        paths,
        .largest = xcalloc(most, sizeof(int64_t)),
        .bases = xcalloc(most, sizeof(uint64_t)),
    };
    struct owner_parts *parts = &joiner.parts;
    names_intern(&joiner.keys, STR(""));
    for (size_t i = 0; i < most; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        parts->of_holding[i] = i > 0 ? place_holding(&joiner, holding) : 0;
        owner_sums_add(&parts->items[parts->of_holding[i]].own,
                       (struct owner_sums){holding->own.bytes, holding->own.objects,
                                           holding->own.slack, before ? before[i] : 0});
    }
    add_up(parts);
    names_free(&joiner.keys);
    buffer_free(&joiner.text);
    free(joiner.largest);
    free(joiner.bases);
    return joiner.parts;
}

void owner_parts_free(struct owner_parts *parts)
{
    free(parts->items);
    free(parts->of_holding);
    names_free(&parts->texts);
}
