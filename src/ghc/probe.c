#include "ghc/probe.h"

#include "ghc/blocks.h"
#include "target/process.h"

/* Where the runtime puts its heap, unless that is taken or +RTS -xb says otherwise. */
#define USUAL_HEAP UINT64_C(0x4200000000)

enum heap_status heap_probe(pid_t pid)
{
    struct target_process process = {.pid = pid};
    const struct target target = process_target(&process);
    if (megablock_is_at(&target, USUAL_HEAP))
        return HEAP_OK;
    if (heap_status_of(process.error) != HEAP_NOT_GHC)
        return heap_status_of(process.error);

    struct maps maps = {0};
    struct extent heap = {0};
    if (target_read_maps(&target, &maps))
        heap = blocks_find_heap(&target, &maps);
    maps_free(&maps);
    return heap.start < heap.end ? HEAP_OK : heap_status_of(process.error);
}
