#include "ghc/runtime.h"

#include "ghc/closure.h"
#include "ghc/thread_layout.h"

enum {
    /* The threaded runtime's record has 128 bytes of padding, and then a spin lock. */
    SPIN_LOCK_OFFSET = 272,
    SPIN_LOCK_OPEN = 1,
    /* The first nursery comes early, and stays. */
    MEGABLOCKS_SEARCHED = 64,
};

_Static_assert(offsetof(struct generation, collections) == 128, "as in the runtime");

bool runtime_read_generation(const struct runtime *runtime, const struct target *target,
                             size_t number, struct generation *generation)
{
    return target_read(target, runtime->generations[number], generation, sizeof *generation) &&
           generation->no == number;
}

bool runtime_count_collections(const struct runtime *runtime, const struct target *target,
                               size_t number, uint32_t *count)
{
    struct generation generation;
    if (!runtime_read_generation(runtime, target, number, &generation))
        return false;
    *count = generation.collections;
    return true;
}

/* Each generation promotes to the next, and the oldest to itself. */
static bool follow_generations(struct runtime *runtime, const struct target *target,
                               uint64_t address)
{
    for (size_t number = 0; number < MAX_GENERATIONS; number++) {
        struct generation generation;
        runtime->generations[number] = address;
        if (!runtime_read_generation(runtime, target, number, &generation))
            return false;
        if (generation.to == address) {
            runtime->generation_count = number + 1;
            return true;
        }
        address = generation.to;
    }
    return false;
}

static enum heap_status find_generations(struct runtime *runtime, const struct target *target,
                                         struct extent heap)
{
    enum heap_status status = HEAP_NOT_GHC;
    struct megablock megablock;
    const uint64_t count = MIN((heap.end - heap.start) / MEGABLOCK_BYTES, MEGABLOCKS_SEARCHED);
    for (uint64_t i = 0; i < count; i++) {
        if (megablock_read(&megablock, target, heap.start + i * MEGABLOCK_BYTES) != MEGABLOCK_READ)
            continue;
        for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at = group_end(&megablock, at)) {
            const struct descriptor *group = &megablock.descriptors[at];
            if (group->gen == 0 || group->gen_no != 0)
                continue;
            if (follow_generations(runtime, target, group->gen))
                return HEAP_OK;
            status = HEAP_UNKNOWN_LAYOUT;
        }
    }
    return status;
}

static bool is_threaded(const struct runtime *runtime, const struct target *target)
{
    if (runtime->generation_count > 1)
        return runtime->generations[1] - runtime->generations[0] > SPIN_LOCK_OFFSET;
    uint32_t lock;
    return target_read(target, runtime->generations[0] + SPIN_LOCK_OFFSET, &lock, sizeof lock) &&
           lock == SPIN_LOCK_OPEN;
}

static bool text_is_at(const struct target *target, uint64_t address, const char *text)
{
    char found[16];
    const size_t size = strlen(text) + 1;
    return target_read(target, address, found, size) && memcmp(found, text, size) == 0;
}

/*
 * A list of threads starts with a TSO or with END_TSO_QUEUE. Their info tables show that closure
 * types are numbered as expected, and name their types only in a profiled program.
 */
static enum heap_status examine_threads(struct runtime *runtime, const struct target *target,
                                        uint64_t threads)
{
    uint64_t info = 0;
    const uint32_t type = closure_type_at(target, threads, &info);
    int32_t offset;
    if ((type != TSO && type != CONSTR_NOCAF) ||
        !target_read(target, info - TYPE_TEXT_FIELD, &offset, sizeof offset))
        return HEAP_UNKNOWN_LAYOUT;
    runtime->profiled =
        text_is_at(target, info + (uint64_t)offset, type == TSO ? "TSO" : "END_TSO_QUEUE");
    if (type != TSO)
        return HEAP_NOT_GHC;
    runtime->layout = thread_layout_at(target, runtime, threads);
    runtime->has_threads = true;
    return runtime->layout ? HEAP_OK : HEAP_UNKNOWN_LAYOUT;
}

enum heap_status runtime_find(struct runtime *runtime, const struct target *target,
                              struct extent heap)
{
    enum heap_status status = find_generations(runtime, target, heap);
    if (status != HEAP_OK)
        return status;
    runtime->threaded = is_threaded(runtime, target);
    runtime->has_threads = false;
    for (size_t number = runtime->generation_count; number-- > 0;) {
        struct generation generation;
        if (!runtime_read_generation(runtime, target, number, &generation))
            return HEAP_UNKNOWN_LAYOUT;
        status = examine_threads(runtime, target, generation.threads);
        if (status != HEAP_NOT_GHC)
            return status;
    }
    runtime->layout = &version_layouts[0];
    return HEAP_OK;
}
