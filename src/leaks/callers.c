#include "leaks/callers.h"

#include <stdlib.h>

#include "model/sample_walk.h"

/* A caller takes the blame from its callee if this share of the growth comes through it. */
#define BLAMED_SHARE 0.8
/* Memory counts as kept if it is live at both of these parts of the growth's time. */
static const double late_parts[] = {0.85, 0.95};
/* Who else is allocating is looked up at this many moments. */
enum { ACTIVITY_MOMENTS = 8 };

/* The stacks of the finding's call site that have one path. */
struct route {
    uint32_t path;
    uint32_t at; /* the step that is being looked at, from the site outwards */
    double gain;
    bool is_active;
};

struct routes {
    struct route *items;
    size_t count;
    double at_first; /* what the site had when the growth began */
};

bool column_has_callers(const struct run *run, size_t column)
{
    const struct column *own = run->columns[column];
    return own->journal.landmarks.count > 0 && own->spec.kind == COLUMN_LEVEL;
}

/* Adds the band's values at that part of the growth's time, by path. */
static void add_by_path(const struct run *run, const struct finding *finding, size_t column,
                        double part, struct sample_builder *by_path)
{
    const struct growth *growth = &finding->growth;
    const double time = growth->since + part * (growth->until - growth->since);
    struct sample_builder sample = {0};
    column_stacks_at(run->columns[column], time, &sample);
    for (size_t i = 0; i < sample.count; i++) {
        const uint32_t path = stacks_step(&run->stacks, sample.keys[i]);
        if (path != TOP_STEP && stacks_band(&run->stacks, sample.keys[i]) == finding->bands[0])
            sample_builder_merge(by_path, path, sample.values[i]);
    }
    sample_builder_free(&sample);
}

static struct routes gather_routes(const struct run *run, const struct finding *finding)
{
    struct sample_builder first = {0};
    struct sample_builder late = {0};
    struct sample_builder last = {0};
    struct sample_builder calls = {0};
    add_by_path(run, finding, finding->column, 0, &first);
    add_by_path(run, finding, finding->column, late_parts[0], &late);
    add_by_path(run, finding, finding->column, late_parts[1], &last);
    const size_t allocations = run_column_named(run, "allocations");
    for (size_t i = 1; i <= ACTIVITY_MOMENTS && allocations != NO_COLUMN; i++)
        add_by_path(run, finding, allocations, (double)i / (ACTIVITY_MOMENTS + 1), &calls);
    for (size_t i = 0; i < calls.count; i++)
        sample_builder_slot(&last, calls.keys[i]);

    struct routes routes = {xcalloc(last.count, sizeof(struct route)), last.count};
    for (size_t i = 0; i < first.count; i++)
        routes.at_first += (double)first.values[i];
    for (size_t i = 0; i < last.count; i++) {
        const uint32_t path = last.keys[i];
        const int64_t kept = MIN(last.values[i], *sample_builder_slot(&late, path));
        const double gain = (double)kept - (double)*sample_builder_slot(&first, path);
        routes.items[i] =
            (struct route){path, path, MAX(gain, 0), *sample_builder_slot(&calls, path) > 0};
    }
    sample_builder_free(&first);
    sample_builder_free(&late);
    sample_builder_free(&last);
    sample_builder_free(&calls);
    return routes;
}

static double gain_of(const struct routes *routes)
{
    double gain = 0;
    for (size_t i = 0; i < routes->count; i++)
        gain += routes->items[i].gain;
    return gain;
}

/* Moves every route out by one frame, and returns the function through which most is gained. */
static name_id step_outwards(struct routes *routes, const struct owner_paths *paths)
{
    struct sample_builder by_function = {0};
    for (struct route *route = routes->items; route < routes->items + routes->count; route++) {
        route->at = paths->steps[route->at].parent;
        sample_builder_merge(&by_function, paths->steps[route->at].name,
                             round_saturating(route->gain));
    }
    size_t best = 0;
    for (size_t i = 1; i < by_function.count; i++)
        best = by_function.values[i] > by_function.values[best] ? i : best;
    const name_id function = by_function.count > 0 ? by_function.keys[best] : NO_TEXT;
    sample_builder_free(&by_function);
    return function;
}

/* Keeps the routes through that function. True if another allocates too, and keeps next to none. */
static bool keep_through(struct routes *routes, const struct owner_paths *paths, name_id function)
{
    const double little = (1 - BLAMED_SHARE) * gain_of(routes) / (double)routes->count;
    bool has_innocent = false;
    size_t kept = 0;
    for (size_t i = 0; i < routes->count; i++) {
        const struct route route = routes->items[i];
        if (paths->steps[route.at].name == function)
            routes->items[kept++] = route;
        else
            has_innocent = has_innocent || (route.is_active && route.gain < little);
    }
    routes->count = kept;
    return has_innocent;
}

static const struct route *largest_route(const struct routes *routes)
{
    const struct route *largest = routes->items;
    for (size_t i = 1; i < routes->count; i++)
        largest = routes->items[i].gain > largest->gain ? &routes->items[i] : largest;
    return largest;
}

/*
 * A function is only a helper if what it allocates for other callers does not pile up, or if it is
 * a library's. So the blame moves outwards for as long as one caller has nearly all of the growth.
 */
static void follow_growth(struct routes *routes, const struct owner_paths *paths,
                          struct trail *trail)
{
    const double whole = gain_of(routes);
    size_t blamed = 0; /* frames from the site */
    bool passes_blame = !(paths->steps[routes->items[0].path].flags & STEP_IS_OWN);
    name_id function;
    for (size_t out = 1; (function = step_outwards(routes, paths)) != NO_TEXT; out++) {
        passes_blame = keep_through(routes, paths, function) || passes_blame;
        const uint32_t flags = paths->steps[largest_route(routes)->at].flags;
        if (passes_blame && flags & STEP_IS_OWN && gain_of(routes) >= BLAMED_SHARE * whole) {
            blamed = out;
            passes_blame = false;
        }
    }
    keep_through(routes, paths, NO_TEXT);
    trail->share = gain_of(routes) / whole;
    trail->anchor = trail->path = largest_route(routes)->path;
    for (; blamed > 0; blamed--)
        trail->anchor = paths->steps[trail->anchor].parent;
}

void callers_trace(const struct run *run, struct finding *finding)
{
    const struct owner_paths *paths = &run->snapshots.paths;
    struct routes routes = gather_routes(run, finding);
    struct trail *trail = &finding->trail;
    if (gain_of(&routes) > 0) {
        *trail = (struct trail){
            .sort = SORT_OF_ALLOCATIONS,
            .retained = round_saturating(routes.at_first + finding->growth.gained),
        };
        follow_growth(&routes, paths, trail);
        const struct path_step *blamed = &paths->steps[trail->anchor];
        trail->owner = blamed->name;
        if (trail->anchor != trail->path)
            finding->place = (struct source_place){
                .function = owner_paths_text(paths, blamed->name),
                .file = owner_paths_text(paths, blamed->place.file),
                .line = blamed->place.line,
                .is_own = true,
            };
    }
    free(routes.items);
}
