/* Quantities as people read and type them. */
#ifndef HEAPTOP_BASE_UNITS_H
#define HEAPTOP_BASE_UNITS_H

#include "base/number.h"

enum unit {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_BYTES_PER_SECOND,
    UNIT_SECONDS,
    UNIT_MICROSECONDS,
    UNIT_PERCENT,
    UNIT_INSTRUCTIONS,
    UNIT_ROWS,
    UNIT_COUNT_PER_SECOND,
    UNIT_COUNT_PER_ROW,
};

/* A multiple of the base unit, such as MiB. */
struct multiple {
    const char *suffix;
    double size;
};

/* The spelling in JSON and YAML. */
const char *unit_name(enum unit unit);
bool unit_from_name(struct str name, enum unit *unit);
/* The largest multiple that does not exceed the value. */
struct multiple unit_multiple(enum unit unit, double value);

/* Three significant digits: "25.9 MiB". */
struct label format_amount(double value, enum unit unit);
/* The same, after a "~" if the value is approximate. */
struct label format_estimate(double value, enum unit unit, bool is_approximate);
/* The same with a sign. */
struct label format_change(double value, enum unit unit);
/* "+1.2 KiB/s" */
struct label format_rate(double rate, enum unit unit, enum unit time_unit);
/* A point or length on a time axis, with digits enough to tell samples apart. */
struct label format_time(double time, enum unit time_unit);
/* Whole seconds as "1h30m" or "2m14s". */
struct label format_clock(double length);
struct label format_share(double part, double whole);
/* "1,234,567" */
struct label format_grouped(uint64_t count);
/* "1 sample", "2 samples" */
struct label format_plural(uint64_t count, const char *noun);

enum quantity_kind { QUANTITY_PLAIN, QUANTITY_SIZE, QUANTITY_TIME, QUANTITY_PERCENT };

/* What a user typed: "200MiB", "500ms", "10%". The value is in bytes, seconds or percent. */
struct quantity {
    double value;
    enum quantity_kind kind;
};

bool parse_quantity(struct str text, struct quantity *quantity);
/* False if the quantity measures something else, such as a time for a column of bytes. */
bool quantity_in_unit(struct quantity quantity, enum unit unit, double *value);

#endif
