/* The screen without a terminal: keys go in, and the text of a frame comes out. */
#ifndef HEAPTOP_TESTS_SCREEN_H
#define HEAPTOP_TESTS_SCREEN_H

#include "support.h"
#include "ui/viewer.h"

struct screen {
    struct reading *reading;
    struct viewer viewer;
    struct tab tab;
    struct key_map keys;
    struct baseline baseline;
    double work_seconds; /* for the worker after each frame; at first, enough to finish */
    int width;           /* 100x30 at first */
    int height;
    struct grid grid; /* of the last frame */
    struct buffer text;
};

/* Takes the reading over. */
struct screen *screen_new(struct reading *reading);
void screen_free(struct screen *screen);
/* Draws one frame. The text is valid until the next. */
const char *screen_frame(struct screen *screen);
/* Draws frames until no work is left. */
const char *screen_settled(struct screen *screen);
const char *screen_at_size(struct screen *screen, int width, int height);
/* The first row of a frame that has the text. */
struct str row_with(const char *page, const char *part);
/* Keys by name, between blanks. Returns the frame that answers the last. */
const char *screen_press(struct screen *screen, const char *keys);

#endif
