#include "chart/scene.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/match.h"
#include "chart/colours.h"
#include "model/band_name.h"

/* A few milliseconds' work. More are judged over several frames, and less often while live. */
enum { NAMES_JUDGED_EACH_FRAME = 1000 };

/* What a cached result was made from. */
struct stamp {
    uint64_t source;
    uint64_t revision;
    uint64_t settings;
    double time;
};

struct judgement {
    struct verdict verdict; /* stands until the next is whole */
    struct verdict next;
    struct stamp stamp;
    size_t names_done;
    uint64_t aim;
    bool is_under_way;
    bool wants_more;
};

struct scene_cache {
    struct lens lenses[MAX_COLUMNS + 1]; /* a launched program adds a column */
    struct call_lens range_lens;
    struct call_lens activity_lens;
    uint64_t aims; /* each lens does one piece of work for each */
    uint64_t looked_at[MAX_COLUMNS + 1];
    const struct series *series[MAX_COLUMNS + 1];
    uint64_t calls_looked_at;
    const struct calls *calls;

    struct band_roles roles;
    struct judgement judgement;
    struct stamp ranking_stamp;
    size_t *ranking;
    size_t ranked_count;
    struct stamp tree_stamp;
    struct tree *tree;
    struct stamp flame_stamp;
    struct tree *flame;
    struct stamp frames_stamp;
    struct frames frames;
    struct stamp matches_stamp;
    bool *matches;
    struct stamp comparison_stamp;
    struct summary summary;
    struct comparison comparison;
};

/* Renews the stamp, and says whether it had to. */
static bool is_outdated(struct stamp *kept, struct stamp now)
{
    const bool is_same = kept->source == now.source && kept->revision == now.revision &&
                         kept->settings == now.settings && kept->time == now.time;
    *kept = now;
    return !is_same;
}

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

double scene_sample_time(struct scene *scene)
{
    const struct series *series = scene_series(scene, scene->columns[0]);
    if (!scene->view->has_cursor || series->history.count == 0)
        return series->peak_time;
    return series->history.slices[history_nearest(&series->history, scene->view->cursor)].time;
}

static const struct calls *calls_in_range(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    if (cache->calls_looked_at != cache->aims)
        cache->calls = call_lens_calls(&cache->range_lens, scene->run, scene->query);
    cache->calls_looked_at = cache->aims;
    return cache->calls;
}

static struct stamp tree_stamp(struct scene *scene)
{
    const uint64_t settings = 2 * scene->columns[0] + (scene->view->group != GROUP_NONE);
    if (scene_is_tree(scene))
        return (struct stamp){calls_in_range(scene)->id, calls_in_range(scene)->revision, settings,
                              0};
    const struct series *series = scene->run->columns[scene->columns[0]]->series;
    return (struct stamp){series->id, series->steps > 0, settings, scene_sample_time(scene)};
}

static struct tree *make_tree(struct scene *scene, size_t column, bool keeps_threads)
{
    if (!scene_is_tree(scene))
        return tree_from_sample(scene->run, column, scene_sample_time(scene));
    const struct tree_options options = {scene->view->group != GROUP_NONE, keeps_threads};
    return tree_from_calls(scene->run, calls_in_range(scene), column, options);
}

struct tree *scene_new_tree(struct scene *scene, size_t column)
{
    return make_tree(scene, column, false);
}

const struct tree *scene_tree(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    if (is_outdated(&cache->tree_stamp, tree_stamp(scene))) {
        tree_free(cache->tree);
        cache->tree = make_tree(scene, scene->columns[0], false);
    }
    return cache->tree;
}

const struct tree *scene_flame(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    const struct view *view = scene->view;
    struct stamp stamp = tree_stamp(scene);
    stamp.settings = (stamp.settings * SORT_KINDS + view->order) * 2 + view->is_inverted;
    if (!is_outdated(&cache->flame_stamp, stamp))
        return cache->flame;

    tree_free(cache->flame);
    cache->flame = make_tree(scene, scene->columns[0], true);
    if (view->is_inverted) {
        struct tree *upright = cache->flame;
        cache->flame = tree_inverted(upright);
        tree_free(upright);
    }
    if (view->order == SORT_SIZE || view->order == SORT_NAME)
        tree_order(cache->flame, view->order == SORT_NAME ? TREE_BY_NAME : TREE_BY_SIZE);
    return cache->flame;
}

const struct frames *scene_frames(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    const enum band_order order = scene->view->order;
    struct stamp stamp = tree_stamp(scene);
    stamp.settings = stamp.settings * SORT_KINDS + order;
    if (is_outdated(&cache->frames_stamp, stamp)) {
        frames_free(&cache->frames);
        cache->frames = frames_of(scene_tree(scene));
        if (order != SORT_SIZE)
            frames_sort(&cache->frames, order == SORT_NAME ? FRAMES_BY_NAME : FRAMES_BY_SELF);
    }
    return &cache->frames;
}

const bool *scene_matches(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    const struct view *view = scene->view;
    const struct names *names = &scene->run->names;
    if (!view->filter.source &&
        (view->selected.count == 0 || str_all_digits(str_of(view->selected.items[0]))))
        return NULL;
    if (!is_outdated(&cache->matches_stamp,
                     (struct stamp){names->count + 1, view->pins.revision, 0, 0}))
        return cache->matches;

    free(cache->matches);
    cache->matches = xcalloc(names->count, sizeof *cache->matches);
    name_id *ids = xcalloc(names->count, sizeof *ids);
    for (name_id id = 0; id < names->count; id++) {
        ids[id] = id;
        cache->matches[id] =
            view->filter.source && pattern_match(&view->filter, names_text(names, id), NULL, 0);
    }
    for (size_t i = 0; i < view->selected.count && !view->filter.source; i++)
        match_names(view->selected.items[i], names, ids, names->count, cache->matches);
    free(ids);
    return cache->matches;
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
        series ? (struct stamp){series->id, series->steps, 0, 0} : tree_stamp(scene);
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
