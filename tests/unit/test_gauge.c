/* The bound on live bytes, against a simulated runtime whose live bytes are known at all times. */
#include "ghc/gauge.h"
#include "random.h"
#include "support.h"

enum { NURSERY = MIB, STEP = 64 * KIB, STEPS = 20000, SEEDS = 60 };

/* Each space has its live bytes beside those of the counters. */
struct simulation {
    struct heap_counters counters;
    uint64_t newborn;
    uint64_t newborn_live;
    uint64_t young_live;
    uint64_t old_live;
    uint64_t resident_peak;
};

static uint64_t live_of(const struct simulation *heap)
{
    return heap->newborn_live + heap->young_live + heap->old_live;
}

static void collect(struct simulation *heap)
{
    struct heap_counters *counters = &heap->counters;
    const bool is_major = counters->old > counters->old_limit;
    heap->old_live += heap->young_live;
    counters->old = is_major ? heap->old_live : counters->old + heap->young_live;
    counters->old_limit = is_major ? MAX(2 * counters->old, (uint64_t)MIB) : counters->old_limit;
    counters->young = heap->young_live = heap->newborn_live;
    counters->collections++;
    counters->majors += is_major;
    heap->newborn = heap->newborn_live = 0;
}

static void allocate(struct simulation *heap, uint64_t bytes, uint64_t kept)
{
    const bool is_large = bytes > NURSERY;
    heap->counters.allocated += bytes;
    heap->counters.young += is_large ? bytes : 0;
    heap->newborn += is_large ? 0 : bytes;
    heap->newborn_live += kept;
    heap->resident_peak =
        MAX(heap->resident_peak, heap->counters.old + heap->counters.young + NURSERY);
}

struct behaviour {
    double survival;      /* the share of new data that stays alive */
    double release;       /* the chance in each step that all of it dies */
    double large_objects; /* the chance of one */
    double readings;      /* the chance that the gauge is updated */
};

/* Returns the highest bound. Every bound must cover all moments since the one before. */
static uint64_t simulate(struct random *random, struct behaviour behaviour, uint64_t *true_peak)
{
    struct simulation heap = {.counters.nursery = NURSERY};
    struct gauge gauge = {0};
    uint64_t highest = 0;
    uint64_t since_reading = 0;
    for (size_t step = 0; step < STEPS; step++) {
        const bool is_large = random_chance(random, behaviour.large_objects);
        const uint64_t bytes = is_large ? (uint64_t)200 * MIB : STEP;
        allocate(&heap, bytes, is_large ? bytes : (uint64_t)(STEP * behaviour.survival));
        since_reading = MAX(since_reading, live_of(&heap));
        *true_peak = MAX(*true_peak, since_reading);
        heap.newborn_live -= is_large ? bytes : 0;
        if (random_chance(random, behaviour.release))
            heap.newborn_live = heap.young_live = heap.old_live = 0;
        if (heap.newborn >= NURSERY || is_large)
            collect(&heap);
        if (!random_chance(random, behaviour.readings))
            continue;
        gauge_update(&gauge, &heap.counters, heap.resident_peak);
        assert_that(gauge.peak >= since_reading, "step %zu: %ju is below %ju", step,
                    (uintmax_t)gauge.peak, (uintmax_t)since_reading);
        highest = MAX(highest, gauge.peak);
        if (random_chance(random, 0.05))
            gauge_tighten(&gauge, gauge_mark(&gauge), live_of(&heap));
        gauge.peak = gauge.now;
        since_reading = live_of(&heap);
    }
    return highest;
}

static void the_bound_is_never_below_what_was_live(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct random random = {seed};
        struct behaviour behaviour = {random_between(&random, 0, 1)};
        uint64_t true_peak = 0;
        behaviour.release = random_scale(&random, 1e-4, 0.1);
        behaviour.large_objects = seed % 3 == 0 ? 1e-3 : 0;
        behaviour.readings = random_scale(&random, seed % 3 == 0 ? 0.02 : 1e-3, 1);
        simulate(&random, behaviour, &true_peak);
    }
}

static void the_bound_is_close_if_the_readings_are(void **state)
{
    (void)state;
    struct random random = {1};
    uint64_t true_peak = 0;
    const uint64_t bound = simulate(&random, (struct behaviour){0.05, 0, 0, 0.2}, &true_peak);
    assert_in_range(bound, true_peak, true_peak + 4 * (uint64_t)NURSERY);
}

static void counters_that_a_major_collection_has_zeroed_are_waited_out(void **state)
{
    (void)state;
    struct gauge gauge = {0};
    struct heap_counters counters = {
        .allocated = 90 * (uint64_t)MIB, .old = 80 * (uint64_t)MIB, .nursery = NURSERY};
    gauge_update(&gauge, &counters, UINT64_MAX);
    counters = (struct heap_counters){.allocated = 91 * (uint64_t)MIB, .is_emptied = true};
    for (int reading = 0; reading < 3; reading++) {
        gauge_update(&gauge, &counters, UINT64_MAX);
        assert_true(gauge.now >= 80 * (uint64_t)MIB);
    }
}

static void a_last_reading_during_a_collection_covers_what_came_before(void **state)
{
    (void)state;
    struct gauge gauge = {0};
    struct heap_counters counters = {.allocated = MIB, .old = MIB, .nursery = NURSERY};
    gauge_update(&gauge, &counters, UINT64_MAX);
    counters = (struct heap_counters){.allocated = 41 * (uint64_t)MIB,
                                      .collections = 40,
                                      .majors = 5,
                                      .nursery = NURSERY,
                                      .is_emptied = true};
    assert_true(gauge_update(&gauge, &counters, UINT64_MAX));
    gauge_end(&gauge);
    assert_true(gauge.peak >= 41 * (uint64_t)MIB);
    assert_false(gauge_update(&gauge, &(struct heap_counters){0}, UINT64_MAX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_is_never_below_what_was_live),
        cmocka_unit_test(the_bound_is_close_if_the_readings_are),
        cmocka_unit_test(counters_that_a_major_collection_has_zeroed_are_waited_out),
        cmocka_unit_test(a_last_reading_during_a_collection_covers_what_came_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
