#include "compare/measure.h"

#include <math.h>
#include <stdlib.h>

#include "compare/align.h"
#include "compare/budget_each.h"
#include "compare/leak_count.h"
#include "compare/peak_bound.h"
#include "compare/subjects.h"
#include "format/placed_name.h"
#include "leaks/leak.h"
#include "model/match.h"
#include "model/sample_walk.h"

/* Adds the matching bands of a column into one. NULL if none match and the budget needs one. */
static struct series *summed_bands(struct run *run, size_t column, const struct budget *budget,
                                   struct time_range range)
{
    const struct series *source = run->columns[column]->series;
    bool *marks = xcalloc(source->band_count, sizeof *marks);
    const char *word = budget->band;
    if (word && match_bands(word, source, marks) == 0 && !budget->is_optional) {
        free(marks);
        return NULL;
    }

    const name_id name = 0;
    struct series *summed = series_new(source->names, NULL, source->history.is_flow, 0);
    struct sample_walk walk = walk_begin(run, column, range, GROUP_NONE);
    for (struct sample sample; walk_next(&walk, &sample);) {
        int64_t sum = 0;
        for (size_t i = 0; i < sample.count; i++) {
            if (!word || marks[series_band_of(source, sample.keys[i])])
                sum = add_saturating(sum, sample.values[i]);
        }
        if (!sample.is_bracket)
            series_add(summed,
                       &(struct sample){sample.time, sum, sample.places, .count = 1, &name, &sum});
    }
    walk_end(&walk);
    free(marks);
    return summed;
}

/* Whether it tests a peak of the live bytes, which snapshots alone cannot show to be low. */
static bool is_bounded(const struct test *test)
{
    return (test->kind == LIMIT_PEAK || test->kind == LIMIT_OVER_BASELINE) &&
           (test->spec->is_of_snapshots || strcmp(test->spec->name, "live-kinds") == 0);
}

static struct series *own_sum(struct test *test, size_t column)
{
    struct series *series =
        summed_bands(test->context->run, column, test->budget, test->context->scope.range);
    if (!series) {
        limit_fail_to_match(test);
    } else if (series->samples == 0 && !is_bounded(test)) {
        fail(&test->account, "too few samples: there are none");
        series_free(series);
        return NULL;
    }
    return series;
}

static void describe_amount(struct test *test, struct decimal amount)
{
    test->measured = decimal_value(amount);
    buffer_printf(&test->account, "%s (%s)", format_amount(test->measured, test->spec->unit).text,
                  format_decimal(amount).text);
}

static bool measure_peak(struct test *test, struct decimal *peak)
{
    struct series *series = own_sum(test, test->column);
    if (!series)
        return false;
    *peak = (struct decimal){series->peak, series->places};
    series_free(series);
    return true;
}

static bool measure_growth(struct test *test)
{
    const struct run *run = test->context->run;
    const size_t column = evidence_column(run, test->column);
    const struct column_spec *spec = &run->columns[column]->spec;
    struct series *series = own_sum(test, column);
    if (!series)
        return false;
    const bool is_judged = limit_has_rates(test, spec, series->samples);
    if (is_judged) {
        test->measured = leak_floor_rate(series, 0);
        buffer_printf(&test->account, "%s%s",
                      format_rate(test->measured, spec->unit, run->spec.time_unit).text,
                      run_own_rate(run, column, 0).label);
    }
    series_free(series);
    return is_judged;
}

static struct leak_question question_of(struct test *test)
{
    return (struct leak_question){test->context->run,        test->column,
                                  test->context->scope,      test->budget->band,
                                  test->budget->is_optional, test->context->is_live,
                                  &test->matches_nothing};
}

static bool count_leaks(struct test *test)
{
    const struct leak_question question = question_of(test);
    size_t count = 0;
    const bool is_judged = (test->kind == LIMIT_SUSPECTS ? count_suspects : count_findings)(
        &question, &count, &test->account);
    test->measured = (double)count;
    test->allowed = test->budget->limits[test->kind].quantity.value;
    return is_judged;
}

/* False if no frame matches. */
static bool frame_cost(struct run *run, size_t column, struct test *test, struct decimal *cost)
{
    struct tree *tree = tree_in_scope(run, column, test->context->scope);
    struct frames frames = frames_of(tree);
    bool *marks = xcalloc(frames.count, sizeof *marks);
    bool *marked_names = xcalloc(run->names.count, sizeof *marked_names);
    const char *word = test->budget->frame;
    const size_t matches = word ? match_frames(word, &run->names, &frames, marks) : 1;
    if (matches > 1 && tree->small_count > 0 && test->kind != LIMIT_SELF)
        test->may_count_twice = true;

    int64_t self = 0;
    for (size_t i = 0; i < frames.count; i++) {
        marked_names[frames.items[i].name] = marks[i] || !word;
        self = add_saturating(self, marks[i] || !word ? frames.items[i].self : 0);
    }
    *cost = (struct decimal){
        test->kind == LIMIT_SELF ? self : frames_covered(tree, marked_names, run->names.count),
        tree->places};
    free(marked_names);
    free(marks);
    frames_free(&frames);
    tree_free(tree);
    return matches > 0 || test->budget->is_optional;
}

static bool measure_amount(struct test *test, struct decimal *amount)
{
    struct run *run = test->context->run;
    if (!column_is_tree(run->columns[test->column]))
        return measure_peak(test, amount);
    if (!run_column_has_data(run, test->column))
        return fail(&test->account, "the profile has no frames");
    return frame_cost(run, test->column, test, amount) || limit_fail_to_match(test);
}

/* A summary has only each band's own peak, so there several matches add their peaks. */
static double saved_amount(const struct summary *summary, const char *word)
{
    if (!word)
        return decimal_value(summary->whole);
    bool *marks = xcalloc(summary->names.count, sizeof *marks);
    match_names(word, &summary->names, NULL, summary->names.count, marks);
    double sum = 0;
    for (size_t i = 0; i < summary->names.count; i++)
        sum += marks[i] ? decimal_value(summary->measures[i].whole) : 0;
    free(marks);
    return sum;
}

/* Finds commands in the baseline even if their lines have moved. False for other frames. */
static bool moved_amount(const struct test *test, const struct summary *before, double *amount)
{
    const struct budget_context *context = test->context;
    struct subjects now =
        subjects_of_frames(context->run, test->column, context->scope, test->budget->frame);
    struct placed_name placed;
    bool are_commands = now.count > 0 && !now.are_of_class;
    for (size_t i = 0; i < now.count; i++)
        are_commands = are_commands && placed_name_read(now.items[i].name, &placed);
    struct summary aligned = {0};
    if (are_commands)
        *amount = saved_amount(align_commands(before, &now.all, &aligned), test->budget->frame);
    summary_free(&aligned);
    subjects_free(&now);
    return are_commands;
}

/* What the baseline lacks was zero in it. */
static bool baseline_amount(struct test *test, double *amount)
{
    struct baseline *baseline = test->context->baseline;
    const struct summary *summary = limit_baseline(test);
    if (!summary)
        return false;

    const char *word = summary->is_tree ? test->budget->frame : test->budget->band;
    const size_t column = baseline_column(baseline, test->spec);
    if (word && summary->is_tree && moved_amount(test, summary, amount))
        return true;
    if (!word || !baseline->run) {
        *amount = saved_amount(summary, word);
    } else if (summary->is_tree) {
        struct decimal cost;
        *amount = frame_cost(baseline->run, column, test, &cost) ? decimal_value(cost) : 0;
    } else {
        struct series *series =
            summed_bands(baseline->run, column, test->budget, test->context->scope.range);
        *amount = series ? series_value(series, series->peak) : 0;
        series_free(series);
    }
    return true;
}

static bool measure_rise(struct test *test)
{
    struct decimal now = {0};
    double before = 0;
    if (!baseline_amount(test, &before) || !measure_amount(test, &now) || !limit_read_rise(test))
        return false;
    test->measured = decimal_value(now) - before;
    test->allowed = limit_allowed_rise(test, before);
    limit_describe_rise(before, decimal_value(now), test->spec->unit, &test->account);
    return true;
}

static bool matches_any(const struct run *run, size_t column, const char *word)
{
    const struct series *series = run->columns[column]->series;
    bool *marks = series ? xcalloc(series->band_count, sizeof *marks) : NULL;
    const bool matches = series && match_bands(word, series, marks) > 0;
    free(marks);
    return matches;
}

/* A peak of a GHC heap is of its live bytes, even if there was no time or room for a snapshot. */
static size_t default_column(const struct test *test)
{
    const struct budget_context *context = test->context;
    const size_t live = run_column_named(context->run, "live-bound") != NO_COLUMN
                            ? run_column_named(context->run, "live")
                            : NO_COLUMN;
    return test->kind == LIMIT_PEAK && live != NO_COLUMN && !context->chose_column &&
                   context->default_column != NO_COLUMN &&
                   context->run->columns[context->default_column]->spec.is_measured
               ? live
               : context->default_column;
}

/* A band that is no owner may be a kind of object. */
static bool choose_column(struct test *test)
{
    const struct run *run = test->context->run;
    const struct budget *budget = test->budget;
    test->column =
        budget->column ? run_find_column(run, str_of(budget->column)) : default_column(test);
    if (test->column == NO_COLUMN) {
        fail(&test->account,
             "there is no column \"%s\"; there are: ", budget->column ? budget->column : "");
        run_list_columns(run, &test->account);
        return false;
    }
    const size_t kinds = run_column_to_group(run, test->column, GROUP_NAME);
    if (budget->band && !matches_any(run, test->column, budget->band) &&
        matches_any(run, kinds, budget->band))
        test->column = kinds;
    test->spec = &run->columns[test->column]->spec;
    /* A budget for a heap or a compiler's profile must not be tested on what stands in for it. */
    if (!budget->column && !test->context->chose_column && test->spec->is_resident_memory &&
        test->kind != LIMIT_FINDINGS &&
        (run->is_compilation || run_column_named(run, "census") != NO_COLUMN))
        return fail(&test->account, "there is no %s; to test resident memory, add `column: rss`",
                    run->is_compilation ? "profile" : "census");
    const bool needs_tree = budget->frame || test->kind >= LIMIT_TOTAL;
    const bool needs_series = budget->band || test->kind <= LIMIT_FINDINGS;
    if (column_is_tree(run->columns[test->column]))
        return !needs_series ||
               fail(&test->account, "this is a call profile; use `frame` and `total`");
    return !needs_tree || fail(&test->account, "this profile has no frames; use `band` and `peak`");
}

/*
 * Whether the word means spans that --group detail names after their subjects, as "Source" means
 * all of clang's headers. The exact name of a detailed frame means that frame.
 */
static bool names_plain_frames(const struct run *run, const char *word)
{
    const struct paths *stacks = &run->calls->stacks;
    const name_id exact = names_find(&run->names, str_of(word));
    name_id *ids = xcalloc(stacks->count, sizeof *ids);
    bool *is_renamed = xcalloc(stacks->count, sizeof *is_renamed);
    bool *marks = xcalloc(stacks->count, sizeof *marks);
    size_t count = 0;
    bool is_detailed_name = false;
    for (size_t i = 1; i < stacks->count; i++) {
        const struct path path = stacks->items[i];
        if (path.class == THREAD_CLASS)
            continue;
        is_detailed_name = is_detailed_name || (path.name == exact && path.variant != 0);
        is_renamed[count] = path.variant != 0;
        ids[count] = plain_name_of(path);
        count += ids[count] != NO_NAME;
    }
    match_names(word, &run->names, ids, count, marks);
    bool matches = false;
    for (size_t i = 0; i < count; i++)
        matches = matches || (marks[i] && is_renamed[i]);
    free(marks);
    free(is_renamed);
    free(ids);
    return matches && !is_detailed_name;
}

struct scope scope_for_budget(const struct budget *budget, const struct budget_context *context)
{
    const struct run *run = context->run;
    struct scope scope = context->scope;
    if (!budget->frame)
        return scope;
    if (run->spec.idle_frame && strcmp(budget->frame, run->spec.idle_frame) == 0)
        scope.counts_idle = true;
    if (scope.group == GROUP_DETAIL && run_has_detail(run) && !budget->tests_each &&
        names_plain_frames(run, budget->frame))
        scope.group = GROUP_NONE;
    /* The kinds from declarations on, such as "header", exist only in detail. */
    for (enum frame_kind kind = FRAME_DECLARATION; kind < FRAME_KINDS; kind++) {
        if (budget->tests_each && scope.group == GROUP_NONE && run_has_detail(run) &&
            strcmp(budget->frame, frame_kind_names[kind]) == 0)
            scope.group = GROUP_DETAIL;
    }
    return scope;
}

static bool measure(struct test *test)
{
    struct decimal amount = {0};
    if (test->budget->tests_each)
        return budget_measure_each(test);
    if (test->kind == LIMIT_GROWTH)
        return measure_growth(test);
    if (test->kind == LIMIT_SUSPECTS || test->kind == LIMIT_FINDINGS)
        return count_leaks(test);
    if (test->kind == LIMIT_OVER_BASELINE)
        return measure_rise(test);
    if (!limit_read(test, test->spec->unit) || !measure_amount(test, &amount))
        return false;
    describe_amount(test, amount);
    return true;
}

static void bound_peak(struct test *test)
{
    const struct budget_context *context = test->context;
    const struct peak_bound bound =
        peak_bound_of(context->whole, &context->life, context->scope.range);
    const bool is_of_part = test->budget->band || test->budget->tests_each;
    double unseen = bound.unseen;
    if (test->kind == LIMIT_OVER_BASELINE)
        unseen = MAX(unseen - FORGIVEN_RISE_BYTES, 0);
    else if (!is_of_part)
        unseen = MAX(bound.whole - test->measured, 0);
    test->is_in_doubt = test->measured + unseen > test->allowed;
    if (test->measured > test->allowed)
        return;
    if (isinf(unseen))
        buffer_add(&test->account, STR(", but nothing bounds it between snapshots"));
    else if (test->kind == LIMIT_PEAK && !test->budget->tests_each)
        buffer_printf(&test->account,
                      test->is_in_doubt ? ", but up to %s may have come and gone between snapshots"
                                        : ", and at most %s between snapshots",
                      format_amount(test->measured + unseen, UNIT_BYTES).text);
    else if (test->is_in_doubt)
        buffer_printf(&test->account, ", but %s more may have come and gone between snapshots",
                      format_amount(unseen, UNIT_BYTES).text);
}

/* Growth that it is too early to tell of may yet exceed the limit. */
static void weigh_doubts(struct test *test)
{
    const struct leak_question question = question_of(test);
    const double limit = test->budget->limits[test->kind].quantity.value;
    const struct doubted doubted = count_doubted(&question);
    test->is_in_doubt = test->kind == LIMIT_GROWTH ? doubted.fastest > limit
                        : test->kind == LIMIT_SUSPECTS
                            ? (double)doubted.unsuspected + test->measured > limit
                            : (double)doubted.count + test->measured > limit;
    if (doubted.count > 0 && (test->is_in_doubt || test->kind == LIMIT_FINDINGS))
        buffer_printf(&test->account, " (and %zu too early to tell: %s)", doubted.count,
                      doubted.first.text);
}

bool measure_limit(struct test *test)
{
    if (!choose_column(test) || !measure(test))
        return false;
    if (is_bounded(test))
        bound_peak(test);
    else if (limit_is_on_growth(test->kind))
        weigh_doubts(test);
    return true;
}
