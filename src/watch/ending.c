#include "watch/ending.h"

#include <signal.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"
#include "watch/tree.h"

static const double kill_patience = 1.5;
/* One request can come as two signals: timeout(1) sends one to heaptop and one to its group. */
static const double echo_seconds = 1;
/* A signal to a group reaches its members one after another. */
static const double group_seconds = 0.05;

/* `key` names one of the sets of signals in /proc/PID/status. */
static bool is_in_set(pid_t pid, const char *key, int signal)
{
    struct buffer status = {0};
    read_file(label_printf("/proc/%jd/status", (intmax_t)pid).text, MIB, &status);
    const char *line = strstr(buffer_text(&status), key);
    const bool is_in = line && strtoull(line + strlen(key), NULL, 16) >> (signal - 1) & 1;
    buffer_free(&status);
    return is_in;
}

/* The keeper blocks every signal, so one that its group got stays pending there. */
static bool has_reached(const struct child *child, int signal)
{
    return is_in_set(child->keeper, "\nShdPnd:", signal);
}

/* A second SIGINT makes GHC's runtime exit at once, without running any handler. */
void child_pass_on(const struct child *child, int signal)
{
    sleep_seconds(group_seconds);
    if (child->keeper == 0 || has_reached(child, signal))
        return;
    child_signal(child, signal);
    kill(child->keeper, signal);
}

/* After SIGINT a GHC program finishes its profile, and runs its exception handlers. */
static void ask_politely(const struct child *child)
{
    struct process_tree tree = {.root = child->keeper};
    process_tree_scan(&tree);
    for (size_t i = 0; i < tree.count; i++) {
        const pid_t pid = tree.items[i].pid;
        const bool prefers_term =
            is_in_set(pid, "\nSigIgn:", SIGINT) ||
            (!is_in_set(pid, "\nSigCgt:", SIGINT) && is_in_set(pid, "\nSigCgt:", SIGTERM));
        kill(pid, prefers_term ? SIGTERM : SIGINT);
    }
    if (tree.count == 0)
        child_signal(child, SIGINT);
    process_tree_free(&tree);
}

void ending_begin(struct ending *ending, const struct child *child, int signal, double patience)
{
    if (ending->steps > 0 || child->keeper == 0)
        return;
    if (signal != 0)
        child_pass_on(child, signal);
    else if (!has_reached(child, SIGINT))
        ask_politely(child);
    *ending = (struct ending){patience, clock_now(), 1};
}

/* A process can start another between the look at the tree and its own end, so SIGKILL repeats. */
void ending_attend(struct ending *ending, const struct child *child, bool hurries)
{
    const double due = hurries ? ending->last_step + echo_seconds : ending_next_step(ending);
    if (!ending_is_under_way(ending, child) || clock_now() < due)
        return;
    ending->has_killed = ending->steps++ > 1;
    ending->last_step = clock_now();
    ending->patience = ending->has_killed ? kill_patience : ending->patience;
    child_signal(child, ending->has_killed ? SIGKILL : SIGTERM);
}
