#include "analysis/leak.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/rise.h"

static int weightiest_first(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->name, b->name);
}

size_t leak_judged_column(const struct run *run, size_t column)
{
    const size_t other = run_column_named(run, run->columns[column]->spec.judged_by);
    return other != NO_COLUMN ? other : column;
}

struct verdict leak_begin(const struct column_spec *spec, const struct series *series)
{
    struct verdict verdict = {.unit = spec->unit};
    if (!series || spec->kind != COLUMN_LEVEL)
        verdict.why_not = "this column is not a level, such as a heap's size";
    else if (spec->mixes_sources)
        verdict.why_not = "the rows are of several sources; tell them apart with --by";
    else if (spec->cumulative)
        verdict.why_not = "no frees are logged, so every class can only grow";
    else if (series->samples < LEAK_MIN_SAMPLES)
        verdict.why_not = spec->samples_major_collections
                              ? "too few samples: it takes 10 major collections"
                              : "too few samples: it takes 10";
    return verdict;
}

void leak_judge_names(struct verdict *verdict, const struct series *series, size_t from, size_t to)
{
    if (verdict->why_not || series->samples < LEAK_MIN_SAMPLES)
        return;
    const struct ending ending = ending_of(series);
    for (size_t name = from; name < MIN(to, series->name_capacity); name++) {
        const size_t band = series_band_of(series, (name_id)name);
        struct suspect suspect;
        if (band != NO_BAND && rise_find(series, &ending, band, &suspect)) {
            suspect.name = (name_id)name;
            suspect.weight = suspect.rate * pow(series->end - suspect.since, 2);
            RESERVE(verdict->suspects, verdict->capacity, verdict->count + 1);
            verdict->suspects[verdict->count++] = suspect;
        }
    }
    free(ending.values);
    sort_array(verdict->suspects, verdict->count, sizeof *verdict->suspects, weightiest_first);
}

struct verdict leak_judge(const struct column_spec *spec, const struct series *series)
{
    struct verdict verdict = leak_begin(spec, series);
    leak_judge_names(&verdict, series, 0, SIZE_MAX);
    return verdict;
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->suspects);
    *verdict = (struct verdict){0};
}

const struct suspect *verdict_find(const struct verdict *verdict, name_id name)
{
    for (size_t i = 0; i < verdict->count; i++) {
        if (verdict->suspects[i].name == name)
            return &verdict->suspects[i];
    }
    return NULL;
}

double leak_floor_rate(const struct series *series, size_t band)
{
    const struct ending ending = ending_of(series);
    struct suspect suspect;
    const bool is_suspect = rise_find(series, &ending, band, &suspect);
    struct floor_line line;
    floor_of_band(&line, series, &ending, band);
    free(ending.values);
    if (is_suspect)
        return suspect.rate;

    /* From the third quarter's floor to the fourth's, or within the fourth if that is slower. */
    double rate = INFINITY;
    for (size_t length = line.count / 4; length >= MAX(line.count / 8, 1); length /= 2) {
        const size_t late = line.count - length;
        const double rise =
            floor_lowest(&line, late, line.count) - floor_lowest(&line, late - length, line.count);
        const double span = line.times[late] - line.times[late - length];
        rate = MIN(rate, span > 0 ? rise / span : 0);
    }
    return rate;
}
