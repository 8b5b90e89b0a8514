#include "target/cached.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { PAGE_BYTES = 4096, PAGES = 1021 };

struct cached_page {
    uint64_t number_after; /* its number plus one, or 0 */
    char bytes[PAGE_BYTES];
};

static bool read_span(struct target_cache *cache, struct span span)
{
    for (size_t done = 0; done < span.length;) {
        const uint64_t address = span.address + done;
        const uint64_t number = address / PAGE_BYTES;
        struct cached_page *page = &cache->pages[number % PAGES];
        if (page->number_after != number + 1) {
            page->number_after = 0;
            if (!target_read(cache->source, number * PAGE_BYTES, page->bytes, PAGE_BYTES))
                return false;
            page->number_after = number + 1;
        }
        const size_t length = MIN(span.length - done, PAGE_BYTES - address % PAGE_BYTES);
        memcpy((char *)span.into + done, page->bytes + address % PAGE_BYTES, length);
        done += length;
    }
    return true;
}

static size_t read_spans(void *context, const struct span *spans, size_t count)
{
    size_t whole = 0;
    while (whole < count && read_span(context, spans[whole]))
        whole++;
    return whole;
}

struct target cached_target(struct target_cache *cache)
{
    static const struct target_ops ops = {read_spans};
    cache->pages = xcalloc(PAGES, sizeof *cache->pages);
    return (struct target){&ops, cache};
}

void target_cache_free(struct target_cache *cache)
{
    free(cache->pages);
    cache->pages = NULL;
}
