/* Snapshots of made-up heaps: whole ones, ones that change at any moment, and damaged ones. */
#include <stdlib.h>

#include "ghc/snapshot/take.h"
#include "heap_damage.h"
#include "heap_roots.h"
#include "random.h"
#include "stand_ins.h"
#include "support.h"

static struct image image;
static struct image_roots roots;
static struct snapshot_taker taker;
static struct taken_snapshot *taken;
static atomic_bool is_abandoned;

static void build(size_t layout, bool profiled)
{
    if (taker.heap) {
        ghc_heap_free(taker.heap);
        declarations_free(taker.declarations);
    }
    free(image.bytes);
    image_build(&image, xcalloc(IMAGE_BYTES, 1), UINT64_C(0x4200000000), profiled);
    roots = image_add_roots(&image, &version_layouts[layout], "peer 10.0.0.12\tport 80");
    taker = (struct snapshot_taker){ghc_heap_new(&image.target), declarations_new("/dev/null"),
                                    &is_abandoned};
    page_use = (struct page_use){0};
    is_abandoned = false;
}

static int set_up(void **state)
{
    (void)state;
    build(0, false);
    return 0;
}

static enum heap_status take(void)
{
    taken_snapshot_free(taken);
    taken = NULL;
    const enum heap_status status = snapshot_take(&taker, &taken);
    assert_int_equal(image.pauses, 0);
    assert_int_equal(page_use.bytes, 0);
    assert_in_range(page_use.peak, 0, IMAGE_BYTES);
    assert_int_equal(taken != NULL, status == HEAP_OK);
    return status;
}

static const char *text(name_id name)
{
    return owner_paths_text(&taken->paths, name).at;
}

static struct kind_total total_of(const char *name)
{
    struct kind_total total = {0};
    for (size_t i = 0; i < taken->snapshot.kind_count; i++) {
        const struct kind_total *kind = &taken->snapshot.kinds[i];
        total.bytes += strcmp(text(kind->name), name) == 0 ? kind->bytes : 0;
        total.objects += strcmp(text(kind->name), name) == 0 ? kind->objects : 0;
    }
    return total;
}

/* NULL if no object of that constructor is live. */
static const struct holding *holding_of(const char *constructor)
{
    const struct holding *found = NULL;
    for (size_t i = 1; i < taken->snapshot.holding_count; i++) {
        const struct holding *holding = &taken->snapshot.holdings[i];
        struct str name = str_of(text(taken->paths.steps[holding->step].name));
        if (str_take(&name, "Main.") && str_is(name, constructor)) {
            assert_that(!found, "%s has two paths", constructor);
            found = holding;
        }
    }
    return found;
}

static void check_owner(const char *constructor, const char *owner)
{
    const struct holding *holding = holding_of(constructor);
    assert_that(holding, "%s is missing", constructor);
    assert_that(strcmp(text(holding->owner), owner) == 0, "%s belongs to %s, and not to %s",
                constructor, text(holding->owner), owner);
    assert_int_equal(holding->own.objects, 1);
    assert_int_equal(holding->own.bytes, 2 * WORD_BYTES);
}

static void check_nothing_dead_is_counted(void)
{
    for (size_t i = 0; i < taken->snapshot.kind_count; i++) {
        const char *name = text(taken->snapshot.kinds[i].name);
        assert_that(!strstr(name, "Dead") && !strstr(name, "THUNK_2_0") &&
                        strcmp(name, "main:Main.Young") != 0,
                    "%s is counted", name);
    }
}

static void check_whole(void)
{
    static const char *const owners[][2] = {
        {"InFrame", "thread main"},
        {"InBigFrame", "thread main"},
        {"InInterruptedCall", "thread main"},
        {"InLowerChunk", "thread main"},
        {"InNursery", "App[0]"},
        {"Survivor", "InNursery"},
        {"InLargeArray", "App[1]"},
        {"YoungInLargeArray", "App[1]"},
        {"Selected", "App[4]"},
        {"InThunk", "App[5]"},
        {"Evaluated", "App[7]"},
        {"InSmallArray", "App[8]"},
        {"InPartialCall", "App[9]"},
        {"InCall", "App[10]"},
        {"InPausedThunk", "App[11]"},
        {"InBytecode", "App[12]"},
        {"Result", "App[13]"},
        {"UsedByThunk", "used"},
        {"Stable", "stable pointers to Stable"},
        {"YoungStable", "stable pointers to YoungStable"},
        {"WeakValue", "weak pointers"},
        {"Finalizer", "weak pointers"},
        {"SecondOfChain", "weak pointers"},
        {"ThirdOfChain", "weak pointers"},
        {"YoungWeakValue", "weak pointers"},
    };
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        check_owner(owners[i][0], owners[i][1]);
    const char *worker =
        taker.heap->runtime.layout->label ? "thread peer #.#.#.# port #" : "thread in work";
    check_owner("InYoungFrame", worker);
    check_owner("InTransaction", worker);
    check_nothing_dead_is_counted();
    assert_string_equal(text(holding_of("Cell")->owner), "cells");
    assert_int_equal(total_of("main:Main.Cell").objects, IMAGE_CELLS);
    assert_int_equal(total_of("main:Main.Leaf").bytes, IMAGE_CELLS * 2 * WORD_BYTES);
    assert_int_equal(total_of("WEAK").objects, 4);
    assert_int_equal(total_of("TSO").objects, 3);
    assert_int_equal(total_of("STACK").objects, 4);
    assert_int_equal(total_of("COMPACT_NFDATA").bytes, ROOTS_COMPACT_BLOCKS * BLOCK_BYTES);
    assert_int_equal(total_of("BLACKHOLE").objects + total_of("THUNK_SELECTOR").objects, 0);
    assert_int_equal(taken->snapshot.unread, 0);
}

static void each_root_and_object_has_its_owner_in_every_build(void **state)
{
    (void)state;
    for (size_t variant = 0; variant < 4 * version_layout_count; variant++) {
        build(variant / 4, variant % 2 == 1);
        taker.may_pause = variant / 2 % 2 == 1;
        assert_int_equal(take(), HEAP_OK);
        check_whole();
        const struct snapshot *snapshot = &taken->snapshot;
        const int64_t label_words = variant / 4 > 0 ? 5 : 0;
        assert_int_equal(total_of("ARR_WORDS").bytes,
                         (IMAGE_ARRAY_WORDS + ROOTS_PINNED_WORDS + label_words) * WORD_BYTES);
        assert_int_equal(snapshot->account[ACCOUNT_PINNED_SLACK],
                         (ROOTS_PINNED_WORDS + (image.profiled ? PROFILING_WORDS : 0)) *
                             WORD_BYTES);
        assert_int_equal(snapshot->paused > 0, taker.may_pause);
        assert_int_equal(snapshot->thread_count, 2);
        assert_int_equal(snapshot->threads[0].state, THREAD_ON_MVAR);
        assert_string_equal(text(taken->paths.steps[snapshot->threads[0].function].name),
                            "Main.serve");
        assert_int_equal(snapshot->threads[1].state, THREAD_ON_STM);
    }
}

static void a_running_thread_is_said_to_be_unread(void **state)
{
    (void)state;
    const uint16_t why = NOT_BLOCKED;
    memcpy((char *)image_fields(&image, roots.main_thread) + version_layouts[0].why_blocked_offset,
           &why, sizeof why);
    *(uint64_t *)image_at(&image, roots.capability + CURRENT_TSO_OFFSET) = roots.main_thread;
    for (int pauses = 0; pauses <= 1; pauses++) {
        taker.may_pause = pauses;
        assert_int_equal(take(), HEAP_OK);
        assert_true(taken->snapshot.unread > 0);
        check_owner("InFrame", "thread main");
    }
}

/* It is on no list yet, as if it had been started after those were read. */
static void a_thread_that_runs_unseen_is_said_to_be_unread(void **state)
{
    (void)state;
    const uint64_t info = *(uint64_t *)image_at(&image, roots.main_thread);
    const uint64_t fields[MAX_TSO_FIELDS] = {0};
    *(uint64_t *)image_at(&image, roots.capability + CURRENT_TSO_OFFSET) =
        image_add_object(&image, image.young_group, info, fields, version_layouts[0].fields);
    assert_int_equal(take(), HEAP_OK);
    assert_int_equal(taken->snapshot.unread, 1);
}

static void a_pointer_to_nothing_is_said_to_be_unread(void **state)
{
    (void)state;
    image_fields(&image, roots.variable)[0] = image.next_block + 1;
    assert_int_equal(take(), HEAP_OK);
    assert_int_equal(taken->snapshot.unread, 1);
    assert_null(holding_of("InNursery"));
}

static void (*event)(void);
static size_t event_read;

static void happen_on_time(struct image *changed)
{
    if (changed->reads == event_read)
        event();
}

/* Makes it happen before each read of a second snapshot in turn. Returns how many failed. */
static size_t try_at_every_read(void (*happening)(void), void (*check)(void))
{
    size_t failed = 0;
    event = happening;
    for (event_read = 0;; event_read++) {
        build(0, false);
        assert_int_equal(take(), HEAP_OK);
        image.reads = 0;
        image.before_read = happen_on_time;
        const enum heap_status status = take();
        if (image.reads <= event_read)
            return failed;
        if (status == HEAP_OK)
            check();
        failed += status != HEAP_OK;
    }
}

/* Each old block is overwritten, as by forwarding pointers. */
static void scramble_old_blocks(uint16_t flags)
{
    for (uint64_t at = image.old_group; at < image.next_block; at += BLOCK_BYTES) {
        struct descriptor *group = image_descriptor(&image, at);
        if (group->gen_no != 1 || group->flags != BF_EVACUATED)
            continue;
        group->flags = flags;
        for (uint64_t word = 0; word < BLOCK_WORDS; word += 7)
            ((uint64_t *)image_at(&image, at))[word] = image.next_block | 1;
    }
}

static void start_major(void)
{
    scramble_old_blocks(0);
}

static void run_major(void)
{
    scramble_old_blocks(BF_EVACUATED);
    image_generation(&image, 1)->collections++;
}

static void run_major_after_the_start(void)
{
    if (image.reads > 1)
        run_major();
}

static void end_process(void)
{
    image.mapped_end = image.base;
}

static void abandon(void)
{
    is_abandoned = true;
}

static void a_major_collection_at_any_moment_gives_no_wrong_snapshot(void **state)
{
    (void)state;
    assert_true(try_at_every_read(start_major, check_whole) > 20);
    assert_true(try_at_every_read(run_major_after_the_start, check_whole) > 20);
}

static void an_end_at_any_moment_gives_no_wrong_snapshot(void **state)
{
    (void)state;
    assert_true(try_at_every_read(end_process, check_whole) > 20);
    assert_true(try_at_every_read(abandon, check_whole) > 20);
}

/* The variable's value leaves the nursery, and a dead object takes its place. */
static void run_minor(void)
{
    uint64_t *old = image_at(&image, untagged(roots.young));
    image_fields(&image, roots.variable)[0] =
        image_add_object(&image, image.young_group, old[0], old + 1, 1) + 1;
    old[0] = old[-2];
    image_generation(&image, 0)->collections++;
}

static void a_minor_collection_at_any_moment_loses_nothing(void **state)
{
    (void)state;
    assert_int_equal(try_at_every_read(run_minor, check_whole), 0);
}

enum { TURN_READS = 11 };
static uint64_t *mvar_value;
static uint64_t mvar_content;

static void take_and_put(struct image *changed)
{
    *mvar_value = changed->reads % TURN_READS == event_read ? mvar_content : changed->empty;
}

static void the_value_of_an_mvar_that_is_mostly_taken_is_found(void **state)
{
    (void)state;
    for (event_read = 0; event_read < TURN_READS; event_read++) {
        build(0, false);
        const uint64_t info = image_add_table(&image, (struct info_table){3, 0, MVAR_DIRTY}, NULL);
        const uint64_t mvar = image_add_object(&image, image.thunk_group, info,
                                               (uint64_t[]){image.empty, image.empty, 0}, 3);
        mvar_content = image_fields(&image, roots.app)[6];
        mvar_value = image_fields(&image, mvar) + 2;
        image_fields(&image, roots.app)[6] = mvar;
        image.before_read = take_and_put;
        assert_int_equal(take(), HEAP_OK);
        assert_true(total_of("ARR_WORDS").bytes > (int64_t)IMAGE_ARRAY_WORDS * WORD_BYTES);
    }
}

static void collect_at_every_read(struct image *changed)
{
    image_generation(changed, 0)->collections++;
}

static void what_moves_too_fast_is_said_to_be_unread(void **state)
{
    (void)state;
    image.before_read = collect_at_every_read;
    assert_int_equal(take(), HEAP_OK);
    assert_null(holding_of("InNursery"));
    assert_true(taken->snapshot.unread > 0);
    check_owner("InFrame", "thread main");
    check_nothing_dead_is_counted();
}

static void a_lack_of_memory_at_any_moment_gives_no_wrong_snapshot(void **state)
{
    (void)state;
    assert_int_equal(take(), HEAP_OK);
    const size_t growths = page_use.growths;
    size_t refusals = 0;
    for (size_t number = 1; number <= growths; number++) {
        page_use = (struct page_use){.refused_growth = number};
        const enum heap_status status = take();
        if (status == HEAP_OK)
            check_whole();
        else
            assert_int_equal(status, HEAP_NO_ROOM);
        refusals += status != HEAP_OK;
    }
    assert_true(refusals > growths / 2);
}

/* A stack, an array and two compact regions claim hundreds of megabytes, which the heap does not
 * have. */
static void inflate_sizes(void)
{
    enum { BLOCKS = 100000 };
    const uint64_t stack = image_fields(&image, roots.main_thread)[TSO_STACK];
    const uint64_t array = image_fields(&image, roots.app)[1];
    image_fields(&image, stack)[0] = image_fields(&image, array)[1] =
        (uint64_t)BLOCKS * BLOCK_WORDS / 2;
    image_descriptor(&image, array)->blocks = BLOCKS;
    image_descriptor(&image, image_fields(&image, roots.app)[3])->blocks = BLOCKS;
    image_descriptor(&image, image.large_array)->blocks = BLOCKS;
    image_descriptor(&image, image.large_array)->flags = BF_EVACUATED | BF_COMPACT;
}

static void check_total(void)
{
    assert_in_range(taken->snapshot.account[ACCOUNT_LIVE], 0, IMAGE_BYTES);
}

static void a_size_is_not_believed_beyond_the_heaps_end(void **state)
{
    (void)state;
    try_at_every_read(inflate_sizes, check_total);
}

static void damage_gives_a_sound_snapshot_or_none(void **state)
{
    (void)state;
    enum { SEEDS = 2000, MOST_PATCHES = 64 };
    unsigned snapshots = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct random random = {seed};
        struct patch patches[MOST_PATCHES + 1] = {0};
        const size_t count = (size_t)random_scale(&random, 1, MOST_PATCHES);
        for (size_t i = 0; i < count; i++) {
            const uint64_t bits = random_bits(&random);
            patches[i] = (struct patch){random_chance(&random, 0.5) ? 0 : (uint8_t)bits,
                                        (uint8_t)(bits >> 8), (uint16_t)(bits >> 16),
                                        (uint32_t)(bits >> 32) >> random_below(&random, 32)};
        }
        const struct trial trial = damage_try_snapshots((struct str){
            (const char *)patches, count * sizeof *patches + seed % (2 * version_layout_count)});
        assert_that(!trial.fault, "seed %ju: %s", (uintmax_t)seed, trial.fault);
        snapshots += trial.snapshots;
    }
    assert_true(snapshots > SEEDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_root_and_object_has_its_owner_in_every_build),
        cmocka_unit_test_setup(a_running_thread_is_said_to_be_unread, set_up),
        cmocka_unit_test_setup(a_thread_that_runs_unseen_is_said_to_be_unread, set_up),
        cmocka_unit_test_setup(a_pointer_to_nothing_is_said_to_be_unread, set_up),
        cmocka_unit_test(a_major_collection_at_any_moment_gives_no_wrong_snapshot),
        cmocka_unit_test(an_end_at_any_moment_gives_no_wrong_snapshot),
        cmocka_unit_test(a_minor_collection_at_any_moment_loses_nothing),
        cmocka_unit_test(the_value_of_an_mvar_that_is_mostly_taken_is_found),
        cmocka_unit_test_setup(what_moves_too_fast_is_said_to_be_unread, set_up),
        cmocka_unit_test_setup(a_lack_of_memory_at_any_moment_gives_no_wrong_snapshot, set_up),
        cmocka_unit_test(a_size_is_not_believed_beyond_the_heaps_end),
        cmocka_unit_test(damage_gives_a_sound_snapshot_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
