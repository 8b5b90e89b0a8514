/* Whether a process has a GHC heap. */
#ifndef HEAPTOP_GHC_PROBE_H
#define HEAPTOP_GHC_PROBE_H

#include <sys/types.h>

#include "ghc/status.h"

/*
 * HEAP_OK, HEAP_NOT_GHC, HEAP_EXITED, HEAP_NOT_PERMITTED or HEAP_NOT_ON_THIS_SYSTEM. It costs a
 * reading of the process's list of mappings at most. Only a census finds a heap unsupported.
 */
enum heap_status heap_probe(pid_t pid);

#endif
