/*
 * A thread that runs keeps its stack pointer, and the newest of its values, in registers. Only a
 * core file has those.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_RUNNING_H
#define HEAPTOP_GHC_SNAPSHOT_RUNNING_H
#include "ghc/snapshot/revisit_thread.h"

/* Corrects the top of the copy's stack. Returns the thread's registers, or NULL if there are none.
 */
const struct registers *running_find_top(struct capture *capture, struct thread_copy *copy);
/*
 * Gives the stack, whose cell that is, an edge for what each register may point to. A dead value
 * cannot be told from a live one.
 */
void running_add_values(struct chase *chase, const struct registers *registers,
                        const struct thread_copy *copy, uint32_t stack);

#endif
