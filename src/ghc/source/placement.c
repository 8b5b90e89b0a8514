#include "ghc/source/placement.h"

#include <stdlib.h>

#include "ghc/blocks.h"
#include "ghc/source/representation.h"

/* These bound the time for one build. A real record has about one size for each field. */
enum { MOST_STEPS = 1 << 17, MOST_SIZES = 2048 };

/* An object's parts are its dictionaries, together, and then each field. */
enum { DICTIONARIES = 0, UNCLAIMED = -1, DISPUTED = -2 };

struct placement {
    struct project *project;
    const struct source_module *module;
    const struct source_constructor *constructor;
    uint32_t pointers;
    uint64_t bytes; /* of the non-pointers, with any padding */
    size_t part_count;
    struct sizes *parts;
    int32_t claims[MOST_PLACED_POINTERS];
    bool is_open;
};

static void measure_parts(struct placement *placement, struct build build)
{
    const struct source_constructor *constructor = placement->constructor;
    struct representation representation = {placement->project, build, MOST_STEPS};
    placement->parts[DICTIONARIES] = (struct sizes){0};
    for (uint32_t i = 0; i <= constructor->equalities; i++)
        sizes_allow(&placement->parts[DICTIONARIES], constructor->dictionaries + i, 0, 0);
    for (size_t i = 0; i < constructor->field_count; i++)
        placement->parts[1 + i] =
            representation_of_field(&representation, placement->module,
                                    &placement->module->fields[constructor->first_field + i]);
    placement->is_open |= representation.is_open;
}

/* A row gives the bytes that some parts may take, by their number of pointers. */
static void extend_row(const struct byte_range *row, const struct sizes *part, uint32_t pointers,
                       struct byte_range *extended)
{
    for (uint32_t own = 0; own <= MOST_FIELD_POINTERS; own++) {
        for (uint32_t i = 0; part->with_pointers[own].is_possible && i + own <= pointers; i++) {
            if (row[i].is_possible)
                byte_range_widen(&extended[i + own],
                                 byte_range_sum(row[i], part->with_pointers[own]));
        }
    }
}

static bool fits(const struct placement *placement, struct byte_range range)
{
    return range.is_possible && range.least <= placement->bytes &&
           range.most + WORD_BYTES > placement->bytes;
}

/* From each pointer, claims the longest run that the parts before and after it leave room for. */
static void claim(struct placement *placement, int32_t part, const struct byte_range *before,
                  const struct byte_range *after)
{
    const struct byte_range *sizes = placement->parts[part].with_pointers;
    uint32_t largest = MOST_FIELD_POINTERS;
    while (largest > 0 && !sizes[largest].is_possible)
        largest--;
    for (uint32_t first = 0; first < placement->pointers; first++) {
        const uint32_t rest = placement->pointers - first;
        uint32_t own = before[first].is_possible ? MIN(largest, rest) : 0;
        while (own > 0 && !fits(placement, byte_range_sum(byte_range_sum(before[first], sizes[own]),
                                                          after[rest - own])))
            own--;
        for (int32_t *at = &placement->claims[first]; at < &placement->claims[first + own]; at++)
            *at = *at == UNCLAIMED || *at == part ? part : DISPUTED;
    }
}

static size_t count_sizes(const struct placement *placement)
{
    size_t count = 0;
    for (size_t i = 0; i < placement->part_count; i++) {
        for (uint32_t own = 0; own <= MOST_FIELD_POINTERS; own++)
            count += placement->parts[i].with_pointers[own].is_possible;
    }
    return count;
}

/* Adds the claims of every assignment of sizes that fits. False if there is none. */
static bool try_build(struct placement *placement, struct build build)
{
    measure_parts(placement, build);
    if (count_sizes(placement) > MOST_SIZES) {
        for (uint32_t i = 0; i < placement->pointers; i++)
            placement->claims[i] = DISPUTED;
        return true;
    }
    const size_t count = placement->part_count;
    const size_t width = (size_t)placement->pointers + 1;
    /* Row i is of the first i parts, or of the last i parts. */
    struct byte_range *heads = xcalloc((count + 1) * width, sizeof *heads);
    struct byte_range *tails = xcalloc((count + 1) * width, sizeof *tails);
    heads[0].is_possible = tails[0].is_possible = true;
    for (size_t i = 0; i < count; i++) {
        extend_row(&heads[i * width], &placement->parts[i], placement->pointers,
                   &heads[(i + 1) * width]);
        extend_row(&tails[i * width], &placement->parts[count - 1 - i], placement->pointers,
                   &tails[(i + 1) * width]);
    }
    const bool does_fit = fits(placement, heads[count * width + placement->pointers]);
    for (size_t i = 0; does_fit && i < count; i++)
        claim(placement, (int32_t)i, &heads[i * width], &tails[(count - 1 - i) * width]);
    free(heads);
    free(tails);
    return does_fit;
}

/* StrictData may always have come from a cabal file. */
static bool try_optimised(struct placement *placement, struct build build)
{
    build.is_optimised = true;
    const bool fits_as_written = try_build(placement, build);
    build.is_strict = true;
    return try_build(placement, build) || fits_as_written;
}

/*
 * If unknown types might always have any size, hardly a record would be certain. So a flag that
 * the source does not show may give them any size only if a build file mentions it, if the usual
 * builds do not explain the counts, or if they explain them by a field of any size.
 */
static bool try_builds(struct placement *placement)
{
    bool does_fit = try_build(placement, (struct build){.is_optimised = false});
    does_fit |= try_optimised(placement, (struct build){0});
    const bool is_in_doubt =
        !does_fit || placement->is_open || project_may_unbox(placement->project, placement->module);
    does_fit |= try_optimised(placement, (struct build){.allows_empty = true});
    const struct build unboxing = {
        .unboxes_all = true,
        .unboxes_unknown = is_in_doubt,
        .allows_empty = is_in_doubt,
    };
    return try_optimised(placement, unboxing) || does_fit;
}

bool placement_find(struct project *project, const struct source_module *module,
                    const struct source_constructor *constructor, uint32_t pointers,
                    uint32_t non_pointers, const struct source_field **owners)
{
    struct placement placement = {
        .project = project,
        .module = module,
        .constructor = constructor,
        .pointers = pointers,
        .bytes = (uint64_t)non_pointers * WORD_BYTES,
        .part_count = 1 + constructor->field_count,
        .parts = xcalloc(1 + constructor->field_count, sizeof(struct sizes)),
    };
    for (uint32_t i = 0; i < pointers; i++)
        placement.claims[i] = UNCLAIMED;
    const bool does_fit = try_builds(&placement);
    for (uint32_t i = 0; i < pointers; i++) {
        const int32_t part = placement.claims[i];
        owners[i] = part > DICTIONARIES
                        ? &module->fields[constructor->first_field + (size_t)part - 1]
                        : NULL;
    }
    free(placement.parts);
    return does_fit;
}
