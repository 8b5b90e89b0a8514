/* What a scene keeps between frames. Private to the scene_*.c files. */
#ifndef HEAPTOP_CHART_SCENE_CACHE_H
#define HEAPTOP_CHART_SCENE_CACHE_H

#include "chart/scene.h"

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
static inline bool is_outdated(struct stamp *kept, struct stamp now)
{
    const bool is_same = kept->source == now.source && kept->revision == now.revision &&
                         kept->settings == now.settings && kept->time == now.time;
    *kept = now;
    return !is_same;
}

/* Changes whenever scene_tree would. */
struct stamp scene_tree_stamp(struct scene *scene);

#endif
