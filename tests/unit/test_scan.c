/* The word and vector scanners agree with a byte at a time, at every length and position. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/scan.h"

#include <cmocka.h>

enum { LONGEST = 80 };

/* Exactly as long as asked, so that a sanitizer sees a read past the end. */
static char *filled(size_t length, char byte)
{
    return memset(xresize(NULL, length, 1), byte, length);
}

static void every_byte_counts_for_sameness(void **state)
{
    (void)state;
    for (size_t length = 1; length <= LONGEST; length++) {
        char *a = filled(length, 'x');
        char *b = filled(length, 'x');
        assert_true(scan_same(a, b, length));
        for (size_t i = 0; i < length; i++) {
            b[i] = 'y';
            assert_false(scan_same(a, b, length));
            b[i] = 'x';
        }
        free(a);
        free(b);
    }
}

static void searches_stop_at_the_right_bytes(void **state)
{
    (void)state;
    for (size_t length = 1; length <= LONGEST; length++) {
        char *text = filled(length, 'x');
        const char *end = text + length;
        for (size_t i = 0; i < length; i++) {
            for (int byte = 0; byte < 256; byte++) {
                text[i] = (char)byte;
                const bool stops = byte < ' ' || byte == '"' || byte == '\\';
                assert_ptr_equal(scan_until(text, end, '"', '\\'), stops ? text + i : end);
                assert_ptr_equal(scan_until_newline(text, end), byte == '\n' ? text + i : end);
            }
            text[i] = 'x';
        }
        free(text);
    }
}

static void check_count(size_t length, size_t digits, char stop)
{
    char *text = filled(length, '9');
    memcpy(text, "90817263544536271809876543", digits);
    if (digits < length)
        text[digits] = stop;
    int64_t count;
    int64_t expected;
    const char *after = scan_count(text, text + length, &count);
    assert_ptr_equal(after, digits <= 18 ? text + digits : text);
    if (after > text) {
        assert_int_equal(parse_count(str_between(text, after), &expected), NUMBER_OK);
        assert_int_equal(count, expected);
    }
    free(text);
}

static void counts_end_at_any_other_byte(void **state)
{
    (void)state;
    for (size_t length = 1; length <= 26; length++) {
        for (size_t digits = 0; digits <= length; digits++) {
            for (int stop = 0; stop < 256; stop++) {
                if (!is_digit((char)stop))
                    check_count(length, digits, (char)stop);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_counts_for_sameness),
        cmocka_unit_test(searches_stop_at_the_right_bytes),
        cmocka_unit_test(counts_end_at_any_other_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
