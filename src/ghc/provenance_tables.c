#include "ghc/provenance_tables.h"

#include "base/bounds.h"
#include "ghc/closure.h"

enum {
    CHUNK_WORDS = 4096,
    LOOKAHEAD_WORDS = 8,
    MAX_DATA_BYTES = 1024 * MIB,
    MAX_TABLES = 1 << 18,
    MAX_MODULE_ENTRIES = 1 << 22,
    MAX_ENTRIES = 1 << 25,
    MAX_STRING_BYTES = 256 * MIB,
};

/* After 9.12 this comes before entries and strings, which can then be stripped. */
#define BLOCK_MAGIC UINT64_C(0x4950450049504500)

_Static_assert(sizeof(struct split_node) <= LOOKAHEAD_WORDS * sizeof(uint64_t), "it is read whole");

struct scanner {
    struct provenance_tables *tables;
    const struct target *target;
    const struct maps *maps;
    struct extent code;
    struct extent file; /* all its mappings */
};

static uint64_t info_stride(const struct provenance_table *table)
{
    return table->format->form == FORM_SPLIT ? WORD_BYTES : table->format->entry_bytes;
}

/* Reads the info pointers from `first` on into the start of `words`. Returns how many, or 0. */
static size_t read_infos(const struct provenance_table *table, const struct target *target,
                         uint64_t first, uint64_t words[CHUNK_WORDS])
{
    const uint64_t stride = info_stride(table) / WORD_BYTES;
    const size_t count = (size_t)MIN(table->count - first, CHUNK_WORDS / stride);
    if (count == 0 || !target_read(target, table->infos + first * stride * WORD_BYTES, words,
                                   ((count - 1) * stride + 1) * WORD_BYTES))
        return 0;
    for (size_t i = 0; i < count; i++)
        words[i] = words[i * stride];
    return count;
}

uint64_t provenance_table_find(const struct provenance_table *table, const struct target *target,
                               uint64_t info)
{
    uint64_t infos[CHUNK_WORDS];
    for (size_t first = 0, count; (count = read_infos(table, target, first, infos)) > 0;
         first += count) {
        for (size_t i = 0; i < count; i++) {
            if (infos[i] == info)
                return first + i;
        }
    }
    return table->count;
}

/* A module may also describe a few tables of other files, which would make its extent useless. */
static void add_table(struct scanner *scanner, struct provenance_table table)
{
    struct provenance_tables *tables = scanner->tables;
    if (tables->count == MAX_TABLES || tables->entry_count + table.count > MAX_ENTRIES)
        return;
    tables->entry_count += table.count;
    table.code = (struct extent){UINT64_MAX, 0};
    uint64_t infos[CHUNK_WORDS];
    for (size_t first = 0, count; (count = read_infos(&table, scanner->target, first, infos)) > 0;
         first += count) {
        for (size_t i = 0; i < count; i++) {
            if (extent_has(scanner->code, infos[i]))
                table.code = (struct extent){MIN(table.code.start, infos[i]),
                                             MAX(table.code.end, infos[i] + 1)};
        }
    }
    if (table.code.end == 0)
        return;
    RESERVE(tables->items, tables->capacity, tables->count + 1);
    tables->items[tables->count++] = table;
}

/* Whether the text is a closure type in decimal, as each entry has it up to 9.8. */
static bool is_type_number(const struct target *target, uint64_t address)
{
    char text[3];
    return target_read(target, address, text, sizeof text) && is_digit(text[0]) &&
           (text[1] == '\0' || (is_digit(text[1]) && text[2] == '\0'));
}

/* Records have no heading. One joins the last table if it follows that, and is not read again. */
static void try_record(struct scanner *scanner, const struct provenance_format *format,
                       uint64_t address, const uint64_t *words)
{
    struct provenance_tables *tables = scanner->tables;
    if (!extent_has(scanner->code, words[0]))
        return;
    for (size_t i = 1; i <= format->offsets[FIELD_SPAN] / WORD_BYTES; i++) {
        if (!extent_has(scanner->file, words[i]))
            return;
    }
    struct provenance_table *last = tables->count > 0 ? &tables->items[tables->count - 1] : NULL;
    if (last && last->format == format && last->count < CHUNK_WORDS &&
        last->entries + last->count * format->entry_bytes == address) {
        last->count++;
        last->code =
            (struct extent){MIN(last->code.start, words[0]), MAX(last->code.end, words[0] + 1)};
        return;
    }
    const uint64_t text = words[format->offsets[FIELD_CLOSURE_TYPE] / WORD_BYTES];
    const struct mapping *mapping = maps_find(scanner->maps, text);
    if (mapping && !mapping->writable && is_type_number(scanner->target, text))
        add_table(scanner, (struct provenance_table){format, 1, address, address});
}

static void try_inline(struct scanner *scanner, const struct provenance_format *format,
                       uint64_t address, const uint64_t *words)
{
    struct inline_node node;
    memcpy(&node, words, sizeof node);
    if (node.count - 1 >= MAX_MODULE_ENTRIES || !extent_has(scanner->file, node.strings) ||
        !extent_has(scanner->code, node.first_info))
        return;
    const size_t start = offsetof(struct inline_node, first_info);
    uint32_t text;
    memcpy(&text, (const char *)words + start + format->offsets[FIELD_CLOSURE_TYPE], sizeof text);
    if (is_type_number(scanner->target, node.strings + text))
        add_table(scanner, (struct provenance_table){format, node.count, address + start,
                                                     address + start, node.strings});
}

static uint64_t skip_magic(const struct target *target, uint64_t address)
{
    uint64_t word;
    const bool is_magic = target_read(target, address, &word, sizeof word) && word == BLOCK_MAGIC;
    return is_magic ? address + sizeof word : address;
}

/* Entries that the runtime has unpacked are in memory from malloc. */
static void try_split(struct scanner *scanner, const struct provenance_format *format,
                      const uint64_t *words)
{
    struct split_node node;
    memcpy(&node, words, sizeof node);
    if (node.is_compressed > 1 || node.count - 1 >= MAX_MODULE_ENTRIES ||
        node.entry_bytes != node.count * format->entry_bytes ||
        !extent_has(scanner->file, node.infos) || node.string_bytes > MAX_STRING_BYTES)
        return;
    add_table(scanner, (struct provenance_table){format, node.count, node.infos,
                                                 skip_magic(scanner->target, node.entries),
                                                 skip_magic(scanner->target, node.strings),
                                                 node.string_bytes, node.is_compressed == 1,
                                                 node.unit, node.module});
}

static void scan(void *context, struct extent extent)
{
    struct scanner *scanner = context;
    uint64_t words[CHUNK_WORDS + LOOKAHEAD_WORDS];
    /* Only the link of a record is ever written, and the rest may be in the page before or after.
     */
    const uint64_t reach = (uint64_t)LOOKAHEAD_WORDS * WORD_BYTES;
    for (uint64_t at = extent.start - reach; at < extent.end + reach;) {
        const uint64_t end = at < extent.start ? extent.start
                             : at < extent.end ? MIN(extent.end, at + sizeof words - reach)
                                               : at + reach;
        const size_t bytes = (size_t)(end - at);
        const struct span spans[] = {{at, bytes, words}, {end, reach, words + bytes / WORD_BYTES}};
        target_gather(scanner->target, spans, COUNT_OF(spans));
        for (const uint64_t *word = words; at < end; at += WORD_BYTES, word++) {
            for (size_t i = 0; i < provenance_format_count; i++) {
                const struct provenance_format *format = &provenance_formats[i];
                if (format->form == FORM_RECORDS)
                    try_record(scanner, format, at, word);
                else if (format->form == FORM_INLINE)
                    try_inline(scanner, format, at, word);
                else
                    try_split(scanner, format, word);
            }
        }
    }
}

void provenance_tables_add(struct provenance_tables *tables, const struct target *target,
                           const struct maps *maps, const struct mapping *code)
{
    struct scanner scanner = {
        tables, target, maps, {code->start, code->end}, {code->start, code->end}};
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->items[i].inode == code->inode)
            scanner.file = (struct extent){MIN(scanner.file.start, maps->items[i].start),
                                           MAX(scanner.file.end, maps->items[i].end)};
    }
    for (size_t i = 0; code->inode != 0 && i < maps->count; i++) {
        const struct mapping *data = &maps->items[i];
        const struct extent extent = {data->start, MIN(data->end, data->start + MAX_DATA_BYTES)};
        if (data->inode == code->inode && data->writable &&
            (!target->ops->visit_written ||
             !target->ops->visit_written(target->context, extent, scan, &scanner)))
            scan(&scanner, extent);
    }
}
