#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { LARGEST_POWER = 18, LARGEST_EXPONENT = 9999 };

static const int64_t powers_of_ten[LARGEST_POWER + 1] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

struct label label_printf(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static bool append_digit(int64_t *digits, char digit)
{
    if (*digits >= INT64_MAX / 10 && (*digits > INT64_MAX / 10 || digit - '0' > INT64_MAX % 10))
        return false;
    *digits = *digits * 10 + (digit - '0');
    return true;
}

enum number_status parse_count(struct str text, int64_t *count)
{
    bool fits = true;
    *count = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i]))
            return NUMBER_BAD;
        fits = fits && append_digit(count, text.at[i]);
    }
    return text.length == 0 ? NUMBER_BAD : fits ? NUMBER_OK : NUMBER_TOO_LARGE;
}

/* True for a minus. */
static bool take_sign(struct str *text)
{
    return !str_take(text, "+") && str_take(text, "-");
}

/* Reads digits with at most one point; number->places goes negative for digits that overflow. */
static bool take_mantissa(struct str *text, struct decimal *number)
{
    bool after_point = false;
    bool any_digit = false;
    bool fits = true;
    size_t i = 0;
    for (; i < text->length && i < LARGEST_EXPONENT; i++) {
        const char c = text->at[i];
        if (is_digit(c)) {
            any_digit = true;
            fits = fits && append_digit(&number->digits, c);
            number->places += fits ? after_point : -!after_point;
        } else if ((c == '.' || c == ',') && !after_point) {
            after_point = true;
        } else {
            break;
        }
    }
    *text = str_from(*text, i);
    return any_digit;
}

enum number_status parse_decimal(struct str text, struct decimal *number)
{
    struct decimal read = {0};
    const bool negative = take_sign(&text);
    if (!take_mantissa(&text, &read))
        return NUMBER_BAD;

    if (text.length > 0) {
        if (!str_take(&text, "E") && !str_take(&text, "e"))
            return NUMBER_BAD;
        const bool shrinks = take_sign(&text);
        int64_t exponent;
        if (parse_count(text, &exponent) == NUMBER_BAD)
            return NUMBER_BAD;
        const int shift = exponent > LARGEST_EXPONENT ? LARGEST_EXPONENT : (int)exponent;
        read.places += shrinks ? shift : -shift;
    }

    if (negative)
        read.digits = -read.digits;
    number->places = read.places < 0 ? 0 : read.places > MAX_PLACES ? MAX_PLACES : read.places;
    return decimal_rescale(read, number->places, &number->digits) ? NUMBER_OK : NUMBER_TOO_LARGE;
}

bool parse_real(struct str text, double *number)
{
    struct decimal exact;
    if (parse_decimal(text, &exact) != NUMBER_OK)
        return false;
    *number = decimal_value(exact);
    return true;
}

enum number_status parse_scaled(struct str text, int places, int64_t *scaled)
{
    struct decimal number;
    const enum number_status status = parse_decimal(text, &number);
    if (status != NUMBER_OK)
        return status;
    return decimal_rescale(number, places, scaled) ? NUMBER_OK : NUMBER_TOO_LARGE;
}

double decimal_unit(int places)
{
    return (double)powers_of_ten[places];
}

double decimal_value(struct decimal number)
{
    return (double)number.digits / decimal_unit(number.places);
}

bool decimal_rescale(struct decimal number, int places, int64_t *digits)
{
    const int shift = places - number.places;
    if (number.digits == 0 || shift < -LARGEST_POWER) {
        *digits = 0;
        return true;
    }
    if (shift >= 0)
        return shift <= LARGEST_POWER &&
               !__builtin_mul_overflow(number.digits, powers_of_ten[shift], digits);

    const int64_t divisor = powers_of_ten[-shift];
    const int64_t remainder = number.digits % divisor;
    *digits = number.digits / divisor + (remainder >= divisor / 2) - (remainder <= -divisor / 2);
    return true;
}

void rescale_digits(int64_t *digits, int from_places, int to_places)
{
    const struct decimal number = {*digits, from_places};
    if (!decimal_rescale(number, to_places, digits))
        *digits = number.digits < 0 ? -INT64_MAX : INT64_MAX;
}

int places_that_fit(struct decimal number, int wanted)
{
    const double size = fabs(decimal_value(number));
    while (wanted > 0 && size * decimal_unit(wanted) > 0x1p56)
        wanted--;
    return wanted;
}

struct label format_decimal(struct decimal number)
{
    while (number.places > 0 && number.digits % 10 == 0) {
        number.digits /= 10;
        number.places--;
    }
    if (number.places == 0)
        return label_printf("%" PRId64, number.digits);
    const int64_t unit = powers_of_ten[number.places];
    return label_printf("%s%" PRIdMAX ".%0*" PRIdMAX, number.digits < 0 ? "-" : "",
                        imaxabs(number.digits / unit), number.places,
                        imaxabs(number.digits % unit));
}

struct label format_real(double number)
{
    const double size = fabs(number);
    if (!isfinite(number) || size == 0)
        return label_printf("0");
    if (size >= 1e15)
        return label_printf(size < 1e40 ? "%.0f" : "%.15g", number);
    if (size < 1e-9)
        return label_printf("%.6g", number);
    /* A double holds 15 digits for certain, and a time since 1970 in microseconds has 16. */
    const int whole_digits = size < 1 ? 0 : (int)log10(size) + 1;
    const int places = (whole_digits == 10 ? 16 : 15) - whole_digits;
    const long double digits = (long double)number * (long double)powers_of_ten[places];
    return format_decimal((struct decimal){llroundl(digits), places});
}

int64_t round_saturating(double number)
{
    if (!(fabs(number) < 0x1p63))
        return number < 0 ? -INT64_MAX : INT64_MAX;
    return llround(number);
}
