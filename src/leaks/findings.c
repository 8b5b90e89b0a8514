#include "leaks/findings.h"

#include <stdlib.h>

#include "leaks/callers.h"
#include "leaks/causes.h"
#include "leaks/off_heap.h"
#include "leaks/owner_findings.h"
#include "leaks/place.h"

const char *const finding_kind_names[FINDING_KINDS] = {"leak", "buildup", "off-heap", "threads",
                                                       "fragmentation"};

struct growths {
    struct band_growth items[MAX_GROWING_BANDS];
    size_t count;
};

static bool matters(const struct evidence *evidence, double gained, double least_share)
{
    return gained > 0 &&
           gained >= least_share * series_value(evidence->series, evidence->series->peak) &&
           (evidence->spec->unit != UNIT_BYTES || gained >= LEAK_MIN_BYTES);
}

static bool leak_matters(const struct evidence *evidence, double gained)
{
    return matters(evidence, gained, LEAK_MIN_SHARE) ||
           (evidence->spec->unit == UNIT_BYTES && gained >= LEAK_AMPLE_BYTES);
}

static int largest_first(const void *left, const void *right)
{
    const struct band_growth *a = left;
    const struct band_growth *b = right;
    return a->growth.gained != b->growth.gained ? ORDER(b->growth.gained, a->growth.gained)
                                                : ORDER(a->band, b->band);
}

/* A leak costs what it has gained, and what it would gain if the run went on as long again. */
static double cost_of(const struct finding *finding)
{
    const struct growth *growth = &finding->growth;
    const double length = floor_time(&growth->floor, 1) - floor_time(&growth->floor, 0);
    return growth->gained + (finding->kind == FINDING_BUILDUP ? 0 : growth->rate * length);
}

static int most_important_first(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (finding_is_confident(a) != finding_is_confident(b))
        return finding_is_confident(a) ? -1 : 1;
    return cost_of(a) != cost_of(b) ? ORDER(cost_of(b), cost_of(a))
                                    : ORDER(a->bands[0], b->bands[0]);
}

void findings_rank(struct findings *findings)
{
    sort_array(findings->items, findings->count, sizeof *findings->items, most_important_first);
}

static void add(struct findings *findings, const struct finding *finding)
{
    if (findings->count < MAX_FINDINGS)
        findings->items[findings->count++] = *finding;
}

static void add_causes(struct findings *findings, const struct evidence *evidence,
                       const struct growths *growths, enum finding_kind kind)
{
    struct finding *found = xcalloc(growths->count, sizeof *found);
    const size_t count = causes_find(evidence, growths->items, growths->count, found);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = &found[i];
        const double gained = finding->growth.gained;
        const bool is_large = kind == FINDING_LEAK ? leak_matters(evidence, gained)
                                                   : matters(evidence, gained, BUILDUP_MIN_SHARE);
        if (!is_large || gained < LEAK_BESIDE_LARGEST * largest)
            continue;
        largest = MAX(largest, finding_is_confident(finding) ? gained : 0);
        finding->kind = kind;
        finding->place = place_of_finding(evidence->run, finding);
        if (findings->count < MAX_FINDINGS && column_has_callers(evidence->run, finding->column))
            callers_trace(evidence->run, finding);
        add(findings, finding);
    }
    free(found);
}

static void gather_leaks(struct growths *growths, const struct evidence *evidence,
                         const struct verdict *verdict)
{
    growths->count = 0;
    for (size_t i = 0; i < MIN(verdict->count, (size_t)MAX_GROWING_BANDS); i++) {
        const struct suspect *suspect = &verdict->suspects[i];
        const size_t band = series_band_of(evidence->series, suspect->name);
        struct floor_line line;
        if (band == NO_BAND || !leak_floor(&line, evidence, &verdict->aliases, band))
            continue;
        const struct growth growth =
            growth_of_leak(evidence, &line, (struct rise){suspect->rate, suspect->since});
        if (!growth_is_garbage(&growth))
            growths->items[growths->count++] = (struct band_growth){suspect->name, growth};
    }
    sort_array(growths->items, growths->count, sizeof *growths->items, largest_first);
}

/* Shares a total's leak out among the bands, by what they gained in its later itemised samples. */
static void itemise_leak(struct growths *growths, const struct series *itemised)
{
    struct window windows[SKETCH_WINDOWS];
    const struct growth whole = growths->items[0].growth;
    const size_t count = series_total_windows(itemised, windows);
    size_t top = 0;
    for (size_t i = 1; i < count; i++)
        top = windows[i].low > windows[top].low ? i : top;
    const double gain = top > 0 ? windows[top].low - windows[top / 2].low : 0;

    size_t found = 0;
    for (size_t band = 0; band < itemised->band_count && gain > 0 && found < MAX_FINDINGS; band++) {
        series_band_windows(itemised, band, windows);
        const double share = MIN((windows[top].low - windows[top / 2].low) / gain, 1);
        if (share < ITEMISED_MIN_SHARE)
            continue;
        struct band_growth *part = &growths->items[found++];
        *part = (struct band_growth){itemised->bands[band].name, whole};
        part->growth.gained *= share;
        part->growth.rate *= share;
    }
    growths->count = MAX(found, 1);
    sort_array(growths->items, growths->count, sizeof *growths->items, largest_first);
}

static void gather_buildups(struct growths *growths, const struct evidence *evidence,
                            const struct verdict *verdict)
{
    const struct series *series = evidence->series;
    growths->count = 0;
    for (size_t band = 0, tried = 0; band < series->band_count && tried < MAX_GROWING_BANDS;
         band++) {
        const name_id name = series->bands[band].name;
        if ((double)series_band_peak(series, band) < BUILDUP_BAND_SHARE * (double)series->peak ||
            verdict_find(verdict, name))
            continue;
        tried++;
        struct floor_line line;
        struct band_growth *next = &growths->items[growths->count];
        next->band = name;
        growths->count += leak_floor(&line, evidence, &verdict->aliases, band) &&
                          growth_of_buildup(evidence, &line, &next->growth);
    }
    sort_array(growths->items, growths->count, sizeof *growths->items, largest_first);
}

static void list_largest_gainers(struct finding *finding, const struct series *series)
{
    double gains[SPREAD_BANDS + 1];
    for (size_t band = 0; band < series->band_count; band++) {
        const struct band *of = &series->bands[band];
        const double gain = (double)series_band_last(series, band) -
                            (of->presence == series->samples ? (double)of->first : 0);
        size_t at = finding->band_count;
        for (; at > 0 && gains[at - 1] < gain; at--) {
            gains[at] = gains[at - 1];
            finding->bands[at] = finding->bands[at - 1];
        }
        gains[at] = gain;
        finding->bands[at] = of->name;
        finding->band_count = MIN(finding->band_count + 1, (size_t)SPREAD_BANDS);
    }
}

/* Many small bands, or bands that take turns, can raise a total that none of them accounts for. */
static void add_spread_leak(struct findings *findings, const struct evidence *evidence)
{
    struct floor_line line;
    struct rise rise;
    floor_of_total(&line, evidence->series);
    if (!leak_rises(evidence, &line, &rise))
        return;
    struct finding finding = {.column = evidence->column,
                              .growth = growth_of_leak(evidence, &line, rise),
                              .is_spread = true};
    list_largest_gainers(&finding, evidence->series);
    if (finding.band_count > 0 && !growth_is_garbage(&finding.growth) &&
        matters(evidence, finding.growth.gained, SPREAD_MIN_SHARE))
        add(findings, &finding);
}

static void add_growth(struct findings *findings, const struct evidence *evidence,
                       const struct verdict *verdict)
{
    struct growths *growths = xcalloc(1, sizeof *growths);
    const bool has_bands = spec_has_bands(evidence->spec);
    gather_leaks(growths, evidence, verdict);
    if (growths->count > 0 && evidence->itemised)
        itemise_leak(growths, evidence->itemised);
    if (growths->count > 0 &&
        !(has_bands && growth_has_moved(evidence, growths->items, growths->count)))
        add_causes(findings, evidence, growths, FINDING_LEAK);
    if (findings->count == 0 && has_bands)
        add_spread_leak(findings, evidence);
    gather_buildups(growths, evidence, verdict);
    add_causes(findings, evidence, growths, FINDING_BUILDUP);
    free(growths);
}

/* Without major collections, the heap at minor ones can still clear a run, or raise a doubt. */
static bool judge_upper_bound(struct findings *findings, const struct evidence *evidence)
{
    if (!evidence->upper_bound)
        return false;
    struct evidence bound = *evidence;
    bound.column = run_column_named(evidence->run, evidence->spec->bounded_by);
    bound.spec = &evidence->run->columns[bound.column]->spec;
    bound.series = evidence->upper_bound;
    struct verdict verdict = leak_judge(&bound);
    const bool is_judged = !verdict.why_not;
    if (is_judged)
        add_growth(findings, &bound, &verdict);
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].growth.doubt = DOUBT_UNCOLLECTED;
    verdict_free(&verdict);
    return is_judged;
}

/* A few samples cannot clear a run, but they can raise a doubt. */
static bool guess(struct findings *findings, const struct evidence *evidence)
{
    struct verdict verdict = leak_guess(evidence);
    if (verdict.count > 0)
        add_growth(findings, evidence, &verdict);
    verdict_free(&verdict);
    return findings->count > 0;
}

void findings_draw(struct findings *findings, const struct evidence *evidence,
                   const struct verdict *verdict)
{
    const enum unit unit = evidence->spec->unit;
    findings->count = 0;
    if (evidence->spec->is_of_snapshots) {
        if (!(findings->why_not = leak_why_not(evidence)))
            owner_findings_draw(findings, evidence);
        else if (owners_stand_still(evidence))
            findings->why_not = NULL;
        findings_rank(findings);
        return;
    }
    findings->why_not = verdict->why_not ? verdict->why_not : leak_why_not(evidence);
    if (unit != UNIT_BYTES && unit != UNIT_COUNT) {
        findings->why_not = "this column is neither a size nor a count";
        return;
    }
    if (!findings->why_not)
        add_growth(findings, evidence, verdict);
    else if (judge_upper_bound(findings, evidence) || guess(findings, evidence))
        findings->why_not = NULL;

    struct finding off_heap;
    if (!findings->why_not && off_heap_find(evidence, &off_heap))
        add(findings, &off_heap);
    findings_rank(findings);
}
