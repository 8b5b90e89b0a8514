/* A scene's trees: of its calls, or of one heap sample's stacks. */
#include <stdlib.h>

#include "analysis/match.h"
#include "chart/scene_cache.h"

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

struct stamp scene_tree_stamp(struct scene *scene)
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
    if (is_outdated(&cache->tree_stamp, scene_tree_stamp(scene))) {
        tree_free(cache->tree);
        cache->tree = make_tree(scene, scene->columns[0], false);
    }
    return cache->tree;
}

const struct tree *scene_flame(struct scene *scene)
{
    struct scene_cache *cache = scene->cache;
    const struct view *view = scene->view;
    struct stamp stamp = scene_tree_stamp(scene);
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
    struct stamp stamp = scene_tree_stamp(scene);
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
