#include "base/names.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "base/scan.h"

enum { FIRST_SLOTS = 64, BLOCK_BYTES = 32 * KIB };
/* A smaller table has a low load factor, to avoid collisions; it fits the cache anyway. */
enum { SPARSE_SLOTS = 8192 };

struct name_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* zero in a free slot */
};

struct name_block {
    struct name_block *next;
    size_t room;
    char bytes[]; /* filled from the end */
};

uint64_t hash_bytes(struct str bytes)
{
    return XXH3_64bits(bytes.at, bytes.length);
}

static inline bool is_named(const struct names *names, name_id id, struct str text)
{
    return names->texts[id].length == text.length &&
           scan_same(names->texts[id].at, text.at, text.length);
}

/* The slot that holds the text, or the free one where it belongs. */
static inline struct name_slot *slot_for(const struct names *names, struct str text, uint32_t hash)
{
    const size_t mask = names->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct name_slot *slot = &names->slots[i];
        if (slot->id_plus_one == 0 ||
            (slot->hash == hash && is_named(names, slot->id_plus_one - 1, text)))
            return slot;
    }
}

static void grow_slots(struct names *names)
{
    const size_t count = names->slot_count ? 2 * names->slot_count : FIRST_SLOTS;
    struct name_slot *slots = xcalloc(count, sizeof *slots);
    for (size_t old = 0; old < names->slot_count; old++) {
        if (names->slots[old].id_plus_one == 0)
            continue;
        size_t i = names->slots[old].hash & (count - 1);
        while (slots[i].id_plus_one != 0)
            i = (i + 1) & (count - 1);
        slots[i] = names->slots[old];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

static struct str store(struct names *names, struct str text)
{
    const size_t needed = text.length + 1;
    if (!names->blocks || names->blocks->room < needed) {
        const size_t room = MAX(needed, (size_t)BLOCK_BYTES);
        struct name_block *block = xresize(NULL, sizeof *block + room, 1);
        block->next = names->blocks;
        block->room = room;
        names->blocks = block;
    }
    names->blocks->room -= needed;
    names->bytes += needed;
    char *copy = names->blocks->bytes + names->blocks->room;
    memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    return (struct str){copy, text.length};
}

name_id names_find(const struct names *names, struct str text)
{
    if (names->count == 0)
        return NO_NAME;
    return slot_for(names, text, (uint32_t)hash_bytes(text))->id_plus_one - 1;
}

/* Each pass prefetches what the next one reads. */
void names_find_batch(const struct names *names, const struct str *texts, size_t count,
                      name_id *ids)
{
    const size_t mask = names->slot_count - 1;
    uint32_t hashes[NAME_BATCH];
    if (names->count == 0) {
        for (size_t i = 0; i < count; i++)
            ids[i] = NO_NAME;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        hashes[i] = (uint32_t)XXH3_64bits(texts[i].at, texts[i].length);
        __builtin_prefetch(&names->slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t slot = hashes[i] & mask;
        while (names->slots[slot].hash != hashes[i] && names->slots[slot].id_plus_one != 0)
            slot = (slot + 1) & mask;
        ids[i] = names->slots[slot].id_plus_one - 1;
        if (ids[i] != NO_NAME)
            __builtin_prefetch(&names->texts[ids[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (ids[i] != NO_NAME) {
            __builtin_prefetch(names->texts[ids[i]].at);
            __builtin_prefetch(str_end(names->texts[ids[i]]));
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (ids[i] != NO_NAME && !is_named(names, ids[i], texts[i]))
            ids[i] = names_find(names, texts[i]);
    }
}

name_id names_intern(struct names *names, struct str text)
{
    if (names->count * (names->slot_count < SPARSE_SLOTS ? 16 : 2) >= names->slot_count)
        grow_slots(names);
    const uint32_t hash = (uint32_t)hash_bytes(text);
    struct name_slot *slot = slot_for(names, text, hash);
    if (slot->id_plus_one == 0) {
        RESERVE(names->texts, names->capacity, names->count + 1);
        names->texts[names->count++] = store(names, text);
        *slot = (struct name_slot){hash, (uint32_t)names->count};
    }
    return slot->id_plus_one - 1;
}

void names_rename(struct names *names, name_id id, struct str text)
{
    names->texts[id] = store(names, text);
}

bool names_full(const struct names *names)
{
    return names->count >= MAX_BANDS || names->bytes >= MAX_NAME_BYTES;
}

void names_free(struct names *names)
{
    while (names->blocks) {
        struct name_block *next = names->blocks->next;
        free(names->blocks);
        names->blocks = next;
    }
    free(names->texts);
    free(names->slots);
    *names = (struct names){0};
}
