#include "model/merge.h"

#include <stdlib.h>

#include "format/frame_kind.h"
#include "format/placed_name.h"

#define SINK(merge) profile_sink((merge)->profile, FROM_PROFILE)
#define TELL(merge, call, ...) SINK(merge)->ops->call(SINK(merge), __VA_ARGS__)

/* One of the part's columns, on its way into the merged run. */
struct carried {
    size_t source;
    size_t column; /* in the merged run */
    int places;
    int64_t *totals; /* by the part's stack */
};

struct copy {
    struct run *run;
    const struct run *part;
    struct str file;
    const struct calls *from;
    struct calls *to;
    name_id *name_after; /* by the part's name: the merged run's plus one */
    struct carried columns[MAX_COLUMNS];
    size_t column_count;
};

static void describe(struct merge *merge, const struct run *part)
{
    struct run_spec *spec = &merge->spec;
    if (merge->file_count++ == 0) {
        SINK(merge)->ops->begin_run(SINK(merge));
        *spec = part->spec;
        spec->date = (struct label){0};
    } else if (strcmp(spec->format, part->spec.format) != 0) {
        spec->format = MIXED_FORMAT;
        spec->class_label = NULL;
    }
    spec->idle_frame = spec->idle_frame ? spec->idle_frame : part->spec.idle_frame;
    spec->lacks_call_counts = spec->lacks_call_counts || part->spec.lacks_call_counts;
    spec->default_column = "time";
    TELL(merge, describe_run, spec);
}

/* A merged column holds totals, which can express every kind of cost. NO_COLUMN if refused. */
static size_t column_for(struct merge *merge, struct str file, const struct column_spec *wanted)
{
    struct run *run = profile_run(merge->profile);
    const size_t known = run_column_named(run, wanted->name);
    const struct column_spec *before = known == NO_COLUMN ? NULL : &run->columns[known]->spec;
    if (before ? before->unit != wanted->unit || before->is_measured
               : run->column_count == MAX_COLUMNS) {
        run_format_note(run, NOTE_DAMAGE, "%.*s: its column \"%s\" is left out: %s", STR_ARG(file),
                        wanted->name,
                        before ? "an earlier file has it in another unit"
                               : "there are more columns than the limit");
        return NO_COLUMN;
    }
    const struct column_spec spec = {wanted->name, wanted->unit, COLUMN_TOTAL_COST,
                                     .is_rounded =
                                         wanted->is_rounded || (before && before->is_rounded)};
    const name_id number = names_intern(&merge->columns, str_of(wanted->name));
    merge->files_with[number]++;
    TELL(merge, define_column, number, &spec);
    return run_column_named(run, wanted->name);
}

static void carry_columns(struct merge *merge, struct copy *copy)
{
    const struct run *part = copy->part;
    for (size_t i = 0; i < part->column_count; i++) {
        const struct column_spec *spec = &part->columns[i]->spec;
        if (!spec->hidden && !column_is_tree(part->columns[i]))
            TELL(merge, add_note, NOTE_OMISSION,
                 "Columns over time, such as counters, are not merged.");
        if (spec->hidden || !column_is_tree(part->columns[i]))
            continue;
        const size_t column = column_for(merge, copy->file, spec);
        if (column != NO_COLUMN)
            copy->columns[copy->column_count++] =
                (struct carried){i, column, part->calls->costs[i].places};
    }
}

/* "line 5: Qed." of one file is not that of another, so these get the file's name. */
static bool belongs_to_file(const struct names *names, name_id name, name_id class)
{
    const enum frame_kind kind = frame_kind_of(names, name, class);
    struct placed_name placed;
    return kind == FRAME_COMMAND ||
           (kind == FRAME_DECLARATION && !placed_name_read(names_text(names, name), &placed));
}

static void carry_place(struct copy *copy, name_id name, name_id carried)
{
    const struct band_facts *facts = run_band_facts(copy->part, name);
    const struct band_facts *known = run_band_facts(copy->run, carried);
    if (facts && !known)
        run_describe_band(copy->run, carried, &(struct band_facts){.place = facts->place});
    else if (facts && (facts->place.line != known->place.line ||
                       !str_equal(facts->place.file, known->place.file)))
        run_describe_band(copy->run, carried, &(struct band_facts){0});
}

/* Returns the name's id in the merged run. `class` is NO_NAME unless the name is a frame's. */
static name_id carry_name(struct copy *copy, name_id name, name_id class)
{
    if (name == NO_NAME)
        return NO_NAME;
    if (copy->name_after[name] > 0)
        return copy->name_after[name] - 1;
    struct names *names = &copy->run->names;
    struct buffer own = {0};
    struct str text = names_text(&copy->part->names, name);
    if (belongs_to_file(&copy->part->names, name, class)) {
        buffer_add(&own, text);
        buffer_printf(&own, " (%.*s)", STR_ARG(copy->file));
        text = buffer_str(&own);
    }
    const bool has_room = !names_full(names) || names_find(names, text) != NO_NAME;
    const name_id carried = names_intern(names, has_room ? text : STR("(more frames)"));
    if (has_room)
        carry_place(copy, name, carried);
    else
        run_add_note(copy->run, NOTE_WARNING,
                     "more names than the limit; later ones are shown as (more frames)");
    buffer_free(&own);
    copy->name_after[name] = carried + 1;
    return carried;
}

static struct path carry_frame(struct copy *copy, struct path path)
{
    if (path.variant != 0 && path.variant != ONLY_IN_DETAIL)
        path.variant = carry_name(copy, plain_name_of(path), path.class) + 1;
    path.name = carry_name(copy, path.name, path.class);
    path.class = carry_name(copy, path.class, NO_NAME);
    return path;
}

static void enter(struct copy *copy, uint32_t stack, struct path frame)
{
    struct calls *calls = copy->to;
    calls_begin_frame(calls, &(struct call_event){CALL_ENTER, .name = frame.name,
                                                  .class = frame.class, .variant = frame.variant});
    if (stack > 0)
        calls->counts[calls_present_stack(calls->threads.items)] += copy->from->counts[stack] - 1;
    for (size_t i = 0; i < copy->column_count; i++) {
        const struct carried *carried = &copy->columns[i];
        calls_add_cost(calls, 0, carried->column,
                       (struct decimal){carried->totals[stack], carried->places});
    }
}

/* Lists threaded through arrays: the first child and the next sibling of each stack, or zero. */
struct family {
    uint32_t *first;
    uint32_t *next;
};

static struct family family_of(const struct paths *children, size_t parent_count, size_t from)
{
    const struct family family = {xcalloc(parent_count, sizeof *family.first),
                                  xcalloc(children->count + 1, sizeof *family.next)};
    for (size_t i = children->count; i-- > from;) {
        uint32_t *first = &family.first[children->items[i].parent];
        family.next[i + 1] = *first;
        *first = (uint32_t)i + 1;
    }
    return family;
}

/* Enters and leaves frames as a parser would, so that the cap on stacks holds all the while. */
static void copy_stacks(struct copy *copy)
{
    const struct calls *from = copy->from;
    const struct path *paths = from->stacks.items;
    struct calls *to = copy->to;
    const struct family stacks = family_of(&from->stacks, from->stacks.count, 1);
    const struct family details = family_of(&from->detail_keys, from->stacks.count, 0);
    const name_id file = names_intern(&copy->run->names, copy->file);
    enter(copy, 0, (struct path){0, file, names_intern(&copy->run->names, STR(FILE_CLASS))});
    for (uint32_t at = 0, after = stacks.first[0]; after > 0 || at > 0;) {
        if (after == 0) {
            if (paths[at].class != THREAD_CLASS)
                calls_leave(to, 0, 0);
            after = stacks.next[at + 1];
            at = paths[at].parent;
            continue;
        }
        at = after - 1;
        after = stacks.first[at];
        if (paths[at].class == THREAD_CLASS)
            continue;
        enter(copy, at, carry_frame(copy, paths[at]));
        for (uint32_t i = details.first[at]; i > 0; i = details.next[i])
            calls_add_detail(to, 0, carry_name(copy, from->detail_keys.items[i - 1].name, NO_NAME),
                             from->details[i - 1]);
    }
    calls_leave(to, 0, 0);
    free(stacks.first);
    free(stacks.next);
    free(details.first);
    free(details.next);
}

/* A file has small frames only if it had more stacks than the limit by itself. */
static void copy_small_frames(struct copy *copy)
{
    const struct small_frames *small = &copy->from->small;
    for (uint32_t i = 0; i < small->keys.count; i++) {
        const struct path key = carry_frame(copy, small->keys.items[i]);
        const uint32_t entry = small_frames_add(&copy->to->small, key, small->counts[i]);
        for (size_t j = 0; j < copy->column_count; j++) {
            const struct carried *carried = &copy->columns[j];
            struct small_cost cost = small_frames_cost(small, i, carried->source);
            small_cost_rescale(&cost, carried->places, copy->to->costs[carried->column].places);
            small_frames_charge(&copy->to->small, entry, carried->column, cost);
        }
    }
    copy->to->has_merged = copy->to->has_merged || copy->from->has_merged;
}

static void copy_calls(struct copy *copy)
{
    const struct calls *from = copy->from;
    const size_t count = from->stacks.count;
    int64_t *selves = xcalloc(count, sizeof *selves);
    for (size_t i = 0; i < copy->column_count; i++) {
        copy->columns[i].totals = xcalloc(count, sizeof *selves);
        calls_sum_up(from, copy->columns[i].source, selves, copy->columns[i].totals);
    }
    free(selves);
    copy->to->has_files = true;
    copy_stacks(copy);
    copy_small_frames(copy);
    for (size_t i = 0; i < copy->column_count; i++)
        free(copy->columns[i].totals);
}

void merge_add(struct merge *merge, struct str file, const struct run *part)
{
    describe(merge, part);
    struct run *run = profile_run(merge->profile);
    struct copy copy = {run, part, file, part->calls,
                        .name_after = xcalloc(part->names.count, sizeof *copy.name_after)};
    carry_columns(merge, &copy);
    if (run->calls) {
        copy.to = run->calls;
        copy_calls(&copy);
        if (run->calls->overflowed)
            run_add_note(run, NOTE_FAILURE,
                         "the total is too large: it overflows the limit of 63 bits");
    }
    free(copy.name_after);
}

void merge_finish(struct merge *merge)
{
    struct run *run = profile_run(merge->profile);
    merge->profile->revision++;
    for (name_id i = 0; i < merge->columns.count; i++) {
        if (merge->files_with[i] != merge->file_count)
            run_format_note(run, NOTE_OMISSION, "The column \"%s\" is in only %s of the %s files.",
                            names_text(&merge->columns, i).at,
                            format_grouped(merge->files_with[i]).text,
                            format_grouped(merge->file_count).text);
    }
    if (run->calls && run->calls->has_merged)
        run_format_note(run, NOTE_WARNING,
                        "more than the limit of %d distinct stacks; the smallest are merged into "
                        "(small frames), and the files' totals stay exact",
                        MAX_STACKS);
}

void merge_free(struct merge *merge)
{
    names_free(&merge->columns);
}
