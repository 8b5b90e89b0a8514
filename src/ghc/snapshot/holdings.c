#include "ghc/snapshot/holdings.h"

#include <stdlib.h>

enum {
    /* A container's nodes are of a few types that take turns. This many steps up, a type is one. */
    CONTAINER_STEPS = 4,
    /* Code gets its line if it retains this part of the live bytes. */
    LIVE_PER_LINE = 2000,
};

/* What a step of the fold has become. */
struct placed {
    uint32_t step;
    uint32_t holder; /* what its children hang from */
    int64_t retained_bytes;
};

struct type_name {
    struct path_step step; /* its kind is STEP_OBJECT once it has been named */
    bool wants_line;
};

struct builder {
    const struct roots *roots;
    const struct steps *steps;
    struct placed *placed;
    struct type_name *names; /* by type */
};

static const struct kind *kind_of(const struct builder *builder, uint32_t step)
{
    return builder->roots->capture->types[builder->steps->items[step].type].kind;
}

/* As with -hT, a profiled program's sizes leave out what profiling adds to each object. */
static struct amounts amounts_of(const struct builder *builder, uint32_t index)
{
    const struct step *step = &builder->steps->items[index];
    const struct kind *kind = kind_of(builder, index);
    const uint64_t profiling = kind->shape.header_words > 1 ? PROFILING_WORDS * step->objects : 0;
    return (struct amounts){
        .bytes = (int64_t)((step->words - MIN(profiling, step->words)) * WORD_BYTES),
        .objects = (int64_t)step->objects,
        .shared = MAX(step->shared_words, 0) * WORD_BYTES,
        .slack = kind->shape.type == ARR_WORDS ? (int64_t)step->measure * WORD_BYTES : 0,
        .viewed = step->measure > 0 ? (int64_t)(step->measure * kind_slice_unit(kind)) : 0,
    };
}

static struct path_step name_of(struct builder *builder, uint32_t index)
{
    const uint32_t type = builder->steps->items[index].type;
    struct type_name *name = &builder->names[type];
    if (name->step.kind != STEP_OBJECT)
        name->step = name_object(builder->roots->namer, builder->roots->capture->types[type].named,
                                 name->wants_line);
    return name->step;
}

/* The step above that is of the same container's type, or TOP_STEP. */
static uint32_t find_like_above(const struct owner_paths *paths, struct path_step step)
{
    uint32_t at = step.parent;
    for (int i = 0; i < CONTAINER_STEPS; i++, at = paths->steps[at].parent) {
        const struct path_step *above = &paths->steps[at];
        if (above->kind != STEP_OBJECT || above->flags & STEP_IS_RECORD)
            break;
        if (above->name == step.name &&
            (above->place.line == step.place.line || !(step.flags & STEP_IS_CODE)))
            return at;
        /* Past a variable or some code, another container begins. */
        const struct str name = owner_paths_text(paths, above->name);
        if (above->flags & STEP_IS_CODE || str_has(name, "VAR"))
            break;
    }
    return TOP_STEP;
}

/* Returns the step that the objects hang from, and says how in `step`. */
static uint32_t find_holder(struct builder *builder, const struct step *raw, struct path_step *step)
{
    struct namer *namer = builder->roots->namer;
    step->flags |= raw->label == LABEL_ELIDED ? STEP_AFTER_GAP : 0;
    if (raw->parent == 0)
        return raw->label == LABEL_ELIDED ? TOP_STEP : builder->roots->labels[raw->label].step;
    const uint32_t holder = builder->placed[raw->parent].holder;
    const struct kind *parent = kind_of(builder, raw->parent);
    if (raw->label == LABEL_ELIDED)
        return holder;
    if (is_constructor(parent->shape.type) && raw->label < parent->table.pointers)
        name_field(namer, parent, raw->label, step);
    if (parent->shape.type != STACK || raw->label == 0 || raw->label > namer->heap->frames.count)
        return holder;
    struct path_step frame = name_frame(namer, raw->label);
    frame.parent = holder;
    return frame.name != NO_TEXT ? owner_paths_add(namer->paths, frame) : holder;
}

static void place(struct builder *builder, uint32_t index)
{
    const struct step *raw = &builder->steps->items[index];
    const enum closure_type type = kind_of(builder, index)->shape.type;
    struct owner_paths *paths = builder->roots->namer->paths;
    struct snapshot *snapshot = builder->roots->snapshot;
    struct placed *placed = &builder->placed[index];
    struct amounts amounts = amounts_of(builder, index);
    struct path_step step = name_of(builder, index);
    step.parent = find_holder(builder, raw, &step);

    const uint32_t like = find_like_above(paths, step);
    placed->step = placed->holder = like != TOP_STEP ? like : owner_paths_add(paths, step);
    /* A thread's record and its stack are the thread itself, and no steps on the way. */
    const bool is_thread =
        paths->steps[step.parent].kind == STEP_THREAD && (type == TSO || type == STACK);
    if (is_thread)
        placed->holder = step.parent;
    if (raw->parent == 0 || paths->steps[step.parent].kind == STEP_FRAME)
        snapshot_add_holding(snapshot, (struct holding){step.parent, .own.shared = amounts.shared});
    if (is_thread || like != TOP_STEP)
        amounts.shared = 0;
    snapshot_add_holding(snapshot, (struct holding){placed->step, .own = amounts});

    const uint32_t group = raw->parent == 0 && raw->label != LABEL_ELIDED
                               ? builder->roots->labels[raw->label].group_after
                               : 0;
    if (group != 0)
        snapshot->threads[group - 1].retained += placed->retained_bytes;
}

static void add_kinds(const struct builder *builder)
{
    const struct capture *capture = builder->roots->capture;
    struct amounts *totals = xcalloc(capture->graph.type_count, sizeof *totals);
    struct buffer name = {0};
    for (uint32_t i = 1; i < builder->steps->count; i++)
        amounts_add(&totals[builder->steps->items[i].type], amounts_of(builder, i));
    for (size_t type = 0; type < capture->graph.type_count; type++) {
        if (totals[type].objects == 0)
            continue;
        kind_write_name(capture->types[type].named, &name);
        snapshot_add_kind(
            builder->roots->snapshot,
            (struct kind_total){owner_paths_name(builder->roots->namer->paths, buffer_str(&name)),
                                totals[type].bytes, totals[type].objects});
    }
    buffer_free(&name);
    free(totals);
}

void holdings_add(const struct roots *roots, const struct steps *steps)
{
    struct builder builder = {roots, steps, xcalloc(steps->count, sizeof *builder.placed),
                              xcalloc(roots->capture->graph.type_count, sizeof *builder.names)};
    struct placed *placed = builder.placed;
    for (uint32_t i = (uint32_t)steps->count - 1; i > 0; i--) {
        placed[i].retained_bytes += amounts_of(&builder, i).bytes;
        placed[steps->items[i].parent].retained_bytes += placed[i].retained_bytes;
    }
    for (uint32_t i = 1; i < steps->count; i++)
        builder.names[steps->items[i].type].wants_line |=
            placed[i].retained_bytes > placed[0].retained_bytes / LIVE_PER_LINE;
    for (uint32_t i = 1; i < steps->count; i++)
        place(&builder, i);
    for (size_t i = 0; i < steps->detour_count; i++) {
        const struct detour detour = steps->detours[i];
        snapshot_add_other(roots->snapshot,
                           (struct other_path){placed[detour.step].step, placed[detour.other].step,
                                               (int64_t)detour.words * WORD_BYTES});
    }
    add_kinds(&builder);
    free(builder.placed);
    free(builder.names);
}
