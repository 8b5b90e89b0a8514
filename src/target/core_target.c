#include "target/core_target.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "target/symbols.h"

enum { PAGE_BYTES = 4 * KIB, CHUNK_BYTES = 64 * KIB };

/* The last page of a mapping goes on with zeros where the file ends. */
static bool read_from_file(struct core *core, const struct mapping *mapping, struct span span)
{
    struct core_file *file = core_file_of(core, mapping);
    if (!file)
        return false;
    if (!core_has_file(core, file)) {
        file->was_needed = file->was_needed || mapping->executable;
        return false;
    }
    const uint64_t position = mapping->offset + (span.address - mapping->start);
    const ssize_t got = pread(file->fd, span.into, span.length, (off_t)position);
    if (got >= 0)
        memset((char *)span.into + got, 0, span.length - (size_t)got);
    return got >= 0;
}

static bool read_span(struct core *core, struct span rest)
{
    while (rest.length > 0) {
        const struct core_region *region = core_find_region(core, rest.address);
        if (!region)
            return false;
        const struct mapping *mapping = &region->mapping;
        const uint64_t offset = rest.address - mapping->start;
        const bool is_stored = offset < region->stored;
        const uint64_t left = is_stored ? region->stored - offset : mapping->end - rest.address;
        const struct span span = {rest.address, MIN(rest.length, left), rest.into};
        struct core_file *file = core_file_of(core, mapping);
        if (file && file->state == FILE_CUT) {
            file->was_needed = file->was_needed || mapping->executable;
            return false;
        }
        if (is_stored
                ? !read_all_at(core->bytes.fd, span.into, span.length, region->position + offset)
                : !read_from_file(core, mapping, span))
            return false;
        rest = (struct span){rest.address + span.length, rest.length - span.length,
                             (char *)rest.into + span.length};
    }
    return true;
}

static size_t read_spans(void *context, const struct span *spans, size_t count)
{
    struct core *core = context;
    size_t whole = 0;
    while (whole < count && !atomic_load(core->is_abandoned) && read_span(core, spans[whole]))
        whole++;
    return whole;
}

static bool read_maps(void *context, struct maps *maps)
{
    const struct core *core = context;
    RESERVE(maps->items, maps->capacity, core->region_count);
    for (maps->count = 0; maps->count < core->region_count; maps->count++)
        maps->items[maps->count] = core->regions[maps->count].mapping;
    return true;
}

static int open_mapped(void *context, const struct mapping *code)
{
    const struct core *core = context;
    struct core_file *file = core_file_of(core, code);
    return core_has_file(core, file) ? fcntl(file->fd, F_DUPFD_CLOEXEC, 0) : -1;
}

static struct symbols *symbols_of(struct core *core)
{
    if (!core->symbols)
        core->symbols = symbols_new(core->places.root, open_mapped, core);
    return core->symbols;
}

static bool find_symbol(void *context, const struct mapping *code, uint64_t address, int offset,
                        struct symbol *symbol)
{
    return symbols_find(symbols_of(context), code, address, offset, symbol);
}

static bool find_line(void *context, const struct mapping *code, uint64_t address,
                      struct source_line *line)
{
    struct core *core = context;
    return !atomic_load(core->is_abandoned) &&
           symbols_find_line(symbols_of(core), code, address, line);
}

static uint64_t count_used_bytes(const struct core *core, const struct core_region *region)
{
    char chunk[CHUNK_BYTES];
    uint64_t used = 0;
    for (uint64_t at = 0; at < region->stored && !atomic_load(core->is_abandoned);
         at += CHUNK_BYTES) {
        struct str rest = {chunk, MIN(region->stored - at, CHUNK_BYTES)};
        if (!read_all_at(core->bytes.fd, chunk, rest.length, region->position + at))
            break;
        for (; rest.length > 0; rest = str_from(rest, PAGE_BYTES))
            used += str_all_zeros(str_head(rest, PAGE_BYTES)) ? 0 : PAGE_BYTES;
    }
    return used;
}

/* A core does not say which pages were resident. The nearest are those that were written to. */
static bool measure_residence(void *context, struct extent extent, struct residence *residence)
{
    const struct core *core = context;
    for (size_t i = 0; i < core->region_count; i++) {
        const struct core_region *region = &core->regions[i];
        const uint64_t used = region->mapping.writable ? count_used_bytes(core, region) : 0;
        residence->total += used;
        residence->within += extent_has(extent, region->mapping.start) ? used : 0;
    }
    return true;
}

static bool stay_paused(void *context)
{
    (void)context;
    return true;
}

static void never_resume(void *context)
{
    (void)context;
}

static const struct registers *find_registers(void *context, size_t thread)
{
    const struct core *core = context;
    return thread < core->thread_count ? &core->threads[thread] : NULL;
}

struct target core_target(struct core *core)
{
    static const struct target_ops ops = {
        .read = read_spans,
        .read_maps = read_maps,
        .find_symbol = find_symbol,
        .find_line = find_line,
        .measure_residence = measure_residence,
        .pause = stay_paused,
        .resume = never_resume,
        .find_registers = find_registers,
    };
    return (struct target){&ops, core};
}
