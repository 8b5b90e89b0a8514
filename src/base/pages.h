/*
 * Very large arrays. They come straight from the kernel and go straight back, and they grow only
 * while the machine and heaptop's control groups have room.
 */
#ifndef HEAPTOP_BASE_PAGES_H
#define HEAPTOP_BASE_PAGES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Like RESERVE, but false if there is no room. The array is then as it was. */
#define PAGES_RESERVE(array, capacity, needed)                                                     \
    ((size_t)(needed) <= (capacity) ||                                                             \
     ((array) = pages_grow(array, &(capacity), needed, sizeof *(array)),                           \
      (size_t)(needed) <= (capacity)))
#define PAGES_FREE(array, capacity)                                                                \
    (pages_free(array, (capacity) * sizeof *(array)), (array) = NULL, (capacity) = 0)

void *pages_grow(void *memory, size_t *capacity, size_t needed, size_t size);
/* Accepts NULL. */
void pages_free(void *memory, size_t bytes);
/* Whether that many more bytes would still leave some room for the programs beside heaptop. */
bool pages_would_fit(uint64_t bytes);

#endif
