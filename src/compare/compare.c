#include "compare/compare.h"

#include <math.h>
#include <stdlib.h>

#include "compare/noise.h"
#include "format/band_name.h"

static struct decimal sum_of(struct decimal a, struct decimal b)
{
    const int places = places_that_fit(b, places_that_fit(a, MAX(a.places, b.places)));
    rescale_digits(&a.digits, a.places, places);
    rescale_digits(&b.digits, b.places, places);
    return (struct decimal){add_saturating(a.digits, b.digits), places};
}

static struct decimal difference_of(struct decimal a, struct decimal b)
{
    return sum_of(a, (struct decimal){-MAX(b.digits, -INT64_MAX), b.places});
}

static const struct measure *find_exactly(const struct summary *summary, struct str name)
{
    const name_id id = names_find(&summary->names, name);
    return id == NO_NAME ? NULL : &summary->measures[id];
}

void summary_add(struct summary *summary, struct str name, struct measure measure)
{
    const struct str plain = summary->is_tree ? name : band_name_without_id(name);
    const name_id id = names_intern(&summary->names, plain);
    RESERVE(summary->measures, summary->capacity, (size_t)id + 1);
    struct measure *sum = &summary->measures[id];
    *sum = (struct measure){sum_of(sum->whole, measure.whole), sum_of(sum->self, measure.self),
                            measure.kind};
}

/* Of a census that has been through a .hp file, "THUNK (Main.go)" comes back as "THUNK_(Main.go)".
 */
const struct measure *summary_find(const struct summary *summary, struct str name)
{
    name = summary->is_tree ? name : band_name_without_id(name);
    const struct measure *found = find_exactly(summary, name);
    const char *open = summary->is_tree || found ? NULL : memchr(name.at, '(', name.length);
    if (!open || open == name.at || (open[-1] != ' ' && open[-1] != '_'))
        return found;
    char *other = str_copy(name);
    other[open - 1 - name.at] = open[-1] == ' ' ? '_' : ' ';
    found = find_exactly(summary, (struct str){other, name.length});
    free(other);
    return found;
}

struct summary summary_new(void)
{
    static uint64_t last_id;
    return (struct summary){.id = ++last_id};
}

static struct summary summary_of_column(const struct column_spec *spec, struct decimal whole)
{
    struct summary summary = summary_new();
    summary.is_tree = spec->kind >= COLUMN_CLOCK;
    summary.column = xstrdup(spec->name);
    summary.unit = spec->unit;
    summary.whole = whole;
    return summary;
}

struct summary summary_of_series(const struct column_spec *spec, const struct series *series)
{
    struct summary summary =
        summary_of_column(spec, (struct decimal){series->peak, series->places});
    for (size_t band = 0; band < series->band_count; band++)
        summary_add(&summary, series_band_name(series, band),
                    (struct measure){.whole = {series_band_peak(series, band), series->places}});
    return summary;
}

struct summary summary_of_tree(const struct column_spec *spec, const struct tree *tree)
{
    struct summary summary =
        summary_of_column(spec, (struct decimal){tree->nodes[TREE_ROOT].total, tree->places});
    struct frames frames = frames_of(tree);
    for (size_t i = 0; i < frames.count; i++) {
        const struct frame *frame = &frames.items[i];
        summary_add(&summary, frame->text,
                    (struct measure){{frame->total, tree->places},
                                     {frame->self, tree->places},
                                     frame_kind_of(tree->names, frame->name, frame->class)});
    }
    frames_free(&frames);
    return summary;
}

void summary_free(struct summary *summary)
{
    names_free(&summary->names);
    free(summary->measures);
    free(summary->column);
    *summary = (struct summary){0};
}

static int largest_first(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    const double size_a = fabs(decimal_value(a->difference.whole));
    const double size_b = fabs(decimal_value(b->difference.whole));
    return size_a != size_b ? ORDER(size_b, size_a) : str_compare(a->name, b->name);
}

static bool is_noise(const struct summary *before, const struct summary *after, struct decimal from,
                     struct decimal to)
{
    return after->is_tree && after->unit == UNIT_MICROSECONDS &&
           is_within_noise(decimal_value(from), decimal_value(to),
                           MAX(decimal_value(before->whole), decimal_value(after->whole)));
}

struct change compare_name(const struct summary *before, const struct summary *after,
                           struct str name)
{
    const struct measure *from = summary_find(before, name);
    const struct measure *to = summary_find(after, name);
    struct change change = {.name = name, .is_new = !from, .is_gone = !to};
    if (from)
        change.before = *from;
    if (to)
        change.after = *to;
    change.kind = to ? to->kind : change.before.kind;
    change.difference.whole = difference_of(change.after.whole, change.before.whole);
    change.difference.self = difference_of(change.after.self, change.before.self);
    change.is_noise = is_noise(before, after, change.before.whole, change.after.whole);
    return change;
}

static void add_change(struct comparison *comparison, struct change change)
{
    comparison->changes[comparison->count++] = change;
    comparison->has_noise = comparison->has_noise || change.is_noise;
}

struct comparison compare(const struct summary *before, const struct summary *after)
{
    struct comparison comparison = {
        .before = before->whole,
        .after = after->whole,
        .difference = difference_of(after->whole, before->whole),
        .changes = xcalloc(before->names.count + after->names.count, sizeof *comparison.changes),
        .is_noise = is_noise(before, after, before->whole, after->whole),
    };
    comparison.has_noise = comparison.is_noise;
    for (name_id id = 0; id < after->names.count; id++)
        add_change(&comparison, compare_name(before, after, names_text(&after->names, id)));
    for (name_id id = 0; id < before->names.count; id++) {
        const struct str name = names_text(&before->names, id);
        if (!summary_find(after, name))
            add_change(&comparison, compare_name(before, after, name));
    }
    sort_array(comparison.changes, comparison.count, sizeof *comparison.changes, largest_first);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->changes);
    *comparison = (struct comparison){0};
}
