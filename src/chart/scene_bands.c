/* A scene's findings about bands: their roles, their order and the leak suspects. */
#include <stdlib.h>

#include "analysis/match.h"
#include "chart/scene_cache.h"
#include "model/band_name.h"

/* A few milliseconds' work. More are judged over several frames, and less often while live. */
enum { NAMES_JUDGED_EACH_FRAME = 400 };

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

const struct band_roles *scene_roles(struct scene *scene, const struct series *series)
{
    const struct view *view = scene->view;
    struct band_roles *roles = &scene->cache->roles;
    if (roles->series_id == series->id && roles->view_revision == view->pins.revision &&
        roles->band_count == series->band_count)
        return roles;

    free(roles->of_band);
    *roles = (struct band_roles){
        .of_band = xcalloc(series->band_count, 1),
        .is_narrowed = view->alone || view->filter.source,
        .series_id = series->id,
        .view_revision = view->pins.revision,
        .band_count = series->band_count,
    };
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

/* Moves with every sample; for a live series of many bands, a few dozen times a run. */
static uint64_t lagging_revision(const struct scene *scene, const struct series *series)
{
    if (!scene->subject.is_live || scene->subject.waits ||
        series->band_count <= NAMES_JUDGED_EACH_FRAME)
        return series->steps;
    return series->samples - series->sketch.open_samples;
}

/* Names outlast any one series, so a judgement goes on by name while the range moves under it. */
const struct verdict *scene_verdict(struct scene *scene)
{
    struct judgement *judgement = &scene->cache->judgement;
    if (judgement->aim == scene->cache->aims)
        return &judgement->verdict;
    judgement->aim = scene->cache->aims;

    const size_t column = leak_judged_column(scene->run, scene->columns[0]);
    const struct series *series = scene_is_tree(scene) ? NULL : scene_series(scene, column);
    const bool is_large =
        series && series->band_count > NAMES_JUDGED_EACH_FRAME && !scene->subject.waits;
    const struct stamp stamp = {series ? series->id : UINT64_MAX,
                                series ? lagging_revision(scene, series) : 0, column, 0};
    if (judgement->is_under_way && (!is_large || judgement->stamp.settings != column)) {
        judgement->is_under_way = false;
        judgement->stamp = (struct stamp){0};
    }

    if (!judgement->is_under_way && is_outdated(&judgement->stamp, stamp)) {
        verdict_free(&judgement->next);
        judgement->next = leak_begin(&scene->run->columns[column]->spec, series);
        judgement->names_done = 0;
        judgement->is_under_way = true;
    }
    judgement->wants_more = false;
    if (!judgement->is_under_way)
        return &judgement->verdict;

    const size_t to = is_large ? judgement->names_done + NAMES_JUDGED_EACH_FRAME : SIZE_MAX;
    if (!is_large || !scene_is_working(scene)) {
        leak_judge_names(&judgement->next, series, judgement->names_done, to);
        judgement->names_done = to;
    }
    if (judgement->names_done >= scene->run->names.count) {
        verdict_free(&judgement->verdict);
        judgement->verdict = judgement->next;
        judgement->next = (struct verdict){0};
        judgement->is_under_way = false;
    }
    judgement->wants_more = is_large;
    return &judgement->verdict;
}

const size_t *scene_ranking(struct scene *scene, const struct series *series, size_t most,
                            size_t *count)
{
    struct scene_cache *cache = scene->cache;
    const struct view *view = scene->view;
    const struct stamp stamp = {series->id, lagging_revision(scene, series),
                                view->pins.revision * SORT_KINDS + view->order, (double)most};
    if (is_outdated(&cache->ranking_stamp, stamp)) {
        const struct band_roles *roles = scene_roles(scene, series);
        bool *eligible = xcalloc(series->band_count, sizeof *eligible);
        for (size_t band = 0; band < series->band_count; band++)
            eligible[band] = roles->of_band[band] != BAND_FILTERED_OUT;
        free(cache->ranking);
        cache->ranking = rank_bands(series, view->order, eligible, most, &cache->ranked_count);
        free(eligible);
    }
    *count = cache->ranked_count;
    return cache->ranking;
}
