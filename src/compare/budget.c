#include "compare/budget.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "compare/measure.h"

const char *const limit_names[LIMIT_KINDS] = {"peak",          "growth", "suspects", "findings",
                                              "over_baseline", "total",  "self"};

/* A helper that was gone this soon has not had the time to leak. */
static const double brief_seconds = 1;

static void add_subject(const struct test *test, struct str process, struct buffer *line)
{
    const struct budget *budget = test->budget;
    const char *part = budget->band ? budget->band : budget->frame;
    buffer_printf(line, "%s", limit_names[test->kind]);
    if (budget->tests_each)
        buffer_printf(line, " of each %s",
                      part                                            ? part
                      : test->spec && test->spec->kind < COLUMN_CLOCK ? "band"
                                                                      : "frame");
    else if (part || test->spec)
        buffer_printf(line, " of %s", part ? part : test->spec->name);
    if (process.length > 0)
        buffer_printf(line, " in %.*s", STR_ARG(process));
}

/* A configuration can narrow a check without anything on the command line to show it. */
static void add_range(const struct budget_context *context, struct buffer *line)
{
    const struct time_range range = context->scope.range;
    const enum unit unit = context->run->spec.time_unit;
    if (isinf(range.from) && isinf(range.to))
        buffer_add(line, STR("; whole run"));
    else
        buffer_printf(line, "; range %s to %s",
                      isinf(range.from) ? "the start" : format_time(range.from, unit).text,
                      isinf(range.to) ? "the end" : format_time(range.to, unit).text);
}

/* What came of testing one limit in one run or process. */
struct outcome {
    enum budget_result result;
    double excess;
    bool is_beside_the_point; /* if another process could be judged */
    struct str process;
    struct buffer text; /* whole lines, already safe */
};

/* `asked` has the range that the user chose. `process` is empty unless there are several. */
static struct outcome test_limit(struct test test, const struct budget_context *asked,
                                 struct str process)
{
    static const char *const verdicts[] = {
        [BUDGET_MET] = "ok", [BUDGET_UNPROVEN] = "unproven", [BUDGET_EXCEEDED] = "EXCEEDED"};
    const struct budget *budget = test.budget;
    const enum budget_result result = !measure_limit(&test)                   ? BUDGET_UNJUDGED
                                      : test.measured > test.allowed          ? BUDGET_EXCEEDED
                                      : asked->is_partial || test.is_in_doubt ? BUDGET_UNPROVEN
                                                                              : BUDGET_MET;
    struct buffer line = {0};
    if (result == BUDGET_UNJUDGED)
        buffer_printf(&line, "%s: cannot judge ", budget->place);
    else
        buffer_printf(&line, "%-*s", VERDICT_CELLS, verdicts[result]);
    add_subject(&test, process, &line);
    buffer_printf(&line, ": %s", buffer_text(&test.account));
    if (result != BUDGET_UNJUDGED)
        buffer_printf(&line, "; budget %s", budget->limits[test.kind].text);
    if (result != BUDGET_UNJUDGED && budget->frame && test.spec->is_rounded)
        buffer_add(&line, STR("; from rounded percentages"));
    if (result != BUDGET_UNJUDGED && test.may_count_twice)
        buffer_add(&line, STR("; small frames within each other may count twice"));
    add_range(asked, &line);

    struct outcome outcome = {result, test.measured - test.allowed, test.matches_nothing,
                              test.context->life.name};
    utf8_add_safe(&outcome.text, buffer_str(&line));
    buffer_add_char(&outcome.text, '\n');
    buffer_add(&outcome.text, buffer_str(&test.offenders));
    buffer_free(&test.offenders);
    buffer_free(&test.account);
    buffer_free(&line);
    return outcome;
}

static struct outcome test_life(const struct budget *budget, enum limit_kind kind,
                                const struct budget_context *asked, struct life life, bool names_it)
{
    struct budget_context context = *asked;
    context.run = life.lane;
    context.life = life;
    context.scope = life_scope(&life, asked->scope);
    context.scope.spacing = limit_is_on_growth(kind) ? context.scope.spacing : 0;
    const struct column_spec *spec = &asked->run->columns[asked->default_column]->spec;
    context.default_column = !spec->is_measured    ? run_column_named(life.lane, "live")
                             : asked->chose_column ? run_column_named(life.lane, spec->name)
                                                   : run_default_column(life.lane);
    struct outcome outcome =
        test_limit((struct test){budget, &context, kind}, asked, names_it ? life.name : STR(""));
    if (outcome.result == BUDGET_UNJUDGED && life_length(&life) < brief_seconds)
        outcome.is_beside_the_point = true;
    return outcome;
}

static bool is_of_each_process(const struct budget *budget, const struct budget_context *context)
{
    const size_t column = budget->column ? run_find_column(context->run, str_of(budget->column))
                                         : context->default_column;
    if (column == NO_COLUMN)
        return false;
    const struct column_spec *spec = &context->run->columns[column]->spec;
    return spec_is_of_one_process(spec) ||
           (spec->is_resident_memory && !budget->column && !context->chose_column &&
            !context->run->is_compilation);
}

/* The runtime's own census is taken only while the program computes, and of one process. */
static bool needs_second_look(const struct budget *budget, enum limit_kind kind,
                              const struct budget_context *context)
{
    return kind == LIMIT_PEAK && !budget->column && !budget->band && !budget->tests_each &&
           !context->chose_column && context->run->spec.is_in_mutator_time;
}

static size_t gather_outcomes(const struct budget *budget, enum limit_kind kind,
                              const struct budget_context *context, struct outcome **outcomes)
{
    struct lives lives = lives_within(context->run, context->scope.range);
    const bool is_of_each = lives.count > 0 && is_of_each_process(budget, context);
    size_t count = 0;
    *outcomes = xcalloc(lives.count + 1, sizeof **outcomes);
    if (!is_of_each)
        (*outcomes)[count++] = test_limit((struct test){budget, context, kind}, context, STR(""));
    for (size_t i = 0; i < lives.count && (is_of_each || needs_second_look(budget, kind, context));
         i++) {
        struct outcome outcome = test_life(budget, kind, context, lives.items[i], lives.count > 1);
        if (is_of_each ||
            (outcome.result == BUDGET_EXCEEDED && (*outcomes)[0].result != BUDGET_EXCEEDED))
            (*outcomes)[count++] = outcome;
        else
            buffer_free(&outcome.text);
    }
    free(lives.items);
    return count;
}

static int worst_first(const void *left, const void *right)
{
    const struct outcome *a = left;
    const struct outcome *b = right;
    if (a->is_beside_the_point != b->is_beside_the_point)
        return a->is_beside_the_point ? 1 : -1;
    /* One process that exceeds a limit decides it, whatever is not known of another. */
    if ((a->result == BUDGET_EXCEEDED) != (b->result == BUDGET_EXCEEDED))
        return a->result == BUDGET_EXCEEDED ? -1 : 1;
    return a->result != b->result ? ORDER(b->result, a->result) : ORDER(b->excess, a->excess);
}

enum budget_result budget_check(const struct budget *budget, const struct budget_context *given,
                                struct buffer *lines, struct buffer *errors)
{
    struct budget_context context = *given;
    context.scope = scope_for_budget(budget, given);
    context.whole = given->run;
    context.life = (struct life){given->run, {-INFINITY, INFINITY}, 0, STR("")};
    enum budget_result worst = BUDGET_MET;
    for (enum limit_kind kind = 0; kind < LIMIT_KINDS; kind++) {
        if (!budget->limits[kind].text)
            continue;
        struct outcome *outcomes;
        const size_t count = gather_outcomes(budget, kind, &context, &outcomes);
        sort_array(outcomes, count, sizeof *outcomes, worst_first);
        for (size_t i = 0; i < count; i++) {
            struct outcome *outcome = &outcomes[i];
            const struct budget_line line = {budget, kind, outcome->result, outcome->process,
                                             buffer_str(&outcome->text)};
            if ((i == 0 || (outcome->result != BUDGET_MET && !outcome->is_beside_the_point)) &&
                (!given->wants_line || given->wants_line(given->listener, &line)))
                buffer_add(outcome->result == BUDGET_UNJUDGED ? errors : lines,
                           buffer_str(&outcome->text));
            buffer_free(&outcome->text);
        }
        worst = MAX(worst, outcomes[0].result);
        free(outcomes);
    }
    return worst;
}

void budget_free(struct budget *budget)
{
    for (size_t i = 0; i < LIMIT_KINDS; i++)
        free(budget->limits[i].text);
    free(budget->place);
    free(budget->column);
    free(budget->band);
    free(budget->frame);
}
