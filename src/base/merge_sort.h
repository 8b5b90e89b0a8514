/* Sorts an array a quota at a time. */
#ifndef HEAPTOP_BASE_MERGE_SORT_H
#define HEAPTOP_BASE_MERGE_SORT_H

#include "base/job.h"

/* Set the first four members and zero the rest. */
struct merge_sort {
    void *items; /* borrowed; in no useful state until the sort is done */
    size_t count;
    size_t size;
    int (*compare)(const void *, const void *);

    size_t run_length; /* of the sorted runs being merged; zero while they are made */
    char *merged;
    size_t done;      /* items, in the present pass */
    size_t from_left; /* how many of the present merge's items came from its first run */
};

/* True once the items are in order. */
bool merge_sort_advance(struct merge_sort *sort, struct quota *quota);
void merge_sort_free(struct merge_sort *sort);

#endif
