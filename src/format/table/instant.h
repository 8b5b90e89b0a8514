/* Dates and times of day, in the forms that heaptop-formats(7) lists. */
#ifndef HEAPTOP_FORMAT_TABLE_INSTANT_H
#define HEAPTOP_FORMAT_TABLE_INSTANT_H

#include <stdint.h>
#include <time.h>

#include "base/calendar.h"
#include "base/str.h"

enum { LONGEST_INSTANT = 64 };

struct instant {
    int64_t seconds; /* since 1970, which is also the year of a date without one */
    double fraction;
    int32_t zone; /* what its own clock is ahead of `seconds` */
    bool has_date;
    bool has_year;
    bool has_time;
    bool is_short; /* H:MM alone, which is as often a duration */
};

/* The last date read. Rows share it, and strptime and timegm are slow. Zeroed, it is empty. */
struct date_cache {
    const struct date_pattern *pattern;
    char text[LONGEST_INSTANT];
    size_t length;
    struct tm parts;
    int64_t seconds;
};

bool instant_parse(struct str cell, struct date_cache *cache, struct instant *instant);
/* That of a run which begins then. */
struct calendar instant_calendar(const struct instant *first);
/* The length of the instant that the first words of the text make up, or zero. */
size_t instant_length(struct str text, struct date_cache *cache);

#endif
