#include "heap_roots.h"

#include <stdlib.h>

#include "base/buffer.h"

enum { STABLE_ENTRIES = 64, CAPABILITY_OFFSET = 1024, BIG_FRAME_WORDS = 70, STACK_ROOM = 8 };

struct builder {
    struct image *image;
    const struct version_layout *layout;
    struct image_roots roots;
    uint64_t old_group;
    uint64_t *last_weak[2]; /* the end of each generation's list */
    uint64_t stack_info;
    uint64_t thread_info;
    uint64_t weak_info;
    uint64_t stop_frame;
    uint64_t threads;
};

#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

static uint64_t table(const struct builder *builder, enum closure_type type, uint32_t pointers,
                      uint32_t non_pointers)
{
    return image_add_table(builder->image, (struct info_table){pointers, non_pointers, type}, NULL);
}

/* As in a real heap, no object starts past the first block of its group. */
static uint64_t old_group(struct builder *builder, size_t fields)
{
    const struct descriptor *group = image_descriptor(builder->image, builder->old_group);
    if (group_used_words(group) + 1 + PROFILING_WORDS + fields > BLOCK_WORDS)
        builder->old_group = image_add_group(builder->image, 1, 1, BF_EVACUATED);
    return builder->old_group;
}

static uint64_t add_old(struct builder *builder, uint64_t info, const uint64_t *fields,
                        size_t count)
{
    return image_add_object(builder->image, old_group(builder, count), info, fields, count);
}

static uint64_t constructor(const struct builder *builder, const char *name, uint32_t pointers,
                            uint32_t non_pointers)
{
    char *whole = xformat("main:Main.%s", name);
    const uint64_t info =
        image_add_table(builder->image, (struct info_table){pointers, non_pointers, CONSTR}, whole);
    free(whole);
    return info;
}

static uint64_t box_in(const struct builder *builder, uint64_t group, const char *name)
{
    return image_add_object(builder->image, group, constructor(builder, name, 0, 1), WORDS(7)) + 1;
}

static uint64_t box(struct builder *builder, const char *name)
{
    return box_in(builder, old_group(builder, 1), name);
}

/* A bit is set for each word that is not a pointer. */
static uint64_t frame(const struct builder *builder, enum closure_type type, uint32_t size,
                      uint32_t bits)
{
    return table(builder, type, size | bits << 6, 0);
}

static void set_references(const struct builder *builder, uint64_t info, uint64_t statics)
{
    struct info_table *found = image_at(builder->image, info - sizeof *found);
    found->srt = (int32_t)(statics - info);
}

/* Above the top there is a pointer that has been left behind. */
static uint64_t add_stack(struct builder *builder, uint64_t group, const uint64_t *frames,
                          size_t count)
{
    uint64_t fields[2 + STACK_ROOM + 2 * BIG_FRAME_WORDS] = {STACK_ROOM + count};
    fields[1 + STACK_ROOM] = builder->image->thunk_group;
    memcpy(fields + 2 + STACK_ROOM, frames, count * sizeof *frames);
    const uint64_t stack = image_add_object(builder->image, group, builder->stack_info, fields,
                                            2 + STACK_ROOM + count);
    image_fields(builder->image, stack)[1] =
        image_descriptor(builder->image, group)->free - count * WORD_BYTES;
    return stack;
}

static uint64_t add_thread(struct builder *builder, uint64_t group, uint64_t stack, uint16_t why)
{
    struct image *image = builder->image;
    const struct version_layout *layout = builder->layout;
    struct generation *generation = image_generation(image, image_descriptor(image, group)->gen_no);
    uint64_t fields[MAX_TSO_FIELDS + 1] = {image->empty, generation->threads, stack, 1};
    memcpy((char *)fields + layout->why_blocked_offset, &why, sizeof why);
    fields[layout->id] = ++builder->threads;
    fields[layout->capability] = builder->roots.capability;
    fields[layout->block_info] = fields[layout->transaction] = fields[layout->exceptions] =
        fields[layout->blocking_queues] = image->empty;
    return generation->threads = image_add_object(image, group, builder->thread_info, fields,
                                                  layout->fields + (image->profiled ? 1U : 0U));
}

static void add_weak(struct builder *builder, size_t generation, uint64_t key, uint64_t value,
                     uint64_t finalizer)
{
    struct image *image = builder->image;
    const uint64_t weak =
        image_add_object(image, generation == 0 ? image->young_group : old_group(builder, 5),
                         builder->weak_info, WORDS(image->empty, key, value, finalizer, 0));
    *builder->last_weak[generation] = weak;
    builder->last_weak[generation] = image_fields(image, weak) + 4;
}

/* The links of the chain lie out of order, so that one pass over them is not enough. */
static void add_weak_pointers(struct builder *builder, uint64_t key)
{
    const uint64_t none = builder->image->empty;
    const uint64_t value = box(builder, "WeakValue");
    const uint64_t second = box(builder, "SecondOfChain");
    const uint64_t dead = box(builder, "DeadKey");
    const uint64_t finalizer = box(builder, "Finalizer");
    add_weak(builder, 1, value, second, none);
    add_weak(builder, 1, key, value, finalizer);
    add_weak(builder, 1, second, box(builder, "ThirdOfChain"), none);
    const uint64_t holds_key =
        add_old(builder, constructor(builder, "DeadValue", 1, 0), WORDS(dead));
    add_weak(builder, 1, dead, holds_key + 1, box(builder, "DeadFinalizer"));
    add_weak(builder, 0, key, box(builder, "YoungWeakValue"), none);
}

static uint64_t add_variable(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t nursery = image_add_group(image, 1, 0, 0);
    const uint64_t survivor = box_in(builder, image->young_group, "Survivor");
    box_in(builder, nursery, "DeadInNursery");
    builder->roots.young =
        image_add_object(image, nursery, constructor(builder, "InNursery", 1, 0), WORDS(survivor)) +
        1;
    image_descriptor(image, nursery)->scan = 0;
    return builder->roots.variable =
               add_old(builder, table(builder, MUT_VAR_DIRTY, 1, 0), WORDS(builder->roots.young));
}

/* One of its slots points at a young object. */
static uint64_t add_large_array(struct builder *builder)
{
    struct image *image = builder->image;
    uint64_t fields[2 + ROOTS_ARRAY_SLOTS + 1] = {ROOTS_ARRAY_SLOTS, ROOTS_ARRAY_SLOTS + 1};
    for (size_t i = 0; i < ROOTS_ARRAY_SLOTS; i++)
        fields[2 + i] = image->empty;
    fields[2] = box(builder, "InLargeArray");
    fields[1 + ROOTS_ARRAY_SLOTS] = box_in(builder, image->young_group, "YoungInLargeArray");
    fields[2 + ROOTS_ARRAY_SLOTS] = box(builder, "DeadInCardTable");
    return image_add_object(image, image_add_group(image, 2, 1, BF_EVACUATED | BF_LARGE),
                            table(builder, MUT_ARR_PTRS_DIRTY, 0, 0), fields, COUNT_OF(fields));
}

/* The block has a dead array of the same size too. */
static uint64_t add_pinned(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t group = image_add_group(image, 1, 1, BF_EVACUATED | BF_LARGE | BF_PINNED);
    const uint64_t fields[ROOTS_PINNED_WORDS - 1] = {
        (ROOTS_PINNED_WORDS - 2) * (uint64_t)WORD_BYTES, box(builder, "DeadInBytes")};
    image_add_object(image, group, image->bytes_info, fields, COUNT_OF(fields));
    return image_add_object(image, group, image->bytes_info, fields, COUNT_OF(fields));
}

/* Returns an object within the region. */
static uint64_t add_compact(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t group = image_add_group(image, ROOTS_COMPACT_BLOCKS, 1, BF_COMPACT);
    const uint64_t start[] = {group, group + 3 * (uint64_t)WORD_BYTES, 0};
    memcpy(image_at(image, group), start, sizeof start);
    image_descriptor(image, group)->free += BLOCK_BYTES + sizeof start;
    return image_add_object(image, group, image->leaf_info, WORDS(0)) + 1;
}

static uint64_t add_selector(struct builder *builder)
{
    const uint64_t first = box(builder, "DeadUnselected");
    const uint64_t second = box(builder, "Selected");
    const uint64_t pair =
        add_old(builder, constructor(builder, "DeadPair", 2, 0), WORDS(first, second));
    return add_old(builder, table(builder, THUNK_SELECTOR, 1, 0), WORDS(0, pair + 1));
}

/* A thunk's code uses a static constructor, which holds a top-level value. */
static uint64_t add_thunk(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t caf = image_add_caf(image, "Main_used_info", box(builder, "UsedByThunk"));
    image_add_caf(image, "Main_unused_info", box(builder, "DeadTopLevel"));
    const uint64_t statics =
        image_add_static(image, constructor(builder, "DeadStatic", 1, 0), WORDS(caf, 0));
    const uint64_t code = table(builder, THUNK_1_0, 1, 0);
    set_references(builder, code, statics);
    return add_old(builder, code, WORDS(0, box(builder, "InThunk")));
}

/* It is on no list, and its stack has only its result. */
static uint64_t add_finished_thread(struct builder *builder)
{
    struct generation *generation = image_generation(builder->image, 1);
    const uint64_t others = generation->threads;
    const uint64_t result = box(builder, "Result");
    const uint64_t stack =
        add_stack(builder, old_group(builder, 16), WORDS(frame(builder, RET_SMALL, 1, 0), result));
    const uint64_t thread =
        add_thread(builder, old_group(builder, MAX_TSO_FIELDS + 1), stack, NOT_BLOCKED);
    image_fields(builder->image, thread)[TSO_WHAT_NEXT] = THREAD_COMPLETE;
    generation->threads = others;
    return thread;
}

static uint64_t add_app(struct builder *builder)
{
    const uint64_t function = builder->image->function;
    const uint64_t one = UINT64_C(1) << 32;
    uint64_t fields[14];
    size_t count = 0;
    fields[count++] = add_variable(builder);
    fields[count++] = add_large_array(builder);
    fields[count++] = add_pinned(builder);
    fields[count++] = add_compact(builder);
    fields[count++] = add_selector(builder);
    fields[count++] = add_thunk(builder);
    fields[count++] = builder->image->large_array;
    uint64_t held = box(builder, "Evaluated");
    fields[count++] = add_old(builder, table(builder, BLACKHOLE, 1, 0), WORDS(held));
    held = box(builder, "InSmallArray");
    fields[count++] =
        add_old(builder, table(builder, SMALL_MUT_ARR_PTRS_CLEAN, 0, 0), WORDS(2, function, held));
    held = box(builder, "InPartialCall");
    fields[count++] =
        add_old(builder, table(builder, PAP, 0, 0), WORDS(2 * one | 1, function, held, 5));
    held = box(builder, "InCall");
    fields[count++] = add_old(builder, table(builder, AP, 0, 0), WORDS(0, one, function, held));
    held = box(builder, "InPausedThunk");
    const uint64_t paused = frame(builder, RET_SMALL, 1, 0);
    fields[count++] =
        add_old(builder, table(builder, AP_STACK, 0, 0), WORDS(0, 2, function, paused, held));
    held = box(builder, "InBytecode");
    const uint64_t size = builder->image->profiled ? 8 : 6;
    fields[count++] =
        add_old(builder, table(builder, BCO, 0, 0), WORDS(function, function, held, size * one, 0));
    fields[count++] = add_finished_thread(builder);
    return add_old(builder, constructor(builder, "App", (uint32_t)count, 0), fields, count) + 1;
}

/* Its bitmap lies after its info table, and has one pointer, in its second word. */
static size_t put_big_frame(struct builder *builder, uint64_t *words)
{
    const uint64_t info = table(builder, RET_BIG, WORD_BYTES, 0);
    const uint64_t bitmap[] = {BIG_FRAME_WORDS, UINT64_MAX, ~UINT64_C(2)};
    memcpy(image_at(builder->image, info + WORD_BYTES), bitmap, sizeof bitmap);
    words[0] = info;
    words[1 + 1] = words[1 + 64] = box(builder, "DeadInBigFrame");
    words[1 + 65] = box(builder, "InBigFrame");
    return 1 + BIG_FRAME_WORDS;
}

/* Returns an object that it keeps alive. */
static uint64_t add_main_thread(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t serve =
        image_add_code(image, (struct info_table){3 | 2 << 6, 0, RET_SMALL}, "Main_serve_info");
    set_references(builder, serve, image->caf);
    const uint64_t deep = box(builder, "InLowerChunk");
    const uint64_t lower =
        add_stack(builder, old_group(builder, 16),
                  WORDS(frame(builder, RET_SMALL, 1, 0), deep, builder->stop_frame));
    uint64_t words[2 * BIG_FRAME_WORDS] = {serve};
    size_t count = 1;
    words[count++] = box(builder, "InFrame");
    words[count++] = box(builder, "DeadSlot");
    words[count++] = builder->roots.app = add_app(builder);
    count += put_big_frame(builder, words + count);
    words[count++] = frame(builder, RET_FUN, 0, 0);
    words[count++] = 1;
    words[count++] = image->function;
    words[count++] = box(builder, "InInterruptedCall");
    words[count++] = frame(builder, UNDERFLOW_FRAME, 1, 0);
    words[count++] = lower;
    const uint64_t stack = add_stack(builder, old_group(builder, COUNT_OF(words)), words, count);
    const uint64_t thread =
        add_thread(builder, old_group(builder, MAX_TSO_FIELDS + 1), stack, BLOCKED_ON_MVAR);
    image_fields(image, thread)[builder->layout->bound] = image_c_heap(image);
    builder->roots.main_thread = thread;
    return words[1];
}

/* An object from before the last collection lies there, and a dead value points at it. */
static void leave_remains(struct builder *builder, uint64_t *remains)
{
    struct image *image = builder->image;
    const uint64_t address = image->base + (uint64_t)((unsigned char *)remains - image->bytes);
    remains[0] = constructor(builder, "DeadRemains", 1, 0);
    image_fields(image, address)[0] = box(builder, "DeadInRemains");
    image_add_caf(image, "Main_collected_info", address + 1);
}

/* Only the first entry of its transaction is in use. */
static void add_young_thread(struct builder *builder, const char *label)
{
    struct image *image = builder->image;
    const uint64_t group = image_add_group(image, 1, 0, BF_EVACUATED);
    const uint64_t work =
        image_add_code(image, (struct info_table){1, 0, RET_SMALL}, "Main_work_info");
    const uint64_t held = box_in(builder, group, "InYoungFrame");
    const uint64_t stack = add_stack(builder, group, WORDS(work, held, builder->stop_frame));
    leave_remains(builder, image_fields(image, stack) + 3);
    uint64_t *fields = image_fields(image, add_thread(builder, group, stack, BLOCKED_ON_STM));

    uint64_t entries[2 + 16 * 3] = {image->empty, 1, image->empty, image->empty};
    entries[4] = box(builder, "InTransaction");
    entries[5] = box(builder, "DeadEntry");
    const uint64_t chunk = image_add_object(image, group, table(builder, TREC_CHUNK, 0, 0), entries,
                                            COUNT_OF(entries));
    leave_remains(builder, image_fields(image, chunk) + 8);
    fields[builder->layout->transaction] = image_add_object(
        image, group, table(builder, MUT_PRIM, 2, 1), WORDS(image->empty, chunk, 0));
    if (builder->layout->label != 0) {
        uint64_t text[17] = {MIN(strlen(label), sizeof text - WORD_BYTES)};
        memcpy(text + 1, label, text[0]);
        fields[builder->layout->label] = image_add_object(
            image, group, image->bytes_info, text, 1 + (text[0] + WORD_BYTES - 1) / WORD_BYTES);
    }
}

/* The first entry is null, a dozen are static, two are in use, and the rest are free. */
static void add_stable_pointers(struct builder *builder)
{
    struct image *image = builder->image;
    const uint64_t address = image_c_heap(image);
    uint64_t *entries = image_at(image, address);
    for (uint64_t i = 1; i + 1 < STABLE_ENTRIES; i++)
        entries[i] = i <= 12 ? image->function : address + (i + 1) * WORD_BYTES;
    entries[20] = box(builder, "Stable");
    entries[21] = box_in(builder, image->young_group, "YoungStable");
    image_add_static(image, address, WORDS(0));
}

struct image_roots image_add_roots(struct image *image, const struct version_layout *layout,
                                   const char *label)
{
    struct builder builder = {
        image,
        layout,
        .roots.capability = image_c_heap(image) + CAPABILITY_OFFSET,
        .old_group = image_add_group(image, 1, 1, BF_EVACUATED),
        .last_weak = {&image_generation(image, 0)->weak_ptr_list,
                      &image_generation(image, 1)->weak_ptr_list},
        .thread_info = image_add_table(image, (struct info_table){.type = TSO}, "TSO"),
    };
    builder.stack_info = table(&builder, STACK, 0, 0);
    builder.weak_info = table(&builder, WEAK, 1, 4);
    builder.stop_frame = frame(&builder, STOP_FRAME, 0, 0);
    add_weak_pointers(&builder, add_main_thread(&builder));
    add_young_thread(&builder, label);
    add_stable_pointers(&builder);
    return builder.roots;
}
