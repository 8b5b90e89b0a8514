#include "compare/budget_each.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "compare/align.h"
#include "compare/subjects.h"
#include "leaks/leak.h"

enum { LISTED_OFFENDERS = 20, OFFENDER_CELLS = 200 };

/* One match against its limit. */
struct outcome {
    struct str name;
    struct decimal amount;
    double before;
    double measured;
    double excess;
};

static int worst_first(const void *left, const void *right)
{
    const struct outcome *a = left;
    const struct outcome *b = right;
    return a->excess != b->excess ? ORDER(b->excess, a->excess) : str_compare(a->name, b->name);
}

/* `before` is the baseline's, for a rise. */
static struct outcome outcome_of(const struct test *test, const struct subject_cost *subject,
                                 const struct summary *now, const struct summary *before)
{
    /* A baseline has only the sum of those that share a name. */
    const struct measure *cost = before ? summary_find(now, subject->name) : &subject->cost;
    const struct decimal amount = test->kind == LIMIT_SELF ? cost->self : cost->whole;
    const struct measure *earlier = before ? summary_find(before, subject->name) : NULL;
    struct outcome outcome = {subject->name, amount, earlier ? decimal_value(earlier->whole) : 0};
    outcome.measured =
        test->kind == LIMIT_GROWTH ? subject->rate : decimal_value(amount) - outcome.before;
    outcome.excess =
        outcome.measured - (before ? limit_allowed_rise(test, outcome.before) : test->allowed);
    return outcome;
}

static void describe_outcome(const struct test *test, const struct outcome *outcome,
                             struct buffer *text)
{
    const enum unit unit = test->spec->unit;
    if (test->kind == LIMIT_OVER_BASELINE)
        limit_describe_rise(outcome->before, decimal_value(outcome->amount), unit, text);
    else if (test->kind == LIMIT_GROWTH)
        buffer_printf(text, "%s%s",
                      format_rate(outcome->measured, unit, test->context->run->spec.time_unit).text,
                      run_own_rate(test->context->run, test->column, 0).label);
    else
        buffer_printf(text, "%s (%s)", format_amount(outcome->measured, unit).text,
                      format_decimal(outcome->amount).text);
}

/* They are sorted, and there is at least one. */
static void describe_outcomes(struct test *test, const struct outcome *outcomes, size_t count)
{
    size_t over = 0;
    while (over < count && outcomes[over].excess > 0)
        over++;
    buffer_printf(&test->account, "%s of %s over; the %s is ",
                  over > 0 ? format_grouped(over).text : "none", format_grouped(count).text,
                  over > 0 ? "worst" : "nearest");
    buffer_add(&test->account, utf8_head(outcomes[0].name, OFFENDER_CELLS));
    buffer_add(&test->account, STR(" with "));
    describe_outcome(test, &outcomes[0], &test->account);
    for (size_t i = 0; over > 1 && i < MIN(over, (size_t)LISTED_OFFENDERS); i++) {
        buffer_printf(&test->offenders, "%*s", VERDICT_CELLS, "");
        describe_outcome(test, &outcomes[i], &test->offenders);
        buffer_add(&test->offenders, STR("  "));
        utf8_add_safe(&test->offenders, utf8_head(outcomes[i].name, OFFENDER_CELLS));
        buffer_add_char(&test->offenders, '\n');
    }
    if (over > LISTED_OFFENDERS)
        buffer_printf(&test->offenders, "%*sand %s more\n", VERDICT_CELLS, "",
                      format_grouped(over - LISTED_OFFENDERS).text);
}

static bool judge_subjects(struct test *test, const struct subjects *subjects)
{
    const struct summary *before = test->kind == LIMIT_OVER_BASELINE ? limit_baseline(test) : NULL;
    if (test->kind == LIMIT_OVER_BASELINE && !before)
        return false;
    const char *word = test->budget->frame ? test->budget->frame : test->budget->band;
    if (subjects->count == 0 && !word)
        return fail(&test->account, "the profile has no bands or frames");
    if (subjects->count == 0 && !test->budget->is_optional)
        return limit_fail_to_match(test);

    struct summary aligned = {0};
    struct outcome *outcomes = xcalloc(subjects->count + 1, sizeof *outcomes);
    before = before ? align_commands(before, &subjects->all, &aligned) : NULL;
    for (size_t i = 0; i < subjects->count; i++)
        outcomes[i] = outcome_of(test, &subjects->items[i], &subjects->all, before);
    sort_array(outcomes, subjects->count, sizeof *outcomes, worst_first);
    if (subjects->count > 0)
        describe_outcomes(test, outcomes, subjects->count);
    else
        buffer_add(&test->account, STR("nothing matches"));
    test->measured = outcomes[0].excess;
    test->allowed = 0;
    free(outcomes);
    summary_free(&aligned);
    return test->measured > 0 || subjects->unnamed <= -test->measured ||
           fail(&test->account, "the names of %s were lost at the limit on stacks or names",
                format_amount(subjects->unnamed, test->spec->unit).text);
}

bool budget_measure_each(struct test *test)
{
    struct run *run = test->context->run;
    const struct scope scope = test->context->scope;
    const bool wants_rates = test->kind == LIMIT_GROWTH;
    const size_t column = wants_rates ? evidence_column(run, test->column) : test->column;
    const bool is_tree = column_is_tree(run->columns[column]);
    struct subjects subjects =
        is_tree ? subjects_of_frames(run, column, scope, test->budget->frame)
                : subjects_of_bands(run, column, scope, test->budget->band, wants_rates);
    bool is_judged =
        is_tree || subjects.samples > 0 || fail(&test->account, "too few samples: there are none");
    is_judged = is_judged &&
                (wants_rates ? limit_has_rates(test, &run->columns[column]->spec, subjects.samples)
                 : test->kind == LIMIT_OVER_BASELINE ? limit_read_rise(test)
                                                     : limit_read(test, test->spec->unit));
    is_judged = is_judged && judge_subjects(test, &subjects);
    subjects_free(&subjects);
    return is_judged;
}
