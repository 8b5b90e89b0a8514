/* A running process as a target. It is never written to, and stopped only on request. */
#ifndef HEAPTOP_TARGET_PROCESS_H
#define HEAPTOP_TARGET_PROCESS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "target/pause.h"
#include "target/target.h"

/* Set the pid and zero the rest. */
struct target_process {
    pid_t pid;
    atomic_bool abandoned; /* any thread may set it; every read then fails at once */
    int error;             /* the errno of the last failure; ENOEXEC if it called exec */

    /* The kernel gives each program some random bytes. They show an exec, or a reused pid. */
    uint64_t random_address;
    uint64_t random_hash;

    struct symbols *symbols;
    struct pause pause;
};

/* The process must outlive the target. */
struct target process_target(struct target_process *process);
/* Notes which program it is running now. */
bool process_identify(struct target_process *process);
/* Whether it still runs that program, and can be read. */
bool process_is_unchanged(struct target_process *process);
void process_free(struct target_process *process);

#endif
