/* Takes censuses of one target, and keeps what it learns of its code from one to the next. */
#ifndef HEAPTOP_GHC_WALKER_H
#define HEAPTOP_GHC_WALKER_H

#include "target/status.h"
#include "target/target.h"

struct walker;

/* The target must outlive it. */
struct walker *walker_new(const struct target *target);
/*
 * One attempt. With HEAP_OK the caller owns *census. A target that cannot be read gives
 * HEAP_NOT_GHC or HEAP_DISTURBED, and a runtime that is starting can give HEAP_UNKNOWN_LAYOUT.
 */
enum heap_status walker_take(struct walker *walker, struct census **census);
/* One small read. False before the runtime has been found. */
bool walker_major_collections(const struct walker *walker, uint32_t *count);
void walker_free(struct walker *walker);

/* Seconds of processor time that the calling thread has used. */
double thread_time(void);

#endif
