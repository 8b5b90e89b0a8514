/* A tree's costs by frame name, wherever the frame stands. */
#ifndef HEAPTOP_MODEL_FRAMES_H
#define HEAPTOP_MODEL_FRAMES_H

#include "format/frame_kind.h"
#include "model/template_sets.h"
#include "model/tree.h"

struct frame {
    name_id name;
    name_id class; /* the first one seen, or NO_NAME; only frames_of sets it */
    struct str text;
    int64_t self;
    int64_t total; /* a recursive frame's time counts once */
    uint64_t calls;
};

struct frames {
    struct frame *items;
    size_t count;
};

enum frame_order { FRAMES_BY_TOTAL, FRAMES_BY_SELF, FRAMES_BY_NAME };

/* These lists are in no order. The first includes what was merged into SMALL_FRAMES. */
struct frames frames_of(const struct tree *tree);
/* Those of one node and all that it calls. */
struct frames frames_under(const struct tree *tree, uint32_t top);
/* What the named frame calls, and what calls it; each `total` is what passes between the two. */
struct frames frames_called_by(const struct tree *tree, name_id name);
struct frames frames_calling(const struct tree *tree, name_id name);
/* The details recorded for a node; `total` is in nanoseconds. */
struct frames frames_in_details(const struct tree *tree, uint32_t node);
/* Those among the result of frames_of. */
struct frames frames_of_kind(const struct tree *tree, const struct frames *all,
                             enum frame_kind kind);
/* Their names are those of `sets`. An instantiation within another of its set counts once. */
struct frames frames_by_template_set(const struct tree *tree, struct template_sets *sets);
void frames_sort(struct frames *frames, enum frame_order order);
/* The same within a task of the worker. False if the task must stop. */
bool frames_sort_in_task(struct frames *frames, enum frame_order order);
/* Puts only the first `most` in their places. */
void frames_put_first(struct frames *frames, enum frame_order order, size_t most);
void frames_free(struct frames *frames);

/*
 * The cost under the nodes whose names are marked, counted once. Frames that were merged into
 * SMALL_FRAMES have lost their callers, so with several marks it can then be too much.
 */
int64_t frames_covered(const struct tree *tree, const bool *marks, size_t mark_count);

#endif
