#include "ghc/snapshot/program_data.h"

#include "base/bounds.h"

enum {
    CHUNK_WORDS = 8192,
    MAX_DATA_BYTES = 1024 * MIB,
    /* A C program's arrays can make the zeroed part of the data very long. */
    MAX_ZEROED_BYTES = 64 * MIB,
    KEPT_FOR_EVER = 3, /* in the low bits of a link */

    FIRST_TABLE_ENTRIES = 64, /* it doubles from there */
    MAX_TABLE_ENTRIES = 1 << 28,
    /* The runtime starts by making stable pointers to some static closures. The first may be null.
     */
    STATIC_ENTRIES = 10,
    MAX_NULL_ENTRIES = 2,
};

struct scanner {
    struct capture *capture;
    bool seeks_table;
    uint64_t variable;
    uint64_t entries; /* of the table that it points to */
};

/* Leaves a revisit if the pointer is young. */
static void add_root_word(struct capture *capture, uint64_t address, uint64_t pointer,
                          uint32_t cell)
{
    capture->graph.cells[cell] = capture_edge(capture, pointer, cell);
    capture_revisit_words(capture, address, cell);
}

struct captured_caf *capture_add_caf(struct capture *capture, uint64_t address,
                                     const uint64_t *words)
{
    const uint64_t header = runtime_header_words(&capture->heap->runtime);
    const uint64_t *fields = words + header;
    const struct captured_caf caf = {address, fields[CAF_FIRST_INFO], capture_add_cells(capture, 1),
                                     fields[CAF_LINK] % 4 == KEPT_FOR_EVER};
    CAPTURE_APPEND(capture, capture->cafs, capture->caf_count, capture->caf_capacity, caf);
    if (capture->status != HEAP_OK)
        return NULL;
    number_map_set(&capture->caf_numbers, address, (uint32_t)capture->caf_count);
    add_root_word(capture, address + (header + CAF_VALUE) * WORD_BYTES, fields[CAF_VALUE],
                  caf.cell);
    return &capture->cafs[capture->caf_count - 1];
}

static bool is_in_file(const struct capture *capture, uint64_t address)
{
    const struct mapping *mapping = maps_find(&capture->heap->maps, address);
    return mapping && mapping->inode != 0;
}

static bool starts_table(struct capture *capture, uint64_t address)
{
    const struct mapping *mapping = maps_find(&capture->heap->maps, address);
    uint64_t entries[1 + STATIC_ENTRIES];
    if (!mapping || mapping->inode != 0 || !mapping->writable || address % WORD_BYTES != 0 ||
        !target_read(capture->heap->target, address, entries, sizeof entries))
        return false;
    for (size_t i = 1; i <= STATIC_ENTRIES; i++) {
        uint64_t info;
        if (!is_in_file(capture, entries[i]) ||
            !target_read(capture->heap->target, untagged(entries[i]), &info, sizeof info) ||
            !kinds_find(&capture->heap->kinds, info))
            return false;
    }
    return true;
}

/* Nothing says how long the table is, but what follows it is no run of addresses. */
static uint64_t measure_table(struct capture *capture, uint64_t table)
{
    uint64_t words[CHUNK_WORDS];
    uint64_t nulls = 0;
    for (uint64_t good = 0, at = 0;; good = at) {
        for (const uint64_t end = MAX(2 * good, FIRST_TABLE_ENTRIES); at < end;) {
            const uint64_t count = MIN(end - at, CHUNK_WORDS);
            if (end > MAX_TABLE_ENTRIES ||
                !target_read(capture->heap->target, table + at * WORD_BYTES, words,
                             count * WORD_BYTES))
                return good;
            for (uint64_t i = 0; i < count; i++) {
                if (words[i] == 0
                        ? ++nulls > MAX_NULL_ENTRIES
                        : !extent_has(capture->reserved, words[i]) &&
                              words[i] - table >= (uint64_t)MAX_TABLE_ENTRIES * WORD_BYTES &&
                              !maps_find(&capture->heap->maps, words[i]))
                    return good;
            }
            at += count;
        }
    }
}

/* Tables that have been outgrown are kept until the next collection, so the longest is the one. */
static void try_variable(struct scanner *scanner, uint64_t address, uint64_t value)
{
    const uint64_t entries =
        starts_table(scanner->capture, value) ? measure_table(scanner->capture, value) : 0;
    if (entries > scanner->entries) {
        scanner->variable = address;
        scanner->entries = entries;
    }
}

static void scan(void *context, struct extent extent)
{
    struct scanner *scanner = context;
    struct capture *capture = scanner->capture;
    const uint64_t header = runtime_header_words(&capture->heap->runtime);
    const uint64_t overlap = header + CAF_FIELDS;
    uint64_t words[CHUNK_WORDS + 1 + PROFILING_WORDS + CAF_FIELDS];
    for (uint64_t at = extent.start; at < extent.end; at += (uint64_t)CHUNK_WORDS * WORD_BYTES) {
        const uint64_t count = MIN((extent.end - at) / WORD_BYTES, CHUNK_WORDS + overlap);
        if (!target_read(capture->heap->target, at, words, count * WORD_BYTES))
            continue;
        for (uint64_t i = 0; i < CHUNK_WORDS && i + overlap <= count; i++) {
            const struct kind *kind = extent_has(capture->reserved, words[i + header + CAF_VALUE])
                                          ? kinds_find(&capture->heap->kinds, words[i])
                                          : NULL;
            if (kind && kind->shape.type == IND_STATIC)
                capture_add_caf(capture, at + i * WORD_BYTES, words + i);
        }
        for (uint64_t i = 0; scanner->seeks_table && i < MIN(count, CHUNK_WORDS); i++) {
            if (words[i] > BLOCK_BYTES && !extent_has(capture->reserved, words[i]))
                try_variable(scanner, at + i * WORD_BYTES, words[i]);
        }
    }
}

/* A file's data follows its code, and the part that starts as zeros may follow without a file. */
static void scan_files(struct scanner *scanner)
{
    const struct maps *maps = &scanner->capture->heap->maps;
    const struct target *target = scanner->capture->heap->target;
    uint64_t code_inode = 0;
    uint64_t data_end = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < maps->count && bytes < MAX_DATA_BYTES; i++) {
        const struct mapping *mapping = &maps->items[i];
        code_inode = mapping->executable ? mapping->inode : code_inode;
        struct extent extent = {mapping->start, mapping->start};
        if (mapping->writable && mapping->inode != 0 && mapping->inode == code_inode)
            extent.end = data_end = mapping->end;
        else if (mapping->writable && mapping->start == data_end && scanner->seeks_table)
            extent.end = MIN(mapping->end, mapping->start + MAX_ZEROED_BYTES);
        extent.end = MIN(extent.end, extent.start + MAX_DATA_BYTES);
        bytes += extent.end - extent.start;
        if (extent.end > extent.start &&
            (!target->ops->visit_written ||
             !target->ops->visit_written(target->context, extent, scan, scanner)))
            scan(scanner, extent);
    }
}

static void add_stable_pointers(struct capture *capture, uint64_t table, uint64_t entries)
{
    uint64_t words[CHUNK_WORDS];
    capture->stable_cells = capture_add_cells(capture, entries);
    capture->stable_count = capture->stable_cells != 0 ? (uint32_t)entries : 0;
    for (uint32_t at = 0; at < capture->stable_count; at += CHUNK_WORDS) {
        const uint32_t count = MIN(capture->stable_count - at, (uint32_t)CHUNK_WORDS);
        const uint64_t address = table + (uint64_t)at * WORD_BYTES;
        if (!target_read(capture->heap->target, address, words, (size_t)count * WORD_BYTES))
            capture_fail(capture, HEAP_DISTURBED);
        /* A free entry is null, or points to the next free one. */
        for (uint32_t i = 0; i < count && capture->status == HEAP_OK; i++) {
            if (words[i] != 0 && words[i] - table >= entries * WORD_BYTES)
                add_root_word(capture, address + (uint64_t)i * WORD_BYTES, words[i],
                              capture->stable_cells + at + i);
        }
    }
}

uint64_t program_data_add_roots(struct capture *capture, uint64_t *stable_variable)
{
    struct scanner scanner = {capture, *stable_variable == 0, *stable_variable};
    scan_files(&scanner);
    uint64_t table = 0;
    target_read(capture->heap->target, scanner.variable, &table, sizeof table);
    const uint64_t entries = starts_table(capture, table) ? measure_table(capture, table) : 0;
    *stable_variable = entries > 0 ? scanner.variable : 0;
    if (entries > 0)
        add_stable_pointers(capture, table, entries);
    else
        capture_fail(capture, scanner.seeks_table ? HEAP_UNKNOWN_LAYOUT : HEAP_DISTURBED);
    return table;
}
