/* The memory of a made-up GHC program, for censuses and snapshots. */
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
    int pauses; /* that have not been ended */

    const char *symbols[128]; /* by info table; may be NULL */
    size_t table_count;
    uint64_t next_block;
    uint64_t old_group;
    uint64_t thunk_group;
    uint64_t young_group;
    uint64_t leaf_info;
    uint64_t caf;       /* Main.cells, which holds the first cell */
    uint64_t *caf_link; /* within that */
    uint64_t empty;     /* the static object that ends the runtime's lists */
    uint64_t function;  /* the static Main.step */
    uint64_t bytes_info;
    uint64_t large_array;
    uint64_t next_static;
};

/* The bytes must be zero and IMAGE_BYTES long, and `base` a multiple of a megablock. */
void image_build(struct image *image, unsigned char *bytes, uint64_t base, bool profiled);

void *image_at(const struct image *image, uint64_t address);
/* What follows the header of the object that is pointed to. */
uint64_t *image_fields(const struct image *image, uint64_t pointer);
uint64_t image_heap(const struct image *image);
/* A block of memory from malloc. */
uint64_t image_c_heap(const struct image *image);
struct generation *image_generation(const struct image *image, size_t number);
struct descriptor *image_descriptor(const struct image *image, uint64_t address);

/* Each of these returns the address of what it adds. */
uint64_t image_add_table(struct image *image, struct info_table table, const char *name);
uint64_t image_add_code(struct image *image, struct info_table table, const char *symbol);
uint64_t image_add_group(struct image *image, uint32_t blocks, uint16_t generation, uint16_t flags);
/* The fields follow the header. */
uint64_t image_add_object(struct image *image, uint64_t group, uint64_t info,
                          const uint64_t *fields, size_t count);
uint64_t image_add_static(struct image *image, uint64_t info, const uint64_t *fields, size_t count);
uint64_t image_add_caf(struct image *image, const char *symbol, uint64_t value);

#endif
