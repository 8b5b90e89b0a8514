#include "chart/scene.h"

#include <math.h>
#include <stdlib.h>

#include "chart/colours.h"
#include "chart/scene_cache.h"

static void forget_run(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    if (!cache)
        return;
    for (size_t i = 0; i < COUNT_OF(cache->lenses); i++)
        lens_free(&cache->lenses[i]);
    call_lens_free(&cache->range_lens);
    call_lens_free(&cache->activity_lens);
    free(cache->roles.of_band);
    verdict_free(&cache->judgement.verdict);
    verdict_free(&cache->judgement.next);
    free(cache->ranking);
    tree_free(cache->tree);
    tree_free(cache->flame);
    frames_free(&cache->frames);
    free(cache->matches);
    summary_free(&cache->summary);
    comparison_free(&cache->comparison);
    free(cache);
    scene->cache = NULL;
}

void scene_free(struct scene *scene)
{
    forget_run(scene);
    colour_memory_free(scene->colours);
    buffer_free(&scene->column_error);
    free(scene->zoom.names);
    free(scene->focused_frame.names);
}

static void choose_column(struct scene *scene, size_t column)
{
    for (size_t i = 0; i < scene->column_count; i++) {
        if (scene->columns[i] == column)
            return;
    }
    if (scene->column_count < MAX_COLUMNS)
        scene->columns[scene->column_count++] = column;
}

static void choose_spelt(struct scene *scene, struct str spelling)
{
    const struct run *run = scene->run;
    const size_t column = run_find_column(run, spelling);
    if (column != NO_COLUMN) {
        choose_column(scene, column);
    } else if (str_is(spelling, "all")) {
        for (size_t i = 0; i < run->column_count; i++) {
            if (!run->columns[i]->spec.hidden)
                choose_column(scene, i);
        }
    } else if (scene->column_error.length == 0) {
        buffer_printf(&scene->column_error, "there is no column \"%.*s\"; the columns are ",
                      STR_ARG(spelling));
        run_list_columns(run, &scene->column_error);
    }
}

static void choose_columns(struct scene *scene)
{
    const struct words *spellings = &scene->view->columns;
    scene->column_count = 0;
    buffer_truncate(&scene->column_error, 0);
    if (run_default_column(scene->run) == NO_COLUMN)
        return;
    for (size_t i = 0; i < spellings->count; i++) {
        /* A name may itself contain a comma. */
        struct str rest = str_of(spellings->items[i]);
        if (run_find_column(scene->run, rest) != NO_COLUMN)
            choose_spelt(scene, rest);
        else
            while (rest.length > 0)
                choose_spelt(scene, str_trim(str_cut(&rest, ',')));
    }
    /* Where there are no bands, a number among the operands means a column. */
    for (size_t i = 0; i < scene->view->selected.count && !run_has_bands(scene->run); i++) {
        const struct str word = str_of(scene->view->selected.items[i]);
        if (str_all_digits(word) ||
            (!scene->run->calls && run_find_column(scene->run, word) != NO_COLUMN))
            choose_spelt(scene, word);
    }
    if (scene->column_count == 0)
        choose_column(scene, run_default_column(scene->run));

    double max;
    const enum unit unit = scene->view->is_percent ? UNIT_PERCENT : scene_spec(scene)->unit;
    if (scene->column_error.length == 0 && !quantity_in_unit(scene->view->max, unit, &max))
        buffer_printf(&scene->column_error, "--max does not fit a scale whose unit is %s",
                      unit_name(unit));
}

static void find_extent(struct scene *scene)
{
    const struct run *run = scene->run;
    struct time_range extent = {INFINITY, -INFINITY};
    for (size_t i = 0; i < scene->column_count; i++) {
        const struct series *series = run->columns[scene->columns[i]]->series;
        if (series && series->samples > 0) {
            extent =
                (struct time_range){MIN(extent.from, series->start), MAX(extent.to, series->end)};
        } else if (!series && calls_have_clock(run->calls) &&
                   run->calls->start <= run->calls->end) {
            extent.from = MIN(extent.from, (double)run->calls->start / NANOSECONDS_PER_SECOND);
            extent.to = MAX(extent.to, (double)run->calls->end / NANOSECONDS_PER_SECOND);
        }
    }
    scene->extent = extent.from <= extent.to ? extent : (struct time_range){0, 0};
    if (scene->subject.is_replaying)
        scene->extent.to = CLAMP(scene->subject.horizon, scene->extent.from, scene->extent.to);
}

void scene_aim(struct scene *scene, struct subject subject)
{
    const struct view *view = scene->view;
    if (!scene->cache || scene->run_id != subject.run->id) {
        forget_run(scene);
        scene->cache = xcalloc(1, sizeof *scene->cache);
        scene->run_id = subject.run->id;
        scene->focus = NO_NAME;
        scene->zoom.length = scene->focused_frame.length = 0;
    }
    scene->cache->aims++;
    scene->subject = subject;
    scene->run = subject.run;
    choose_columns(scene);
    find_extent(scene);

    scene->query =
        (struct lens_query){view->range, view->group, subject.is_replaying, subject.waits};
    if (subject.is_replaying)
        scene->query.range.to = MIN(view->range.to, subject.horizon);
    const double window_start = MIN(scene->extent.to, view->range.to) - view->window;
    if (view->window > 0 && window_start > scene->extent.from)
        scene->query.range.from = MAX(view->range.from, window_start);
}

bool scene_is_working(const struct scene *scene)
{
    const struct scene_cache *cache = scene->cache;
    const struct baseline *baseline = scene->subject.baseline;
    for (size_t i = 0; i < scene->run->column_count; i++) {
        const bool is_working = scene->run->columns[i]->series ? cache->lenses[i].is_working
                                                               : cache->activity_lens.is_working;
        if (cache->looked_at[i] == cache->aims && is_working)
            return true;
    }
    return (cache->judgement.aim == cache->aims && cache->judgement.wants_more) ||
           (cache->calls_looked_at == cache->aims && cache->range_lens.is_working) ||
           (baseline && (baseline->lens.is_working || baseline->call_lens.is_working));
}

bool scene_has_data(const struct scene *scene)
{
    for (size_t i = 0; i < scene->column_count; i++) {
        if (run_column_has_data(scene->run, scene->columns[i]))
            return true;
    }
    return false;
}

bool scene_is_tree(const struct scene *scene)
{
    return scene->column_count > 0 && column_is_tree(scene->run->columns[scene->columns[0]]);
}

bool scene_can_show(const struct scene *scene, enum view_kind kind)
{
    switch (kind) {
    case VIEW_GRAPH:
        return !scene_is_tree(scene) || run_has_call_times(scene->run);
    case VIEW_FLAME:
        return scene_is_tree(scene) || (scene->column_count > 0 && scene_spec(scene)->has_stacks);
    case VIEW_CHANGES:
        return baseline_is_set(scene->subject.baseline);
    default:
        return kind != VIEW_DEFAULT;
    }
}

enum view_kind scene_kind(const struct scene *scene)
{
    if (scene_can_show(scene, scene->view->kind))
        return scene->view->kind;
    return scene_is_tree(scene) ? VIEW_FLAME : VIEW_GRAPH;
}

const struct series *scene_series(struct scene *scene, size_t column)
{
    struct scene_cache *cache = scene->cache;
    if (cache->looked_at[column] == cache->aims)
        return cache->series[column];
    const struct series *series = NULL;
    if (scene->run->columns[column]->series)
        series = lens_look(&cache->lenses[column], scene->run, column, scene->query);
    else if (column == scene->columns[0] && run_has_call_times(scene->run))
        series = call_lens_activity(&cache->activity_lens, scene->run, column, scene->query);
    cache->looked_at[column] = cache->aims;
    return cache->series[column] = series;
}

/* A replay and a moving window hide nothing of the baseline's future. */
static struct lens_query baseline_query(const struct scene *scene)
{
    struct lens_query query = scene->query;
    query.range.to = scene->view->range.to;
    query.hides_future = false;
    if (scene->view->window > 0)
        query.range.to = MIN(query.range.to, scene->extent.to);
    return query;
}

const struct comparison *scene_comparison(struct scene *scene, struct buffer *error)
{
    struct scene_cache *cache = scene->cache;
    struct baseline *baseline = scene->subject.baseline;
    if (!baseline_is_set(baseline) || scene->column_count == 0)
        return NULL;
    const struct summary *before =
        baseline_summary(baseline, scene_spec(scene), baseline_query(scene), error);
    if (!before)
        return NULL;

    const struct series *series =
        scene_is_tree(scene) ? NULL : scene_series(scene, scene->columns[0]);
    struct stamp stamp =
        series ? (struct stamp){series->id, series->steps, 0, 0} : scene_tree_stamp(scene);
    stamp.time = (double)before->id;
    if (is_outdated(&cache->comparison_stamp, stamp)) {
        summary_free(&cache->summary);
        comparison_free(&cache->comparison);
        cache->summary = series ? summary_of_series(scene_spec(scene), series)
                                : summary_of_tree(scene_spec(scene), scene_tree(scene));
        cache->comparison = compare(before, &cache->summary);
    }
    return &cache->comparison;
}

const struct series *scene_baseline_series(struct scene *scene)
{
    struct baseline *baseline = scene->subject.baseline;
    if (!baseline_is_set(baseline) || scene_is_tree(scene) || baseline->run == scene->run)
        return NULL;
    const size_t column = baseline_column(baseline, scene_spec(scene));
    return column == NO_COLUMN
               ? NULL
               : lens_look(&baseline->lens, baseline->run, column, baseline_query(scene));
}
