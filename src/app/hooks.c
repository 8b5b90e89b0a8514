#include "app/hooks.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/settings.h"
#include "base/system.h"

enum { MOST_AT_ONCE = 8, PATIENCE_SECONDS = 30, LAST_SECONDS = 10 };

void hooks_add(struct hooks *hooks, int input)
{
    RESERVE(hooks->items, hooks->capacity, hooks->count + 1);
    hooks->items[hooks->count++] = (struct hook){input};
}

/* Its output must not mix with what heaptop writes for a script. */
static void start(const struct hooks *hooks, struct hook *hook)
{
    struct buffer error = {0};
    lseek(hook->input, 0, SEEK_SET);
    if (!child_start_shell(&hook->child, hooks->command,
                           (struct child_setup){.input = hook->input, STDERR_FILENO, -1, true},
                           &error))
        complain("--on-finding: %s", buffer_text(&error));
    buffer_free(&error);
    close_fd(&hook->input);
    hook->deadline = clock_now() + PATIENCE_SECONDS;
}

/* What a command leaves running in the background is its own affair. */
static bool has_ended(struct hook *hook)
{
    child_update(&hook->child, 0);
    if (hook->child.pid > 0 && clock_now() < hook->deadline)
        return false;
    if (hook->child.pid > 0) {
        complain("--on-finding: the command did not end in time, and was killed");
        child_signal(&hook->child, SIGKILL);
    } else if (hook->child.status != 0) {
        complain("--on-finding: the command ended with exit status %d", hook->child.status);
    }
    child_update(&hook->child, 0.1);
    child_free(&hook->child);
    return true;
}

void hooks_attend(struct hooks *hooks)
{
    size_t kept = 0;
    for (size_t i = 0; i < hooks->count; i++) {
        struct hook *hook = &hooks->items[i];
        if (hook->input >= 0 && kept < MOST_AT_ONCE)
            start(hooks, hook);
        if (hook->input >= 0 || !has_ended(hook))
            hooks->items[kept++] = *hook;
    }
    hooks->count = kept;
}

void hooks_finish(struct hooks *hooks)
{
    const double end = clock_now() + LAST_SECONDS;
    for (hooks_attend(hooks); hooks->count > 0; hooks_attend(hooks)) {
        for (size_t i = 0; i < hooks->count; i++)
            hooks->items[i].deadline = MIN(hooks->items[i].deadline, end);
        sleep_seconds(0.02);
    }
    free(hooks->items);
}
