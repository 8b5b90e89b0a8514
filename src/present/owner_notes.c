#include "present/owner_notes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/caption.h"
#include "present/snapshot_text.h"
#include "query/colour_memory.h"
#include "query/query_owners.h"

/* Less than one part in this many is not worth a word. */
enum { PARTS_WORTH_A_WORD = 10, MOST_OTHERS_NAMED = 2, LONGEST_PLACE = 200 };
enum { ROWS_OF_A_GRAPH = 40 };

struct line_place step_place(const struct owner_paths *paths, uint32_t step)
{
    const struct path_step *own = &paths->steps[step];
    return own->field_place.line > 0 ? own->field_place : own->place;
}

struct source_place source_place_of(const struct owner_paths *paths, struct line_place place)
{
    return (struct source_place){STR(""), STR(""), owner_paths_text(paths, place.file), place.line};
}

void place_write(struct source_place place, int room, struct buffer *text)
{
    const struct label line = label_printf(":%" PRIu32, place.line);
    const char *slash = str_find_last(place.file, '/');
    room -= (int)strlen(line.text);
    if (slash && utf8_width(place.file, room) > room)
        place.file = str_between(slash + 1, str_end(place.file));
    if (place.line > 0 && utf8_width(place.file, room) <= room)
        buffer_printf(text, "%.*s%s", STR_ARG(place.file), line.text);
}

name_id band_of_owner(const struct query *query, name_id owner)
{
    return owner == NO_TEXT
               ? NO_NAME
               : names_find(&query->run->names, owner_paths_text(query_paths(query), owner));
}

void choose_owner_colours(struct query *query, struct palette palette)
{
    struct plot plot;
    plot_choose(&plot, query, (struct plot_limits){MAX_TOP, 1, ROWS_OF_A_GRAPH, palette});
    plot_free(&plot);
}

int slot_of_owner(const struct query *query, name_id owner)
{
    size_t place;
    int slot;
    return colour_memory_recall(query->colours, owner_paths_text(query_paths(query), owner), &place,
                                &slot)
               ? slot
               : SLOT_REST;
}

bool owner_of_band(struct query *query, name_id band, struct owner *owner)
{
    if (!query_shows_owners(query) || band >= query->run->names.count || !query_snapshot(query))
        return false;
    const struct owner_paths *paths = query_paths(query);
    const name_id name = names_find(&paths->texts, names_text(&query->run->names, band));
    size_t count;
    struct owner *owners = owners_list(query_snapshot(query), paths, &count);
    size_t index = 0;
    while (index < count && owners[index].name != name)
        index++;
    if (index < count)
        *owner = owners[index];
    free(owners);
    return index < count;
}

struct source_place owner_place(struct query *query, const struct owner *owner)
{
    const struct snapshot *snapshot = query_snapshot(query);
    const struct holding *above = &snapshot->holdings[snapshot->holdings[owner->holding].parent];
    struct line_place found = {0};
    for (const struct holding *at = &snapshot->holdings[owner_innermost(snapshot, owner)];
         at != above; at = &snapshot->holdings[at->parent]) {
        const struct line_place place = step_place(query_paths(query), at->step);
        found = place.line > 0 ? place : found;
    }
    return source_place_of(query_paths(query), found);
}

void list_steps(const struct owner_paths *paths, uint32_t step, struct words *paragraphs)
{
    struct buffer text = {0};
    if (step != TOP_STEP)
        words_add(paragraphs, STR(""));
    for (; step != TOP_STEP; step = paths->steps[step].parent) {
        buffer_truncate(&text, 0);
        step_write_name(paths, step, true, &text);
        if (paths->steps[step].field != NO_FIELD) {
            buffer_add(&text, STR(", in "));
            step_write_field(paths, step, false, &text);
        }
        buffer_add(&text, STR("  "));
        place_write(source_place_of(paths, step_place(paths, step)), LONGEST_PLACE, &text);
        words_add(paragraphs, str_trim(buffer_str(&text)));
    }
    buffer_free(&text);
}

bool is_much_shared(int64_t shared, int64_t bytes)
{
    return shared > 0 && shared >= bytes / PARTS_WORTH_A_WORD;
}

static bool is_at_or_below(const struct owner_paths *paths, uint32_t step, uint32_t top)
{
    while (step > top)
        step = paths->steps[step].parent;
    return step == top;
}

void describe_sharing(struct query *query, uint32_t step, int64_t shared, int64_t bytes,
                      bool is_ascii, struct buffer *text)
{
    const struct snapshot *snapshot = query_owners(query);
    const struct owner_paths *paths = query_paths(query);
    if (!is_much_shared(shared, bytes))
        return;
    buffer_separate(text, " ");
    buffer_printf(text, "%s of it is also held by ",
                  shared >= bytes ? "All" : format_amount((double)shared, UNIT_BYTES).text);
    size_t named = 0;
    uint32_t last_named = TOP_STEP;
    for (size_t i = 0; i < snapshot->other_count && named < MOST_OTHERS_NAMED; i++) {
        const struct other_path *other = &snapshot->others[i];
        if (!is_at_or_below(paths, other->step, step) || other->other == last_named ||
            is_at_or_below(paths, other->other, step))
            continue;
        buffer_add(text, named++ > 0 ? STR(", and by ") : STR(""));
        path_describe(paths, last_named = other->other, is_ascii, text);
    }
    buffer_add(text, named > 0 ? STR(".") : STR("other paths."));
}

void describe_slack(int64_t slack, int64_t bytes, struct buffer *text)
{
    if (slack == 0 || slack < bytes / PARTS_WORTH_A_WORD)
        return;
    buffer_separate(text, " ");
    buffer_printf(text, "Its pinned arrays keep %s more, the unused rest of their blocks.",
                  format_amount((double)slack, UNIT_BYTES).text);
}

void describe_snapshot_times(struct query *query, struct buffer *text)
{
    const struct owner_paths *paths;
    const struct snapshot *earlier = query_earlier_snapshot(query, &paths);
    buffer_printf(text, "at %s", caption_moment(query, query_owners(query)->time).text);
    if (query_shows_callers(query)) {
        if (query_owners_before(query))
            buffer_printf(text, ", change since %s",
                          caption_moment(query, query_callers_since(query)).text);
        return;
    }
    if (paths != query_paths(query) && earlier)
        buffer_add(text, STR(", change from the baseline"));
    else if (earlier && query_bytes_before(query))
        buffer_printf(text, ", change since %s", caption_moment(query, earlier->time).text);
}
