#include "model/wall_clock.h"

#include <unistd.h>

/* Over less, the delay before a sample is read would matter. */
static const double shortest_span = 0.5;

void wall_clock_add(struct wall_clock *clock, struct clock_reading reading)
{
    struct clock_reading *readings = clock->readings;
    const size_t count = clock->count;
    if (count > 0 && reading.own <= readings[count - 1].own)
        return;
    if (count >= 2 && readings[count - 1].wall - readings[count - 2].wall < clock->spacing)
        clock->count--;
    if (clock->count == WALL_CLOCK_READINGS) {
        clock->count /= 2;
        for (size_t i = 0; i < clock->count; i++)
            readings[i] = readings[2 * i];
        clock->spacing = (reading.wall - readings[0].wall) / (double)clock->count;
    }
    readings[clock->count++] = reading;
}

double wall_clock_pace(const struct wall_clock *clock, double from, double to)
{
    const struct clock_reading *readings = clock->readings;
    if (clock->count < 2 || to <= readings[0].own)
        return 0;
    size_t last = clock->count - 1;
    while (last > 1 && readings[last - 1].own >= to)
        last--;
    size_t first = last - 1;
    while (first > 0 && (readings[first].own > from ||
                         readings[last].wall - readings[first].wall < shortest_span))
        first--;
    const double elapsed = readings[last].wall - readings[first].wall;
    const double pace =
        elapsed < shortest_span ? 0 : (readings[last].own - readings[first].own) / elapsed;
    /* No program outruns all the processors, so what does is a copy of an old profile. */
    return pace <= 1.2 * (double)sysconf(_SC_NPROCESSORS_ONLN) ? pace : 0;
}
