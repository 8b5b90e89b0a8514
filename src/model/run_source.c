#include "model/run_source.h"

#include <unistd.h>

/* Over fewer seconds than this, the delay before a sample is read would distort the pace. */
static const double shortest_span = 0.5;

void run_source_add_reading(struct run_source *source, struct clock_reading reading)
{
    struct clock_reading *readings = source->readings;
    const size_t count = source->reading_count;
    if (count > 0 && reading.own <= readings[count - 1].own)
        return;
    if (count >= 2 &&
        readings[count - 1].elapsed - readings[count - 2].elapsed < source->reading_spacing)
        source->reading_count--;
    if (source->reading_count == CLOCK_READINGS) {
        source->reading_count /= 2;
        for (size_t i = 0; i < source->reading_count; i++)
            readings[i] = readings[2 * i];
        source->reading_spacing =
            (reading.elapsed - readings[0].elapsed) / (double)source->reading_count;
    }
    readings[source->reading_count++] = reading;
}

double run_source_pace(const struct run_source *source, double from, double to)
{
    const struct clock_reading *readings = source->readings;
    if (source->reading_count < 2 || to <= readings[0].own)
        return 0;
    size_t last = source->reading_count - 1;
    while (last > 1 && readings[last - 1].own >= to)
        last--;
    size_t first = last - 1;
    while (first > 0 && (readings[first].own > from ||
                         readings[last].elapsed - readings[first].elapsed < shortest_span))
        first--;
    const double elapsed = readings[last].elapsed - readings[first].elapsed;
    const double pace =
        elapsed < shortest_span ? 0 : (readings[last].own - readings[first].own) / elapsed;
    /* A program cannot use more than all processors. A higher pace means that a file was copied. */
    return pace <= 1.2 * (double)sysconf(_SC_NPROCESSORS_ONLN) ? pace : 0;
}
