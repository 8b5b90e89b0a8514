/* A running process as a target. All that needs Linux is here. The process is only ever read. */
#ifndef HEAPTOP_TARGET_PROCESS_H
#define HEAPTOP_TARGET_PROCESS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "target/status.h"
#include "target/target.h"

/* Set the pid and zero the rest. */
struct process {
    pid_t pid;
    atomic_bool abandoned; /* any thread may set it; every read then fails at once */
    int error;             /* the errno of the last read that failed */

    /* The kernel gives each program some random bytes. They show an exec, or a reused pid. */
    uint64_t random_address;
    uint64_t random_hash;

    struct symbols *symbols;
};

/* Without symbols unless process_identify has succeeded. The process must outlive the target. */
struct target process_target(struct process *process);
/* What the last failure means: HEAP_NOT_GHC if it was only an address that is not mapped. */
enum heap_status process_failure(const struct process *process);
/* Notes which program it is running now. HEAP_OK, or as process_failure. */
enum heap_status process_identify(struct process *process);
/* HEAP_OK while it runs that program and can be read. */
enum heap_status process_check(struct process *process);
void process_free(struct process *process);

#endif
