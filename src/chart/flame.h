/* Where a tree's frames go and what colour they have, in cells and in pixels alike. */
#ifndef HEAPTOP_CHART_FLAME_H
#define HEAPTOP_CHART_FLAME_H

#include "chart/scene.h"

struct flame_box {
    uint32_t node;
    size_t row;  /* from 0, the frame that is zoomed into */
    double left; /* as parts of the width */
    double right;
};

struct flame {
    const struct tree *tree;
    uint32_t top;
    struct flame_box *boxes; /* parents first */
    size_t count;
    size_t capacity;
    size_t rows;

    const struct theme *theme;
    const bool *matches;
    double *changes; /* by name, from -1 to 1; NULL without a baseline */
};

/* Frames narrower than that part of the width are left out. */
struct flame flame_lay_out(struct scene *scene, double narrowest);
void flame_free(struct flame *flame);
rgb flame_colour(const struct flame *flame, uint32_t node);
bool flame_is_match(const struct flame *flame, uint32_t node);
/* "total 1.2 s (45%), self 3 ms, 12 calls" */
void flame_describe(const struct flame *flame, uint32_t node, struct buffer *text);

/* The deepest node that the trail still leads to. */
uint32_t trail_follow(const struct trail *trail, const struct tree *tree);
void trail_set(struct trail *trail, const struct tree *tree, uint32_t node);

#endif
