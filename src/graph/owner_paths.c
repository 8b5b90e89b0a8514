#include "graph/owner_paths.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const step_kind_names[STEP_KINDS] = {"thread",         "frame", "top-level",
                                                 "stable-pointer", "weak",  "object"};

void owner_paths_init(struct owner_paths *paths)
{
    *paths = (struct owner_paths){0};
    owner_paths_name(paths, STR(""));
    owner_paths_add(paths, (struct path_step){.kind = STEP_OBJECT, .field = NO_FIELD});
}

void owner_paths_free(struct owner_paths *paths)
{
    names_free(&paths->texts);
    names_free(&paths->keys);
    free(paths->steps);
    *paths = (struct owner_paths){0};
}

uint32_t owner_paths_add(struct owner_paths *paths, struct path_step step)
{
    const name_id number =
        names_intern(&paths->keys, (struct str){(const char *)&step, sizeof step});
    if (number == paths->count) {
        RESERVE(paths->steps, paths->capacity, paths->count + 1);
        paths->steps[paths->count++] = step;
    }
    return number;
}

size_t owner_paths_chain(const struct owner_paths *paths, uint32_t step,
                         uint32_t chain[MAX_PATH_STEPS])
{
    size_t first = MAX_PATH_STEPS;
    for (; step != TOP_STEP && first > 0; step = paths->steps[step].parent)
        chain[--first] = step;
    memmove(chain, chain + first, (MAX_PATH_STEPS - first) * sizeof *chain);
    return MAX_PATH_STEPS - first;
}

uint32_t owner_paths_copy(struct owner_paths *paths, const struct owner_paths *from, uint32_t step)
{
    uint32_t chain[MAX_PATH_STEPS];
    const size_t length = owner_paths_chain(from, step, chain);
    uint32_t number = TOP_STEP;
    for (size_t at = 0; at < length; at++) {
        struct path_step copy = from->steps[chain[at]];
        name_id *texts[] = {&copy.name, &copy.place.file, &copy.field_name, &copy.field_place.file};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = owner_paths_name(paths, owner_paths_text(from, *texts[i]));
        copy.parent = number;
        number = owner_paths_add(paths, copy);
    }
    return number;
}

struct str unqualified_name(struct str name)
{
    for (struct str rest = name; rest.length > 0 && is_upper(rest.at[0]);) {
        const struct str part = str_cut(&rest, '.');
        if (rest.length == 0 || str_has(part, " "))
            break;
        name = rest;
    }
    return name;
}

static struct str name_of(const struct owner_paths *paths, uint32_t step, bool is_qualified)
{
    const struct str name = owner_paths_text(paths, paths->steps[step].name);
    return is_qualified ? name : unqualified_name(name);
}

void step_write_field(const struct owner_paths *paths, uint32_t step, bool is_qualified,
                      struct buffer *text)
{
    const struct path_step *own = &paths->steps[step];
    buffer_add(text, name_of(paths, own->parent, is_qualified));
    if (own->field_name != NO_TEXT)
        buffer_printf(text, ".%s", owner_paths_text(paths, own->field_name).at);
    else if (!(own->flags & STEP_IN_SOLE_FIELD))
        buffer_printf(text, "[%" PRIu32 "]", own->field);
}

void step_write_name(const struct owner_paths *paths, uint32_t step, bool is_qualified,
                     struct buffer *text)
{
    const struct path_step *own = &paths->steps[step];
    const bool is_near = own->flags & STEP_IS_NEAR;
    if (own->kind == STEP_THREAD)
        buffer_add(text, str_of(own->flags & STEP_MANY_THREADS ? "threads " : "thread "));
    if (own->kind == STEP_THREAD && own->flags & STEP_IN_FUNCTION)
        buffer_add(text, str_of(is_near ? "near " : "in "));
    else if (own->kind == STEP_FRAME && is_near)
        buffer_add(text, STR("near "));
    /* A label has no module, and a library's `loop` means nothing without its own. */
    const bool is_whole =
        own->kind == STEP_THREAD && !(own->flags & STEP_IN_FUNCTION && own->flags & STEP_IS_OWN);
    buffer_add(text, name_of(paths, step, is_qualified || is_whole));
}
