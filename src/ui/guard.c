#include "ui/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include "base/system.h"

static int orders = -1;

static _Noreturn void stand_guard(int from_heaptop, int terminal, const struct termios *modes,
                                  const char *farewell)
{
    char is_armed = 0;
    for (ssize_t got; (got = read(from_heaptop, &is_armed, 1)) > 0 || (got < 0 && errno == EINTR);)
        continue;

    /* A shell that has already taken the terminal for its prompt has set modes of its own. */
    struct termios now;
    if (is_armed && tcgetattr(terminal, &now) == 0 && !(now.c_lflag & ICANON) &&
        !(now.c_oflag & ONLCR))
        tcsetattr(terminal, TCSANOW, modes);
    if (is_armed)
        write_all(terminal, str_of(farewell));
    _exit(0);
}

void guard_start(int terminal, const char *farewell)
{
    struct termios modes;
    if (orders >= 0 || tcgetattr(terminal, &modes) != 0)
        return;
    int ends[2];
    open_pipe(ends);
    const int kept[] = {ends[0], fcntl(terminal, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    if (fork_helper("heap-guard", kept, COUNT_OF(kept)))
        stand_guard(kept[0], kept[1], &modes, farewell);
    close(kept[0]);
    close(kept[1]);
    orders = ends[1];
}

void guard_set_armed(bool is_armed)
{
    write_all(orders, is_armed ? STR("\1") : STR("\0"));
}
