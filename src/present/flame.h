/* Where a tree's frames go, in cells and in pixels alike. */
#ifndef HEAPTOP_PRESENT_FLAME_H
#define HEAPTOP_PRESENT_FLAME_H

#include "query/query.h"

/* The names from the root down to a frame, which survive the tree's being built again. */
struct frame_path {
    name_id *names;
    size_t length;
    size_t capacity;
};

struct flame_box {
    uint32_t node; /* of a block, the caller of its frames */
    size_t row;    /* from 0, the frame that is zoomed into */
    double left;   /* as parts of the width */
    double right;
    int64_t total;
    bool is_match;
    uint32_t small_count; /* zero, or how many frames a block stands for */
    bool is_under_new;    /* one of its callers is not in the baseline */
};

/* What is written on a box. Either part may be empty. */
struct flame_label {
    struct buffer name;
    struct label amount;
};

struct flame {
    const struct tree *tree;
    uint32_t top;
    struct flame_box *boxes; /* parents first */
    size_t count;
    size_t capacity;
    size_t rows;

    struct query *query;
    const struct matches *matches;
    bool has_baseline;
    const struct tree *earlier; /* of a snapshot, which is compared by path; or NULL */
};

/* Frames narrower than that part of the width are gathered into blocks. */
struct flame flame_lay_out(struct query *query, const struct tree *tree,
                           const struct frame_path *zoom, double narrowest);
void flame_free(struct flame *flame);
/* Neither the root nor a thread. */
bool flame_is_frame(const struct flame *flame, uint32_t node);
/* As query_frame_change, which goes by name; but all that a new frame calls is new there. */
double flame_change(const struct flame *flame, const struct flame_box *box);
/* Replaces the label by what fits in that many cells. */
void flame_label(const struct flame *flame, const struct flame_box *box, int width,
                 const char *ellipsis, struct flame_label *label);
/* "total 1.2 s (45%), self 3 ms, 12 calls" */
void flame_describe(const struct flame *flame, uint32_t node, struct buffer *text);

/* The deepest node that the path still leads to. */
uint32_t frame_path_follow(const struct frame_path *path, const struct tree *tree);
void frame_path_set(struct frame_path *path, const struct tree *tree, uint32_t node);

#endif
