/*
 * A view applied to a run. Everything that is drawn or written asks the scene for its numbers. They
 * are worked out when first wanted, and kept until the run or the view changes.
 */
#ifndef HEAPTOP_CHART_SCENE_H
#define HEAPTOP_CHART_SCENE_H

#include "analysis/baseline.h"
#include "analysis/leak.h"
#include "chart/style.h"
#include "chart/view.h"

struct subject {
    struct run *run;
    const char *name;  /* of the input */
    const char *state; /* such as "live"; may be NULL */
    const char *place; /* such as "run 2/3"; may be NULL */
    bool is_live;
    bool is_replaying;
    double horizon;            /* of a replay */
    bool waits;                /* for exact figures, however long they take */
    struct baseline *baseline; /* may be NULL */
};

enum band_role { BAND_PLAIN, BAND_SELECTED, BAND_HIDDEN, BAND_FILTERED_OUT };

struct band_roles {
    uint8_t *of_band;
    size_t selected_count;
    size_t hidden_count;
    bool has_selection; /* even if nothing matches it yet */
    bool is_narrowed;   /* to one band or by a filter */

    uint64_t series_id;
    uint64_t view_revision;
    size_t band_count;
};

/* The names from the root down to a frame, which survive the tree's being built again. */
struct trail {
    name_id *names;
    size_t length;
    size_t capacity;
};

/* Set the first two members and zero the rest. */
struct scene {
    const struct view *view;
    const struct style *style;

    struct subject subject;
    struct run *run;
    uint64_t run_id;
    size_t columns[MAX_COLUMNS]; /* chosen; the first is the main one */
    size_t column_count;
    struct buffer column_error; /* empty, or what the view asks for that the columns lack */
    struct time_range extent;   /* of the chosen columns' data */
    struct lens_query query;

    /* Where the user is. */
    name_id focus; /* a band, or a frame of the table; NO_NAME for none */
    struct trail zoom;
    struct trail focused_frame;
    size_t scroll[VIEW_KINDS];

    struct scene_cache *cache;
    struct colour_memory *colours; /* outlives runs, so that a rerun looks the same */
};

/* Call before every use, whenever the run or the view may have changed. */
void scene_aim(struct scene *scene, struct subject subject);
void scene_free(struct scene *scene);
/* Whether aiming and asking again would give more exact figures. */
bool scene_is_working(const struct scene *scene);

static inline const struct column_spec *scene_spec(const struct scene *scene)
{
    return &scene->run->columns[scene->columns[0]]->spec;
}

bool scene_has_data(const struct scene *scene);
bool scene_is_tree(const struct scene *scene);
bool scene_can_show(const struct scene *scene, enum view_kind kind);
/* The view's kind if it can be shown, else the natural one. */
enum view_kind scene_kind(const struct scene *scene);

/* For a column of a timed tree, its activity; NULL for one of an untimed tree. */
const struct series *scene_series(struct scene *scene, size_t column);
const struct band_roles *scene_roles(struct scene *scene, const struct series *series);
/* With many bands it lags behind, unless the subject waits. */
const struct verdict *scene_verdict(struct scene *scene);
/* The first bands that the filter lets through, in the view's order. */
const size_t *scene_ranking(struct scene *scene, const struct series *series, size_t most,
                            size_t *count);
/* The main column's tree, or the stacks of the sample at the cursor (or the peak). */
const struct tree *scene_tree(struct scene *scene);
/* The tree of any of the call profile's columns, which the caller frees. */
struct tree *scene_new_tree(struct scene *scene, size_t column);
/* The main one as the flame graph shows it: in the view's order, inverted if asked, with threads.
 */
const struct tree *scene_flame(struct scene *scene);
const struct frames *scene_frames(struct scene *scene);
/* By name: whether the search matches it. NULL without a search. */
const bool *scene_matches(struct scene *scene);
/* The time of the sample whose stacks scene_tree shows. */
double scene_sample_time(struct scene *scene);
/* NULL without a baseline, or with `error` set if it does not fit. */
const struct comparison *scene_comparison(struct scene *scene, struct buffer *error);
/* The baseline's main column over time, or NULL. */
const struct series *scene_baseline_series(struct scene *scene);

#endif
