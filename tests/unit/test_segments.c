/* Made-up heaps of the non-moving collector: each scheme of slots, and a sweep at any moment. */
#include <stdlib.h>

#include "ghc/census/walker.h"
#include "ghc/snapshot/take.h"
#include "heap_roots.h"
#include "random.h"
#include "support.h"

struct scheme {
    uint8_t least_code;
    uint8_t greatest_code;
    uint8_t code;
    uint32_t slot_bytes;
    uint32_t marks_offset;
};

static const struct scheme schemes[] = {
    {3, 14, 5, 32, 18},    /* up to 9.6 */
    {3, 14, 5, 32, 24},    /* the debugging runtime */
    {0, 22, 2, 24, 18},    /* from 9.8 */
    {0, 22, 15, 128, 18},  /* its last small size */
    {0, 22, 16, 256, 18},  /* and the next */
    {0, 68, 20, 168, 18},  /* --nonmoving-dense-allocator-count=64 */
    {0, 68, 64, 1024, 18}, /* and its next */
};

static struct image image;
static struct image_roots roots;
static struct scheme scheme;
static uint64_t segment;
static uint64_t *root;
static uint64_t live_info;
static uint64_t dead_info;
static size_t change_at;

static uint32_t slot_count(void)
{
    return (SEGMENT_BYTES - SEGMENT_HEADER_BYTES) / (scheme.slot_bytes + 1);
}

static uint64_t slot_address(uint32_t slot)
{
    return segment + (SEGMENT_HEADER_BYTES + slot_count() + 7) / 8 * UINT64_C(8) +
           (uint64_t)slot * scheme.slot_bytes;
}

static uint8_t *marks(void)
{
    return image_at(&image, segment + scheme.marks_offset);
}

static void set_next_free(uint32_t next_free, uint32_t snapshot)
{
    *(uint16_t *)image_at(&image, segment + NEXT_FREE_OFFSET) = (uint16_t)next_free;
    image_descriptor(&image, segment)->free = scheme.code | snapshot << 16;
}

/* The runtime leaves most of a later block's descriptor as it finds it. */
static uint64_t add_segment(uint8_t code)
{
    while (image.next_block % SEGMENT_BYTES != 0)
        image_add_group(&image, 1, 0, 0);
    const uint64_t start = image_add_group(&image, SEGMENT_BLOCKS, 1, BF_NONMOVING);
    struct descriptor *group = image_descriptor(&image, start);
    for (uint64_t i = 1; i < SEGMENT_BLOCKS; i++) {
        group[i] = (struct descriptor){start + i * BLOCK_BYTES, FREE_GROUP, .gen = group->gen,
                                       .gen_no = 1, .flags = BF_NONMOVING};
    }
    group->free = code;
    return start;
}

static void put(uint32_t slot, uint64_t info, uint64_t next)
{
    memcpy(image_at(&image, slot_address(slot)), (uint64_t[]){info, next}, 2 * sizeof info);
}

/* The slot becomes the first link of a top-level value. */
static void put_live(uint32_t slot)
{
    put(slot, live_info, *root);
    *root = slot_address(slot) + 1;
}

/* Each slot has a dead object, and none is taken. */
static void build(struct scheme chosen, size_t layout)
{
    free(image.bytes);
    image_build(&image, xcalloc(IMAGE_BYTES, 1), UINT64_C(0x4200000000), false);
    roots = image_add_roots(&image, &version_layouts[layout], "a label");
    scheme = chosen;
    live_info = image_add_table(&image, (struct info_table){1, 0, CONSTR_1_0}, "main:Main.Slotted");
    dead_info = image_add_table(&image, (struct info_table){1, 0, CONSTR_1_0}, "main:Main.Stale");
    root = image_fields(&image, image.caf);
    add_segment(scheme.least_code);
    const uint64_t largest = add_segment(scheme.greatest_code);
    *(uint32_t *)image_at(&image, largest + 20) = scheme.marks_offset == SEGMENT_HEADER_BYTES;
    segment = add_segment(scheme.code);
    for (uint32_t slot = 0; slot < slot_count(); slot++)
        put(slot, dead_info, image.empty);
}

struct count {
    enum heap_status status;
    int64_t live;
    int64_t dead;
    int64_t unread;
    size_t thread_groups;
    uint32_t major_collections;
};

static struct count take_census(void)
{
    struct ghc_heap *heap = ghc_heap_new(&image.target);
    struct walker *walker = walker_new(heap);
    struct census *census = NULL;
    struct count count = {walker_take(walker, &census)};
    for (size_t i = 0; census && i < census->band_count; i++) {
        const struct census_band *band = &census->bands[i];
        count.live += strcmp(band->name, "main:Main.Slotted") == 0 ? (int64_t)band->objects : 0;
        count.dead += strcmp(band->name, "main:Main.Stale") == 0 ? (int64_t)band->objects : 0;
        count.major_collections = census->major_collections;
    }
    heap_census_free(census);
    walker_free(walker);
    ghc_heap_free(heap);
    return count;
}

static struct count take_snapshot(void)
{
    static atomic_bool is_abandoned;
    struct snapshot_taker taker = {ghc_heap_new(&image.target), declarations_new("/dev/null"),
                                   &is_abandoned, .may_pause = !image.before_read};
    struct taken_snapshot *taken = NULL;
    struct count count = {snapshot_take(&taker, &taken)};
    for (size_t i = 0; taken && i < taken->snapshot.kind_count; i++) {
        const struct kind_total *kind = &taken->snapshot.kinds[i];
        const struct str name = owner_paths_text(&taken->paths, kind->name);
        count.live += str_is(name, "main:Main.Slotted") ? kind->objects : 0;
        count.dead += str_is(name, "main:Main.Stale") ? kind->objects : 0;
        count.unread = taken->snapshot.unread;
        count.thread_groups = taken->snapshot.thread_count;
    }
    taken_snapshot_free(taken);
    declarations_free(taker.declarations);
    ghc_heap_free(taker.heap);
    return count;
}

static void check(struct count count, int64_t live, int64_t dead)
{
    assert_int_equal(count.status, HEAP_OK);
    assert_int_equal(count.live, live);
    assert_int_equal(count.dead, dead);
    assert_int_equal(count.unread, 0);
}

static void a_slot_is_taken_if_it_is_marked_or_before_the_next_free_one(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        build(schemes[i], 0);
        const uint32_t last = slot_count() - 1;
        set_next_free(3, 0);
        marks()[5] = marks()[6] = marks()[last] = 2;
        put_live(0);
        put_live(last);
        put_live(2);
        put_live(5);
        check(take_census(), 4, 2);
        check(take_snapshot(), 4, 0);
    }
}

static void an_object_may_lie_across_any_block_and_lead_to_young_ones(void **state)
{
    (void)state;
    build(schemes[2], 0);
    set_next_free(slot_count(), 0);
    const uint64_t pair =
        image_add_table(&image, (struct info_table){2, 0, CONSTR_2_0}, "main:Main.Slotted");
    const uint64_t young = image_add_object(&image, image.young_group, live_info, &image.empty, 1);
    for (uint32_t slot = 0; slot < slot_count(); slot++) {
        memcpy(image_at(&image, slot_address(slot)), (uint64_t[]){pair, *root, young + 1},
               scheme.slot_bytes);
        *root = slot_address(slot) + 1;
    }
    check(take_snapshot(), slot_count() + 1, 0);
}

static void a_collection_is_counted_once_it_has_been_swept(void **state)
{
    (void)state;
    build(schemes[0], 0);
    image_generation(&image, 1)->collections = 7;
    set_next_free(slot_count(), slot_count());
    assert_int_equal(take_census().major_collections, 6);
    memset(marks(), 1, slot_count());
    assert_int_equal(take_census().major_collections, 7);
    marks()[9] = 2;
    assert_int_equal(take_census().major_collections, 6);
}

/* Frees slot 0, and gives it to a new object that the program then holds. */
static void sweep_and_refill(struct image *changing)
{
    if (changing->reads != change_at)
        return;
    set_next_free(slot_count(), 0);
    put_live(0);
}

static void promote(struct image *changing)
{
    if (changing->reads != change_at)
        return;
    put_live(2);
    set_next_free(3, 0);
}

/* Returns how often the new object was seen. */
static size_t try_each_moment(void (*change)(struct image *image), bool is_full)
{
    size_t seen = 0;
    for (change_at = 0; change_at == 0 || change_at <= image.reads; change_at++) {
        build(schemes[2], 0);
        set_next_free(is_full ? slot_count() : 2, is_full ? slot_count() : 0);
        put_live(1);
        image.before_read = change;
        const struct count count = take_snapshot();
        if (is_full && count.status == HEAP_DISTURBED) {
            image.reads = change_at + 1;
            continue;
        }
        assert_that(count.status == HEAP_OK && count.dead == 0 && count.unread == 0 &&
                        count.live >= 1,
                    "at read %zu", change_at);
        seen += count.live == 2;
    }
    return seen;
}

static void a_sweep_at_any_moment_gives_no_wrong_snapshot(void **state)
{
    (void)state;
    assert_true(try_each_moment(sweep_and_refill, true) > 0);
}

static void a_promotion_at_any_moment_loses_nothing(void **state)
{
    (void)state;
    assert_true(try_each_moment(promote, false) > 0);
}

static void the_layout_is_found_while_no_thread_is_on_a_list(void **state)
{
    (void)state;
    for (size_t layout = 0; layout < version_layout_count; layout++) {
        build(schemes[4], layout);
        memcpy(image_at(&image, slot_address(0)), image_at(&image, roots.main_thread),
               (1U + version_layouts[layout].fields) * sizeof(uint64_t));
        set_next_free(1, 0);
        image_generation(&image, 0)->threads = image_generation(&image, 1)->threads = image.empty;
        const struct count count = take_snapshot();
        assert_int_equal(count.status, HEAP_OK);
        assert_true(count.thread_groups > 0);
    }
}

/* The sanitizers are the judges of the rest. */
static void damage_gives_a_count_within_the_heap_or_none(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        build(schemes[seed % COUNT_OF(schemes)], 0);
        set_next_free(9, 0);
        put_live(3);
        const uint64_t damaged = segment - random_below(&random, 3) * SEGMENT_BYTES;
        image_descriptor(&image, damaged)->free = random_below(&random, seed % 2 ? 40 : 256);
        *(uint16_t *)image_at(&image, damaged + NEXT_FREE_OFFSET) =
            (uint16_t)(random_bits(&random) >> random_below(&random, 16) >> 48);
        const struct count census = take_census();
        assert_in_range(census.live + census.dead, 0, slot_count());
        assert_in_range(take_snapshot().live, 0, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slot_is_taken_if_it_is_marked_or_before_the_next_free_one),
        cmocka_unit_test(an_object_may_lie_across_any_block_and_lead_to_young_ones),
        cmocka_unit_test(a_collection_is_counted_once_it_has_been_swept),
        cmocka_unit_test(a_sweep_at_any_moment_gives_no_wrong_snapshot),
        cmocka_unit_test(a_promotion_at_any_moment_loses_nothing),
        cmocka_unit_test(the_layout_is_found_while_no_thread_is_on_a_list),
        cmocka_unit_test(damage_gives_a_count_within_the_heap_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
