#include "leaks/floor.h"

#include <math.h>

static double exit_time(const struct series *series)
{
    return series->end - EXIT_PART * (series->end - series->start);
}

/* Leaves out the largest fall, which may be a single event such as the end of a start-up phase. */
static double usual_fall_of(const struct window *windows, size_t count, double fallen,
                            uint64_t samples)
{
    double largest = 0;
    for (size_t i = 1; i < count; i++)
        largest = MAX(largest, MAX(windows[i - 1].high, windows[i].high) - windows[i].low);
    return MAX(fallen - largest, 0) / (double)samples;
}

/* Whether the floor falls unusually far after this point, and stays down to its end. */
static bool drops_after(const struct floor_line *line, size_t point)
{
    double largest_fall = 0;
    for (size_t i = point / 2; i < point; i++)
        largest_fall = MAX(largest_fall, line->lows[i] - line->lows[i + 1]);
    const double unusual = MAX(line->lows[point] - EXIT_FALL * MAX(largest_fall, line->usual_fall),
                               EXIT_LEVEL * floor_lowest(line, point / 2, point + 1));
    return MAX(line->lows[point + 1], line->lows[line->count - 1]) <
           MIN(unusual, line->lows[point]);
}

/* A program often frees or forces what it has leaked just before it exits. */
static size_t windows_before_exit(const struct floor_line *line, const struct series *series,
                                  const struct window *windows)
{
    const struct sketch *sketch = &series->sketch;
    const uint64_t in_last_window =
        sketch->open_samples > 0 ? sketch->open_samples : sketch_window_samples(sketch);
    size_t first = line->count - 1;
    /* Where samples are far apart, a gentle fall over two of them is a phase of its own. */
    const bool is_sharp = line->lows[first - 1] < EXIT_LEVEL * line->lows[first - 2];
    first -= in_last_window < EXIT_SAMPLES && is_sharp;
    while (first > line->count - line->count / 4 && windows[first - 1].end > exit_time(series))
        first--;
    while (first < line->count && !drops_after(line, first - 1))
        first++;
    return first;
}

static void take_windows(struct floor_line *line, const struct series *series,
                         const struct window *windows, double fallen)
{
    const size_t count = line->count = series_window_count(series);
    for (size_t i = 0; i < count; i++) {
        line->times[i] = windows[i].start;
        line->lows[i] = windows[i].low;
    }
    line->usual_fall = usual_fall_of(windows, count, fallen, series->samples);
    line->count = windows_before_exit(line, series, windows);
    if (line->count < count || series->sketch.open_samples == 0)
        return;
    /* A window that is not full has had fewer chances of a low value, so only a trough counts. */
    if (line->lows[count - 2] - line->lows[count - 1] <= TROUGH_FALL * line->usual_fall) {
        line->lows[count - 2] = MIN(line->lows[count - 2], line->lows[count - 1]);
        line->count--;
    }
}

void floor_of_band(struct floor_line *line, const struct series *series, size_t band)
{
    struct window windows[SKETCH_WINDOWS];
    series_band_windows(series, band, windows);
    take_windows(line, series, windows, series_band_fallen(series, band));
}

void floor_of_total(struct floor_line *line, const struct series *series)
{
    struct window windows[SKETCH_WINDOWS];
    series_total_windows(series, windows);
    take_windows(line, series, windows, series->fallen / decimal_unit(series->places));
}

void floor_of_aliases(struct floor_line *line, const struct series *series, const size_t *bands,
                      size_t count)
{
    struct window joined[SKETCH_WINDOWS];
    const size_t window_count = series_band_windows(series, bands[0], joined);
    for (size_t alias = 1; alias < count; alias++) {
        struct window windows[SKETCH_WINDOWS];
        series_band_windows(series, bands[alias], windows);
        for (size_t i = 0; i < window_count; i++) {
            /* Where the name changes, both lows are zero, and the lesser high is the best known. */
            if (joined[i].high == 0)
                joined[i] = windows[i];
            else if (windows[i].high > 0)
                joined[i].low = joined[i].high = MIN(joined[i].high, windows[i].high);
        }
    }
    double fallen = 0;
    for (size_t i = 1; i < window_count; i++)
        fallen += MAX(joined[i - 1].high - joined[i].low, 0);
    take_windows(line, series, joined, fallen);
}

void floor_of_collections(struct floor_line *line, const struct series *series, bool has_exited)
{
    const struct history *history = &series->history;
    const double width = (series->end - series->start) / (SKETCH_WINDOWS - 1);
    double window_end = -INFINITY;
    *line = (struct floor_line){0};
    for (size_t i = history_find(history, series->start); i < history->count; i++) {
        const double time = history->slices[i].time;
        const double live = series_value(series, history->slices[i].total);
        if (time > series->end || (has_exited && time >= exit_time(series)))
            break;
        if (time > window_end && line->count < SKETCH_WINDOWS) {
            window_end = time + width;
            line->times[line->count] = time;
            line->lows[line->count++] = live;
        }
        line->lows[line->count - 1] = MIN(line->lows[line->count - 1], live);
    }
    for (size_t i = 1; i < line->count; i++)
        line->usual_fall += MAX(line->lows[i - 1] - line->lows[i], 0) / (double)line->count;
}

void floor_in_blocks(struct floor_line *blocks, const struct floor_line *line, size_t size)
{
    blocks->usual_fall = line->usual_fall;
    blocks->count = line->count / size;
    for (size_t i = 0, first = line->count % size; i < blocks->count; i++, first += size) {
        size_t lowest = first;
        for (size_t j = first + 1; j < first + size; j++)
            lowest = line->lows[j] < line->lows[lowest] ? j : lowest;
        blocks->times[i] = line->times[lowest];
        blocks->lows[i] = line->lows[lowest];
    }
}

double floor_lowest(const struct floor_line *line, size_t from, size_t to)
{
    double lowest = INFINITY;
    for (size_t i = from; i < to; i++)
        lowest = MIN(lowest, line->lows[i]);
    return lowest;
}

double floor_largest_fall(const struct floor_line *line, size_t first)
{
    double highest = -INFINITY;
    double largest = 0;
    for (size_t i = first; i < line->count; i++) {
        highest = MAX(highest, line->lows[i]);
        largest = MAX(largest, highest - line->lows[i]);
    }
    return largest;
}

double floor_slope(const struct floor_line *line, size_t first)
{
    const double count = (double)(line->count - first);
    double sum_x = 0;
    double sum_xx = 0;
    double sum_y = 0;
    double sum_xy = 0;
    for (size_t i = first; i < line->count; i++) {
        const double x = line->times[i] - line->times[first];
        const double y = line->lows[i] - line->lows[first];
        sum_x += x;
        sum_xx += x * x;
        sum_y += y;
        sum_xy += x * y;
    }
    const double spread = sum_xx - sum_x * sum_x / count;
    return spread > 0 ? (sum_xy - sum_x * sum_y / count) / spread : 0;
}

struct rise floor_rise_from(const struct floor_line *line, size_t first)
{
    return (struct rise){floor_slope(line, first), line->times[first]};
}

bool floor_was_above(const struct floor_line *line, size_t end, double level)
{
    for (size_t i = 1; i < end; i++) {
        if (MIN(line->lows[i - 1], line->lows[i]) > level)
            return true;
    }
    return false;
}

void floor_averaged(struct floor_line *blocks, const struct floor_line *line, size_t size)
{
    blocks->usual_fall = line->usual_fall / (double)size;
    blocks->count = line->count / size;
    for (size_t i = 0, first = line->count % size; i < blocks->count; i++, first += size) {
        blocks->times[i] = blocks->lows[i] = 0;
        for (size_t j = first; j < first + size; j++) {
            blocks->times[i] += line->times[j];
            blocks->lows[i] += line->lows[j];
        }
        blocks->times[i] /= (double)size;
        blocks->lows[i] /= (double)size;
    }
}

double floor_time(const struct floor_line *line, double position)
{
    return line->times[0] + position * (line->times[line->count - 1] - line->times[0]);
}

size_t floor_point_at(const struct floor_line *line, double time)
{
    size_t point = line->count - 1;
    while (point > 0 && line->times[point] > time)
        point--;
    return point;
}

double floor_kept_at(const struct floor_line *line, double time)
{
    const size_t point = floor_point_at(line, time);
    const double kept = floor_lowest(line, point, line->count);
    if (point + 1 == line->count || time <= line->times[point])
        return kept;
    const double along =
        (time - line->times[point]) / (line->times[point + 1] - line->times[point]);
    return kept + along * (floor_lowest(line, point + 1, line->count) - kept);
}

double floor_gain(const struct floor_line *line, double from, double to)
{
    return floor_kept_at(line, floor_time(line, to)) - floor_kept_at(line, floor_time(line, from));
}
