#include "leaks/off_heap.h"

#include "leaks/growth.h"
#include "leaks/leak.h"

/* How far the heap rises after that part of its own time, since rss may be on another clock. */
static double heap_range(const struct series *heap, double position)
{
    struct window windows[SKETCH_WINDOWS];
    const size_t count = series_total_windows(heap, windows);
    const double from = heap->start + position * (heap->end - heap->start);
    size_t first = 0;
    while (first + 1 < count && windows[first].end < from)
        first++;
    double highest = 0;
    for (size_t i = first; i < count; i++)
        highest = MAX(highest, windows[i].high);
    return count > 0 ? highest - windows[first].low : 0;
}

/* What the heap's blocks of one use gained in the later half. NULL stands for all uses. */
static double late_gain_of_blocks(const struct series *blocks, const char *use)
{
    const size_t band =
        use ? series_band_of(blocks, names_find(blocks->names, str_of(use))) : NO_BAND;
    if (use && band == NO_BAND)
        return 0;
    struct floor_line line;
    if (use)
        floor_of_band(&line, blocks, band);
    else
        floor_of_total(&line, blocks);
    return floor_gain(&line, 0.5, 1);
}

/* Memory that the runtime has had for long is resident only once it is touched. */
static bool is_outside_blocks(const struct evidence *evidence, double late_gain)
{
    const double beyond = series_value(evidence->resident, evidence->resident->peak) -
                          series_value(evidence->blocks, evidence->blocks->peak);
    return beyond > late_gain &&
           late_gain_of_blocks(evidence->blocks, NULL) < BLOCKS_SHARE * late_gain;
}

bool off_heap_find(const struct evidence *evidence, struct finding *finding)
{
    if (!evidence->resident || evidence->resident->samples < LEAK_MIN_SAMPLES ||
        evidence->spec->unit != UNIT_BYTES)
        return false;
    const struct evidence resident = evidence_of_resident(evidence);
    struct floor_line line;
    struct rise rise;
    floor_of_total(&line, resident.series);
    if (!leak_rises(&resident, &line, &rise))
        return false;

    *finding = (struct finding){
        .kind = FINDING_OFF_HEAP,
        .column = resident.column,
        .growth = growth_of_leak(&resident, &line, rise),
        .bands = {evidence->run->columns[resident.column]->own_band},
        .band_count = 1,
    };
    if (resident.spec->includes_other_growth)
        finding->growth.doubt = DOUBT_OTHER_PROCESSES;
    /* In the later half, the nursery has been touched and the code paged in. */
    const double late_gain = floor_gain(&line, 0.5, 1);
    if (late_gain < OFF_HEAP_MIN_BYTES ||
        late_gain < OFF_HEAP_MIN_SHARE * series_value(resident.series, resident.series->peak))
        return false;
    const bool outgrows_heap =
        late_gain > RESIDENT_PER_LIVE_BYTE * heap_range(evidence->series, OFF_HEAP_WARM_UP);
    if (!evidence->blocks || evidence->blocks->samples < FLOOR_MIN_SAMPLES)
        return outgrows_heap;
    finding->is_fragmentation =
        outgrows_heap && late_gain_of_blocks(evidence->blocks, "free") > BLOCKS_SHARE * late_gain;
    return finding->is_fragmentation || is_outside_blocks(evidence, late_gain);
}
