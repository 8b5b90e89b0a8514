#include "base/pages.h"

#include <sys/mman.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "base/memory_room.h"

enum {
    LEAST_BYTES = 64 * KIB,
    HUGE_PAGE_BYTES = 2 * MIB,
    SPARE_BYTES = 16 * MIB,
};

bool pages_would_fit(uint64_t bytes)
{
    return bytes + bytes / 4 + SPARE_BYTES <= memory_room("");
}

void *pages_grow(void *memory, size_t *capacity, size_t needed, size_t size)
{
    const size_t old_bytes = *capacity * size;
    const size_t wanted = MAX(needed * size, old_bytes + old_bytes / 4);
    const bool is_huge = wanted > 2 * (size_t)HUGE_PAGE_BYTES;
    const size_t unit = is_huge ? HUGE_PAGE_BYTES : LEAST_BYTES;
    const size_t bytes = (wanted + unit - 1) / unit * unit;
    if (is_huge && !pages_would_fit(bytes - old_bytes))
        return memory;

    void *grown =
        memory ? mremap(memory, old_bytes, bytes, MREMAP_MAYMOVE)
               : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (grown == MAP_FAILED)
        return memory;
    /* A helper that is forked meanwhile would otherwise keep the pages for as long as it lives. */
    madvise(grown, bytes, MADV_DONTFORK);
    if (is_huge)
        madvise(grown, bytes, MADV_HUGEPAGE);
    *capacity = bytes / size;
    return grown;
}

void pages_free(void *memory, size_t bytes)
{
    if (memory)
        munmap(memory, bytes);
}
