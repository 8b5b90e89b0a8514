/* Finds running processes by the name of their program. */
#ifndef HEAPTOP_WATCH_NAMESAKES_H
#define HEAPTOP_WATCH_NAMESAKES_H
#include <stdint.h>
#include <sys/types.h>

#include "base/str.h"

#define ANY_USER ((uid_t)-1)

struct namesake {
    pid_t pid;
    uid_t user;
    uint64_t birth; /* in ticks since boot */
};

struct namesakes {
    struct namesake *items; /* the oldest first; the caller frees them */
    size_t count;
};

/* Those that run a file of that name or path, or that ps shows by it; never heaptop itself. */
struct namesakes namesakes_find(const char *name, uid_t user);
/* ANY_USER if it has gone. */
uid_t process_user(pid_t pid);

#endif
