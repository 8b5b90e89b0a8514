#include "query/colours.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/names.h"
#include "query/theme.h"

enum { NO_SLOT = -1 };

struct remembered {
    int slot;
    uint64_t frame; /* the latest in which it was drawn */
    size_t place;
};

struct colour_memory {
    struct names names;
    struct remembered *bands; /* by name */
    size_t capacity;
    uint64_t frame;
    uint64_t slot_frames[MAX_PALETTE]; /* the latest in which each was used */
};

struct colour_memory *colour_memory_new(void)
{
    return xcalloc(1, sizeof(struct colour_memory));
}

void colour_memory_free(struct colour_memory *memory)
{
    if (!memory)
        return;
    names_free(&memory->names);
    free(memory->bands);
    free(memory);
}

static struct remembered *remembered(struct colour_memory *memory, struct str name)
{
    const name_id id = names_intern(&memory->names, name);
    RESERVE(memory->bands, memory->capacity, (size_t)id + 1);
    return &memory->bands[id];
}

/* The slot that has rested longest; when all are taken, the least used that no neighbour has. */
static int free_slot(const struct colour_memory *memory, const int *uses, int slot_count, int above,
                     int below)
{
    int best = NO_SLOT;
    for (int slot = 0; slot < slot_count; slot++) {
        const bool is_better =
            best == NO_SLOT || uses[slot] < uses[best] ||
            (uses[slot] == uses[best] && memory->slot_frames[slot] < memory->slot_frames[best]);
        if (slot != above && slot != below && is_better)
            best = slot;
    }
    return best != NO_SLOT ? best : (MAX(above, 0) + 1) % slot_count;
}

void colour_memory_assign(struct colour_memory *memory, const struct str *names, size_t count,
                          int slot_count, int *slots)
{
    int uses[MAX_PALETTE] = {0};
    const uint64_t previous = memory->frame++;
    for (size_t i = 0; i < count; i++)
        slots[i] = NO_SLOT;

    /* Bands that were on screen a moment ago choose first, then those that come back. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++) {
            const struct remembered *band = remembered(memory, names[i]);
            const bool may_keep = round == 0 ? band->frame == previous : uses[band->slot] == 0;
            if (slots[i] == NO_SLOT && band->frame > 0 && may_keep && band->slot < slot_count &&
                (i == 0 || slots[i - 1] != band->slot))
                uses[slots[i] = band->slot]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (slots[i] == NO_SLOT) {
            slots[i] = free_slot(memory, uses, slot_count, i > 0 ? slots[i - 1] : NO_SLOT,
                                 i + 1 < count ? slots[i + 1] : NO_SLOT);
            uses[slots[i]]++;
        }
        *remembered(memory, names[i]) = (struct remembered){slots[i], memory->frame, i};
        memory->slot_frames[slots[i]] = memory->frame;
    }
}

void colour_memory_forget_order(struct colour_memory *memory)
{
    for (size_t i = 0; memory && i < memory->names.count; i++)
        memory->bands[i].place = NO_PLACE;
}

bool colour_memory_recall(const struct colour_memory *memory, struct str name, size_t *place,
                          int *slot)
{
    const name_id id = memory ? names_find(&memory->names, name) : NO_NAME;
    if (id == NO_NAME || memory->bands[id].frame != memory->frame)
        return false;
    *place = memory->bands[id].place;
    *slot = memory->bands[id].slot;
    return true;
}
