/*
 * What the tests of a sum and of each match share. A function that fails has said why in the test's
 * account.
 */
#ifndef HEAPTOP_COMPARE_LIMIT_H
#define HEAPTOP_COMPARE_LIMIT_H

#include "compare/budget.h"

enum { VERDICT_CELLS = 9 };

/* One limit being tested. */
struct test {
    const struct budget *budget;
    const struct budget_context *context;
    enum limit_kind kind;
    size_t column;
    const struct column_spec *spec;
    double measured;
    double allowed;
    bool is_in_doubt; /* what could not be seen, or told yet, may be over the limit */
    bool matches_nothing;
    bool may_count_twice;
    struct buffer account;   /* what was measured, or why nothing could be */
    struct buffer offenders; /* lines, already safe */
};

static inline bool limit_is_on_growth(enum limit_kind kind)
{
    return kind == LIMIT_GROWTH || kind == LIMIT_SUSPECTS || kind == LIMIT_FINDINGS;
}

/* Into `allowed`. */
bool limit_read(struct test *test, enum unit unit);
/* The same, unless it is a percentage. */
bool limit_read_rise(struct test *test);
double limit_allowed_rise(const struct test *test, double before);
/* Also reads the limit. */
bool limit_has_rates(struct test *test, const struct column_spec *spec, uint64_t samples);
bool limit_fail_to_match(struct test *test);
const struct summary *limit_baseline(struct test *test);
void limit_describe_rise(double before, double now, enum unit unit, struct buffer *text);

#endif
