/* The state of a process's pages, from /proc/PID/pagemap. */
#ifndef HEAPTOP_TARGET_PAGE_MAP_H
#define HEAPTOP_TARGET_PAGE_MAP_H
#include <sys/types.h>

#include "target/target.h"

/* These two are as in `struct target_ops`. */
bool page_map_measure(pid_t pid, const struct maps *maps, struct extent extent,
                      struct residence *residence);
bool page_map_visit_written(pid_t pid, struct extent extent,
                            void (*visit)(void *visitor, struct extent written), void *visitor);

#endif
