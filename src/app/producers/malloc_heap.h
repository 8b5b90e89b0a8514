/* A launched program's malloc heap: recorded under --malloc, and otherwise suggested. */
#ifndef HEAPTOP_APP_PRODUCERS_MALLOC_HEAP_H
#define HEAPTOP_APP_PRODUCERS_MALLOC_HEAP_H

#include "app/producer.h"
#include "watch/child.h"
#include "watch/heaptrack.h"
#include "watch/monitor/monitor.h"

/* A zeroed one records nothing. */
struct malloc_heap {
    struct heaptrack_setup heaptrack;
    struct feed *feed; /* the input owns it; NULL without --malloc */
    int64_t settled;   /* resident bytes once the program had been loaded */
    bool has_spoken;
};

bool malloc_heap_prepare(struct malloc_heap *heap, const char *path, bool is_build_tool,
                         struct buffer *error);
/* Before the program starts. */
bool malloc_heap_start(struct malloc_heap *heap, struct input *input, struct buffer *error);
/* Under --malloc, after each look at the tree: says so if the program has become another. */
void malloc_heap_follow(struct malloc_heap *heap, struct input *input, const char *path,
                        const struct process *program);
/* Without it: suggests it, once the resident memory of a native program rises. */
void malloc_heap_suggest(struct malloc_heap *heap, struct input *input, const char *path,
                         const struct monitor *monitor);
/* Once all has been read: says so if that was nothing. */
void malloc_heap_end(const struct malloc_heap *heap, struct input *input);

#endif
