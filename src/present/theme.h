/* The colour of each slot and role, whatever it is drawn on. */
#ifndef HEAPTOP_PRESENT_THEME_H
#define HEAPTOP_PRESENT_THEME_H

#include "present/rgb.h"

enum { MAX_PALETTE = 32 };
/* The slots of what is no band. */
enum { SLOT_REST = -1, SLOT_OUTLINE = -2, SLOT_GARBAGE = -3, SLOT_SLACK = -4 };

struct theme {
    rgb palette[MAX_PALETTE];
    size_t palette_size;
    rgb rest;
    bool is_dark;  /* pictures get a dark background */
    bool is_light; /* the terminal is known to have a light background */
    bool is_mono;
    bool is_in_order; /* the first band takes the first colour, whatever its name */
};

/* What bands are told apart by, on one kind of screen or paper. */
struct palette {
    const rgb *colours; /* by slot; NULL for textures */
    size_t size;
    rgb rest;
    bool is_in_order;
    size_t most_bands; /* that are still easy to tell apart */
};

/* What a piece of text is for. */
enum role {
    ROLE_PLAIN,
    ROLE_STRONG,
    ROLE_FAINT,
    ROLE_GRID,
    ROLE_ACCENT,
    ROLE_GOOD,
    ROLE_WARNING,
    ROLE_ALARM,
    ROLE_FOCUS,
    ROLE_KINDS
};

/* A picture has its own paper, so its inks can have more contrast than a terminal's. */
struct page_colours {
    rgb paper;
    rgb ink;
    rgb faint;
    rgb rule;
    rgb alarm;
};

extern const char *const theme_names[];
bool theme_named(struct str name, struct theme *theme);
struct palette theme_palette(const struct theme *theme);
rgb theme_colour(const struct theme *theme, int slot);
rgb theme_role_colour(const struct theme *theme, enum role role);
struct page_colours theme_page_colours(const struct theme *theme);

#endif
