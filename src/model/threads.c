#include "model/threads.h"

#include <stdlib.h>

struct threads threads_copy(const struct threads *threads)
{
    const struct threads copy = {xduplicate(threads->items, threads->count, sizeof *threads->items),
                                 threads->count};
    for (struct thread *thread = copy.items; thread && thread < copy.items + copy.count; thread++)
        thread->open = xduplicate(thread->open, thread->capacity, sizeof *thread->open);
    return copy;
}

void threads_free(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        free(threads->items[i].open);
    free(threads->items);
    *threads = (struct threads){0};
}
