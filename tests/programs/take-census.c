/*
 * Prints censuses of a process for the tests, a line for each band, with tabs between fields.
 * Usage: take-census PID COUNT. It ends after that many, or with status 1 and the reason why not.
 */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/number.h"
#include "ghc/probe.h"
#include "watch/monitor/watcher.h"

static void print_band(const struct census_band *band)
{
    const struct code_place *place = &band->place;
    printf("band\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%s:%" PRIu32 "\t%s\n", band->name, band->type,
           band->bytes, band->objects, place->file ? place->file : "", place->line,
           place->exact ? "exact" : "near");
}

static void print_census(const struct census *census)
{
    const struct census_blocks *blocks = &census->blocks;
    printf("census\t%.3f\t%.4f\t%" PRIu64 "\t%" PRIu32 "\n", census->time, census->cost,
           census->bytes, census->major_collections);
    printf("blocks\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64
           "\t%" PRIu64 "\n",
           blocks->small, blocks->large, blocks->pinned, blocks->compact, blocks->nursery,
           blocks->free, blocks->total);
    for (size_t i = 0; i < census->band_count; i++)
        print_band(&census->bands[i]);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    int64_t pid;
    int64_t count;
    if (argc != 3 || parse_count(str_of(argv[1]), &pid) != NUMBER_OK ||
        parse_count(str_of(argv[2]), &count) != NUMBER_OK)
        fatal("usage: take-census PID COUNT");

    printf("probe\t%s\n", heap_status_message(heap_probe((pid_t)pid)));
    fflush(stdout);
    /* With an interval, the wait for the next census does not grow with the cost of the last. */
    struct watcher *watcher =
        watcher_start((pid_t)pid, (struct watcher_wishes){AIM_CENSUSES, .interval = 0.05}, false);
    struct watcher_report report = {WATCHER_NOTHING};
    while (count > 0 && report.news != WATCHER_ENDED) {
        poll(&(struct pollfd){.fd = watcher_fd(watcher), .events = POLLIN}, 1, -1);
        report = watcher_take(watcher);
        if (report.news == WATCHER_CENSUS) {
            print_census(report.census);
            count--;
        } else if (report.news == WATCHER_DELAYED || report.news == WATCHER_ENDED) {
            printf("status\t%s\n", heap_status_message(report.status));
        }
        watcher_report_free(&report);
    }
    watcher_free(watcher);
    return count > 0;
}
