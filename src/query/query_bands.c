/* What a query knows about bands: their roles, their order and the leak suspects. */
#include <stdlib.h>

#include "format/band_name.h"
#include "model/match.h"
#include "query/cache.h"

/* A live series with more than MANY_BANDS is judged and ranked less often than it changes. */
enum { MANY_BANDS = 400 };
/* Judging a band takes this many of the worker's steps. */
enum { BAND_STEPS = 150 };

static enum band_role role_of(const struct view *view, struct str name, bool is_matched)
{
    const enum band_mark mark = view_mark_of(view, name);
    if (view->alone)
        return str_is(name, view->alone) ? BAND_PLAIN : BAND_FILTERED_OUT;
    if (view->filter.source && !pattern_match(&view->filter, band_name_without_id(name), NULL, 0))
        return BAND_FILTERED_OUT;
    if (mark == MARK_HIDDEN)
        return BAND_HIDDEN;
    return mark == MARK_SELECTED || (is_matched && mark == MARK_NONE) ? BAND_SELECTED : BAND_PLAIN;
}

static void *find_roles(struct query *query, const void *main_series)
{
    const struct view *view = query->view;
    const struct series *series = main_series;
    struct band_roles *roles = xcalloc(1, sizeof *roles);
    roles->of_band = xcalloc(series->band_count, 1);
    roles->is_narrowed = view->alone || view->filter.source;

    bool *matched = xcalloc(series->band_count, sizeof *matched);
    bool awaits_match = false;
    for (size_t i = 0; i < view->selected.count; i++)
        awaits_match = match_bands(view->selected.items[i], series, matched) == 0 || awaits_match;
    for (size_t band = 0; band < series->band_count; band++) {
        const enum band_role role = role_of(view, series_band_name(series, band), matched[band]);
        roles->of_band[band] = (uint8_t)role;
        roles->selected_count += role == BAND_SELECTED;
        roles->hidden_count += role == BAND_HIDDEN;
    }
    roles->has_selection = !view->alone && (roles->selected_count > 0 || awaits_match);
    free(matched);
    return roles;
}

static void free_roles(void *roles)
{
    free(((struct band_roles *)roles)->of_band);
    free(roles);
}

const struct band_roles *query_roles(struct query *query)
{
    static const struct recipe recipe = {{.free = free_roles}, find_roles};
    const struct series *series = query_main_series(query);
    const struct job_key key = {query->view->pins.revision,
                                JOB_HASH(series->id, series->band_count)};
    return cache_get(query, &query->cache->roles, &recipe, key, series);
}

/* Changes with every sample; for a live series of many bands, a few dozen times a run. */
static uint64_t series_version(const struct query *query, const struct series *series)
{
    const bool lags =
        query->subject.is_live && !query->subject.waits && series->band_count > MANY_BANDS;
    return JOB_HASH(series->id, lags,
                    lags ? series->samples - series->sketch.open_samples : series->steps);
}

struct ranking {
    size_t *bands;
    size_t count;
};

static void *rank(struct query *query, const void *most)
{
    const struct series *series = query_main_series(query);
    const struct band_roles *roles = query_roles(query);
    struct ranking *ranking = xcalloc(1, sizeof *ranking);
    bool *eligible = xcalloc(series->band_count, sizeof *eligible);
    for (size_t band = 0; band < series->band_count; band++)
        eligible[band] = roles->of_band[band] != BAND_FILTERED_OUT;
    ranking->bands =
        rank_bands(series, query->view->order, eligible, *(const size_t *)most, &ranking->count);
    free(eligible);
    return ranking;
}

static void free_ranking(void *ranking)
{
    free(((struct ranking *)ranking)->bands);
    free(ranking);
}

const size_t *query_ranking(struct query *query, size_t most, size_t *count)
{
    static const struct recipe recipe = {{.free = free_ranking}, rank};
    const struct job_key key = {JOB_HASH(query->view->pins.revision, query->view->order, most),
                                series_version(query, query_main_series(query))};
    const struct ranking *ranking = cache_get(query, &query->cache->rankings, &recipe, key, &most);
    *count = ranking->count;
    return ranking->bands;
}

/* It goes through the names, since a moving range can replace the series while it pauses. */
struct judgement {
    struct query *query;
    size_t column;
    struct verdict verdict;
    name_id next_name;
    uint64_t serial;
};

struct judged_scope {
    struct query *query;
    struct scope scope;
    bool is_ungrouped;
};

static const struct series *fetch_series(void *context, size_t column)
{
    const struct judged_scope *judged = context;
    struct query *query = judged->query;
    if (!judged->is_ungrouped && query->run->birth_count < 2 && judged->scope.spacing == 0)
        return query_series(query, column);
    struct cached_range *cached = &query->cache->judged[2 * column + judged->is_ungrouped];
    if (cached->used_at != query->cache->updates)
        cached->result = range_series(&cached->query, query->run, column, judged->scope);
    cached->used_at = query->cache->updates;
    query->is_working = query->is_working || cached->query.is_working;
    return cached->result;
}

static struct evidence gather(struct query *query, size_t column, bool is_ungrouped)
{
    struct judged_scope judged = {query, query->scope, is_ungrouped};
    const struct life life = query_life(query);
    if (query->run->columns[column]->spec.is_measured)
        judged.scope = life_scope(&life, judged.scope);
    judged.scope.group = is_ungrouped ? GROUP_NONE : judged.scope.group;
    RESERVE(query->cache->judged, query->cache->judged_capacity, 2 * query->run->column_count);
    return evidence_gather(query->run, column, query->subject.is_live,
                           (struct series_source){fetch_series, &judged});
}

struct evidence query_evidence(struct query *query, size_t column)
{
    return gather(query, column, false);
}

struct evidence query_ungrouped_evidence(struct query *query, size_t column)
{
    return gather(query, column, true);
}

static void *begin_judging(struct query *query, const void *given_evidence)
{
    const struct evidence *evidence = given_evidence;
    struct judgement *judgement = xcalloc(1, sizeof *judgement);
    *judgement = (struct judgement){query, evidence->column, leak_begin(evidence),
                                    .serial = query->jobs_begun + 1};
    return judgement;
}

static bool judge(void *work)
{
    struct judgement *judgement = work;
    while (!judgement->verdict.why_not) {
        if (!worker_continues(BAND_STEPS))
            return false;
        /* The frame has already asked for this evidence, so the query only looks it up. */
        const struct evidence evidence = query_evidence(judgement->query, judgement->column);
        const struct series *series = evidence.series;
        size_t band = NO_BAND;
        while (series && band == NO_BAND && judgement->next_name < series->name_capacity)
            band = series_band_of(series, judgement->next_name++);
        if (band == NO_BAND || leak_why_not(&evidence))
            break;
        leak_judge_band(&judgement->verdict, &evidence, band);
    }
    leak_end(&judgement->verdict);
    return true;
}

static void free_judgement(void *judgement)
{
    verdict_free(&((struct judgement *)judgement)->verdict);
    free(judgement);
}

const struct verdict *query_verdict_on(struct query *query, const struct evidence *evidence,
                                       uint64_t *serial)
{
    static const struct recipe recipe = {{judge, free_judgement}, begin_judging};
    const struct job_key key = {
        evidence->column,
        JOB_HASH(evidence->series ? series_version(query, evidence->series) : 0, evidence->stage,
                 evidence->upper_bound ? evidence->upper_bound->steps : 0)};
    const struct judgement *judgement =
        cache_get(query, &query->cache->verdicts, &recipe, key, evidence);
    *serial = judgement ? judgement->serial : 0;
    return judgement ? &judgement->verdict : NULL;
}

const struct verdict *query_verdict(struct query *query)
{
    static const struct verdict none_yet;
    const struct evidence evidence = query_evidence(query, query->columns[0]);
    uint64_t serial;
    const struct verdict *verdict = query_verdict_on(query, &evidence, &serial);
    return verdict ? verdict : &none_yet;
}
