#include "analysis/leak.h"

#include <math.h>
#include <stdlib.h>

#include "base/select.h"

enum { PARTS = 4, FEWEST_POINTS = 5 };

/* How many windows make a block. One of these sizes puts a sawtooth's trough into every block. */
static const size_t block_sizes[] = {1, 2, 3, 4, 6, 8};
/* The stretches that are tried, each up to the end, as parts of the whole. */
static const double tail_lengths[] = {1, 0.85, 0.7, 0.5, 0.35, 0.25};

/* Each of the three steps between a tail's quarters must be this much of the rise, */
static const double least_step_share = 0.1;
/* and this many standard errors. */
static const double least_step_errors = 1.3;
/* A rate that halves in less than this part of the run is levelling off. */
static const double shortest_half_life = 0.5;
/* Rising at less than this part of the usual rate counts as standing still. */
static const double stalled_rate = 0.35;

/* The lowest value of each block, at the block's first time. */
struct floor_line {
    double times[SKETCH_WINDOWS];
    double lows[SKETCH_WINDOWS];
    size_t count;
    size_t block_size;
    double usual_fall; /* from one sample to the next */
};

struct tail {
    const struct floor_line *line;
    size_t first;
    size_t count;
    double times[PARTS]; /* the medians of its quarters */
    double lows[PARTS];
    double rate;
    double noise;
};

static double median_of(const double *values, size_t count)
{
    double copy[SKETCH_WINDOWS];
    memcpy(copy, values, count * sizeof *copy);
    return select_median(copy, count);
}

static double lowest_of(const double *values, size_t from, size_t to)
{
    double lowest = INFINITY;
    for (size_t i = from; i < to; i++)
        lowest = MIN(lowest, values[i]);
    return lowest;
}

/* Blocks are counted from the end, so that the last is whole. */
static void fill_line(struct floor_line *line, const struct window *windows, size_t count,
                      size_t block_size)
{
    line->block_size = block_size;
    line->count = count / block_size;
    const struct window *block = windows + count % block_size;
    for (size_t i = 0; i < line->count; i++, block += block_size) {
        line->times[i] = block->start;
        line->lows[i] = block->low;
        for (size_t j = 1; j < block_size; j++)
            line->lows[i] = MIN(line->lows[i], block[j].low);
    }
}

/* The deviation of a point from the line through its neighbours, which a trend does not inflate. */
static double local_noise(const struct floor_line *line, size_t first)
{
    double bends[SKETCH_WINDOWS];
    double falls = 0;
    size_t count = 0;
    for (size_t i = first + 1; i + 1 < line->count; i++) {
        const double span = line->times[i + 1] - line->times[i - 1];
        const double along = span > 0 ? (line->times[i] - line->times[i - 1]) / span : 0.5;
        bends[count++] = fabs(line->lows[i - 1] + along * (line->lows[i + 1] - line->lows[i - 1]) -
                              line->lows[i]);
    }
    for (size_t i = first + 1; i < line->count; i++)
        falls += line->lows[i] < line->lows[i - 1];
    /* The corners of a staircase are no noise. */
    return falls > 0 || line->usual_fall > 0 ? select_median(bends, count) / 0.83 : 0;
}

static bool climbs_throughout(struct tail *tail)
{
    const struct floor_line *line = tail->line;
    for (size_t part = 0; part < PARTS; part++) {
        const size_t from = tail->first + part * tail->count / PARTS;
        const size_t to = tail->first + (part + 1) * tail->count / PARTS;
        tail->times[part] = median_of(line->times + from, to - from);
        tail->lows[part] = median_of(line->lows + from, to - from);
        if (part > 0 && (tail->lows[part] <= tail->lows[part - 1] ||
                         tail->times[part] <= tail->times[part - 1]))
            return false;
    }
    const double rise = tail->lows[PARTS - 1] - tail->lows[0];
    tail->rate = rise / (tail->times[PARTS - 1] - tail->times[0]);
    tail->noise = local_noise(line, tail->first);

    const double step_error = 1.25 * tail->noise * sqrt(2.0 * PARTS / (double)tail->count);
    for (size_t part = 1; part < PARTS; part++) {
        const double step = tail->lows[part] - tail->lows[part - 1];
        if (step < least_step_share * rise || step < least_step_errors * step_error)
            return false;
    }
    /*
     * Samples that drift across a sawtooth's troughs fake a rise of up to one sample's fall. The
     * fewer the points, the more a rise has to stand out from the band's restlessness.
     */
    const bool is_clean = rise > 25 * tail->noise;
    const double falls_needed = is_clean ? 1.5 : tail->count >= 16 ? 3.5 : tail->count >= 8 ? 5 : 7;
    return rise > falls_needed * line->usual_fall && rise > 4 * tail->noise;
}

static double step_rate(const struct tail *tail, size_t part)
{
    return (tail->lows[part] - tail->lows[part - 1]) / (tail->times[part] - tail->times[part - 1]);
}

static bool keeps_pace(const struct tail *tail)
{
    const struct floor_line *line = tail->line;
    const double span = line->times[line->count - 1] - line->times[0];
    const double apart = (tail->times[3] + tail->times[2] - tail->times[1] - tail->times[0]) / 2;
    if (step_rate(tail, 3) < step_rate(tail, 1) * exp2(-apart / span / shortest_half_life))
        return false;
    if (2 * tail->count >= line->count)
        return true;

    /* A short tail could be the end of a slow levelling off, or the way up one more tooth. */
    const size_t before = tail->first - tail->count;
    const double earlier_rise = line->lows[tail->first] - line->lows[before];
    const double earlier_span = line->times[tail->first] - line->times[before];
    double highest = -INFINITY;
    for (size_t i = 0; i < tail->first; i++)
        highest = MAX(highest, line->lows[i]);
    return tail->rate * earlier_span >= 1.1 * earlier_rise &&
           tail->lows[3] - highest > 0.6 * (tail->lows[3] - tail->lows[0]);
}

/* How long before point `end` the line already stood about as high. */
static double stall_before(const struct tail *tail, size_t end)
{
    const struct floor_line *line = tail->line;
    double longest = 0;
    for (size_t i = end; i-- > tail->first;) {
        const double length = line->times[end] - line->times[i];
        if (line->lows[end] - line->lows[i] < stalled_rate * tail->rate * length)
            longest = length;
    }
    return longest;
}

/* A leak that comes in steps may rest at the end, but not much longer than it has before. */
static bool rises_to_the_end(const struct tail *tail)
{
    const struct floor_line *line = tail->line;
    const size_t last = line->count - 1;
    const double stall = stall_before(tail, last);
    const double spacing = (line->times[last] - line->times[0]) / (double)last;
    double usual_stall = 0;
    for (size_t i = tail->first + tail->count / PARTS;
         line->times[i] <= line->times[last] - stall && i < last; i++)
        usual_stall = MAX(usual_stall, stall_before(tail, i));
    const double explained_by_noise = 2 * tail->noise / tail->rate;
    return stall <= 1.5 * MAX(usual_stall, explained_by_noise) + 1.2 * spacing &&
           line->lows[last] > tail->lows[PARTS - 2];
}

static double fitted_rate(const struct floor_line *line, size_t first)
{
    const double count = (double)(line->count - first);
    double times = 0;
    double squares = 0;
    double lows = 0;
    double products = 0;
    for (size_t i = first; i < line->count; i++) {
        const double time = line->times[i] - line->times[first];
        const double low = line->lows[i] - line->lows[first];
        times += time;
        squares += time * time;
        lows += low;
        products += time * low;
    }
    const double spread = squares - times * times / count;
    return spread > 0 ? (products - times * lows / count) / spread : 0;
}

/* The onset is where the line lies furthest below a slope of a fraction of its later one. */
static struct suspect describe(const struct tail *tail)
{
    const struct floor_line *line = tail->line;
    const double slope = 0.25 * step_rate(tail, 1);
    size_t onset = 0;
    double deepest = INFINITY;
    for (size_t i = 0; i < tail->first + tail->count / 2; i++) {
        const double depth =
            lowest_of(line->lows, i, line->count) - slope * (line->times[i] - line->times[0]);
        if (depth < deepest) {
            deepest = depth;
            onset = i;
        }
    }
    /* A program's start-up jump is not the leak's pace, and the fit must agree with the medians. */
    double rate = fitted_rate(line, MAX(onset, tail->first));
    if (fabs(rate - tail->rate) > 0.3 * tail->rate && onset <= tail->first)
        rate = tail->rate;
    return (struct suspect){.rate = rate > 0 ? rate : tail->rate, .since = line->times[onset]};
}

static bool judge_line(const struct floor_line *line, struct suspect *suspect)
{
    for (size_t i = 0; i < COUNT_OF(tail_lengths); i++) {
        struct tail tail = {.line = line,
                            .count = (size_t)lround(tail_lengths[i] * (double)line->count)};
        tail.first = line->count - tail.count;
        /* Blocks are for a floor under a sawtooth, which a short tail cannot show. */
        if (tail.count < FEWEST_POINTS || (line->block_size > 1 && tail_lengths[i] < 0.5))
            return false;
        if (climbs_throughout(&tail) && keeps_pace(&tail) && rises_to_the_end(&tail)) {
            *suspect = describe(&tail);
            return true;
        }
    }
    return false;
}

static bool judge_band(const struct series *series, size_t band, struct suspect *suspect)
{
    struct window windows[SKETCH_WINDOWS];
    size_t count = series_band_windows(series, band, windows);
    /* Before it exits, a program lets go of everything, which its last sample may show. */
    const struct window last = windows[count - 1];
    if (series->band_count == 1 && last.low < windows[count - 2].low / 4 &&
        series_value(series, series->last) == last.low)
        count--;

    double late_low = INFINITY;
    double early_low = INFINITY;
    double largest_fall = 0;
    size_t falls = 0;
    for (size_t i = 0; i < count; i++) {
        double *low = i + count / 8 + 1 < count ? &early_low : &late_low;
        *low = MIN(*low, windows[i].low);
        largest_fall = MAX(largest_fall, i > 0 ? windows[i - 1].high - windows[i].low : 0);
        falls += i > 0 && windows[i].low < windows[i - 1].low;
    }
    if (late_low <= early_low)
        return false;

    /* One fall, such as the end of a start-up phase, is no restlessness. */
    const double fallen =
        series_band_fallen(series, band) - (count < series_window_count(series) ? last.high : 0);
    struct floor_line line = {.usual_fall =
                                  MAX(fallen - largest_fall, 0) / (double)series->samples};
    for (size_t i = 0; i < COUNT_OF(block_sizes) && (i == 0 || falls >= 3); i++) {
        fill_line(&line, windows, count, block_sizes[i]);
        if (judge_line(&line, suspect))
            return true;
    }
    return false;
}

static int fastest_first(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    return a->rate != b->rate ? ORDER(b->rate, a->rate) : ORDER(a->name, b->name);
}

size_t leak_judged_column(const struct run *run, size_t column)
{
    const size_t other = run_column_named(run, run->columns[column]->spec.judged_by);
    return other != NO_COLUMN ? other : column;
}

struct verdict leak_judge(const struct column_spec *spec, const struct series *series)
{
    struct verdict verdict = {.unit = spec->unit};
    if (!series || spec->kind != COLUMN_LEVEL)
        verdict.why_not = "this column is not a level, such as a heap's size";
    else if (spec->cumulative)
        verdict.why_not = "no frees are logged, so every class can only grow";
    else if (series->samples < LEAK_MIN_SAMPLES)
        verdict.why_not = strcmp(spec->name, "residency") == 0
                              ? "too few samples: it takes 10 major collections"
                              : "too few samples: it takes 10";
    if (verdict.why_not)
        return verdict;

    size_t capacity = 0;
    for (size_t band = 0; band < series->band_count; band++) {
        struct suspect suspect;
        if (judge_band(series, band, &suspect)) {
            suspect.name = series->bands[band].name;
            RESERVE(verdict.suspects, capacity, verdict.count + 1);
            verdict.suspects[verdict.count++] = suspect;
        }
    }
    sort_array(verdict.suspects, verdict.count, sizeof *verdict.suspects, fastest_first);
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
    struct suspect suspect;
    if (judge_band(series, band, &suspect))
        return suspect.rate;

    /* From the third quarter's floor to the fourth's, or within the fourth if that is slower. */
    struct window windows[SKETCH_WINDOWS];
    struct floor_line line;
    fill_line(&line, windows, series_band_windows(series, band, windows), 1);
    double rate = INFINITY;
    for (size_t length = line.count / 4; length >= MAX(line.count / 8, 1); length /= 2) {
        const size_t late = line.count - length;
        const double rise = lowest_of(line.lows, late, line.count) -
                            lowest_of(line.lows, late - length, line.count);
        const double span = line.times[late] - line.times[late - length];
        rate = MIN(rate, span > 0 ? rise / span : 0);
    }
    return rate;
}
