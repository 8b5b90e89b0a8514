#include "query/colour_memory.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/names.h"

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

void colour_memory_store(struct colour_memory *memory, const struct str *names, const int *slots,
                         size_t count)
{
    memory->frame++;
    for (size_t place = 0; place < count; place++) {
        const name_id id = names_intern(&memory->names, names[place]);
        RESERVE(memory->bands, memory->capacity, (size_t)id + 1);
        memory->bands[id] = (struct remembered){slots[place], memory->frame, place};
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
