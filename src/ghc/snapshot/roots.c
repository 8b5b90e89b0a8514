#include "ghc/snapshot/roots.h"

#include <stdlib.h>

/* Labels start at 1. Past their limit, roots share the last one. */
struct root roots_make(struct roots *roots, struct root_label label, uint32_t edge)
{
    const struct path_step *step = &roots->namer->paths->steps[label.step];
    const uint64_t key = (uint64_t)label.group_after << 32 | label.step;
    uint32_t number = number_map_get(&roots->label_numbers, key);
    if (number == 0 && roots->label_count + 1 < MAX_LABELS) {
        RESERVE(roots->labels, roots->label_capacity, roots->label_count + 2);
        roots->labels[++roots->label_count] = label;
        number_map_set(&roots->label_numbers, key, (uint32_t)roots->label_count);
    }
    const bool is_telling = step->kind == STEP_TOP_LEVEL && step->flags & STEP_IS_OWN;
    return (struct root){edge, number != 0 ? number : (uint32_t)roots->label_count,
                         is_telling ? 0 : APPEALS - 1};
}

struct root roots_top_level(struct roots *roots, const struct captured_caf *caf)
{
    const uint32_t step = owner_paths_add(roots->namer->paths, name_top_level(roots->namer, caf));
    return roots_make(roots, (struct root_label){step}, roots->capture->graph.cells[caf->cell]);
}

static struct root like(struct roots *roots, struct root *model, enum step_kind kind,
                        const char *name, uint32_t edge)
{
    if (model->label == 0) {
        struct owner_paths *paths = roots->namer->paths;
        const struct path_step step = {
            .kind = kind, .name = owner_paths_name(paths, str_of(name)), .field = NO_FIELD};
        *model = roots_make(roots, (struct root_label){owner_paths_add(paths, step)}, 0);
    }
    return (struct root){edge, model->label, model->appeal};
}

struct root roots_stable(struct roots *roots, uint32_t edge)
{
    return like(roots, &roots->stable, STEP_STABLE_POINTER, "stable pointers", edge);
}

struct root roots_weak(struct roots *roots, uint32_t edge)
{
    return like(roots, &roots->weak, STEP_WEAK, "weak pointers", edge);
}

void roots_free(struct roots *roots)
{
    free(roots->labels);
    number_map_free(&roots->label_numbers);
}
