#include "format/table/counters.h"

#include <stdlib.h>

enum { RATE_PLACES = 6 };

struct counter {
    struct decimal value;
    double time;
    bool is_read;
};

/* Exact where it can be, since a large counter has more digits than a double. */
static double difference(struct decimal now, struct decimal before)
{
    struct decimal change = {.places = MAX(now.places, before.places)};
    int64_t a;
    int64_t b;
    if (decimal_rescale(now, change.places, &a) && decimal_rescale(before, change.places, &b) &&
        !__builtin_sub_overflow(a, b, &change.digits))
        return decimal_value(change);
    return decimal_value(now) - decimal_value(before);
}

bool counters_to_rate(struct counters *counters, struct parser *parser, size_t number, double time,
                      struct decimal *value)
{
    RESERVE(counters->items, counters->capacity, number + 1);
    const struct counter before = counters->items[number];
    if (before.is_read && time == before.time)
        return false;
    counters->items[number] = (struct counter){*value, time, true};
    if (!before.is_read || time < before.time)
        return false;

    /* What it counted up to its reset is unknown, and so is where it started again. */
    const double rate = difference(*value, before.value) / (time - before.time);
    if (rate < 0 && !counters->has_told_of_reset)
        parser_note(parser, NOTE_HINT,
                    "Where a value falls, it counts as reset, and that row has no rate.");
    counters->has_told_of_reset |= rate < 0;
    const int places = rate < 1e9 ? RATE_PLACES : 0;
    *value = (struct decimal){round_saturating(rate * decimal_unit(places)), places};
    for (; value->places > 0 && value->digits % 10 == 0; value->places--)
        value->digits /= 10;
    return rate >= 0;
}

enum unit counters_unit(enum unit unit, enum unit time_unit)
{
    return time_unit == UNIT_ROWS ? UNIT_COUNT_PER_ROW
           : unit == UNIT_BYTES   ? UNIT_BYTES_PER_SECOND
                                  : UNIT_COUNT_PER_SECOND;
}

void counters_clear(struct counters *counters)
{
    free(counters->items);
    *counters = (struct counters){0};
}
