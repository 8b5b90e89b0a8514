#include "target/maps.h"

#include <stdlib.h>

/* A delimiter or the text's NUL follows every field, so strtoull stays within the text. */
static uint64_t field_number(struct str field, int base)
{
    return field.length > 0 ? strtoull(field.at, NULL, base) : 0;
}

/* "00400000-004c5000 r-xp 00000000 fe:00 1234   /usr/bin/program" */
static struct mapping parse_line(struct str line)
{
    struct mapping mapping = {0};
    mapping.start = field_number(str_cut(&line, '-'), 16);
    mapping.end = field_number(str_word(&line), 16);
    const struct str permissions = str_word(&line);
    mapping.writable = str_has(permissions, "w");
    mapping.executable = str_has(permissions, "x");
    mapping.offset = field_number(str_word(&line), 16);
    str_word(&line); /* the device */
    mapping.inode = field_number(str_word(&line), 10);
    mapping.path = str_trim(line);
    return mapping;
}

void maps_parse(struct maps *maps)
{
    uint64_t last_end = 0;
    maps->count = 0;
    for (struct str rest = buffer_str(&maps->text); rest.length > 0;) {
        struct mapping mapping = parse_line(str_cut(&rest, '\n'));
        /* A mapping that grows while the list is read can be listed twice. */
        mapping.start = MAX(mapping.start, last_end);
        if (mapping.start >= mapping.end)
            continue;
        RESERVE(maps->items, maps->capacity, maps->count + 1);
        maps->items[maps->count++] = mapping;
        last_end = mapping.end;
    }
}

static int compare_with_mapping(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = item;
    return (address >= mapping->end) - (address < mapping->start);
}

const struct mapping *maps_find(const struct maps *maps, uint64_t address)
{
    if (maps->count == 0)
        return NULL;
    return bsearch(&address, maps->items, maps->count, sizeof *maps->items, compare_with_mapping);
}

bool maps_keep_code(const struct maps *maps, const struct maps *before)
{
    for (size_t i = 0; i < before->count; i++) {
        const struct mapping *old = &before->items[i];
        if (!old->executable || old->inode == 0)
            continue;
        const struct mapping *now = maps_find(maps, old->start);
        if (!now || now->inode != old->inode)
            return false;
    }
    return true;
}

void maps_free(struct maps *maps)
{
    buffer_free(&maps->text);
    free(maps->items);
    *maps = (struct maps){0};
}
