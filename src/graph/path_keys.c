#include "graph/path_keys.h"

name_id *path_keys_of(const struct snapshot *snapshot, const struct owner_paths *paths,
                      struct names *keys)
{
    name_id *found = xcalloc(snapshot->holding_count, sizeof *found);
    struct buffer key = {0};
    found[0] = names_intern(keys, STR(""));
    for (size_t i = 1; i < snapshot->holding_count; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        const struct path_step *step = &paths->steps[holding->step];
        const bool begins_owner = snapshot->holdings[holding->parent].owner != holding->owner;
        if (step->kind == STEP_FRAME && !begins_owner) {
            found[i] = found[holding->parent];
            continue;
        }
        buffer_set(&key, begins_owner
                             ? owner_paths_text(paths, holding->owner)
                             : (struct str){(const char *)&found[holding->parent], sizeof *found});
        buffer_add_char(&key, '\n');
        if (step->field != NO_FIELD)
            step_write_field(paths, holding->step, false, &key);
        buffer_printf(&key, "\n%s", owner_paths_text(paths, step->name).at);
        found[i] = names_intern(keys, buffer_str(&key));
    }
    buffer_free(&key);
    return found;
}
