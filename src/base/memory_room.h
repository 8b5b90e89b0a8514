/* How much more memory this process could take before the kernel had to swap or to kill. */
#ifndef HEAPTOP_BASE_MEMORY_ROOM_H
#define HEAPTOP_BASE_MEMORY_ROOM_H
#include <stdint.h>

/*
 * In bytes: the least of what the machine has available, and what is left under the limit of each
 * control group that the process is in. /proc and /sys are sought under `root`, which is "" but in
 * tests.
 */
uint64_t memory_room(const char *root);

#endif
