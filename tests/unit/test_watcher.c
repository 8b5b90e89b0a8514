/* The pace of censuses, and the watching of real processes that hold a made-up heap. */
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/system.h"
#include "ghc/probe.h"
#include "heap_image.h"
#include "support.h"
#include "watch/monitor/pace.h"
#include "watch/monitor/watcher.h"

enum { PATIENCE_MS = 60000, NOBODY = 65534 };

/* The share of a core used in a long run of attempts, of which every `period`th succeeds. */
static double simulate(double cost, int period, double *censuses_a_second)
{
    enum { ATTEMPTS = 600 };
    struct pace pace = {.share = 0.06};
    double now = 1;
    int censuses = 0;
    for (int i = 1; i <= ATTEMPTS; i++) {
        const bool whole = i % period == 0;
        censuses += whole;
        now = pace_next(&pace, (struct attempt){now, now + cost, cost, whole, whole}).earliest;
    }
    *censuses_a_second = censuses / (now - 1);
    return ATTEMPTS * cost / (now - 1);
}

static void the_pace_keeps_within_a_tenth_of_a_core(void **state)
{
    (void)state;
    double rate;
    assert_near(simulate(0.5, 1, &rate), 0.06, 0.01);
    assert_near(simulate(0.5, 3, &rate), 0.06, 0.01);
    assert_near(simulate(0.5, 1000, &rate), 0.06, 0.01);
    simulate(0.0001, 1, &rate);
    assert_near(rate, 10, 0.01);
}

static void the_pace_waits_only_for_frequent_major_collections(void **state)
{
    (void)state;
    struct pace pace = {.share = 0.06, .interval = 2};
    pace_next(&pace, (struct attempt){10, 10.5, 0.5, true, true, 5});
    struct appointment next = pace_next(&pace, (struct attempt){12, 12.5, 0.5, true, true, 25});
    assert_near(next.earliest, 14, 1e-9);
    assert_true(next.latest > 14.1 && next.latest < 14.5);
    next = pace_next(&pace, (struct attempt){14, 14.5, 0.5, true, true, 26});
    assert_near(next.latest, 16, 1e-9);
}

/* Otherwise an attempt starts midway between two collections, and the next one spoils it too. */
static void failures_among_frequent_collections_wait_for_the_next(void **state)
{
    (void)state;
    struct pace pace = {.share = 0.06};
    pace_next(&pace, (struct attempt){10, 10.05, 0.05, .major_collections = 5});
    struct appointment next =
        pace_next(&pace, (struct attempt){10.1, 10.15, 0.05, .major_collections = 6});
    assert_near(next.latest, next.earliest, 1e-9);
    next = pace_next(&pace, (struct attempt){10.2, 10.25, 0.05, .major_collections = 7});
    assert_near(next.latest - next.earliest, 0.25, 1e-9);
}

/* A process that obeys one-letter orders, and exits when they end. */
struct child {
    pid_t pid;
    int orders;
    int replies;
};

enum order { MAKE_HEAP = 'h', SWEEP = 's', MISCOUNT = 'm', EXEC = 'x', HIDE = 'p' };

static void make_heap(struct image *image)
{
    unsigned char *room = mmap(NULL, IMAGE_BYTES + 2 * (size_t)MEGABLOCK_BYTES, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned char *bytes = room + (MEGABLOCK_BYTES - (uintptr_t)room % MEGABLOCK_BYTES);
    if (room == MAP_FAILED || mprotect(bytes, IMAGE_BYTES, PROT_READ | PROT_WRITE) != 0)
        _exit(1);
    image_build(image, bytes, (uintptr_t)bytes, false);
    mprotect(bytes, MEGABLOCK_BYTES, PROT_READ | PROT_EXEC);
}

static _Noreturn void obey(void)
{
    struct image image = {0};
    for (char order; read(STDIN_FILENO, &order, 1) == 1; write_all(STDOUT_FILENO, STR("."))) {
        if (order == MAKE_HEAP)
            make_heap(&image);
        else if (order == SWEEP)
            image_descriptor(&image, image.old_group)->flags |= BF_SWEPT;
        else if (order == MISCOUNT)
            image_generation(&image, 1)->n_blocks++;
        else if (order == EXEC)
            execlp("sh", "sh", "-c", "echo; read -r line", (char *)NULL);
#ifdef __linux__
        else if (order == HIDE)
            prctl(PR_SET_DUMPABLE, 0);
#endif
    }
    _exit(0);
}

static struct child start_child(void)
{
    if (heap_probe(getpid()) == HEAP_NOT_ON_THIS_SYSTEM)
        skip();
    int orders[2];
    int replies[2];
    assert_int_equal(pipe(orders) | pipe(replies), 0);
    const pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        close(orders[1]);
        dup2(orders[0], STDIN_FILENO);
        dup2(replies[1], STDOUT_FILENO);
        obey();
    }
    close(orders[0]);
    close(replies[1]);
    return (struct child){pid, orders[1], replies[0]};
}

static void give(const struct child *child, enum order order)
{
    char byte = (char)order;
    assert_true(write_all(child->orders, (struct str){&byte, 1}));
    assert_int_equal(read(child->replies, &byte, 1), 1);
}

static void end_child(struct child *child)
{
    close_fd(&child->orders);
    close_fd(&child->replies);
    assert_int_equal(waitpid(child->pid, NULL, 0), child->pid);
}

static struct watcher *watch(pid_t pid, double interval)
{
    return watcher_start(pid, (struct watcher_wishes){AIM_CENSUSES, interval}, false);
}

/* Passes over what is said of snapshots. */
static struct watcher_report await_report(struct watcher *watcher)
{
    for (;;) {
        struct pollfd news = {.fd = watcher_fd(watcher), .events = POLLIN};
        assert_int_equal(poll(&news, 1, PATIENCE_MS), 1);
        struct watcher_report report = watcher_take(watcher);
        if (report.news != WATCHER_SNAPSHOT && report.news != WATCHER_SNAPSHOT_DELAYED)
            return report;
        watcher_report_free(&report);
    }
}

static struct watcher *watch_first_census(const struct child *child, double interval)
{
    struct watcher *watcher = watch(child->pid, interval);
    give(child, MAKE_HEAP);
    const struct watcher_report report = await_report(watcher);
    assert_int_equal(report.news, WATCHER_CENSUS);
    assert_string_equal(report.census->bands[0].name, "ARR_WORDS");
    heap_census_free(report.census);
    return watcher;
}

static void check_end(struct watcher *watcher, enum heap_status status)
{
    struct watcher_report report;
    while ((report = await_report(watcher)).news == WATCHER_CENSUS)
        heap_census_free(report.census);
    assert_int_equal(report.news, WATCHER_ENDED);
    assert_int_equal(report.status, status);
    assert_int_equal(watcher_take(watcher).news, WATCHER_NOTHING);
    watcher_free(watcher);
}

static void a_process_is_followed_until_it_exits(void **state)
{
    (void)state;
    struct child child = start_child();
    assert_int_equal(heap_probe(child.pid), HEAP_NOT_GHC);
    struct watcher *watcher = watch_first_census(&child, 0);
    assert_int_equal(heap_probe(child.pid), HEAP_OK);

    close_fd(&child.orders);
    check_end(watcher, HEAP_EXITED);
    assert_int_equal(heap_probe(child.pid), HEAP_EXITED);
    check_end(watch(child.pid, 0), HEAP_EXITED);
    end_child(&child);
}

static void an_exec_is_noticed_between_censuses(void **state)
{
    (void)state;
    struct child child = start_child();
    struct watcher *watcher = watch_first_census(&child, 3600);
    give(&child, EXEC);
    check_end(watcher, HEAP_REPLACED);
    end_child(&child);
}

static void an_unsupported_heap_ends_the_watch(void **state)
{
    (void)state;
    struct child child = start_child();
    struct watcher *watcher = watch_first_census(&child, 0);
    give(&child, SWEEP);
    check_end(watcher, HEAP_MARK_SWEEP);
    end_child(&child);

    child = start_child();
    watcher = watch_first_census(&child, 0);
    give(&child, MISCOUNT);
    check_end(watcher, HEAP_UNKNOWN_LAYOUT);
    end_child(&child);
}

static void a_watcher_can_be_stopped_while_it_waits(void **state)
{
    (void)state;
    struct child child = start_child();
    alarm(PATIENCE_MS / 1000);
    watcher_free(watch(child.pid, 0));
    watcher_free(watch_first_census(&child, 3600));
    alarm(0);
    end_child(&child);
}

static void a_refusal_is_told_from_an_exit(void **state)
{
    (void)state;
    struct child child = start_child();
    give(&child, HIDE);
    const bool is_root = geteuid() == 0;
    if (is_root && seteuid(NOBODY) != 0)
        skip();
    const enum heap_status status = heap_probe(child.pid);
    struct watcher *watcher = watch(child.pid, 0);
    const struct watcher_report report = await_report(watcher);
    watcher_free(watcher);
    assert_true(!is_root || seteuid(0) == 0);
    assert_int_equal(status, HEAP_NOT_PERMITTED);
    assert_int_equal(report.status, HEAP_NOT_PERMITTED);
    end_child(&child);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pace_keeps_within_a_tenth_of_a_core),
        cmocka_unit_test(the_pace_waits_only_for_frequent_major_collections),
        cmocka_unit_test(failures_among_frequent_collections_wait_for_the_next),
        cmocka_unit_test(a_process_is_followed_until_it_exits),
        cmocka_unit_test(an_exec_is_noticed_between_censuses),
        cmocka_unit_test(an_unsupported_heap_ends_the_watch),
        cmocka_unit_test(a_watcher_can_be_stopped_while_it_waits),
        cmocka_unit_test(a_refusal_is_told_from_an_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
