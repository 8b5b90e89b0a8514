/* The outside census of made-up heaps: layouts, names, and collections at any moment. */
#include <stdlib.h>

#include "ghc/census/walker.h"
#include "ghc/haskell_name.h"
#include "heap_image.h"
#include "leaks/glossary.h"
#include "support.h"

static struct image image;
static struct ghc_heap *heap;
static struct census *census;

static void build(bool profiled)
{
    free(image.bytes);
    image_build(&image, xcalloc(IMAGE_BYTES, 1), UINT64_C(0x4200000000), profiled);
}

static int set_up(void **state)
{
    (void)state;
    build(false);
    return 0;
}

static struct walker *new_walker(void)
{
    heap = ghc_heap_new(&image.target);
    return walker_new(heap);
}

static void free_walker(struct walker *walker)
{
    walker_free(walker);
    ghc_heap_free(heap);
}

static enum heap_status take_with(struct walker *walker)
{
    heap_census_free(census);
    census = NULL;
    return walker_take(walker, &census);
}

static enum heap_status take(void)
{
    struct walker *walker = new_walker();
    const enum heap_status status = take_with(walker);
    free_walker(walker);
    return status;
}

static const struct census_band *find_band(const char *name)
{
    for (size_t i = 0; i < census->band_count; i++) {
        if (strcmp(census->bands[i].name, name) == 0)
            return &census->bands[i];
    }
    return NULL;
}

static const struct census_band *band(const char *name)
{
    assert_that(find_band(name), "there is no band %s", name);
    return find_band(name);
}

static void check_band(const char *name, uint64_t objects, uint64_t words_each)
{
    assert_int_equal(band(name)->objects, objects);
    assert_int_equal(band(name)->bytes, objects * words_each * WORD_BYTES);
}

static void check_old_sample(void)
{
    check_band("main:Main.Cell", IMAGE_CELLS, 3);
    check_band("main:Main.Leaf", IMAGE_CELLS, 2);
    check_band("THUNK_2_0 (Main.step)", IMAGE_THUNKS, 4);
    check_band("THUNK (Main.step)", IMAGE_THUNKS, 5);
    check_band("FUN_1_0 (Data.Map.insertWith)", 1, 2);
    assert_int_equal(band("ARR_WORDS")->bytes,
                     IMAGE_ARRAY_WORDS * WORD_BYTES + IMAGE_PINNED_BLOCKS * BLOCK_BYTES);
}

static void both_kinds_of_build_give_the_same_bands(void **state)
{
    (void)state;
    for (int profiled = 0; profiled <= 1; profiled++) {
        build(profiled);
        assert_int_equal(take(), HEAP_OK);
        assert_int_equal(census->profiled, profiled);
        check_old_sample();
        check_band("main:Main.Young", IMAGE_YOUNG, 2);
        assert_string_equal(band("THUNK (Main.step)")->type, "THUNK");
        assert_string_equal(band("main:Main.Cell")->place.module, "Main");
    }
}

static void every_block_is_in_one_part(void **state)
{
    (void)state;
    image_add_group(&image, 3, 0, BF_LARGE);
    const uint64_t compact = image_add_group(&image, 8, 0, BF_COMPACT);
    image_descriptor(&image, compact)->free += 100;
    image_generation(&image, 1)->collections = 7;
    assert_int_equal(take(), HEAP_OK);

    const struct census_blocks *blocks = &census->blocks;
    assert_int_equal(blocks->small / BLOCK_BYTES, 4);
    assert_int_equal(blocks->large / BLOCK_BYTES, 508);
    assert_int_equal(blocks->pinned / BLOCK_BYTES, IMAGE_PINNED_BLOCKS);
    assert_int_equal(blocks->compact / BLOCK_BYTES, 8);
    assert_int_equal(blocks->nursery / BLOCK_BYTES, 4);
    assert_int_equal(blocks->free / BLOCK_BYTES, 2 * 252 - 4 - IMAGE_PINNED_BLOCKS - 8 - 4);
    assert_int_equal(blocks->total / MEGABLOCK_BYTES, IMAGE_HEAP_MEGABLOCKS);
    assert_int_equal(band("COMPACT_NFDATA")->bytes, blocks->compact);
    assert_int_equal(census->major_collections, 7);
}

static void objects_give_their_own_sizes(void **state)
{
    (void)state;
    static const struct {
        enum closure_type type;
        uint64_t fields[64];
        size_t count;
    } objects[] = {
        {PAP, {UINT64_C(3) << 32 | 1}, 5},
        {AP, {0, UINT64_C(2) << 32}, 5},
        {AP_STACK, {0, 4}, 7},
        {BCO, {0, 0, 0, UINT64_C(7) << 32 | 2}, 6},
        {STACK, {UINT64_C(1) << 32 | 9}, 11},
        {CONTINUATION, {0, 0, 6}, 9},
        {MUT_ARR_PTRS_DIRTY, {5, 6}, 8},
        {SMALL_MUT_ARR_PTRS_CLEAN, {3}, 4},
        {THUNK_SELECTOR, {0}, 2},
        {TSO, {0}, 14},
        {TREC_CHUNK, {0}, 50},
    };
    const uint64_t group = image_add_group(&image, 1, 1, BF_EVACUATED);
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        const uint64_t info =
            image_add_table(&image, (struct info_table){.type = objects[i].type}, NULL);
        image_add_object(&image, group, info, objects[i].fields, objects[i].count);
    }
    assert_int_equal(take(), HEAP_OK);
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        check_band(closure_type_name(objects[i].type), 1, 1 + objects[i].count);
}

static void slop_is_skipped_and_other_strays_are_refused(void **state)
{
    (void)state;
    const uint64_t group = image_add_group(&image, 4, 1, BF_EVACUATED);
    const uint64_t blackhole = image_add_table(&image, (struct info_table){1, 0, BLACKHOLE}, NULL);
    const uint64_t fields[9] = {0, image.old_group, 42, image.base + 8};
    for (int i = 0; i < 200; i++)
        image_add_object(&image, group, blackhole, fields, COUNT_OF(fields));
    assert_int_equal(take(), HEAP_OK);
    check_band("BLACKHOLE", 200, 2);
    check_old_sample();

    struct info_table *table = image_at(&image, blackhole - sizeof *table);
    table->type = MUT_VAR_CLEAN;
    assert_int_equal(take(), HEAP_UNKNOWN_LAYOUT);
}

static void other_heaps_are_refused(void **state)
{
    (void)state;
    struct descriptor *group = image_descriptor(&image, image.thunk_group);
    group->flags = BF_EVACUATED | BF_SWEPT;
    assert_int_equal(take(), HEAP_MARK_SWEEP);
    group->flags = BF_EVACUATED;
    image_generation(&image, 1)->n_blocks++;
    assert_int_equal(take(), HEAP_UNKNOWN_LAYOUT);
    image_generation(&image, 1)->n_blocks--;
    image_generation(&image, 1)->to = 0;
    assert_int_equal(take(), HEAP_UNKNOWN_LAYOUT);
    image.mapped_end = image_heap(&image);
    assert_int_equal(take(), HEAP_NOT_GHC);
}

/* The kernel merges the heap with a mapping just below it, such as a large block of malloc's. */
static void a_heap_is_found_within_a_larger_mapping(void **state)
{
    (void)state;
    const uint64_t start = image_heap(&image);
    const uint64_t end = image.base + IMAGE_BYTES;
    const uint64_t reserved = end + (UINT64_C(1) << 39);
    const uint64_t neighbours[] = {BLOCK_BYTES, UINT64_C(700) * MEGABLOCK_BYTES};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        struct maps maps = {0};
        buffer_printf(&maps.text, "%jx-%jx rw-p 0 00:00 0\n%jx-%jx ---p 0 00:00 0\n",
                      (uintmax_t)(start - neighbours[i]), (uintmax_t)end, (uintmax_t)end,
                      (uintmax_t)(reserved + BLOCK_BYTES));
        maps_parse(&maps);
        const struct extent found = blocks_find_heap(&image.target, &maps);
        assert_int_equal(found.start, start);
        assert_int_equal(found.end, end);
        assert_int_equal(blocks_reserved_end(&maps, found), reserved);
        maps_free(&maps);
    }
}

static void what_moved_to_ghc_internal_is_still_explained(void **state)
{
    (void)state;
    assert_string_equal(glossary_find(STR("ghc-internal:GHC.Internal.ForeignPtr.PlainPtr"))->noun,
                        "foreign pointers");
    assert_ptr_equal(glossary_find(STR("ghc-internal:GHC.Internal.Types.:")),
                     glossary_find(STR("ghc-prim:GHC.Types.:")));
}

static void stale_descriptors_mislead_nothing(void **state)
{
    (void)state;
    /* A table of the runtime's, where an array once lay over the descriptors. */
    struct descriptor *table = image_descriptor(&image, image_add_group(&image, 1, 1, UINT16_MAX));
    table->gen = 12345;
    assert_int_equal(take(), HEAP_OK);
    check_old_sample();

    /* A free group that claims the next megablock, which is in use again. */
    const uint64_t start = image_heap(&image) + MEGABLOCK_BYTES + 16384;
    image_descriptor(&image, start)->free = FREE_GROUP;
    image_descriptor(&image, start)->blocks += MEGABLOCK_BLOCKS;
    image.next_block = start + 2 * (uint64_t)MEGABLOCK_BYTES;
    const uint64_t group = image_add_group(&image, 1, 1, BF_EVACUATED);
    image_add_object(&image, group, image.leaf_info, (uint64_t[]){0}, 1);
    assert_int_equal(take(), HEAP_OK);
    check_band("main:Main.Leaf", IMAGE_CELLS + 1, 2);
}

/* Leaves forwarding pointers in the first objects, too few to be noticed as strays. */
static void evacuate(struct image *changed, uint64_t group)
{
    uint64_t *words = image_at(changed, group);
    image_descriptor(changed, group)->flags = 0;
    words[0] = words[2] = changed->next_block | 1;
}

static void start_minor(struct image *changed)
{
    evacuate(changed, changed->young_group);
}

static void start_major(struct image *changed)
{
    start_minor(changed);
    evacuate(changed, changed->old_group);
    image_descriptor(changed, changed->thunk_group)->flags = 0;
}

/* The blocks are used again, so that only the count of collections shows it. */
static void run_minor(struct image *changed)
{
    image_generation(changed, 0)->collections++;
    *(uint64_t *)image_at(changed, changed->young_group) = changed->leaf_info;
}

static void run_major(struct image *changed)
{
    image_generation(changed, 1)->collections++;
    image_descriptor(changed, changed->old_group)->free -= 40;
}

static void unmap_heap(struct image *changed)
{
    changed->mapped_end = image_heap(changed);
}

static void (*event)(struct image *);
static size_t event_read;

static void happen_on_time(struct image *changed)
{
    if (changed->reads == event_read)
        event(changed);
}

/* Makes it happen before each read of a second census in turn. Returns how many were spoilt. */
static size_t try_at_every_read(void (*happening)(struct image *), void (*check)(void))
{
    size_t spoilt = 0;
    event = happening;
    for (event_read = 1;; event_read++) {
        build(false);
        struct walker *walker = new_walker();
        assert_int_equal(take_with(walker), HEAP_OK);
        image.reads = 0;
        image.before_read = happen_on_time;
        const enum heap_status status = take_with(walker);
        free_walker(walker);
        if (image.reads <= event_read)
            return spoilt;
        if (status == HEAP_OK)
            check();
        else if (happening != unmap_heap)
            assert_int_equal(status, HEAP_DISTURBED);
        spoilt += status != HEAP_OK;
    }
}

static void check_before_major(void)
{
    assert_int_equal(census->major_collections, 0);
    check_old_sample();
}

static void a_major_collection_at_any_moment_gives_no_wrong_census(void **state)
{
    (void)state;
    assert_true(try_at_every_read(start_major, check_before_major) > 10);
    assert_true(try_at_every_read(unmap_heap, check_before_major) > 10);
}

static void check_before_or_after_major(void)
{
    check_band("main:Main.Cell", IMAGE_CELLS - census->major_collections, 3);
}

static void a_whole_major_collection_is_noticed(void **state)
{
    (void)state;
    assert_true(try_at_every_read(run_major, check_before_or_after_major) > 10);
}

static void lengthen_last_group(struct image *changed)
{
    struct descriptor *group = image_descriptor(changed, image_heap(changed) + MEGABLOCK_BYTES +
                                                             (uint64_t)FIRST_BLOCK * BLOCK_BYTES);
    group->flags |= BF_PINNED;
    group->blocks += 1000 * MEGABLOCK_BLOCKS;
}

static void a_group_that_outgrows_the_heap_meanwhile_spoils_the_census(void **state)
{
    (void)state;
    assert_true(try_at_every_read(lengthen_last_group, check_old_sample) > 0);
}

static void check_young_whole_or_absent(void)
{
    check_old_sample();
    if (find_band("main:Main.Young"))
        check_band("main:Main.Young", IMAGE_YOUNG, 2);
}

static void a_minor_collection_costs_only_the_young(void **state)
{
    (void)state;
    assert_int_equal(try_at_every_read(start_minor, check_young_whole_or_absent), 0);
    assert_int_equal(try_at_every_read(run_minor, check_young_whole_or_absent), 0);
}

static void collect_at_every_read(struct image *changed)
{
    image_generation(changed, 0)->collections++;
}

static void many_young_are_left_out_only_as_a_last_resort(void **state)
{
    (void)state;
    image_generation(&image, 0)->n_blocks = 10000;
    image.before_read = collect_at_every_read;
    struct walker *walker = new_walker();
    int attempts = 1;
    while (take_with(walker) == HEAP_DISTURBED && attempts < 100)
        attempts++;
    free_walker(walker);
    assert_in_range(attempts, 2, 99);
    check_old_sample();
    assert_null(find_band("main:Main.Young"));
}

static void symbols_are_decoded(void **state)
{
    (void)state;
    static const char *const good[][4] = {
        {"Main_main_info", "main", "Main", "main"},
        {"ZCMain_main_info", "main", "Main", "main"},
        {"svczm0zi1zminplace_SvcziMetrics_zdwzdsrecordzuhitzq_info", "svc-0.1-inplace",
         "Svc.Metrics", "record_hit'"},
        {"ghczmprim_GHCziTypes_ZC_con_info", "ghc-prim", "GHC.Types", ":"},
        {"base_GHCziBase_zgzgze_slow", "base", "GHC.Base", ">>="},
        {"ZZoo_sizzez_info", "main", "Zoo", "sizez"},
    };
    static const char *const bad[] = {
        "",         "memcpy",       "stg_ap_2_upd_info", "_info", "Main_main_closure",
        "a_b_info", "A_B_c_d_info", "Main_\033_info"};
    struct haskell_symbol symbol;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(haskell_symbol_parse(&symbol, str_of(good[i][0])));
        assert_string_equal(symbol.unit, good[i][1]);
        assert_string_equal(symbol.module, good[i][2]);
        assert_string_equal(symbol.name, good[i][3]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(haskell_symbol_parse(&symbol, str_of(bad[i])));

    struct str unit;
    assert_text(haskell_constructor_module(STR("p-1:A.B.:.:"), &unit), "A.B");
    assert_text(haskell_constructor_module(STR("END_TSO_QUEUE"), &unit), "");
    assert_true(haskell_unit_is_own(STR("text-tools-0.1-inplace")));
    assert_false(haskell_unit_is_own(STR("text-2.1-inplace")));
    assert_false(haskell_unit_is_own(STR("warp-3.3.21-511UoYUY")));
    assert_text(haskell_unit_package(STR("base64-2d-0.1-Kx9-svc")), "base64-2d");
    assert_text(haskell_unit_package(STR("ghc-prim")), "ghc-prim");
    assert_true(haskell_symbol_parse(&symbol, STR("Main_combine_info$def")));
    assert_string_equal(symbol.name, "combine");
    assert_true(haskell_symbol_is_generic(STR("stg_ap_2_upd_info$def")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kinds_of_build_give_the_same_bands),
        cmocka_unit_test_setup(every_block_is_in_one_part, set_up),
        cmocka_unit_test_setup(a_heap_is_found_within_a_larger_mapping, set_up),
        cmocka_unit_test(what_moved_to_ghc_internal_is_still_explained),
        cmocka_unit_test_setup(objects_give_their_own_sizes, set_up),
        cmocka_unit_test_setup(slop_is_skipped_and_other_strays_are_refused, set_up),
        cmocka_unit_test_setup(other_heaps_are_refused, set_up),
        cmocka_unit_test_setup(stale_descriptors_mislead_nothing, set_up),
        cmocka_unit_test(a_major_collection_at_any_moment_gives_no_wrong_census),
        cmocka_unit_test(a_whole_major_collection_is_noticed),
        cmocka_unit_test(a_group_that_outgrows_the_heap_meanwhile_spoils_the_census),
        cmocka_unit_test(a_minor_collection_costs_only_the_young),
        cmocka_unit_test_setup(many_young_are_left_out_only_as_a_last_resort, set_up),
        cmocka_unit_test(symbols_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
