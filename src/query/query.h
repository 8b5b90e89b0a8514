/*
 * A view applied to a run. Everything that is drawn or written asks the query for its numbers,
 * which are worked out when first wanted and kept until the run or the view changes. Long work is
 * left to the worker; meanwhile an earlier result stands in, and `is_working` is set.
 */
#ifndef HEAPTOP_QUERY_QUERY_H
#define HEAPTOP_QUERY_QUERY_H

#include "compare/baseline.h"
#include "compare/path_changes.h"
#include "leaks/finding.h"
#include "leaks/leak.h"
#include "model/compile_costs.h"
#include "model/lives.h"
#include "model/profile.h"
#include "query/view.h"

/* What is looked at. */
struct subject {
    struct run *run;
    struct run *whole; /* of which that is a lane; may be NULL for the first */
    const char *name;  /* of the input */
    const char *state; /* such as "live"; may be NULL */
    const char *place; /* such as "run 2/3"; may be NULL */
    intmax_t pid;      /* of the watched process, or zero */
    bool has_crashed;  /* that process ended with an error or by a signal */
    bool is_live;
    bool is_replaying;
    double horizon;                  /* of a replay */
    bool waits;                      /* for exact figures, however long they take */
    struct baseline *baseline;       /* may be NULL */
    const struct output_log *output; /* NULL if there is none to show */
};

/* Set `view` and zero the rest. */
struct query {
    const struct view *view;

    struct subject subject;
    struct run *run;
    uint64_t run_id;
    size_t columns[MAX_COLUMNS]; /* chosen; the first is the main one */
    size_t column_count;
    struct buffer column_error; /* empty, or what the view asks for that the columns lack */
    struct time_range extent;   /* of the chosen columns' data */
    struct scope scope; /* its group is the one in effect, also where the view leaves it open */
    bool is_working;    /* something that was asked for since the update is not up to date */

    struct query_cache *cache;
    uint64_t jobs_begun;           /* what the cache did not have */
    struct colour_memory *colours; /* outlives runs, so that a rerun looks the same */
    struct colour_memory *class_colours;
};

/* Call whenever the run or the view may have changed. Results are valid until the next update. */
void query_update(struct query *query, struct subject subject);
void query_free(struct query *query);

static inline const struct column_spec *query_spec(const struct query *query)
{
    return &query->run->columns[query->columns[0]]->spec;
}

bool query_has_data(const struct query *query);
bool query_is_tree(const struct query *query);
bool query_has_bands(const struct query *query);
/* Whether it is a tree, or has samples that open as trees. */
bool query_has_stacks(const struct query *query);
/* Whether the run has snapshots, and they can be shown beside the main column. */
bool query_has_snapshots(const struct query *query);
/* The process at the end of the range. Findings and suspects are of that one alone. */
struct life query_life(const struct query *query);
/* The idle frame, if trees and activities leave it out; or NO_NAME. */
name_id query_hidden_frame(const struct query *query);
/* For a column of a timed tree, its activity; NULL for one of an untimed tree. */
const struct series *query_series(struct query *query, size_t column);

static inline const struct series *query_main_series(struct query *query)
{
    return query_series(query, query->columns[0]);
}

/* ---- query_bands.c ---- */

enum band_role { BAND_PLAIN, BAND_SELECTED, BAND_HIDDEN, BAND_FILTERED_OUT };

struct band_roles {
    uint8_t *of_band;
    size_t selected_count;
    size_t hidden_count;
    bool has_selection; /* even if nothing matches it yet */
    bool is_narrowed;   /* to one band or by a filter */
};

/* These two are about the main series. */
const struct band_roles *query_roles(struct query *query);
/* The first bands that the filter lets through, in the view's order. */
const size_t *query_ranking(struct query *query, size_t most, size_t *count);
const struct verdict *query_verdict(struct query *query);

/* ---- query_findings.c ---- */

/* A line of source. */
struct quote {
    struct str file; /* as the profile names it */
    uint32_t line;
    char *path;         /* real and under the view's directory; NULL if it is not found there */
    struct buffer text; /* empty if the file has no such line */
};

/* On the main column. Those of a live run do not flicker. */
const struct findings *query_findings(struct query *query);
/* The file is read once for each run. */
const struct quote *query_quote(struct query *query, const struct source_place *place);

/* ---- query_processes.c ---- */

/* Whether the main column is one that each GHC process has for itself. */
bool query_is_of_one_process(const struct query *query);
/* Whether the run has more than one GHC process. */
bool query_has_several_lives(const struct query *query);

typedef void life_visitor(struct query *query, void *context);
/* Visits the query itself, and then one like it for each other process in the range. */
void query_visit_lives(struct query *query, life_visitor *visit, void *context);
/* From the first lane to the one with the worst sure finding, or else to the largest. */
void query_turn_to_main_process(struct query *query);

/* ---- query_snapshots.c ---- */

/* These are NULL if the range has no snapshot. The first is at the cursor, or else the last. */
const struct snapshot *query_snapshot(struct query *query);
/* What that one is compared with: the baseline's last, or else the first in the range. */
const struct snapshot *query_earlier_snapshot(struct query *query,
                                              const struct owner_paths **paths);

/*
 * By holding of the first, the bytes that the same path had in the second. A path that is gone
 * counts for the nearest one above it. NULL if there are not two snapshots to compare.
 */
const int64_t *query_bytes_before(struct query *query);
/* Changes whenever either of them does. */
uint64_t query_snapshots_version(struct query *query);
/* Whether the bands of the main column are owners. */
bool query_shows_owners(const struct query *query);
/* Whether the main column is of snapshots, and they are compared with those of a baseline. */
bool query_compares_snapshots(const struct query *query);

/* Against the baseline's last snapshot; none without one. The caller frees the items. */
struct path_changes query_path_changes(struct query *query);

static inline const struct owner_paths *query_paths(const struct query *query)
{
    return &query->run->snapshots.paths;
}

/* ---- query_trees.c and query_search.c: a column's calls, or a sample's stacks ---- */

struct frame_table {
    const struct tree *tree;
    struct frames frames;
    enum frame_order order;
    struct compile_costs compile_costs; /* only in the order by self */
};

/* One column's totals, by the name of the frame. */
struct frame_costs {
    const struct column_spec *spec; /* NULL after the last */
    int places;
    int64_t *selves;
    int64_t *totals;
    size_t name_count;
};

struct tree_size {
    size_t stacks;
    struct decimal total;
    struct decimal hidden; /* beside the total */
};

/* What the search finds among the frames. */
struct matches {
    bool *marks;  /* by name */
    size_t count; /* names that came later are not marked */
};

static inline bool matches_have(const struct matches *matches, name_id name)
{
    return matches && name < matches->count && matches->marks[name];
}

static inline enum frame_order query_frame_order(const struct query *query)
{
    const enum band_order order = query->view->order;
    return order == SORT_SIZE   ? FRAMES_BY_TOTAL
           : order == SORT_NAME ? FRAMES_BY_NAME
                                : FRAMES_BY_SELF;
}

/* The time of that sample: the one at the cursor, or else the last snapshot or the peak. */
double query_sample_time(struct query *query);
/* These two are NULL while there is no result yet. */
const struct tree *query_flame(struct query *query);
/* The same paths with the bytes that they had in a baseline's snapshot; NULL without one. */
const struct tree *query_earlier_flame(struct query *query);
/* For a node of that tree other than its root. NULL if the tree is no longer the latest. */
const struct frames *query_frames_under(struct query *query, const struct tree *tree, uint32_t top);
const struct frame_table *query_frames(struct query *query, enum frame_order order);
/* Those of the other chosen columns, in their order. */
const struct frame_costs *query_frame_costs(struct query *query);
/* Only for a call profile. */
struct tree_size query_tree_size(struct query *query);
/* NULL without a search, or while there is no result yet. */
const struct matches *query_matches(struct query *query);
/* The cost under the matching frames, counted once, and the whole. False while it is not known. */
bool query_matched_cost(struct query *query, double *cost, double *whole);
/* The tree of any such column, made at once. The caller frees it. */
struct tree *query_new_tree(struct query *query, size_t column);

/* ---- query_baseline.c ---- */

/* NULL without a baseline, or with `error`, which may be NULL, set if it does not fit. */
const struct comparison *query_comparison(struct query *query, struct buffer *error);
/* Of a frame's total, from -1 (gone) to 1 (new), and 0 within the noise. Needs a comparison. */
double query_frame_change(struct query *query, struct str name);
/* The baseline's main column over time, or NULL. */
const struct series *query_baseline_series(struct query *query);

#endif
