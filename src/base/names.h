/* Interned strings: each is stored once and known by a small, dense integer. */
#ifndef HEAPTOP_BASE_NAMES_H
#define HEAPTOP_BASE_NAMES_H

#include <stdint.h>

#include "base/str.h"

typedef uint32_t name_id;
#define NO_NAME UINT32_MAX

enum { NAME_BATCH = 32 };

/* A zeroed table is empty. */
struct names {
    struct str *texts; /* by id; each is followed by a NUL and never moves */
    size_t count;
    size_t capacity;
    size_t bytes;
    struct name_slot *slots;
    size_t slot_count;
    struct name_block *blocks;
};

static inline struct str names_text(const struct names *names, name_id id)
{
    return names->texts[id];
}

name_id names_find(const struct names *names, struct str text);
/* The same for up to NAME_BATCH texts, whose cache misses then overlap. */
void names_find_batch(const struct names *names, const struct str *texts, size_t count,
                      name_id *ids);
name_id names_intern(struct names *names, struct str text);
/* Changes what an id stands for. Neither the old nor the new text finds it afterwards. */
void names_rename(struct names *names, name_id id, struct str text);
/* True once a parser must stop adding names. */
bool names_full(const struct names *names);
void names_free(struct names *names);

uint64_t hash_bytes(struct str bytes);

#endif
