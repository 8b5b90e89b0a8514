/* The views, drawn into a grid of cells. Each draw_*.c has one of them, or one part of the graph.
 */
#ifndef HEAPTOP_CHART_DRAW_H
#define HEAPTOP_CHART_DRAW_H

#include "chart/caption.h"
#include "chart/flame.h"
#include "chart/grid.h"

/* Something that the keys can move to and the mouse can hit. */
struct target {
    struct box box; /* empty if scrolled out of sight */
    uint32_t id;    /* a name, or a node of the flame graph */
};

/* What was drawn where. A zeroed one is empty. */
struct drawing {
    struct target *targets;
    size_t target_count;
    size_t target_capacity;
    struct plot plot;    /* of a graph */
    struct box plot_box; /* all its panels */
    struct box first_panel_box;
    int page; /* the rows of a list */
};

void drawing_add_target(struct drawing *drawing, struct box box, uint32_t id);
void drawing_free(struct drawing *drawing);

void draw_title(struct grid *grid, struct scene *scene);
/* Whichever of the four below the scene asks for, or why there is nothing to draw. */
void draw_view(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing);
/* The title, the view and the remarks: a whole page without keys. */
void draw_page(struct grid *grid, struct scene *scene);
void draw_message(struct grid *grid, struct box box, const char *text, enum role role);

void draw_graph(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing);
void draw_table(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing);
void draw_flame(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing);
void draw_changes(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing);
void draw_frame_table(struct grid *grid, struct box box, struct scene *scene,
                      struct drawing *drawing);

void draw_areas(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view);
void draw_lines(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view);
/* The layer that is drawn at a row of the box, counted from its top; or layer_count. */
size_t draw_layer_at(const struct panel *panel, const struct view *view, struct box box, int x,
                     int row);
void draw_swatch(struct grid *grid, int x, int y, int slot, bool is_line);

/* The width that the legend would like with one entry to a line. */
int legend_width(const struct plot *plot);
/* How many entries fit side by side. */
int legend_columns(const struct plot *plot, int width, int rows);
void draw_legend(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing,
                 int columns);

#endif
