#include "compare/limit.h"

#include <math.h>

#include "leaks/leak.h"

bool limit_read(struct test *test, enum unit unit)
{
    const struct limit *limit = &test->budget->limits[test->kind];
    return quantity_in_unit(limit->quantity, unit, &test->allowed) ||
           fail(&test->account, "%s does not fit the column \"%s\", whose unit is %s", limit->text,
                test->spec->name, unit_name(unit));
}

bool limit_read_rise(struct test *test)
{
    return test->budget->limits[LIMIT_OVER_BASELINE].quantity.kind == QUANTITY_PERCENT ||
           limit_read(test, test->spec->unit);
}

double limit_allowed_rise(const struct test *test, double before)
{
    const struct quantity limit = test->budget->limits[LIMIT_OVER_BASELINE].quantity;
    return limit.kind == QUANTITY_PERCENT ? fabs(before) * limit.value / 100 : test->allowed;
}

bool limit_has_rates(struct test *test, const struct column_spec *spec, uint64_t samples)
{
    const enum unit time_unit = test->context->run->spec.time_unit;
    if (samples < LEAK_MIN_SAMPLES)
        return fail(&test->account, "too few samples of %s: %ju, and a rate takes %d", spec->name,
                    (uintmax_t)samples, LEAK_MIN_SAMPLES);
    if (time_unit != UNIT_SECONDS && time_unit != UNIT_ROWS)
        return fail(&test->account, "the time axis is in %s, so there is no rate per second",
                    unit_name(time_unit));
    return limit_read(test, spec->unit);
}

bool limit_fail_to_match(struct test *test)
{
    const bool is_tree = column_is_tree(test->context->run->columns[test->column]);
    test->matches_nothing = true;
    return fail(&test->account, "no %s matches \"%s\"", is_tree ? "frame" : "band",
                is_tree ? test->budget->frame : test->budget->band);
}

const struct summary *limit_baseline(struct test *test)
{
    const struct budget_context *context = test->context;
    if (!baseline_is_set(context->baseline)) {
        fail(&test->account, "there is no baseline; give one with --baseline");
        return NULL;
    }
    const struct summary *summary =
        baseline_summary(context->baseline, test->spec, context->scope, &test->account);
    const bool names_matter = test->budget->frame || test->budget->tests_each;
    return !names_matter || baseline_names_agree(context->baseline, context->run,
                                                 context->scope.group, &test->account)
               ? summary
               : NULL;
}

void limit_describe_rise(double before, double now, enum unit unit, struct buffer *text)
{
    buffer_printf(text, "%s", format_change(now - before, unit).text);
    if (before != 0)
        buffer_printf(text, ", %+.1f%%", 100 * (now - before) / fabs(before));
    buffer_printf(text, " (%s to %s)", format_amount(before, unit).text,
                  format_amount(now, unit).text);
}
