/* Censuses and snapshots of a made-up heap. The input damages it, before and during each. */
#include <stdio.h>
#include <stdlib.h>

#include "../unit/heap_damage.h"
#include "ghc/census/walker.h"
#include "ghc/haskell_name.h"

enum { LOOKS = 2 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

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
    }
}

/* The same bytes, as the texts that a process supplies. */
static void parse_texts(const struct image *image, struct str text)
{
    struct haskell_symbol symbol;
    struct str unit;
    haskell_symbol_parse(&symbol, text);
    haskell_constructor_module(text, &unit);
    haskell_unit_is_own(unit);

    struct maps maps = {0};
    buffer_set(&maps.text, text);
    maps_parse(&maps);
    blocks_find_heap(&image->target, &maps);
    maps_free(&maps);
}

static void take_censuses(const struct image *image)
{
    struct ghc_heap *heap = ghc_heap_new(&image->target);
    struct walker *walker = walker_new(heap);
    for (int i = 0; i < LOOKS; i++) {
        struct census *census = NULL;
        if (walker_take(walker, &census) == HEAP_OK)
            check_census(census);
        heap_census_free(census);
    }
    walker_free(walker);
    ghc_heap_free(heap);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct str input = {(const char *)data, size};
    const struct image *image = damage_begin(input);
    take_censuses(image);
    parse_texts(image, input);
    damage_undo();
    const char *fault = damage_try_snapshots(input).fault;
    if (fault)
        fprintf(stderr, "%s\n", fault);
    require(!fault);
    return 0;
}
