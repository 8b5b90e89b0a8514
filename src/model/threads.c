#include "model/threads.h"

#include <stdlib.h>

void threads_free(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        free(threads->items[i].open);
    free(threads->items);
    *threads = (struct threads){0};
}
