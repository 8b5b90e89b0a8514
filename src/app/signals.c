#include "app/signals.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/system.h"
#include "export/outfile.h"

enum { SIGNAL_LIMIT = 64 };

static volatile sig_atomic_t has_come[SIGNAL_LIMIT];
static volatile sig_atomic_t seconds_to_obey;
static int wake_pipe[2];

static void note(int number)
{
    const int saved = errno;
    has_come[number] = 1;
    if (number == SIGTERM || number == SIGHUP || number == SIGQUIT)
        alarm((unsigned)seconds_to_obey);
    /* A full pipe wakes the loop just as well. */
    if (write(wake_pipe[1], "", 1) < 0)
        errno = saved;
}

static void set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = handler;
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void die(int number)
{
    outfile_discard_all();
    set_handler(number, SIG_DFL);
    raise(number);
}

void signals_start(void)
{
    open_pipe(wake_pipe);
    set_nonblocking(wake_pipe[0]);
    set_nonblocking(wake_pipe[1]);
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGXFSZ, SIG_IGN);
}

void signals_catch(int number)
{
    set_handler(number, note);
}

void signals_set_deadline(int seconds)
{
    seconds_to_obey = seconds;
}

bool signals_ignores(int number)
{
    struct sigaction old;
    return sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_IGN;
}

void signals_die_of(int number)
{
    if (!signals_ignores(number))
        set_handler(number, die);
}

int signals_descriptor(void)
{
    return wake_pipe[0];
}

bool signals_take(int number)
{
    const bool came = has_come[number];
    if (came)
        has_come[number] = 0;
    return came;
}

void signals_pass_on(int number)
{
    set_handler(number, SIG_DFL);
    raise(number);
    set_handler(number, note);
}
