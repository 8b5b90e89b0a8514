/* A scene as a picture: one layout for every kind of file. */
#ifndef HEAPTOP_CHART_PICTURE_H
#define HEAPTOP_CHART_PICTURE_H

#include "chart/canvas.h"
#include "chart/scene.h"

struct size {
    int width;
    int height;
};

/* For a user who gave no size. */
struct size picture_natural_size(struct scene *scene);
void picture_draw(struct canvas *canvas, struct scene *scene);

/* What the kinds of picture share. */

struct area {
    double left;
    double top;
    double right;
    double bottom;
};

struct page {
    struct canvas *canvas;
    struct scene *scene;
    double font_size;
    rgb paper;
    rgb ink;
    rgb faint;
    rgb rule;
    rgb alarm;
};

void picture_graph(const struct page *page, struct area area);
void picture_flame(const struct page *page, struct area area);
void picture_changes(const struct page *page, struct area area);

void page_rectangle(const struct page *page, struct area area, rgb colour);
void page_line(const struct page *page, struct point from, struct point to, struct stroke stroke);
/* Text that is wider than `room` pixels ends in an ellipsis. */
void page_text(const struct page *page, struct point at, struct str text, struct font font,
               double room);
void page_begin_tip(const struct page *page, struct str tip);
void page_end_tip(const struct page *page);
struct font page_font(const struct page *page, rgb colour, enum anchor anchor);
double page_text_width(const struct page *page, struct str text);

#endif
