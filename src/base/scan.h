/*
 * The innermost loops of the fast paths, which look at a word or a vector of bytes at a time.
 * None of them reads at or past `end`.
 */
#ifndef HEAPTOP_BASE_SCAN_H
#define HEAPTOP_BASE_SCAN_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/str.h"

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes, the first one lowest. */
static inline uint64_t scan_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

#ifdef __SSE2__
static inline __m128i scan_vector(const char *at)
{
    return _mm_loadu_si128((const __m128i *)(const void *)at);
}

static inline uint32_t scan_bits(__m128i matches)
{
    return (uint32_t)_mm_movemask_epi8(matches);
}

/* A bit for each of 16 bytes that is `a` or `b`, or at most `low`. */
static inline uint32_t scan_marks(const char *at, char a, char b, char low)
{
    const __m128i bytes = scan_vector(at);
    const __m128i either = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
                                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    const __m128i above = _mm_subs_epu8(bytes, _mm_set1_epi8(low));
    return scan_bits(_mm_or_si128(either, _mm_cmpeq_epi8(above, _mm_setzero_si128())));
}
#endif

/* The first byte that is `a`, `b` or a control character such as a tab or a newline; or `end`. */
static inline const char *scan_until(const char *at, const char *end, char a, char b)
{
    enum { LAST_CONTROL = 0x1F };
#ifdef __SSE2__
    /* Two vectors an iteration, so that one iteration nearly always finds the end of a name. */
    for (; end - at >= 32; at += 32) {
        const uint32_t marks =
            scan_marks(at, a, b, LAST_CONTROL) | scan_marks(at + 16, a, b, LAST_CONTROL) << 16;
        if (marks != 0)
            return at + __builtin_ctz(marks);
    }
#endif
    while (at < end && *at != a && *at != b && (unsigned char)*at > LAST_CONTROL)
        at++;
    return at;
}

static inline const char *scan_until_control(const char *at, const char *end)
{
    return scan_until(at, end, '\0', '\0');
}

static inline const char *scan_until_newline(const char *at, const char *end)
{
#ifdef __SSE2__
    const __m128i newlines = _mm_set1_epi8('\n');
    for (; end - at >= 32; at += 32) {
        const uint32_t marks = scan_bits(_mm_cmpeq_epi8(scan_vector(at), newlines)) |
                               scan_bits(_mm_cmpeq_epi8(scan_vector(at + 16), newlines)) << 16;
        if (marks != 0)
            return at + __builtin_ctz(marks);
    }
#endif
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

static inline uint64_t scan_difference(const char *a, const char *b, size_t offset)
{
    return scan_word(a + offset) ^ scan_word(b + offset);
}

/* Like memcmp for equality. Overlapping words cover a name of any usual length without a branch. */
static inline bool scan_same(const char *a, const char *b, size_t length)
{
    if (length < 8 || length > 40)
        return length == 0 || memcmp(a, b, length) == 0;
    const size_t last = length - 8;
    return (scan_difference(a, b, 0) | scan_difference(a, b, last / 4) |
            scan_difference(a, b, last / 2) | scan_difference(a, b, 3 * last / 4) |
            scan_difference(a, b, last)) == 0;
}

/* The value of eight decimal digits, one in each byte, with the first in the lowest byte. */
static inline uint64_t scan_join_digits(uint64_t digits)
{
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (digits * 10000 + (digits >> 32)) & UINT32_MAX;
}

/* Returns where the digits end; `at` if there are none, or more than the 18 that cannot overflow.
 */
static inline const char *scan_count(const char *at, const char *end, int64_t *count)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    const char *const start = at;
    uint64_t sum = 0;
    for (; end - at >= 8; at += 8) {
        const uint64_t digits = scan_word(at) ^ EVERY_BYTE('0');
        const uint64_t others = ((digits + EVERY_BYTE(0x80 - 10)) | digits) & EVERY_BYTE(0x80);
        if (others != 0) {
            const int length = __builtin_ctzll(others) / 8;
            sum = sum * powers[length] + scan_join_digits(digits << 8 << (56 - 8 * length));
            *count = (int64_t)sum;
            return at + length - start <= 18 ? at + length : start;
        }
        sum = sum * 100000000 + scan_join_digits(digits);
    }
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *count = (int64_t)sum;
    return at - start <= 18 ? at : start;
}

#endif
