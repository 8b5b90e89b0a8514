#include "model/merge.h"

#include <stdlib.h>

#define TELL(merge, call, ...) (merge)->sink->ops->call((merge)->sink, __VA_ARGS__)

/* One of the part's columns, on its way into the merged run. */
struct carried {
    size_t column; /* in the merged run */
    int places;
    int64_t *totals; /* by the part's stack */
};

struct copy {
    struct run *run;
    const struct run *part;
    name_id *name_after; /* by the part's name: the merged run's plus one */
    struct carried columns[MAX_COLUMNS];
    size_t column_count;
};

static void describe(struct merge *merge, const struct run *part)
{
    struct run_spec *spec = &merge->spec;
    if (merge->file_count++ == 0) {
        merge->sink->ops->begin_run(merge->sink);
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

/* Totals are stated, since that keeps every figure of every kind of column. NO_COLUMN if refused.
 */
static size_t column_for(struct merge *merge, struct str file, const struct column_spec *wanted)
{
    struct run *run = profile_run(merge->profile);
    const size_t known = run_column_named(run, wanted->name);
    const struct column_spec *before = known == NO_COLUMN ? NULL : &run->columns[known]->spec;
    if (before ? before->unit != wanted->unit || before->is_measured
               : run->column_count == MAX_COLUMNS) {
        char *text = xformat("%.*s: its column \"%s\" is left out: %s", STR_ARG(file), wanted->name,
                             before ? "an earlier file has it in another unit"
                                    : "there are more columns than the limit");
        run_add_note(run, NOTE_DAMAGE, text);
        free(text);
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

static void carry_columns(struct merge *merge, struct copy *copy, struct str file)
{
    const struct run *part = copy->part;
    const size_t count = part->calls->stacks.count;
    int64_t *selves = xcalloc(count, sizeof *selves);
    for (size_t i = 0; i < part->column_count; i++) {
        const struct column_spec *spec = &part->columns[i]->spec;
        if (!spec->hidden && !column_is_tree(part->columns[i]))
            TELL(merge, add_note, NOTE_OMISSION,
                 "Columns over time, such as counters, are not merged.");
        if (spec->hidden || !column_is_tree(part->columns[i]))
            continue;
        const size_t column = column_for(merge, file, spec);
        if (column == NO_COLUMN)
            continue;
        int64_t *totals = xcalloc(count, sizeof *totals);
        calls_sum_up(part->calls, i, selves, totals);
        copy->columns[copy->column_count++] =
            (struct carried){column, part->calls->costs[i].places, totals};
    }
    free(selves);
}

static name_id carry_name(struct copy *copy, name_id name)
{
    if (name == NO_NAME)
        return NO_NAME;
    if (copy->name_after[name] > 0)
        return copy->name_after[name] - 1;
    struct names *names = &copy->run->names;
    const struct str text = names_text(&copy->part->names, name);
    const bool has_room = !names_full(names) || names_find(names, text) != NO_NAME;
    const name_id carried = names_intern(names, has_room ? text : STR("(more frames)"));
    const struct band_facts *facts = run_band_facts(copy->part, name);
    if (!has_room)
        run_add_note(copy->run, NOTE_WARNING,
                     "more names than the limit; later ones are shown as (more frames)");
    else if (facts && !run_band_facts(copy->run, carried))
        run_describe_band(copy->run, carried, &(struct band_facts){.place = facts->place});
    copy->name_after[name] = carried + 1;
    return carried;
}

static void enter(struct copy *copy, uint32_t stack, name_id name, name_id class)
{
    struct calls *calls = copy->run->calls;
    calls_enter(calls, 0, name, class, 0);
    if (stack > 0)
        calls->counts[calls_present_stack(calls->threads.items)] +=
            copy->part->calls->counts[stack] - 1;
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

/* Through the calls that a parser would make, so that the cap on stacks holds all the while. */
static void copy_stacks(struct copy *copy, struct str file)
{
    const struct calls *from = copy->part->calls;
    const struct path *paths = from->stacks.items;
    struct calls *to = copy->run->calls;
    const struct family stacks = family_of(&from->stacks, from->stacks.count, 1);
    const struct family details = family_of(&from->detail_keys, from->stacks.count, 0);
    enter(copy, 0, names_intern(&copy->run->names, file), NO_NAME);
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
        const name_id name = carry_name(copy, paths[at].name);
        enter(copy, at, name, carry_name(copy, paths[at].class));
        for (uint32_t i = details.first[at]; i > 0; i = details.next[i])
            calls_add_detail(to, 0, carry_name(copy, from->detail_keys.items[i - 1].name),
                             from->details[i - 1]);
    }
    calls_leave(to, 0, 0);
    free(stacks.first);
    free(stacks.next);
    free(details.first);
    free(details.next);
}

void merge_add(struct merge *merge, struct str file, const struct run *part)
{
    describe(merge, part);
    struct run *run = profile_run(merge->profile);
    struct copy copy = {run, part, xcalloc(part->names.count, sizeof *copy.name_after)};
    carry_columns(merge, &copy, file);
    if (run->calls) {
        run->calls->has_files = true;
        copy_stacks(&copy, file);
        if (run->calls->overflowed)
            run_add_note(run, NOTE_FAILURE,
                         "the total is too large: it overflows the limit of 63 bits");
    }
    for (size_t i = 0; i < copy.column_count; i++)
        free(copy.columns[i].totals);
    free(copy.name_after);
}

void merge_finish(struct merge *merge)
{
    struct run *run = profile_run(merge->profile);
    struct buffer text = {0};
    for (name_id i = 0; i < merge->columns.count; i++) {
        if (merge->files_with[i] == merge->file_count)
            continue;
        buffer_printf(&text, "The column \"%s\" is in only %s of the %s files.",
                      names_text(&merge->columns, i).at, format_grouped(merge->files_with[i]).text,
                      format_grouped(merge->file_count).text);
        TELL(merge, add_note, NOTE_OMISSION, buffer_text(&text));
        buffer_truncate(&text, 0);
    }
    if (run->calls && run->calls->has_merged) {
        buffer_printf(&text,
                      "more than the limit of %d distinct stacks; the smallest are merged into "
                      "(small frames), and the files' totals stay exact",
                      MAX_STACKS);
        TELL(merge, add_note, NOTE_WARNING, buffer_text(&text));
    }
    buffer_free(&text);
}

void merge_free(struct merge *merge)
{
    names_free(&merge->columns);
}
