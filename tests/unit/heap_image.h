/* The memory of a made-up GHC program, for the census to count. */
#ifndef HEAPTOP_TESTS_HEAP_IMAGE_H
#define HEAPTOP_TESTS_HEAP_IMAGE_H

#include "ghc/closure.h"
#include "ghc/runtime.h"

/* A megablock of code, one of data, and then the heap. */
enum { IMAGE_HEAP_MEGABLOCKS = 4, IMAGE_BYTES = (2 + IMAGE_HEAP_MEGABLOCKS) * MEGABLOCK_BYTES };

/* The sample that every image starts with. */
enum {
    IMAGE_CELLS = 100, /* "main:Main.Cell", each of which holds a "main:Main.Leaf" */
    IMAGE_THUNKS = 20, /* each: the runtime's that apply Main.step, and Data.Map's that hold it */
    IMAGE_YOUNG = 10,  /* "main:Main.Young" */
    IMAGE_ARRAY_WORDS = 200000, /* an array of bytes, across two megablocks */
    IMAGE_PINNED_BLOCKS = 2,
};

struct image {
    uint64_t base;
    unsigned char *bytes;
    uint64_t mapped_end; /* lowering it unmaps the rest */
    bool profiled;
    struct target target;

    /* Called before each read, to change the image as a running program would. */
    void (*before_read)(struct image *image);
    size_t reads;

    const char *symbols[64]; /* by info table; may be NULL */
    size_t table_count;
    uint64_t next_block;
    uint64_t old_group;
    uint64_t thunk_group;
    uint64_t young_group;
    uint64_t leaf_info;
    uint64_t *caf_link; /* of Main.cells, which holds the first cell */
};

/* The bytes must be zero and IMAGE_BYTES long, and `base` a multiple of a megablock. */
void image_build(struct image *image, unsigned char *bytes, uint64_t base, bool profiled);

void *image_at(const struct image *image, uint64_t address);
uint64_t image_heap(const struct image *image);
struct generation *image_generation(const struct image *image, size_t number);
struct descriptor *image_descriptor(const struct image *image, uint64_t address);

/* Each of these returns the address of what it adds. */
uint64_t image_add_table(struct image *image, struct info_table table, const char *name);
uint64_t image_add_group(struct image *image, uint32_t blocks, uint16_t generation, uint16_t flags);
/* The fields follow the header. */
uint64_t image_add_object(struct image *image, uint64_t group, uint64_t info,
                          const uint64_t *fields, size_t count);

#endif
