#include "ghc/status.h"

#include <errno.h>

enum heap_status heap_status_of(int error)
{
    switch (error) {
    case ESRCH:
    case ENOENT:
        return HEAP_EXITED;
    case ENOEXEC:
        return HEAP_REPLACED;
    case EPERM:
    case EACCES:
        return HEAP_NOT_PERMITTED;
    case ENOSYS:
        return HEAP_NOT_ON_THIS_SYSTEM;
    default:
        return HEAP_NOT_GHC;
    }
}

const char *heap_status_message(enum heap_status status)
{
    switch (status) {
    case HEAP_OK:
        break;
    case HEAP_NOT_GHC:
        return "it has no GHC heap";
    case HEAP_DISTURBED:
        return "collections keep disturbing the census; +RTS -A64m or -F4 makes them rarer";
    case HEAP_EXITED:
        return "it has exited";
    case HEAP_REPLACED:
        return "it called exec, and is now another program";
    case HEAP_NOT_PERMITTED:
        return "not permitted to read its memory; run heaptop as the same user or as root, let "
               "heaptop start the program if kernel.yama.ptrace_scope is 1, and give a container "
               "the SYS_PTRACE capability";
    case HEAP_NOT_ON_THIS_SYSTEM:
        return "this system lacks the call process_vm_readv, or is not Linux on x86-64 or aarch64; "
               "use the runtime's own census, +RTS -hT, or open a core file from gcore";
    case HEAP_MARK_SWEEP:
        return "the heap of the mark-and-sweep collector cannot be counted; run the program "
               "without +RTS -w";
    case HEAP_UNKNOWN_LAYOUT:
        return "its heap has a layout that heaptop does not know, as that of a GHC before 8.10 or "
               "after 9.12 may be; use the runtime's own census, +RTS -hT";
    case HEAP_NO_ROOM:
        return "there is too little free memory for a snapshot, which needs about half as much as "
               "the heap holds";
    case HEAP_ALWAYS_COLLECTING:
        return "major collections keep spoiling its snapshots; +RTS -A64m or -F4 makes them "
               "rarer, and heaptop's --pause stops the program for each snapshot";
    case HEAP_CANNOT_PAUSE:
        return "it cannot be paused, perhaps because a debugger is attached; try without --pause";
    }
    return "it has a GHC heap";
}
