/* --rate: how fast counters rise between one reading and the next. */
#ifndef HEAPTOP_FORMAT_TABLE_COUNTERS_H
#define HEAPTOP_FORMAT_TABLE_COUNTERS_H

#include "format/parser.h"

/* Zeroed, no counter has been read. */
struct counters {
    struct counter *items;
    size_t capacity;
    bool has_told_of_reset;
};

/*
 * Replaces the value of a counter, which is known by a small number, with its rate. False if there
 * is none: at the first reading, at the same time again, and where it falls, as when it is reset.
 */
bool counters_to_rate(struct counters *counters, struct parser *parser, size_t number, double time,
                      struct decimal *value);
/* The unit of such a rate. */
enum unit counters_unit(enum unit unit, enum unit time_unit);
void counters_clear(struct counters *counters);

#endif
