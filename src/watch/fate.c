#include "watch/fate.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

/* A large process takes a while to go, so the count is compared with one that is this old. */
static const double look_seconds = 2;

/* The start of the kernel's struct pidfd_info, which older headers lack. */
struct exit_information {
    uint64_t mask;
    uint64_t cgroup;
    uint32_t ids[11];
    int32_t exit_code;
};

#define GET_INFORMATION _IOWR(0xFF, 11, struct exit_information)
enum { EXIT_INFORMATION = 1 << 3 };

/* It includes kills within a cgroup. */
static int64_t read_kills(void)
{
    static const char key[] = "\noom_kill ";
    struct buffer text = {0};
    read_file("/proc/vmstat", MIB, &text);
    const char *line = strstr(buffer_text(&text), key);
    const int64_t kills = line ? strtoll(line + strlen(key), NULL, 10) : 0;
    buffer_free(&text);
    return kills;
}

void kill_count_update(struct kill_count *count)
{
    if (clock_now() < count->next_look)
        return;
    const int64_t kills = read_kills();
    *count = (struct kill_count){count->next_look > 0 ? count->latest : kills, kills,
                                 clock_now() + look_seconds};
}

int fate_open(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

int fate_wait_status(int handle)
{
    struct exit_information information = {.mask = EXIT_INFORMATION};
    return ioctl(handle, GET_INFORMATION, &information) == 0 && information.mask & EXIT_INFORMATION
               ? information.exit_code
               : UNKNOWN_STATUS;
}

struct label fate_describe(int wait_status, const struct kill_count *kills)
{
    const bool has_killed = read_kills() > kills->earlier;
    if (wait_status == UNKNOWN_STATUS)
        return label_printf("ended%s", has_killed ? ", probably killed for lack of memory" : "");
    if (!WIFSIGNALED(wait_status))
        return label_printf("exited with status %d", WEXITSTATUS(wait_status));
    const int signal = WTERMSIG(wait_status);
    return signal == SIGKILL && has_killed
               ? label_printf("was killed for lack of memory")
               : label_printf("was ended by signal %d (%s)", signal, strsignal(signal));
}
