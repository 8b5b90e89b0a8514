/* A snapshot's holdings, joined where a programmer would see one thing, such as all of a Map. */
#ifndef HEAPTOP_PRESENT_OWNER_PARTS_H
#define HEAPTOP_PRESENT_OWNER_PARTS_H

#include "ghc/familiar_names.h"
#include "present/owner_tree.h"

struct owner_part {
    uint64_t id;     /* it leaves out what changes while the data stays, as a path's key does */
    uint32_t parent; /* a lower number; the first part is the top */
    uint32_t largest_child;
    uint32_t child_count;

    uint32_t step; /* of its largest holding */
    struct str name;
    struct str field; /* "inflight", "[2]", or empty */
    const struct familiar_type *type;
    name_id owner;

    struct owner_sums own;
    struct owner_sums retained;
    int64_t owned; /* the retained bytes that do not pass to another owner */
    int64_t shared;
    int64_t entries;
};

struct owner_parts {
    struct owner_part *items;
    size_t count;
    uint32_t *of_holding;
    struct names texts;
};

/* `before` is by holding, and may be NULL. */
struct owner_parts owner_parts_new(const struct snapshot *snapshot, const struct owner_paths *paths,
                                   const int64_t *before);
void owner_parts_free(struct owner_parts *parts);

void owner_sums_add(struct owner_sums *sums, struct owner_sums more);

static inline bool owner_part_begins_owner(const struct owner_parts *parts, uint32_t part)
{
    const uint32_t parent = parts->items[part].parent;
    return parent == 0 || parts->items[parent].owner != parts->items[part].owner;
}

#endif
