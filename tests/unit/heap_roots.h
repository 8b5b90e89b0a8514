/*
 * Gives an image every kind of root and of object. Each way of holding something leads to one
 * object of a constructor of its own, such as "main:Main.InFrame". Those of the names that start
 * with "Dead" are not alive.
 */
#ifndef HEAPTOP_TESTS_HEAP_ROOTS_H
#define HEAPTOP_TESTS_HEAP_ROOTS_H

#include "heap_image.h"

enum { ROOTS_PINNED_WORDS = 10, ROOTS_COMPACT_BLOCKS = 2, ROOTS_ARRAY_SLOTS = 600 };

/* Where some of it is. */
struct image_roots {
    uint64_t main_thread;
    uint64_t capability;
    uint64_t app;      /* a record with a field for each kind of object */
    uint64_t variable; /* App's first field: it is old, and leads into the nursery */
    uint64_t young;    /* what it points to */
};

/* The second thread has the label if the layout has room for one. */
struct image_roots image_add_roots(struct image *image, const struct version_layout *layout,
                                   const char *label);

#endif
