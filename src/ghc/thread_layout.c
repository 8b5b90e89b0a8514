#include "ghc/thread_layout.h"

#include "ghc/closure.h"

uint32_t closure_type_at(const struct target *target, uint64_t address, uint64_t *info)
{
    struct info_table table;
    return target_read(target, untagged(address), info, sizeof *info) &&
                   target_read(target, *info - sizeof table, &table, sizeof table)
               ? table.type
               : 0;
}

/* The runtime ends each of a thread's lists with a static constructor. */
static bool starts_list_of(const struct target *target, uint64_t address, enum closure_type type)
{
    uint64_t info;
    const uint32_t found = closure_type_at(target, address, &info);
    return found == CONSTR_NOCAF || found == type || found == IND;
}

/* Under a wrong layout, some field points at the wrong thing. */
const struct version_layout *thread_layout_at(const struct target *target,
                                              const struct runtime *runtime, uint64_t address)
{
    const uint64_t first_field = address + (uint64_t)runtime_header_words(runtime) * WORD_BYTES;
    uint64_t info;
    if (closure_type_at(target, address, &info) != TSO)
        return NULL;
    for (size_t i = 0; i < version_layout_count; i++) {
        const struct version_layout *layout = &version_layouts[i];
        uint64_t fields[MAX_TSO_FIELDS];
        if (target_read(target, first_field, fields, layout->fields * sizeof *fields) &&
            starts_list_of(target, fields[layout->transaction], MUT_PRIM) &&
            starts_list_of(target, fields[layout->exceptions], PRIM) &&
            starts_list_of(target, fields[layout->blocking_queues], BLOCKING_QUEUE))
            return layout;
    }
    return NULL;
}
