/* The time that a CI system or a logger puts before each line of a program's output. */
#ifndef HEAPTOP_FORMAT_STAMP_H
#define HEAPTOP_FORMAT_STAMP_H

#include "format/table/instant.h"

/* Zeroed, it has seen no line. */
struct stamps {
    struct date_cache dates;
    size_t gap; /* the fewest blanks that have followed a stamp; more are the line's indentation */
};

/* The line as the program wrote it. */
struct str stamps_remove(struct stamps *stamps, struct str line);

#endif
