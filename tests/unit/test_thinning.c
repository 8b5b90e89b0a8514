/*
 * A simulated month of a service, through the recorder. With the argument "month", it is measured
 * as often as a real one and thinned at the real limit, and the figures are printed.
 */
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "compare/peak_bound.h"
#include "random.h"
#include "support.h"
#include "watch/monitor/thinning.h"

enum { HOUR = 3600, DAY = 24 * HOUR, MONTH = 30 * DAY, OWNERS = 40 };
enum { LEAK, SESSIONS, SPIKE };

static const int64_t spike_bytes = (int64_t)3000 * MIB;
static uint64_t limit = (uint64_t)2 * MIB;
static int spacing = 400; /* seconds between snapshots */

struct service {
    struct reading *reading;
    struct recorder *recorder;
    struct label path;
    struct random random;
    int64_t leak_per_hour;
    int64_t peak;
    off_t largest_file;
    unsigned thinnings;
};

/* Sessions follow the day between 100 and 500 MiB, and one owner has a spike on the third day. */
static int64_t bytes_of(struct service *service, size_t owner, int time)
{
    const double noise = random_between(&service->random, 0.98, 1.02);
    if (owner == LEAK)
        return KIB + service->leak_per_hour * time / HOUR;
    if (owner == SESSIONS)
        return (int64_t)(noise * MIB * (300 + 200 * sin(2 * M_PI * time / DAY)));
    return owner == SPIKE && time == 3 * DAY ? spike_bytes : (int64_t)(noise * MIB);
}

static void measure(struct service *service, int time)
{
    struct taken_snapshot *taken = xcalloc(1, sizeof *taken);
    owner_paths_init(&taken->paths);
    for (size_t owner = 0; owner < OWNERS; owner++) {
        const name_id name =
            owner_paths_name(&taken->paths, str_of(label_printf("owner%zu", owner).text));
        const struct path_step step = {.kind = STEP_TOP_LEVEL, .name = name, .field = NO_FIELD};
        const int64_t bytes = bytes_of(service, owner, time);
        snapshot_add_holding(
            &taken->snapshot,
            (struct holding){owner_paths_add(&taken->paths, step), name, {bytes, bytes / 64}});
    }
    snapshot_link(&taken->snapshot, &taken->paths);
    const int64_t live = taken->snapshot.holdings[0].retained;
    struct census_band band = {.name = "Cell", .bytes = (uint64_t)live, .objects = 7};
    const struct census census = {.bands = &band, .band_count = 1, .blocks.total = MIB};
    snapshot_add_kind(&taken->snapshot,
                      (struct kind_total){owner_paths_name(&taken->paths, STR("Cell")), live, 7});
    recorder_add_resident(service->recorder, time, 2 * live);
    recorder_add_census(service->recorder, time, &census);
    recorder_add_snapshot(service->recorder, time, taken);
    recorder_add_bound(service->recorder, time + 0.5, (uint64_t)live + MIB);
    service->peak = MAX(service->peak, live);
    taken_snapshot_free(taken);
}

static void run_until(struct service *service, int from, int to)
{
    for (int time = from; time < to; time += spacing) {
        struct stat status;
        measure(service, time);
        assert_int_equal(stat(service->path.text, &status), 0);
        service->largest_file = MAX(service->largest_file, status.st_size);
        service->thinnings += thin_if_due(service->recorder, limit);
    }
}

static struct service service_start(int64_t leak_per_hour)
{
    struct service service = {reading_new(), .leak_per_hour = leak_per_hour};
    service.path = label_printf("/tmp/heaptop-month-XXXXXX");
    service.recorder = recorder_new(service.reading->profile, STR("svc"));
    recorder_keep_in(service.recorder, mkstemp(service.path.text));
    recorder_set_clock(service.recorder, 1.8e9);
    recorder_add_census_columns(service.recorder);
    recorder_set_subject(service.recorder, 0, "svc (pid 1)");
    return service;
}

/* Returns the recording as a later heaptop reads it. */
static struct reading *service_end(struct service *service)
{
    recorder_end(service->recorder, false);
    recorder_free(service->recorder);
    struct reading *stored = reading_of_file(service->path.text);
    unlink(service->path.text);
    assert_true(service->thinnings > 2);
    assert_in_range(service->largest_file, limit / 2, limit);
    assert_false(reading_run(stored)->is_damaged);
    return stored;
}

static void check_leak(struct query *query)
{
    const struct findings *findings = query_findings(query);
    assert_int_equal(findings->count, 1);
    assert_text(names_text(&query->run->names, findings->items[0].bands[0]), "owner0");
    assert_true(finding_is_confident(&findings->items[0]));
    assert_near(findings->items[0].growth.rate * HOUR / MIB, 1, 0.02);
}

static void a_slow_leak_is_found_under_a_daily_cycle_and_peaks_are_kept(void **state)
{
    (void)state;
    struct service service = service_start(MIB);
    for (int week = 0; week < 5; week++) {
        struct rusage usage;
        const int end = MIN((week + 1) * 7 * DAY, MONTH);
        run_until(&service, week * 7 * DAY, end);
        check_leak(reading_query(service.reading));
        getrusage(RUSAGE_SELF, &usage);
        print_message("day %d: at most %.1f MiB on disk and %.1f MiB of memory; %u thinnings\n",
                      end / DAY, (double)service.largest_file / MIB, (double)usage.ru_maxrss / KIB,
                      service.thinnings);
    }
    struct reading *stored = service_end(&service);
    struct query *query = reading_query(stored);
    const struct series *live = query_main_series(query);
    check_leak(query);
    assert_int_equal(live->peak, service.peak);
    assert_near(live->peak_time, 3 * DAY, 0);
    assert_int_equal(live->samples, query_main_series(reading_query(service.reading))->samples);
    assert_near(query->run->spec.started, 1.8e9, 0);
    static const char *const others[] = {"rss", "census", "live-kinds"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(query->run->columns[run_column_named(query->run, others[i])]->series->peak,
                         (i == 0 ? 2 : 1) * service.peak);
    const struct life life = query_life(query);
    assert_near(peak_bound_of(query->run, &life, life.range).whole, (double)service.peak + MIB, 0);
    reading_free(stored);
    reading_free(service.reading);
}

static void a_daily_cycle_alone_is_no_leak_and_a_restart_stays_one(void **state)
{
    (void)state;
    struct service service = service_start(0);
    run_until(&service, 0, 2 * DAY);
    recorder_set_subject(service.recorder, 2 * DAY, "svc (pid 2)");
    recorder_set_subject(recorder_lane(service.recorder, 1), 2 * DAY, "worker (pid 3)");
    run_until(&service, 2 * DAY, MONTH);
    struct reading *stored = service_end(&service);
    struct query *query = reading_query(stored);
    assert_null(query_findings(query)->why_not);
    assert_int_equal(query_findings(query)->count, 0);
    assert_text(query_life(query).name, "svc (pid 2)");
    assert_near(query_life(query).birth, 2 * DAY, 0);
    assert_text(life_at(query->run, DAY).name, "svc (pid 1)");
    assert_text(life_at(run_lane(query->run, 1), DAY).name, "worker (pid 3)");
    reading_free(stored);
    reading_free(service.reading);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_leak_is_found_under_a_daily_cycle_and_peaks_are_kept),
        cmocka_unit_test(a_daily_cycle_alone_is_no_leak_and_a_restart_stays_one),
    };
    if (argc > 1 && strcmp(argv[1], "month") == 0) {
        limit = RECORDING_LIMIT;
        spacing = 2;
        cmocka_set_test_filter("a_slow_leak*");
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
