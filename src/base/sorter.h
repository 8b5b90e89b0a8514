/* Sorts more fixed-size records than fit in memory, by merging sorted batches from disk. */
#ifndef HEAPTOP_BASE_SORTER_H
#define HEAPTOP_BASE_SORTER_H

#include "base/spill.h"

/* Set the first two members and zero the rest. The order must be total. */
struct sorter {
    size_t record_size;
    int (*compare)(const void *, const void *);

    uint64_t count;
    char *batch;
    size_t batch_count;
    size_t batch_capacity; /* bytes */
    struct spill_log spill;
};

void sorter_add(struct sorter *sorter, const void *record);
/* Visits every record in order. More may be added afterwards. */
void sorter_visit(struct sorter *sorter, void (*visit)(void *context, const void *record),
                  void *context);
/* Leaves it empty and ready for use. */
void sorter_clear(struct sorter *sorter);

#endif
