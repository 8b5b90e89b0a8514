#include "base/units.h"

#include <inttypes.h>
#include <math.h>

#include "base/alloc.h"

static const char *const names[] = {
    [UNIT_COUNT] = "count",
    [UNIT_BYTES] = "bytes",
    [UNIT_BYTES_PER_SECOND] = "bytes/s",
    [UNIT_SECONDS] = "s",
    [UNIT_MICROSECONDS] = "us",
    [UNIT_PERCENT] = "percent",
    [UNIT_INSTRUCTIONS] = "instructions",
    [UNIT_ROWS] = "rows",
    [UNIT_COUNT_PER_SECOND] = "count/s",
    [UNIT_COUNT_PER_ROW] = "count/row",
};

/* Each list ascends and ends in a zero size. */
static const struct multiple counts[] = {
    {"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}, {0},
};
static const struct multiple sizes[] = {
    {" B", 1},        {" KiB", 0x1p10}, {" MiB", 0x1p20}, {" GiB", 0x1p30},
    {" TiB", 0x1p40}, {" PiB", 0x1p50}, {" EiB", 0x1p60}, {0},
};
static const struct multiple speeds[] = {
    {" B/s", 1},        {" KiB/s", 0x1p10}, {" MiB/s", 0x1p20},
    {" GiB/s", 0x1p30}, {" TiB/s", 0x1p40}, {0},
};
static const struct multiple seconds[] = {{" us", 1e-6}, {" ms", 1e-3}, {" s", 1}, {0}};
static const struct multiple microseconds[] = {{" us", 1}, {" ms", 1e3}, {" s", 1e6}, {0}};
static const struct multiple percents[] = {{"%", 1}, {0}};
static const struct multiple rows[] = {{"", 1}, {0}};
static const struct multiple frequencies[] = {
    {"/s", 1}, {"k/s", 1e3}, {"M/s", 1e6}, {"G/s", 1e9}, {"T/s", 1e12}, {0},
};
static const struct multiple steps[] = {
    {"/row", 1}, {"k/row", 1e3}, {"M/row", 1e6}, {"G/row", 1e9}, {"T/row", 1e12}, {0},
};

static const struct multiple *const multiples[] = {
    [UNIT_COUNT] = counts,
    [UNIT_BYTES] = sizes,
    [UNIT_BYTES_PER_SECOND] = speeds,
    [UNIT_SECONDS] = seconds,
    [UNIT_MICROSECONDS] = microseconds,
    [UNIT_PERCENT] = percents,
    [UNIT_INSTRUCTIONS] = counts,
    [UNIT_ROWS] = rows,
    [UNIT_COUNT_PER_SECOND] = frequencies,
    [UNIT_COUNT_PER_ROW] = steps,
};

const char *unit_name(enum unit unit)
{
    return names[unit];
}

bool unit_from_name(struct str name, enum unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (str_is(name, names[i])) {
            *unit = (enum unit)i;
            return true;
        }
    }
    return false;
}

struct multiple unit_multiple(enum unit unit, double value)
{
    const double size = value == 0 ? 1 : fabs(value);
    const struct multiple *multiple = multiples[unit];
    if (unit == UNIT_COUNT && size < 1e5)
        return *multiple;
    while (multiple[1].size > 0 && multiple[1].size <= size)
        multiple++;
    return *multiple;
}

struct label format_amount(double value, enum unit unit)
{
    const struct multiple multiple = unit_multiple(unit, value);
    const double scaled = value / multiple.size;
    const double size = fabs(scaled);
    if (size > 0 && size < 1)
        return label_printf("%.3g%s", scaled, multiple.suffix);
    const bool whole = multiple.size == 1 && scaled == round(scaled);
    const int places = whole || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return label_printf("%.*f%s", places, scaled + 0.0, multiple.suffix);
}

struct label format_estimate(double value, enum unit unit, bool is_approximate)
{
    return label_printf("%s%s", is_approximate ? "~" : "", format_amount(value, unit).text);
}

struct label format_change(double value, enum unit unit)
{
    return label_printf("%s%s", value > 0 ? "+" : "", format_amount(value, unit).text);
}

struct label format_rate(double rate, enum unit unit, enum unit time_unit)
{
    const char *per = "s";
    if (time_unit == UNIT_ROWS) {
        per = "row";
    } else if (time_unit == UNIT_BYTES) {
        per = "MiB";
        rate *= 0x1p20;
    } else if (time_unit == UNIT_INSTRUCTIONS) {
        per = "Mi";
        rate *= 1e6;
    }
    if (unit == UNIT_BYTES && fabs(rate) < 0.005)
        rate = 0;
    return label_printf("%s/%s", format_change(rate, unit).text, per);
}

struct label format_clock(double length)
{
    static const struct multiple parts[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}};
    struct label label = label_printf("%s", length < 0 ? "-" : length == 0 ? "0" : "");
    length = fabs(length);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (length >= parts[i].size)
            label = label_printf("%s%.0f%s", label.text, floor(length / parts[i].size),
                                 parts[i].suffix);
        length = fmod(length, parts[i].size);
    }
    return label;
}

struct label format_time(double time, enum unit time_unit)
{
    if (time_unit != UNIT_SECONDS)
        return format_amount(time, time_unit);
    const double size = fabs(time);
    if (size < 0.1)
        return format_amount(time, UNIT_SECONDS);
    if (size < 600 || size > 1e8)
        return label_printf("%s s", format_real(round(time * 1e3) / 1e3).text);
    const int64_t whole = llround(size);
    const char *sign = time < 0 ? "-" : "";
    if (whole < 3600)
        return label_printf("%s%" PRId64 "m%02" PRId64 "s", sign, whole / 60, whole % 60);
    return label_printf("%s%" PRId64 "h%02" PRId64 "m%02" PRId64 "s", sign, whole / 3600,
                        whole / 60 % 60, whole % 60);
}

struct label format_share(double part, double whole)
{
    const double share = whole > 0 ? 100 * part / whole : 0;
    if (share > 0 && share < 0.05)
        return label_printf("<.1%%");
    return label_printf("%.*f%%", share > 0 && share < 9.95 ? 1 : 0, share);
}

struct label format_grouped(uint64_t count)
{
    const struct label digits = label_printf("%" PRIu64, count);
    const size_t length = strlen(digits.text);
    struct label grouped = {{0}};
    for (size_t from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = digits.text[from];
    }
    return grouped;
}

struct label format_plural(uint64_t count, const char *noun)
{
    return label_printf("%s %s%s", format_grouped(count).text, noun, count == 1 ? "" : "s");
}

static const struct {
    const char *suffix;
    struct quantity one;
} typed_units[] = {
    {"", {1, QUANTITY_PLAIN}},        {"B", {1, QUANTITY_SIZE}},
    {"k", {0x1p10, QUANTITY_SIZE}},   {"K", {0x1p10, QUANTITY_SIZE}},
    {"M", {0x1p20, QUANTITY_SIZE}},   {"G", {0x1p30, QUANTITY_SIZE}},
    {"T", {0x1p40, QUANTITY_SIZE}},   {"KiB", {0x1p10, QUANTITY_SIZE}},
    {"MiB", {0x1p20, QUANTITY_SIZE}}, {"GiB", {0x1p30, QUANTITY_SIZE}},
    {"TiB", {0x1p40, QUANTITY_SIZE}}, {"kB", {1e3, QUANTITY_SIZE}},
    {"KB", {1e3, QUANTITY_SIZE}},     {"MB", {1e6, QUANTITY_SIZE}},
    {"GB", {1e9, QUANTITY_SIZE}},     {"TB", {1e12, QUANTITY_SIZE}},
    {"Ki", {0x1p10, QUANTITY_SIZE}},  {"Mi", {0x1p20, QUANTITY_SIZE}},
    {"Gi", {0x1p30, QUANTITY_SIZE}},  {"Ti", {0x1p40, QUANTITY_SIZE}},
    {"us", {1e-6, QUANTITY_TIME}},    {"ms", {1e-3, QUANTITY_TIME}},
    {"s", {1, QUANTITY_TIME}},        {"m", {60, QUANTITY_TIME}},
    {"min", {60, QUANTITY_TIME}},     {"h", {3600, QUANTITY_TIME}},
    {"d", {86400, QUANTITY_TIME}},    {"%", {1, QUANTITY_PERCENT}},
};

bool parse_quantity(struct str text, struct quantity *quantity)
{
    text = str_trim(text);
    size_t length = text.length;
    while (length > 0 && (is_letter(text.at[length - 1]) || text.at[length - 1] == '%'))
        length--;
    /* "1,000" could be a thousand or one, so a comma is refused. */
    double number;
    if (str_has(text, ",") || !parse_real(str_trim(str_head(text, length)), &number))
        return false;
    for (size_t i = 0; i < COUNT_OF(typed_units); i++) {
        if (str_is(str_from(text, length), typed_units[i].suffix)) {
            const struct quantity one = typed_units[i].one;
            /* Dividing gives the double nearest to 300ms; multiplying by 0.001 need not. */
            quantity->value = one.value < 1 ? number / round(1 / one.value) : number * one.value;
            quantity->kind = one.kind;
            return true;
        }
    }
    return false;
}

bool quantity_in_unit(struct quantity quantity, enum unit unit, double *value)
{
    const bool is_time = unit == UNIT_SECONDS || unit == UNIT_MICROSECONDS;
    *value = quantity.value;
    switch (quantity.kind) {
    case QUANTITY_TIME:
        if (unit == UNIT_MICROSECONDS)
            *value = round(quantity.value * 1e9) / 1e3;
        return is_time;
    case QUANTITY_SIZE:
        return !is_time && unit != UNIT_PERCENT;
    case QUANTITY_PERCENT:
        return unit == UNIT_PERCENT;
    case QUANTITY_PLAIN:
        break;
    }
    return true;
}
