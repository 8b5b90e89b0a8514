/* Measures what one limit of a budget is about, in one run and scope. */
#ifndef HEAPTOP_COMPARE_MEASURE_H
#define HEAPTOP_COMPARE_MEASURE_H
#include "compare/limit.h"

/* A budget can name frames that the view renames or leaves out. */
struct scope scope_for_budget(const struct budget *budget, const struct budget_context *context);
/* Fills in the test from its first three members. False if it cannot be judged. */
bool measure_limit(struct test *test);

#endif
