/* A budget with `each: true`, which tests every match by itself. */
#ifndef HEAPTOP_COMPARE_BUDGET_EACH_H
#define HEAPTOP_COMPARE_BUDGET_EACH_H

#include "compare/limit.h"

/* Measures by how much the worst match exceeds the limit. False if that cannot be judged. */
bool budget_measure_each(struct test *test);

#endif
