/* Pausing a process whose threads come and go, and which is sent signals meanwhile. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "support.h"
#include "target/pause.h"

enum { PAUSES = 300, PATIENCE_SECONDS = 60 };

/* Shared with the child. */
static struct {
    atomic_uint threads;
    atomic_uint signals;
} * counts;
static pid_t child;

static void count_signal(int number)
{
    (void)number;
    counts->signals++;
}

static void *count_thread(void *argument)
{
    counts->threads++;
    return argument;
}

static void *start_threads(void *argument)
{
    for (pthread_t thread; pthread_create(&thread, NULL, count_thread, NULL) == 0;)
        pthread_join(thread, NULL);
    return argument;
}

static void await_count(const atomic_uint *count, unsigned least)
{
    const double deadline = clock_now() + PATIENCE_SECONDS;
    while (*count < least && clock_now() < deadline)
        sleep_seconds(0.0001);
    assert_true(*count >= least);
}

/* With `leader_ends`, the first thread is a zombie for as long as the process lives. */
static void start_child(bool leader_ends)
{
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(counts != MAP_FAILED && (child = fork()) >= 0);
    if (child == 0) {
        pthread_t thread;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_PTRACER, getppid());
        sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = count_signal}, NULL);
        pthread_create(&thread, NULL, start_threads, NULL);
        if (leader_ends)
            pthread_exit(NULL);
        start_threads(NULL);
        _exit(1);
    }
    await_count(&counts->threads, 1);
}

static int end_child(void **state)
{
    (void)state;
    kill(child, SIGKILL);
    return waitpid(child, NULL, 0) == child ? 0 : -1;
}

/* Real-time signals are queued, so none can hide behind another. */
static void check_pauses(unsigned count)
{
    struct pause pause = {0};
    for (unsigned i = 0; i < count; i++) {
        kill(child, SIGRTMIN);
        assert_that(pause_begin(&pause, child), "pause %u fails", i);
        const unsigned threads = counts->threads;
        kill(child, SIGRTMIN);
        sched_yield();
        const bool is_still = counts->threads == threads;
        pause_end(&pause);
        assert_true(is_still);
        await_count(&counts->threads, threads + 1);
    }
    await_count(&counts->signals, 2 * count);
    assert_int_equal(counts->signals, 2 * count);
}

static void every_thread_stops_and_no_signal_is_lost(void **state)
{
    (void)state;
    start_child(false);
    check_pauses(PAUSES);
}

static void a_thread_that_has_ended_is_no_obstacle(void **state)
{
    (void)state;
    start_child(true);
    check_pauses(PAUSES / 10);
}

/* Each holder dies in its pause. Some have by then caught a signal on its way to the child. */
static void the_death_of_the_holder_loses_nothing(void **state)
{
    (void)state;
    enum { BURST = 20 };
    start_child(false);
    for (unsigned i = 1; i <= PAUSES / 10; i++) {
        int status;
        const pid_t holder = fork();
        if (holder == 0) {
            for (int sent = 0; sent < BURST; sent++)
                kill(child, SIGRTMIN);
            _exit(!pause_begin(&(struct pause){0}, child));
        }
        assert_int_equal(waitpid(holder, &status, 0), holder);
        assert_int_equal(status, 0);
        await_count(&counts->signals, i * BURST);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_thread_stops_and_no_signal_is_lost, end_child),
        cmocka_unit_test_teardown(a_thread_that_has_ended_is_no_obstacle, end_child),
        cmocka_unit_test_teardown(the_death_of_the_holder_loses_nothing, end_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
