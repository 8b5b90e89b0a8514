/* The outside census of a made-up heap. The input damages it, before and during the count. */
#include <stdlib.h>

#include "../unit/heap_image.h"
#include "ghc/census/walker.h"
#include "ghc/haskell_name.h"

enum { MAX_PATCHES = 256, CENSUSES = 2 };

struct patch {
    uint8_t read;  /* it is made before that read */
    uint8_t how;   /* see patched_value */
    uint16_t word; /* which of the words that matter */
    uint32_t value;
};

/* An image, and the places in it that are not zero or are next to one that is not. */
struct subject {
    struct image image;
    uint64_t **words;
    size_t count;
    size_t capacity;
};

static struct subject subjects[2]; /* plain and profiled */
static struct subject *subject;
static struct patch patches[MAX_PATCHES];
static size_t patch_count;
static struct {
    uint64_t *word;
    uint64_t value;
} undo[MAX_PATCHES];
static size_t undo_count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t patched_value(struct patch patch, uint64_t old)
{
    switch (patch.how % 6) {
    case 0:
        return patch.value;
    case 1:
        return (uint64_t)patch.value << 32 | (old & UINT32_MAX);
    case 2:
        return old + (uint64_t)(int32_t)patch.value;
    case 3:
        return old ^ (uint64_t)(patch.value >> 6) << patch.value % 64;
    case 4:
        return subject->image.base + patch.value % IMAGE_BYTES;
    default:
        return *subject->words[patch.value % subject->count];
    }
}

static void apply_patches(struct image *image)
{
    for (size_t i = 0; i < patch_count; i++) {
        if (patches[i].read != image->reads)
            continue;
        uint64_t *word = subject->words[patches[i].word % subject->count];
        undo[undo_count].word = word;
        undo[undo_count++].value = *word;
        *word = patched_value(patches[i], *word);
    }
}

static void prepare(bool profiled)
{
    subject = &subjects[profiled];
    if (subject->count > 0)
        return;
    uint64_t *words = xcalloc(IMAGE_BYTES, 1);
    image_build(&subject->image, (unsigned char *)words, UINT64_C(0x4200000000), profiled);
    subject->image.before_read = apply_patches;
    for (size_t i = 1; i + 1 < IMAGE_BYTES / sizeof *words; i++) {
        if (words[i - 1] | words[i] | words[i + 1]) {
            RESERVE(subject->words, subject->capacity, subject->count + 1);
            subject->words[subject->count++] = &words[i];
        }
    }
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_census(const struct census *census)
{
    require(census->bytes <= census->blocks.total && census->blocks.total <= IMAGE_BYTES);
    for (size_t i = 0; i < census->band_count; i++) {
        const struct census_band *band = &census->bands[i];
        require(haskell_name_is_printable(str_of(band->name)));
        require(str_starts(str_of(band->name), band->type));
        require(i == 0 || band->bytes <= band[-1].bytes);
        for (size_t other = 0; other < i; other++)
            require(strcmp(band->name, census->bands[other].name) != 0);
        double shares = 0;
        for (size_t h = 0; h < band->holder_count; h++) {
            require(band->holders[h].band < census->band_count && band->holders[h].band != i);
            shares += band->holders[h].share;
        }
        require(shares >= 0 && shares < 1.001);
    }
}

/* The same bytes, as the texts that a process supplies. */
static void parse_texts(struct str text)
{
    struct haskell_symbol symbol;
    struct str unit;
    haskell_symbol_parse(&symbol, text);
    haskell_constructor_module(text, &unit);
    haskell_unit_is_own(unit);

    struct maps maps = {0};
    buffer_set(&maps.text, text);
    maps_parse(&maps);
    blocks_find_heap(&subject->image.target, &maps);
    maps_free(&maps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    prepare(size % 2 == 1);
    patch_count = MIN(size / sizeof *patches, MAX_PATCHES);
    memcpy(patches, data, patch_count * sizeof *patches);
    subject->image.reads = 0;

    struct ghc_heap *heap = ghc_heap_new(&subject->image.target);
    struct walker *walker = walker_new(heap);
    for (int i = 0; i < CENSUSES; i++) {
        struct census *census = NULL;
        if (walker_take(walker, &census) == HEAP_OK)
            check_census(census);
        heap_census_free(census);
    }
    walker_free(walker);
    ghc_heap_free(heap);
    parse_texts((struct str){(const char *)data, size});

    for (; undo_count > 0; undo_count--)
        *undo[undo_count - 1].word = undo[undo_count - 1].value;
    return 0;
}
