#include "present/axis.h"

#include <math.h>

#include "base/alloc.h"

static const double slack = 1e-9;

static double next_of(double value, const double *mantissas)
{
    const double power = pow(10, floor(log10(value)));
    while (*mantissas * power < value * (1 - slack))
        mantissas++;
    return *mantissas * power;
}

double axis_round_up(double value)
{
    static const double mantissas[] = {1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    return value > 0 ? next_of(value, mantissas) : value;
}

/* The least of 1, 2 and 5 times a power of ten, in the multiple that labels use, that reaches it.
 */
static double round_step(double least, double size_of_multiple)
{
    static const double mantissas[] = {1, 2, 5, 10};
    return next_of(least / size_of_multiple, mantissas) * size_of_multiple;
}

/* Two more than for times, so that the data nearly fills any number of rows. */
static double value_step(double least, double size_of_multiple)
{
    static const double mantissas[] = {1, 2, 3, 4, 5, 10};
    return next_of(least / size_of_multiple, mantissas) * size_of_multiple;
}

static struct label tick_label(double value, struct multiple multiple, double step)
{
    const int places = (int)MAX(0, ceil(-log10(step / multiple.size) - slack));
    const double scale = pow(10, MIN(places, 12));
    if (fabs(value) < step * slack)
        return label_printf("0");
    return label_printf("%s%s", format_real(round(value / multiple.size * scale) / scale).text,
                        multiple.suffix);
}

static void add_tick(struct axis *axis, double value, struct label label)
{
    if (axis->tick_count < MAX_TICKS)
        axis->ticks[axis->tick_count++] = (struct tick){value, label};
}

static void add_even_ticks(struct axis *axis, double step, struct multiple multiple)
{
    const double first = ceil(axis->low / step - slack);
    for (int i = 0; i < MAX_TICKS && (first + i) * step <= axis->high + step * slack; i++)
        add_tick(axis, (first + i) * step, tick_label((first + i) * step, multiple, step));
}

/* Bytes go 1, 10, 100 of each multiple; all else in plain powers of ten. */
static double decade(enum unit unit, int index)
{
    if (unit != UNIT_BYTES && unit != UNIT_BYTES_PER_SECOND)
        return pow(10, index);
    return index < 0 ? pow(10, index) : ldexp(pow(10, index % 3), 10 * (index / 3));
}

static struct axis log_axis(struct axis_request request)
{
    int last = -15;
    while (decade(request.unit, last) < request.high)
        last++;
    int first = last - 1;
    while (first > last - 12 && decade(request.unit, first) >= request.low)
        first--;

    struct axis axis = {
        .low = request.is_fixed_low && request.low > 0 ? request.low : decade(request.unit, first),
        .high = request.is_fixed ? request.high : decade(request.unit, last),
        .is_log = true,
    };
    const int stride = 1 + (last - first) * 2 / MAX(request.rows + 1, 2);
    for (int i = first; i <= last && decade(request.unit, i) <= axis.high; i += stride) {
        const double value = decade(request.unit, i);
        if (value >= axis.low)
            add_tick(&axis, value, tick_label(value, unit_multiple(request.unit, value), value));
    }
    return axis;
}

static double bottom_for(struct axis_request request, double low, double step)
{
    return request.is_fixed_low ? low : floor(low / step) * step;
}

struct axis axis_for_values(struct axis_request request)
{
    if (request.is_log && request.high > MAX(request.is_fixed_low ? request.low : 0, 0))
        return log_axis(request);
    const bool spans_zero = !request.leaves_zero && !request.is_fixed_low;
    const double low = spans_zero ? MIN(request.low, 0) : request.low;
    const double top = spans_zero ? MAX(request.high, 0) : request.high;
    const double high = request.high > low ? top : low + MAX(fabs(low) / 100, 1);
    const struct multiple multiple = unit_multiple(request.unit, MAX(high, -low));
    const int rows = MAX(request.rows, 1);
    const int closest = rows < 6 ? 1 + (rows > 2) : MAX(2, rows / 10 + 1);
    const double finest = request.unit == UNIT_BYTES && high - low >= 1 ? 1 : 0;

    /* Of the round steps that fall on row edges, the one that leaves the least room unused. */
    struct axis axis = {.low = low, .high = high};
    double best_step =
        round_step(MAX((high - low) * MIN(closest + 1, rows) / rows, finest), multiple.size);
    double best_span = INFINITY;
    for (int apart = MIN(rows, MAX(closest + 1, rows < 20 ? rows / 2 : rows / 3 + 1));
         apart >= closest && !request.is_fixed; apart--) {
        double step = value_step(MAX((high - low) * apart / rows, finest), multiple.size);
        for (int tries = 0; tries < 8 && bottom_for(request, low, step) + step * rows / apart <
                                             high - (high - low) * slack;
             tries++)
            step = value_step(step * 1.01, multiple.size);
        const double span = step * rows / apart;
        if (span < best_span * 0.97) {
            best_span = span;
            best_step = step;
            axis.low = bottom_for(request, low, step);
            axis.high = MAX(axis.low + span, high);
        }
    }
    add_even_ticks(&axis, best_step, multiple);
    return axis;
}

static double clock_step(double least)
{
    static const double steps[] = {15,   30,   60,   120,   300,   600,  900,
                                   1800, 3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (steps[i] >= least)
            return steps[i];
    }
    return round_step(least, 86400);
}

struct axis axis_for_time(double from, double to, enum unit unit, int most_ticks)
{
    struct axis axis = {.low = from, .high = to};
    const double least = (to - from) / CLAMP(most_ticks, 1, MAX_TICKS - 1);
    const double largest = MAX(fabs(from), fabs(to));
    const struct multiple multiple = unit_multiple(unit, largest);
    const bool is_clock = unit == UNIT_SECONDS && least > 10 && largest < 1e8;
    const double step = is_clock
                            ? clock_step(least)
                            : round_step(unit == UNIT_ROWS ? MAX(least, 1) : least, multiple.size);
    add_even_ticks(&axis, step, multiple);
    for (size_t i = 0; is_clock && i < axis.tick_count; i++)
        axis.ticks[i].label = format_clock(axis.ticks[i].value);
    return axis;
}

struct axis axis_for_calendar(double from, double to, struct calendar calendar, int most_ticks)
{
    struct axis axis = {.low = from, .high = to};
    const double least = (to - from) / CLAMP(most_ticks, 1, MAX_TICKS - 1);
    const double step = least > 10 ? clock_step(least) : round_step(least, 1);
    const double first = ceil((calendar.origin + from) / step - slack);
    for (int i = 0; i < MAX_TICKS && (first + i) * step - calendar.origin <= to; i++) {
        const double time = (first + i) * step - calendar.origin;
        add_tick(&axis, time, calendar_tick(calendar, time, step));
    }
    return axis;
}

double axis_position(const struct axis *axis, double value)
{
    if (!axis->is_log)
        return (value - axis->low) / (axis->high - axis->low);
    return value > axis->low ? log(value / axis->low) / log(axis->high / axis->low) : 0;
}
