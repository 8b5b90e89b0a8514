/* Allocation that never returns NULL, and the exit on a fatal error. */
#ifndef HEAPTOP_BASE_ALLOC_H
#define HEAPTOP_BASE_ALLOC_H

#include <stddef.h>

#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
/* The answer of a qsort comparison, without the overflow of a subtraction. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Makes room for `needed` elements. New elements are zero. */
#define RESERVE(array, capacity, needed)                                                           \
    ((size_t)(needed) > (capacity)                                                                 \
         ? (void)((array) = xgrow(array, &(capacity), needed, sizeof *(array)))                    \
         : (void)0)

/* Runs the hooks, prints the message and exits with status 1. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);
/* Hooks must not allocate. Adding one twice has no effect. */
void fatal_add_hook(void (*hook)(void));

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xresize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *xgrow(void *memory, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
/* Checks what a library allocated: NULL is fatal. */
void *must_have(void *memory) __attribute__((returns_nonnull));

/* qsort that accepts NULL for an empty array. */
void sort_array(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
