#include "base/thread.h"

#include <signal.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bounds.h"

/* Nothing recurses on an input's depth, and a limit on address space counts every stack. */
enum { STACK_BYTES = MIB };

pthread_t thread_start(void *(*run)(void *argument), void *argument)
{
    sigset_t all;
    sigset_t saved;
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    const int error = pthread_create(&thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        fatal("cannot start a thread: %s", strerror(error));
    return thread;
}
