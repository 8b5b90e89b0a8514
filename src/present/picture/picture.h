/* A whole picture: one layout for every kind of file. */
#ifndef HEAPTOP_PRESENT_PICTURE_PICTURE_H
#define HEAPTOP_PRESENT_PICTURE_PICTURE_H

#include "present/picture/page.h"

struct size {
    int width;
    int height;
};

struct picture {
    struct query *query; /* must wait for its results */
    const struct theme *theme;
    const struct picture_body *body;
    const struct frame_path *zoom;
};

/* For a user who gave no size. */
struct size picture_natural_size(struct picture picture);
void picture_draw(struct canvas *canvas, struct picture picture);

#endif
