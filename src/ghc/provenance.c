#include "ghc/provenance.h"

#include <stdlib.h>

#include "base/number.h"
#include "ghc/blocks.h"
#include "input/unpack.h"

enum { MAX_ENTRY_BYTES = 64, UNIT_TEXT = PROVENANCE_FIELDS };

/* Nothing says how long a zstd frame is, so it is read page by page until it has given enough. */
static void unpack(const struct target *target, uint64_t address, uint64_t bytes,
                   struct buffer *unpacked)
{
    struct unpacker *unpacker = unpacker_new();
    struct buffer error = {0};
    char page[BLOCK_BYTES];
    buffer_truncate(unpacked, 0);
    for (uint64_t at = address; unpacked->length < bytes;) {
        struct str piece;
        const enum unpack_result result = unpacker_take(unpacker, &piece, &error);
        const size_t length = sizeof page - at % sizeof page;
        if (result == UNPACK_DATA) {
            buffer_add(unpacked, piece);
        } else if (result == UNPACK_NEEDS_INPUT && at - address < bytes + sizeof page &&
                   target_read(target, at, page, length)) {
            unpacker_give(unpacker, (struct str){page, length});
            at += length;
        } else {
            break;
        }
    }
    buffer_free(&error);
    unpacker_free(unpacker);
}

static bool read_entry(struct provenance *provenance, size_t number, uint64_t index, char *entry)
{
    const struct provenance_table *table = &provenance->tables.items[number];
    const size_t size = table->format->entry_bytes;
    if (!table->is_compressed)
        return target_read(provenance->target, table->entries + index * size, entry, size);
    if (provenance->unpacked_after != number + 1) {
        unpack(provenance->target, table->entries, table->count * size, &provenance->entries);
        unpack(provenance->target, table->strings, table->string_bytes, &provenance->strings);
        provenance->unpacked_after = number + 1;
    }
    if (provenance->entries.length < (index + 1) * size)
        return false;
    memcpy(entry, provenance->entries.bytes + index * size, size);
    return true;
}

/* A false table must not lead to the program's data, so a text must be in a file or in bounds. */
static struct str read_text(const struct provenance *provenance,
                            const struct provenance_table *table, uint64_t offset, char *text)
{
    size_t length = MAX_PROVENANCE_TEXT;
    if (table->format->form == FORM_SPLIT)
        length = (size_t)MIN(length, table->string_bytes - MIN(offset, table->string_bytes));
    if (table->is_compressed) {
        const struct str rest =
            str_head(str_from(buffer_str(&provenance->strings), offset), length);
        memcpy(text, rest.at, rest.length);
        return (struct str){text, strnlen(text, rest.length)};
    }
    const uint64_t address = table->strings + offset;
    const struct mapping *mapping = maps_find(provenance->maps, address);
    if (!mapping || (mapping->inode == 0 && table->format->form != FORM_SPLIT))
        return STR("");
    length = (size_t)MIN(length, mapping->end - address);
    return target_read(provenance->target, address, text, length)
               ? (struct str){text, strnlen(text, length)}
               : STR("");
}

static struct str read_field(struct provenance *provenance, const struct provenance_table *table,
                             const char *entry, enum provenance_field field)
{
    const size_t at = table->format->offsets[field];
    uint64_t offset = 0;
    if (at == NO_SUCH_FIELD)
        return STR("");
    memcpy(&offset, entry + at,
           table->format->form == FORM_RECORDS ? sizeof(uint64_t) : sizeof(uint32_t));
    return read_text(provenance, table, offset, provenance->texts[field]);
}

/* "Main.hs:23:47-57" or "Main.hs:(23,1)-(25,9)". The file's name may have colons of its own. */
static void part_file_from_span(struct provenance_entry *entry)
{
    struct str file = entry->span;
    for (int colons = str_ends(file, ")") ? 1 : 2; colons > 0; colons--) {
        const char *colon = str_find_last(file, ':');
        file = str_between(file.at, colon ? colon : file.at);
    }
    entry->file = file;
    entry->span = file.length > 0 ? str_from(entry->span, file.length + 1) : STR("");
}

static uint32_t first_line(struct str span)
{
    const char end = str_take(&span, "(") ? ',' : ':';
    int64_t line;
    return parse_count(str_cut(&span, end), &line) == NUMBER_OK && line <= UINT32_MAX
               ? (uint32_t)line
               : 0;
}

static struct provenance_entry decode(struct provenance *provenance,
                                      const struct provenance_table *table, const char *bytes)
{
    struct provenance_entry entry = {
        .unit = STR(""),
        .module = read_field(provenance, table, bytes, FIELD_MODULE),
        .name = read_field(provenance, table, bytes, FIELD_NAME),
        .label = read_field(provenance, table, bytes, FIELD_LABEL),
        .type = read_field(provenance, table, bytes, FIELD_TYPE),
        .file = read_field(provenance, table, bytes, FIELD_FILE),
        .span = read_field(provenance, table, bytes, FIELD_SPAN),
    };
    if (table->format->offsets[FIELD_MODULE] == NO_SUCH_FIELD) {
        entry.unit = read_text(provenance, table, table->unit, provenance->texts[UNIT_TEXT]);
        entry.module = read_text(provenance, table, table->module, provenance->texts[FIELD_MODULE]);
    }
    if (table->format->offsets[FIELD_FILE] == NO_SUCH_FIELD)
        part_file_from_span(&entry);
    entry.line = first_line(entry.span);
    return entry;
}

bool provenance_find(struct provenance *provenance, const struct mapping *code, uint64_t info,
                     struct provenance_entry *entry)
{
    if (number_map_get(&provenance->searched, code->end) == 0) {
        number_map_set(&provenance->searched, code->end, 1);
        provenance_tables_add(&provenance->tables, provenance->target, provenance->maps, code);
    }
    for (size_t number = 0; number < provenance->tables.count; number++) {
        const struct provenance_table *table = &provenance->tables.items[number];
        if (!extent_has(table->code, info))
            continue;
        const uint64_t index = provenance_table_find(table, provenance->target, info);
        char bytes[MAX_ENTRY_BYTES];
        if (index < table->count && read_entry(provenance, number, index, bytes)) {
            *entry = decode(provenance, table, bytes);
            return true;
        }
    }
    return false;
}

void provenance_clear(struct provenance *provenance)
{
    number_map_free(&provenance->searched);
    free(provenance->tables.items);
    buffer_free(&provenance->entries);
    buffer_free(&provenance->strings);
    *provenance = (struct provenance){provenance->target, provenance->maps};
}
