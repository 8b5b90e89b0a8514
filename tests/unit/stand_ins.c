#include "stand_ins.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bounds.h"

double read_clock(void) __asm__("__wrap_clock_now");
void pass_time(double seconds) __asm__("__wrap_sleep_seconds");
void *grow_array(void *memory, size_t *capacity, size_t needed,
                 size_t size) __asm__("__wrap_pages_grow");
void free_array(void *memory, size_t bytes) __asm__("__wrap_pages_free");

struct page_use page_use;
static double now;

double read_clock(void)
{
    return now += 0.01;
}

void pass_time(double seconds)
{
    now += seconds;
}

void *grow_array(void *memory, size_t *capacity, size_t needed, size_t size)
{
    const size_t old_bytes = *capacity * size;
    /* Exact sizes would make the copying of a long array quadratic. */
    const size_t count = MAX(needed, *capacity > KIB ? *capacity + *capacity / 8 : 0);
    page_use.peak = MAX(page_use.peak, page_use.bytes + count * size - old_bytes);
    if (++page_use.growths == page_use.refused_growth || page_use.peak > (size_t)1024 * MIB)
        return memory;
    void *grown = xcalloc(count, size);
    if (memory)
        memcpy(grown, memory, old_bytes);
    free(memory);
    page_use.bytes += count * size - old_bytes;
    *capacity = count;
    return grown;
}

void free_array(void *memory, size_t bytes)
{
    page_use.bytes -= bytes;
    free(memory);
}
