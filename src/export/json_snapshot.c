#include "export/json_snapshot.h"

#include <stdlib.h>

#include "graph/owners.h"

enum { MOST_PATH_CHANGES = 100 };

static void add_place(struct json_writer *json, const struct owner_paths *paths,
                      struct line_place place)
{
    if (place.file != NO_TEXT)
        json_text(json, "file", owner_paths_text(paths, place.file));
    if (place.line > 0)
        json_count(json, "line", place.line);
}

/* `next_number` is the step after it, which knows the field; or TOP_STEP. */
static void add_step(struct json_writer *json, const struct owner_paths *paths, uint32_t number,
                     uint32_t next_number)
{
    const struct path_step *step = &paths->steps[number];
    const struct path_step *next = &paths->steps[next_number];
    const bool has_field = next_number != TOP_STEP && next->field != NO_FIELD;
    json_begin_object(json, NULL);
    json_text(json, "kind", str_of(step_kind_names[step->kind]));
    json_text(json, "name", owner_paths_text(paths, step->name));
    if (step->flags & STEP_IS_NEAR)
        json_bool(json, "near", true);
    if (step->flags & STEP_AFTER_GAP)
        json_bool(json, "after_gap", true);
    if (has_field)
        json_count(json, "field", next->field);
    if (has_field && next->field_name != NO_TEXT)
        json_text(json, "field_name", owner_paths_text(paths, next->field_name));
    add_place(json, paths, has_field ? next->field_place : step->place);
    json_end_object(json);
}

void json_add_path(struct json_writer *json, const char *key, const struct owner_paths *paths,
                   uint32_t step)
{
    uint32_t chain[MAX_PATH_STEPS];
    const size_t length = owner_paths_chain(paths, step, chain);
    json_begin_array(json, key);
    for (size_t i = 0; i < length; i++)
        add_step(json, paths, chain[i], i + 1 < length ? chain[i + 1] : TOP_STEP);
    json_end_array(json);
}

static void add_owners(struct json_writer *json, const struct snapshot *snapshot,
                       const struct owner_paths *paths)
{
    size_t count;
    struct owner *owners = owners_list(snapshot, paths, &count);
    json_begin_array(json, "owners");
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", owner_paths_text(paths, owners[i].name));
        json_count(json, "retained", (uint64_t)owners[i].retained);
        json_count(json, "objects", (uint64_t)owners[i].objects);
        json_count(json, "shared", (uint64_t)owners[i].shared);
        json_count(json, "pinned_slack", (uint64_t)owners[i].slack);
        json_add_path(json, "path", paths,
                      snapshot->holdings[owner_innermost(snapshot, &owners[i])].step);
        json_end_object(json);
    }
    json_end_array(json);
    free(owners);
}

static void add_threads(struct json_writer *json, const struct snapshot *snapshot,
                        const struct owner_paths *paths)
{
    json_begin_array(json, "threads");
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread_group *group = &snapshot->threads[i];
        json_begin_object(json, NULL);
        json_count(json, "count", (uint64_t)group->count);
        json_text(json, "state", str_of(thread_state_names[group->state]));
        json_text(json, "function", owner_paths_text(paths, paths->steps[group->function].name));
        if (paths->steps[group->function].flags & STEP_IS_NEAR)
            json_bool(json, "near", true);
        if (group->label != NO_TEXT)
            json_text(json, "label", owner_paths_text(paths, group->label));
        else
            json_null(json, "label");
        json_count(json, "retained", (uint64_t)group->retained);
        json_add_path(json, "stack", paths, group->stack);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_add_snapshot(struct json_writer *json, struct query *query)
{
    const struct snapshot *snapshot = query_snapshot(query);
    if (!snapshot)
        return;
    json_begin_object(json, "snapshot");
    json_number(json, "time", format_real(snapshot->time));
    for (size_t i = 0; i < ACCOUNT_PARTS; i++)
        json_count(json, account_part_names[i], (uint64_t)snapshot->account[i]);
    json_count(json, "objects", (uint64_t)snapshot->holdings[0].retained_objects);
    json_number(json, "paused", format_real(snapshot->paused));
    json_count(json, "unread", (uint64_t)snapshot->unread);
    json_end_object(json);
    add_owners(json, snapshot, query_paths(query));
    add_threads(json, snapshot, query_paths(query));
}

void json_add_path_changes(struct json_writer *json, struct query *query)
{
    struct path_changes changes = query_path_changes(query);
    if (!changes.items)
        return;
    json_begin_array(json, "paths");
    for (size_t i = 0; i < MIN(changes.count, (size_t)MOST_PATH_CHANGES); i++) {
        const struct path_change *change = &changes.items[i];
        json_begin_object(json, NULL);
        json_text(json, "owner", owner_paths_text(change->paths, change->owner));
        json_count(json, "before", (uint64_t)change->before);
        json_count(json, "after", (uint64_t)change->after);
        json_add_path(json, "path", change->paths, change->step);
        json_end_object(json);
    }
    json_end_array(json);
    free(changes.items);
}
