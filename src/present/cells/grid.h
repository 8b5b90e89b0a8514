/* A plain grid of character cells, which the screen, --to text and the tests all read. */
#ifndef HEAPTOP_PRESENT_CELLS_GRID_H
#define HEAPTOP_PRESENT_CELLS_GRID_H

#include "base/buffer.h"
#include "present/cells/style.h"

struct cell {
    uint32_t character; /* zero in the right half of a wide one */
    uint32_t accent;    /* a combining character, or zero */
    struct pen pen;
};

struct box {
    int x;
    int y;
    int width;
    int height;
};

struct grid {
    int width;
    int height;
    const struct style *style;
    struct cell *cells;
    size_t stride; /* cells from one row to the next */
};

struct grid grid_new(int width, int height, const struct style *style);
void grid_free(struct grid *grid);
/* A part of the grid with its own origin and edges. It shares the cells, and is not freed. */
struct grid grid_window(const struct grid *grid, struct box box);

static inline struct cell *grid_cell(const struct grid *grid, int x, int y)
{
    return &grid->cells[(size_t)y * grid->stride + (size_t)x];
}

/* The colour that fills most of it, for whatever is drawn over an area. */
static inline rgb cell_main_colour(const struct cell *cell)
{
    return cell->character >= U'▄' && cell->character <= U'█' ? cell->pen.ink : cell->pen.paper;
}

static inline struct box grid_box(const struct grid *grid)
{
    return (struct box){0, 0, grid->width, grid->height};
}

static inline bool box_contains(struct box box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* Drawing outside the grid does nothing. Any bytes are safe to pass as text. */
void grid_put(struct grid *grid, int x, int y, uint32_t character, struct pen pen);
void grid_fill(struct grid *grid, struct box box, uint32_t character, struct pen pen);
/* Text that exceeds `width` ends in an ellipsis. Returns the x after it. */
int grid_text(struct grid *grid, int x, int y, int width, struct str text, struct pen pen);
/* The same in a role's pen, up to the grid's edge. */
int grid_say(struct grid *grid, int x, int y, const char *text, enum role role);
/* Ends just before `right`. */
void grid_text_right(struct grid *grid, int right, int y, struct str text, struct pen pen);
/* Breaks lines at blanks. Returns the lines needed; `grid` may be NULL to only count them. */
int grid_paragraph(struct grid *grid, struct box box, struct str text, struct pen pen);
/* A short paragraph by itself, a little above the middle. */
void grid_message(struct grid *grid, const char *text, enum role role);
/* A faint line across, with a title in it unless that is empty. */
void grid_rule(struct grid *grid, struct box row, const char *title);
/* Whether those cells are on the grid, and nothing has been drawn in them. */
bool grid_is_blank(const struct grid *grid, int x, int y, int width);
void grid_add_effects(struct grid *grid, struct box box, uint8_t effects);

/* Lines without trailing blanks, with escape sequences if the style has colours. */
void grid_write(const struct grid *grid, struct buffer *out);

#endif
