#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*hooks[4])(void);

void fatal_add_hook(void (*hook)(void))
{
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (!hooks[i] || hooks[i] == hook) {
            hooks[i] = hook;
            return;
        }
    }
    abort();
}

void fatal(const char *format, ...)
{
    for (size_t i = 0; i < COUNT_OF(hooks) && hooks[i]; i++)
        hooks[i]();

    va_list arguments;
    va_start(arguments, format);
    fputs("heaptop: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void *must_have(void *memory)
{
    if (!memory)
        fatal("out of memory");
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return must_have(calloc(MAX(count, 1), size));
}

void *xresize(void *memory, size_t count, size_t size)
{
    return must_have(reallocarray(memory, MAX(count, 1), size));
}

void *xgrow(void *memory, size_t *capacity, size_t needed, size_t size)
{
    const size_t grown = MAX(needed, *capacity + *capacity / 2 + 4);
    char *bytes = xresize(memory, grown, size);
    memset(bytes + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return bytes;
}

char *xstrdup(const char *text)
{
    return must_have(strdup(text));
}

void sort_array(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(array, count, size, compare);
}
