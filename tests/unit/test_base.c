/* Numbers, units, dates and UTF-8. */
#include <math.h>

#include "base/utf8.h"
#include "format/table/instant.h"
#include "random.h"
#include "support.h"

#define REPLACED "\xEF\xBF\xBD"

static void counts_are_exact_up_to_their_limit(void **state)
{
    (void)state;
    int64_t count;
    assert_int_equal(parse_count(STR("9223372036854775807"), &count), NUMBER_OK);
    assert_int_equal(count, INT64_MAX);
    assert_int_equal(parse_count(STR("9223372036854775808"), &count), NUMBER_TOO_LARGE);
    assert_int_equal(parse_count(STR(""), &count), NUMBER_BAD);
    assert_int_equal(parse_count(STR("-1"), &count), NUMBER_BAD);
    assert_int_equal(parse_count(STR("12 "), &count), NUMBER_BAD);
    assert_int_equal(add_saturating(INT64_MAX, 1), INT64_MAX);
    assert_int_equal(round_saturating(-1e300), -INT64_MAX);
}

static void decimals_take_any_spelling(void **state)
{
    (void)state;
    static const char *const good[][2] = {
        {"1.50", "1.5"},
        {"0,25", "0.25"},
        {"-.5", "-0.5"},
        {"+7.", "7"},
        {"2.54E+05", "254000"},
        {"15e-4", "0.0015"},
        {"1e-400", "0"},
        {"-0", "0"},
        {"0.1234567890123456789012", "0.123456789012346"},
    };
    static const char *const bad[] = {"", "-", ".", "1.2.3", "1e", "0x10", "nan", "inf", "1 2"};
    struct decimal number;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_int_equal(parse_decimal(str_of(good[i][0]), &number), NUMBER_OK);
        assert_string_equal(format_decimal(number).text, good[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(parse_decimal(str_of(bad[i]), &number), NUMBER_BAD);
    assert_int_equal(parse_decimal(STR("1e19"), &number), NUMBER_TOO_LARGE);
    assert_int_equal(parse_decimal(STR("1e99999999999999999999"), &number), NUMBER_TOO_LARGE);
}

static void a_written_decimal_reads_back(void **state)
{
    (void)state;
    struct random random = {1};
    for (int i = 0; i < 20000; i++) {
        const int64_t size = (int64_t)(random_bits(&random) >> (1 + random_below(&random, 63)));
        const struct decimal number = {i % 2 ? size : -size,
                                       (int)random_below(&random, MAX_PLACES + 1)};
        int64_t digits;
        assert_int_equal(parse_scaled(str_of(format_decimal(number).text), number.places, &digits),
                         NUMBER_OK);
        assert_int_equal(digits, number.digits);
    }
}

static void reals_lose_their_rounding_noise(void **state)
{
    (void)state;
    assert_string_equal(format_real(0.1 + 0.2).text, "0.3");
    assert_string_equal(format_real(1700000000.123456).text, "1700000000.123456");
    assert_string_equal(format_real(-0.0).text, "0");
    assert_string_equal(format_real(NAN).text, "0");
}

static void amounts_have_three_digits_and_a_unit(void **state)
{
    (void)state;
    assert_string_equal(format_amount(0, UNIT_BYTES).text, "0 B");
    assert_string_equal(format_amount(1023, UNIT_BYTES).text, "1023 B");
    assert_string_equal(format_amount(1024, UNIT_BYTES).text, "1.00 KiB");
    assert_string_equal(format_amount(27174208, UNIT_BYTES).text, "25.9 MiB");
    assert_string_equal(format_amount(1500, UNIT_MICROSECONDS).text, "1.50 ms");
    assert_string_equal(format_change(-2048, UNIT_BYTES).text, "-2.00 KiB");
    assert_string_equal(format_rate(100, UNIT_BYTES, UNIT_SECONDS).text, "+100 B/s");
    assert_string_equal(format_time(3725, UNIT_SECONDS).text, "1h02m05s");
    assert_string_equal(format_share(1, 1e6).text, "<.1%");
    assert_string_equal(format_share(0, 0).text, "0%");
    assert_string_equal(format_plural(1234567, "band").text, "1,234,567 bands");
    assert_string_equal(format_plural(1, "band").text, "1 band");
}

static void typed_quantities_know_their_units(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        struct quantity quantity;
    } good[] = {
        {"2K", {2048, QUANTITY_SIZE}},   {"1.5 MiB", {1572864, QUANTITY_SIZE}},
        {"2kB", {2000, QUANTITY_SIZE}},  {"1GB", {1e9, QUANTITY_SIZE}},
        {"300ms", {0.3, QUANTITY_TIME}}, {"2m", {120, QUANTITY_TIME}},
        {"10%", {10, QUANTITY_PERCENT}}, {"1e3", {1000, QUANTITY_PLAIN}},
    };
    static const char *const bad[] = {"", "MiB", "1,000", "3 parsecs", "1e99G"};
    struct quantity quantity;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(parse_quantity(str_of(good[i].text), &quantity));
        assert_near(quantity.value, good[i].quantity.value, 0);
        assert_int_equal(quantity.kind, good[i].quantity.kind);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_quantity(str_of(bad[i]), &quantity));

    double value;
    assert_false(quantity_in_unit((struct quantity){2, QUANTITY_TIME}, UNIT_BYTES, &value));
    assert_true(quantity_in_unit((struct quantity){2, QUANTITY_TIME}, UNIT_MICROSECONDS, &value));
    assert_near(value, 2e6, 0);
}

static void dates_and_times_have_fixed_forms(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t seconds;
        double fraction;
    } good[] = {
        {"2024-02-29", 1709164800, 0},
        {"2024/02/29 00:01", 1709164860, 0},
        {"2024-02-29T00:00:01.25Z", 1709164801, 0.25},
        {"2024-02-29 00:00:01,5 UTC", 1709164801, 0.5},
        {"2024-02-29T05:30:00+05:30", 1709164800, 0},
        {"2024-02-28T22:30:00 -0130", 1709164800, 0},
        {"2024-02-29T01:00+01", 1709164800, 0},
        {"2024-02-28T23:59:60", 1709164800, 0},
        {"2024-02-28T24:00:00", 1709164800, 0},
        {"1969-12-31", -86400, 0},
        {"10:00:05", 36005, 0},
        {"10:00:05:", 36005, 0},
        {"10:00 PM", 79200, 0},
    };
    static const char *const bad[] = {"",           "2024",        "01/03/24", "01/03/2024",
                                      "2024-13-01", "2024-02-29T", "3:1",      "25:00",
                                      "10:00:5",    "10:00:05.",   "10:61",    "10:00+1"};
    struct date_cache cache = {0};
    struct instant instant;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_that(instant_parse(str_of(good[i].text), &cache, &instant), "%s", good[i].text);
        assert_int_equal(instant.seconds, good[i].seconds);
        assert_near(instant.fraction, good[i].fraction, 0);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_that(!instant_parse(str_of(bad[i]), &cache, &instant), "%s", bad[i]);
}

static void every_character_reads_back(void **state)
{
    (void)state;
    struct buffer bytes = {0};
    for (uint32_t character = 0; character <= 0x10FFFF; character++) {
        buffer_truncate(&bytes, 0);
        utf8_add(&bytes, character);
        struct str text = buffer_str(&bytes);
        const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
        assert_int_equal(utf8_next(&text), is_surrogate ? UTF8_REPLACEMENT : character);
        assert_int_equal(text.length, 0);
    }
    buffer_free(&bytes);
}

static void nothing_that_steers_a_terminal_is_shown(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"caf\xC3\xA9", "caf\xC3\xA9"},  {"half \xE2\x82", "half " REPLACED},
        {"\x1B[2J", REPLACED "[2J"},     {"\xC2\x9Bm", REPLACED "m"},
        {"\xC0\xAF", REPLACED REPLACED}, {"\xE0\x80\xAF", REPLACED},
        {"\xF4\x90\x80\x80", REPLACED},  {"\xE9t\xE9", REPLACED "t" REPLACED},
        {"a\tb\r\n", "a b  "},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct buffer safe = {0};
        utf8_add_safe(&safe, str_of(pairs[i][0]));
        assert_text(buffer_str(&safe), pairs[i][1]);
        buffer_free(&safe);
    }
}

static void text_is_cut_between_characters(void **state)
{
    (void)state;
    const struct str text = STR("a日本b");
    assert_int_equal(utf8_width(text, 100), 6);
    assert_int_equal(utf8_width(STR("e\xCC\x81"), 100), 1);
    assert_text(utf8_head(text, 4), "a日");
    assert_text(utf8_tail(text, 4), "本b");
    assert_text(utf8_head(text, 0), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact_up_to_their_limit),
        cmocka_unit_test(decimals_take_any_spelling),
        cmocka_unit_test(a_written_decimal_reads_back),
        cmocka_unit_test(reals_lose_their_rounding_noise),
        cmocka_unit_test(amounts_have_three_digits_and_a_unit),
        cmocka_unit_test(typed_quantities_know_their_units),
        cmocka_unit_test(dates_and_times_have_fixed_forms),
        cmocka_unit_test(every_character_reads_back),
        cmocka_unit_test(nothing_that_steers_a_terminal_is_shown),
        cmocka_unit_test(text_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
