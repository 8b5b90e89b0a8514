/* A core file as a target. What the core leaves out is read from the files that were mapped. */
#ifndef HEAPTOP_TARGET_CORE_TARGET_H
#define HEAPTOP_TARGET_CORE_TARGET_H
#include "target/core.h"

/* The core must be loaded, and outlive the target. */
struct target core_target(struct core *core);

#endif
