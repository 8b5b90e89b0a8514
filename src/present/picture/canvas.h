/* The few shapes that pictures are made of. Coordinates are pixels from the top left. */
#ifndef HEAPTOP_PRESENT_PICTURE_CANVAS_H
#define HEAPTOP_PRESENT_PICTURE_CANVAS_H

#include "present/theme.h"

struct point {
    double x;
    double y;
};

struct stroke {
    rgb colour;
    double width;
    bool is_dashed;
};

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct font {
    double size;
    rgb colour;
    enum anchor anchor;
    bool is_bold;
};

/* All text is monospaced, so that both back ends can lay it out without measuring. */
static const double glyph_advance = 0.602; /* of the font's size */

struct canvas;

struct canvas_ops {
    void (*fill)(struct canvas *canvas, const struct point *corners, size_t count, rgb colour);
    void (*line)(struct canvas *canvas, const struct point *points, size_t count,
                 struct stroke stroke);
    /* `at` is on the baseline. The text may be any bytes. */
    void (*text)(struct canvas *canvas, struct point at, struct str text, struct font font);
    /* What is drawn up to end_tip shows this when it is pointed at. Both may be NULL. */
    void (*begin_tip)(struct canvas *canvas, struct str tip);
    void (*end_tip)(struct canvas *canvas);
};

struct canvas {
    const struct canvas_ops *ops;
    double width;
    double height;
};

#endif
