/* Why there is, or is not, a census or a snapshot of a process. */
#ifndef HEAPTOP_GHC_STATUS_H
#define HEAPTOP_GHC_STATUS_H

enum heap_status {
    HEAP_OK,
    HEAP_NOT_GHC,   /* it may yet start the runtime, or call exec */
    HEAP_DISTURBED, /* by a collection; a later census may succeed */
    HEAP_EXITED,
    HEAP_REPLACED, /* it called exec */
    HEAP_NOT_PERMITTED,
    HEAP_NOT_ON_THIS_SYSTEM,
    HEAP_MARK_SWEEP,
    HEAP_UNKNOWN_LAYOUT,
    /* The rest are only for snapshots. */
    HEAP_NO_ROOM,
    HEAP_ALWAYS_COLLECTING,
    HEAP_CANNOT_PAUSE,
};

/* For the errno of a process's last failure. An address that is not mapped means HEAP_NOT_GHC. */
enum heap_status heap_status_of(int error);
/* A static text that can follow "process 123: ". It gives the remedy where there is one. */
const char *heap_status_message(enum heap_status status);

#endif
