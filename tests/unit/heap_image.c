#include "heap_image.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TABLE_SPACING = 128, /* the table, its info pointer in the middle, and then its name */
    GENERATION_BYTES = 232,
    STATIC_CLOSURES = 1024, /* an offset in the data */
    DATA_BYTES = BLOCK_BYTES,
};

void *image_at(const struct image *image, uint64_t address)
{
    return image->bytes + (address - image->base);
}

uint64_t *image_fields(const struct image *image, uint64_t pointer)
{
    return (uint64_t *)image_at(image, untagged(pointer)) +
           (image->profiled ? 1 + PROFILING_WORDS : 1);
}

static uint64_t data_start(const struct image *image)
{
    return image->base + MEGABLOCK_BYTES;
}

uint64_t image_heap(const struct image *image)
{
    return data_start(image) + MEGABLOCK_BYTES;
}

uint64_t image_c_heap(const struct image *image)
{
    return data_start(image) + 4 * (uint64_t)DATA_BYTES;
}

static uint64_t generation_address(const struct image *image, size_t number)
{
    return data_start(image) + number * GENERATION_BYTES;
}

struct generation *image_generation(const struct image *image, size_t number)
{
    return image_at(image, generation_address(image, number));
}

struct descriptor *image_descriptor(const struct image *image, uint64_t address)
{
    struct descriptor *descriptors = image_at(image, address - address % MEGABLOCK_BYTES);
    return &descriptors[address % MEGABLOCK_BYTES / BLOCK_BYTES];
}

static size_t read_spans(void *context, const struct span *spans, size_t count)
{
    struct image *image = context;
    if (image->before_read)
        image->before_read(image);
    image->reads++;
    for (size_t i = 0; i < count; i++) {
        const struct span *span = &spans[i];
        if (span->address < image->base || span->address > image->mapped_end ||
            span->length > image->mapped_end - span->address)
            return i;
        memcpy(span->into, image_at(image, span->address), span->length);
    }
    return count;
}

static bool read_maps(void *context, struct maps *maps)
{
    const struct image *image = context;
    const uint64_t data = data_start(image);
    const uint64_t end = image->base + IMAGE_BYTES;
    buffer_truncate(&maps->text, 0);
    buffer_printf(&maps->text,
                  "%" PRIx64 "-%" PRIx64 " r-xp 00000000 fe:00 7    /bin/a program\n"
                  "%" PRIx64 "-%" PRIx64 " rw-p 00100000 fe:00 7    /bin/a program\n"
                  "%" PRIx64 "-%" PRIx64 " rw-p 00000000 00:00 0    [heap]\n"
                  "%" PRIx64 "-%" PRIx64 " rw-p 00000000 00:00 0\n"
                  "%" PRIx64 "-%" PRIx64 " ---p 00000000 00:00 0\n",
                  image->base, data, data, data + DATA_BYTES, image_c_heap(image),
                  image_c_heap(image) + BLOCK_BYTES, image_heap(image), end, end,
                  image_heap(image) + (uint64_t)MAX_MEGABLOCKS * MEGABLOCK_BYTES);
    maps_parse(maps);
    return true;
}

static bool find_symbol(void *context, const struct mapping *code, uint64_t address, int offset,
                        struct symbol *symbol)
{
    const struct image *image = context;
    const uint64_t table = (address - code->start) / TABLE_SPACING + (uint64_t)offset;
    if (table >= image->table_count || !image->symbols[table])
        return false;
    symbol->address = code->start + table * TABLE_SPACING + TABLE_SPACING / 2;
    snprintf(symbol->name, sizeof symbol->name, "%s", image->symbols[table]);
    return true;
}

static bool pause_image(void *context)
{
    ((struct image *)context)->pauses++;
    return true;
}

static void resume_image(void *context)
{
    ((struct image *)context)->pauses--;
}

uint64_t image_add_table(struct image *image, struct info_table table, const char *name)
{
    const uint64_t info = image->base + image->table_count++ * TABLE_SPACING + TABLE_SPACING / 2;
    const int32_t offset = WORD_BYTES;
    memcpy(image_at(image, info - sizeof table), &table, sizeof table);
    if (name) {
        const uint64_t field = image->profiled ? PROFILED_CONSTRUCTOR_FIELD : CONSTRUCTOR_FIELD;
        memcpy(image_at(image, info - field), &offset, sizeof offset);
        if (image->profiled)
            memcpy(image_at(image, info - TYPE_TEXT_FIELD), &offset, sizeof offset);
        memcpy(image_at(image, info + WORD_BYTES), name, strlen(name) + 1);
    }
    return info;
}

uint64_t image_add_code(struct image *image, struct info_table table, const char *symbol)
{
    image->symbols[image->table_count] = symbol;
    return image_add_table(image, table, NULL);
}

static void set_free(struct image *image, uint64_t start)
{
    const uint64_t blocks = (MEGABLOCK_BYTES - start % MEGABLOCK_BYTES) / BLOCK_BYTES;
    *image_descriptor(image, start) =
        (struct descriptor){.start = start, .free = FREE_GROUP, .blocks = (uint32_t)blocks};
}

static void set_group(struct image *image, uint64_t start, uint32_t blocks, uint16_t generation,
                      uint16_t flags)
{
    *image_descriptor(image, start) = (struct descriptor){
        .start = start,
        .free = start,
        .gen = generation_address(image, generation),
        .gen_no = generation,
        .dest_no = flags & BF_EVACUATED ? 1 : 0,
        .flags = flags,
        .blocks = blocks,
    };
    if (flags == BF_EVACUATED)
        image_generation(image, generation)->n_blocks += blocks;
}

uint64_t image_add_group(struct image *image, uint32_t blocks, uint16_t generation, uint16_t flags)
{
    const uint64_t start = image->next_block;
    image->next_block += (uint64_t)blocks * BLOCK_BYTES;
    set_group(image, start, blocks, generation, flags);
    set_free(image, image->next_block);
    return start;
}

/* Returns its end. */
static uint64_t put_object(struct image *image, uint64_t address, uint64_t info,
                           const uint64_t *fields, size_t count)
{
    const size_t header = image->profiled ? 1 + PROFILING_WORDS : 1;
    uint64_t *words = image_at(image, address);
    words[0] = info;
    memcpy(words + header, fields, count * sizeof *fields);
    return address + (header + count) * WORD_BYTES;
}

uint64_t image_add_object(struct image *image, uint64_t group, uint64_t info,
                          const uint64_t *fields, size_t count)
{
    struct descriptor *descriptor = image_descriptor(image, group);
    const uint64_t address = descriptor->free;
    descriptor->free = put_object(image, address, info, fields, count);
    descriptor->scan = descriptor->free;
    return address;
}

uint64_t image_add_static(struct image *image, uint64_t info, const uint64_t *fields, size_t count)
{
    const uint64_t address = image->next_static;
    image->next_static = put_object(image, address, info, fields, count);
    return address;
}

/* Returns a pointer to the first cell. */
static uint64_t add_cells(struct image *image)
{
    const uint64_t cell =
        image_add_table(image, (struct info_table){2, 0, CONSTR_2_0}, "main:Main.Cell");
    const uint64_t young =
        image_add_table(image, (struct info_table){0, 1, CONSTR_0_1}, "main:Main.Young");
    image->leaf_info =
        image_add_table(image, (struct info_table){0, 1, CONSTR_0_1}, "main:Main.Leaf");
    uint64_t list = 0;
    for (uint64_t i = 0; i < IMAGE_CELLS; i++) {
        const uint64_t leaf = image_add_object(image, image->old_group, image->leaf_info, &i, 1);
        list = image_add_object(image, image->old_group, cell, (uint64_t[]){leaf + 1, list}, 2) + 2;
    }
    for (uint64_t i = 0; i < IMAGE_YOUNG; i++)
        image_add_object(image, image->young_group, young, &i, 1);
    return list;
}

static void add_thunks(struct image *image)
{
    const struct info_table thunk = {2, 0, THUNK_2_0};
    const uint64_t step =
        image_add_code(image, (struct info_table){0, 0, FUN_STATIC}, "Main_step_info");
    const uint64_t apply = image_add_code(image, thunk, "stg_ap_2_upd_info");
    const uint64_t wrapper = image_add_code(image, (struct info_table){1, 0, FUN_1_0},
                                            "containers_DataziMap_insertWith_info");
    const uint64_t library = image_add_code(image, (struct info_table){3, 0, THUNK},
                                            "containers_DataziMap_insertWithKey_info");
    image->function = image_add_static(image, step, (uint64_t[]){0}, 1);
    const uint64_t group = image->thunk_group;
    const uint64_t wrapped = image_add_object(image, group, wrapper, &image->function, 1) + 3;
    uint64_t last = 0;
    for (size_t i = 0; i < IMAGE_THUNKS; i++) {
        last = image_add_object(image, group, apply, (uint64_t[]){0, image->function, last}, 3);
        last = image_add_object(image, group, library, (uint64_t[]){0, last, wrapped, 0}, 4);
    }
}

static void add_arrays(struct image *image)
{
    const uint64_t info = image_add_table(image, (struct info_table){0, 0, ARR_WORDS}, NULL);
    const uint64_t start =
        image_heap(image) + MEGABLOCK_BYTES + (uint64_t)FIRST_BLOCK * BLOCK_BYTES;
    set_group(image, start, 2 * MEGABLOCK_BLOCKS - FIRST_BLOCK, 1, BF_EVACUATED | BF_LARGE);
    image->bytes_info = info;
    image->large_array = image_add_object(image, start, info,
                                          (uint64_t[]){(IMAGE_ARRAY_WORDS - 2) * UINT64_C(8)}, 1);
    image_add_group(image, IMAGE_PINNED_BLOCKS, 1, BF_EVACUATED | BF_LARGE | BF_PINNED);
    set_free(image, start + 2 * (uint64_t)MEGABLOCK_BYTES);
}

uint64_t image_add_caf(struct image *image, const char *symbol, uint64_t value)
{
    const uint64_t entered = image_add_table(image, (struct info_table){1, 0, IND_STATIC}, NULL);
    const uint64_t code = image_add_code(image, (struct info_table){0, 0, THUNK_STATIC}, symbol);
    return image_add_static(image, entered, (uint64_t[]){value, 0, code}, 3);
}

void image_build(struct image *image, unsigned char *bytes, uint64_t base, bool profiled)
{
    static const struct target_ops ops = {read_spans, read_maps, find_symbol, .pause = pause_image,
                                          .resume = resume_image};
    *image = (struct image){
        .base = base,
        .bytes = bytes,
        .mapped_end = base + IMAGE_BYTES,
        .profiled = profiled,
        .target = {&ops, image},
    };
    image->next_static = data_start(image) + STATIC_CLOSURES;
    const uint64_t no_threads =
        image_add_table(image, (struct info_table){0, 0, CONSTR_NOCAF}, "END_TSO_QUEUE");
    image->empty = image_add_static(image, no_threads, (uint64_t[]){0}, 1);
    for (uint32_t number = 0; number < 2; number++) {
        *image_generation(image, number) = (struct generation){
            .no = number, .threads = image->empty, .to = generation_address(image, 1)};
    }

    image->next_block = image_heap(image) + (uint64_t)FIRST_BLOCK * BLOCK_BYTES;
    image_add_group(image, 1, 0, 0);
    image->young_group = image_add_group(image, 1, 0, BF_EVACUATED);
    image->old_group = image_add_group(image, 2, 1, BF_EVACUATED);
    image->thunk_group = image_add_group(image, 1, 1, BF_EVACUATED);
    image->caf = image_add_caf(image, "Main_cells_info", add_cells(image));
    image->caf_link = image_fields(image, image->caf) + 1;
    add_thunks(image);
    add_arrays(image);
}
