#include "leaks/leak.h"

#include <math.h>
#include <stdlib.h>

#include "leaks/climb.h"
#include "leaks/rise.h"

static int weightiest_first(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->name, b->name);
}

static void collections_of(struct floor_line *line, const struct evidence *evidence)
{
    floor_of_collections(line, evidence->series, evidence->stage == STAGE_EXITED);
}

const char *leak_why_not(const struct evidence *evidence)
{
    if (!evidence->series || evidence->spec->kind != COLUMN_LEVEL)
        return "this column is not a level, such as a heap's size";
    if (evidence->spec->mixes_sources)
        return "the rows are of several sources; tell them apart with --by";
    if (evidence->spec->cumulative)
        return "it can only grow, since it is a clock or no frees are logged";
    if (evidence->series->samples >= LEAK_MIN_SAMPLES)
        return NULL;
    if (evidence->spec->is_of_snapshots)
        return evidence->series->samples < LEAK_MIN_SNAPSHOTS
                   ? "too few samples: it takes 3 snapshots"
                   : NULL;
    if (!evidence->spec->samples_major_collections)
        return "too few samples: it takes 10";
    struct floor_line line;
    collections_of(&line, evidence);
    return line.count < LEAK_MIN_COLLECTIONS
               ? "too few samples: it takes 3 major collections before the exit"
               : NULL;
}

struct verdict leak_begin(const struct evidence *evidence)
{
    struct verdict verdict = {leak_why_not(evidence), evidence->column, evidence->spec->unit};
    if (evidence->series)
        verdict.aliases = aliases_of(evidence->series);
    return verdict;
}

bool leak_rises(const struct evidence *evidence, const struct floor_line *line, struct rise *found)
{
    if (evidence->spec->is_of_snapshots && evidence->series->samples < LEAK_MIN_SAMPLES)
        return line->count >= LEAK_MIN_SNAPSHOTS && climb_of_snapshots(line, found);
    const bool is_sparse =
        evidence->spec->samples_major_collections || evidence->series->samples < LEAK_MIN_SAMPLES;
    if (is_sparse && line->count >= LEAK_MIN_COLLECTIONS && climb_of_collections(line, found))
        return true;
    return evidence->series->samples >= LEAK_MIN_SAMPLES && line->count >= RISE_MIN_POINTS &&
           rise_find(line, found);
}

/* A heap that stops growing has no more major collections, so only the minor ones show it. */
static bool has_stopped_since(const struct series *upper_bound, const struct floor_line *majors,
                              double rate)
{
    const double last_major = majors->times[majors->count - 1];
    if (!upper_bound || upper_bound->samples == 0 ||
        upper_bound->end - last_major < STOPPED_PART * (upper_bound->end - upper_bound->start))
        return false;
    const struct history *history = &upper_bound->history;
    int64_t highest = 0;
    for (size_t i = history_find(history, last_major); i < history->count; i++)
        highest = MAX(highest, history->slices[i].total);
    return series_value(upper_bound, highest) - majors->lows[majors->count - 1] <
           STOPPED_PACE * rate * (upper_bound->end - last_major);
}

/* Among a few snapshots, one that may lack a whole owner is left out if the others are enough. */
void leak_snapshot_floor(struct floor_line *line, const struct evidence *evidence,
                         const struct series *series, size_t band)
{
    if (series->samples >= LEAK_MIN_SAMPLES) {
        if (band == NO_BAND)
            floor_of_total(line, series);
        else
            floor_of_band(line, series, band);
        return;
    }
    const struct snapshot_log *log = &evidence->run->snapshots;
    struct window windows[SKETCH_WINDOWS];
    const size_t count = band == NO_BAND ? series_total_windows(series, windows)
                                         : series_band_windows(series, band, windows);
    *line = (struct floor_line){0};
    for (int is_picky = 1; is_picky >= 0 && line->count < LEAK_MIN_SNAPSHOTS; is_picky--) {
        line->count = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t index = snapshot_log_until(log, windows[i].start);
            if (is_picky && index != NO_SNAPSHOT && log->marks[index].unread > 0)
                continue;
            line->times[line->count] = windows[i].start;
            line->lows[line->count++] = windows[i].low;
        }
    }
}

bool leak_floor(struct floor_line *line, const struct evidence *evidence,
                const struct aliases *aliases, size_t band)
{
    if (evidence->spec->is_of_snapshots) {
        leak_snapshot_floor(line, evidence, evidence->series, band);
        return true;
    }
    if (!evidence->spec->samples_major_collections)
        return aliases_floor(aliases, evidence->series, band, line);
    collections_of(line, evidence);
    return line->count > 0;
}

void leak_judge_band(struct verdict *verdict, const struct evidence *evidence, size_t band)
{
    const struct series *series = evidence->series;
    struct floor_line line;
    struct rise rise;
    if (!leak_floor(&line, evidence, &verdict->aliases, band) ||
        !leak_rises(evidence, &line, &rise) ||
        has_stopped_since(evidence->upper_bound, &line, rise.rate))
        return;
    RESERVE(verdict->suspects, verdict->capacity, verdict->count + 1);
    verdict->suspects[verdict->count++] =
        (struct suspect){series->bands[band].name, rise.rate, rise.since,
                         rise.rate * pow(series->end - rise.since, 2)};
}

void leak_end(struct verdict *verdict)
{
    sort_array(verdict->suspects, verdict->count, sizeof *verdict->suspects, weightiest_first);
}

static void judge_bands(struct verdict *verdict, const struct evidence *evidence)
{
    for (size_t band = 0; band < evidence->series->band_count; band++)
        leak_judge_band(verdict, evidence, band);
    leak_end(verdict);
}

struct verdict leak_guess(const struct evidence *evidence)
{
    const struct column_spec *spec = evidence->spec;
    struct verdict verdict = leak_begin(evidence);
    if (evidence->series && spec->kind == COLUMN_LEVEL && !spec->cumulative &&
        !spec->mixes_sources && evidence->series->samples >= GUESS_MIN_SAMPLES &&
        evidence->series->band_count <= GUESS_MAX_BANDS)
        judge_bands(&verdict, evidence);
    return verdict;
}

struct verdict leak_judge(const struct evidence *evidence)
{
    struct verdict verdict = leak_begin(evidence);
    if (!verdict.why_not)
        judge_bands(&verdict, evidence);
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
    struct floor_line line;
    struct rise found;
    floor_of_band(&line, series, band);
    if (rise_find(&line, &found))
        return found.rate;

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
