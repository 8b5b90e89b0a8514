#include "target/page_map.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

enum { PAGES_PER_READ = 2048 };

/* The map has a word for each page. */
#define IS_PRESENT (UINT64_C(1) << 63)
#define IS_SWAPPED (UINT64_C(1) << 62)
#define IS_OF_FILE (UINT64_C(1) << 61)

struct page_reader {
    int fd;
    uint64_t page_bytes;
    uint64_t first; /* the page of the first word */
    size_t count;
    uint64_t words[PAGES_PER_READ];
};

static bool open_reader(struct page_reader *reader, pid_t pid)
{
    reader->fd = open(label_printf("/proc/%ld/pagemap", (long)pid).text, O_RDONLY | O_CLOEXEC);
    reader->page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    reader->first = reader->count = 0;
    return reader->fd >= 0;
}

/* Reads ahead, but not past `end`. 0 if the word cannot be read. */
static uint64_t word_at(struct page_reader *reader, uint64_t address, uint64_t end)
{
    const uint64_t page = address / reader->page_bytes;
    if (page - reader->first >= reader->count) {
        reader->first = page;
        reader->count = (size_t)MIN((end - 1) / reader->page_bytes + 1 - page, PAGES_PER_READ);
        if (!read_all_at(reader->fd, reader->words, reader->count * sizeof *reader->words,
                         page * sizeof *reader->words))
            memset(reader->words, 0, sizeof reader->words);
    }
    return reader->words[page - reader->first];
}

/* Memory that is only reserved has no pages, and may be terabytes long. */
static struct extent part_to_count(const struct mapping *mapping, struct extent extent,
                                   bool is_within)
{
    const bool is_reserved = mapping->inode == 0 && !mapping->writable && !mapping->executable;
    return is_reserved || extent_has(extent, mapping->start) != is_within
               ? (struct extent){0}
               : (struct extent){mapping->start, mapping->end};
}

static bool read_resident_pages(pid_t pid, int64_t *pages)
{
    struct buffer sizes = {0};
    const bool is_read = read_file(label_printf("/proc/%ld/statm", (long)pid).text, KIB, &sizes);
    struct str rest = buffer_str(&sizes);
    str_word(&rest);
    const bool is_valid = is_read && parse_count(str_word(&rest), pages) == NUMBER_OK;
    buffer_free(&sizes);
    return is_valid;
}

/*
 * Only the shorter side of the extent's border is counted. /proc/PID/smaps would walk all pages,
 * and keep the process from mapping memory meanwhile.
 */
bool page_map_measure(pid_t pid, const struct maps *maps, struct extent extent,
                      struct residence *residence)
{
    struct page_reader reader;
    int64_t pages;
    if (!read_resident_pages(pid, &pages) || !open_reader(&reader, pid))
        return false;
    uint64_t lengths[2] = {0};
    for (size_t i = 0; i < 2 * maps->count; i++) {
        const struct extent part = part_to_count(&maps->items[i / 2], extent, i % 2);
        lengths[i % 2] += part.end - part.start;
    }
    const bool counts_within = lengths[true] < lengths[false];
    uint64_t counted = 0;
    for (size_t i = 0; i < maps->count; i++) {
        const struct extent part = part_to_count(&maps->items[i], extent, counts_within);
        for (uint64_t at = part.start; at < part.end; at += reader.page_bytes)
            counted += word_at(&reader, at, part.end) & IS_PRESENT ? reader.page_bytes : 0;
    }
    close(reader.fd);
    residence->total = (uint64_t)pages * reader.page_bytes;
    counted = MIN(counted, residence->total);
    residence->within = counts_within ? counted : residence->total - counted;
    return true;
}

bool page_map_visit_written(pid_t pid, struct extent extent,
                            void (*visit)(void *visitor, struct extent written), void *visitor)
{
    struct page_reader reader;
    if (!open_reader(&reader, pid))
        return false;
    uint64_t start = extent.start;
    bool has_any = false;
    for (uint64_t at = start; at <= extent.end; at += reader.page_bytes) {
        const uint64_t word = at < extent.end ? word_at(&reader, at, extent.end) : 0;
        has_any = has_any || word != 0;
        if (word & (IS_PRESENT | IS_SWAPPED) && !(word & IS_OF_FILE))
            continue;
        if (at > start)
            visit(visitor, (struct extent){start, at});
        start = at + reader.page_bytes;
    }
    close(reader.fd);
    /* Some sandboxes give a map of zeros. */
    return has_any;
}
