/* Exact numbers to and from text, whatever the locale. */
#ifndef HEAPTOP_BASE_NUMBER_H
#define HEAPTOP_BASE_NUMBER_H

#include <stdint.h>

#include "base/str.h"

enum { MAX_PLACES = 15 };

/* digits / 10^places */
struct decimal {
    int64_t digits;
    int places;
};

enum number_status { NUMBER_OK, NUMBER_BAD, NUMBER_TOO_LARGE };

/* Short text returned by value; it lives to the end of the enclosing expression. */
struct label {
    char text[48];
};

struct label label_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Digits only. */
enum number_status parse_count(struct str text, int64_t *count);
/* Sign, decimal point or comma, exponent. Digits that do not fit after the point are rounded. */
enum number_status parse_decimal(struct str text, struct decimal *number);
bool parse_real(struct str text, double *number);
/* The number times 10^places, rounded. */
enum number_status parse_scaled(struct str text, int places, int64_t *scaled);

/* 10^places */
double decimal_unit(int places);
double decimal_value(struct decimal number);
/* Rounds when places are lost. False if the result does not fit. */
bool decimal_rescale(struct decimal number, int places, int64_t *digits);
/* The same in place, saturating. */
void rescale_digits(int64_t *digits, int from_places, int to_places);
/* The most places, up to `wanted`, with which the number still fits with room for sums. */
int places_that_fit(struct decimal number, int wanted);

/* Without trailing zeros. */
struct label format_decimal(struct decimal number);
/* The shortest text that reads back within rounding noise; 0 for what is not finite. */
struct label format_real(double number);

static inline int64_t add_saturating(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b > 0 ? INT64_MAX : -INT64_MAX;
    return sum;
}

/* Rounds to the nearest integer that fits. */
int64_t round_saturating(double number);

#endif
