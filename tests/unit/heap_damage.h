/*
 * Damages a made-up heap while it is read, as any bytes direct. Their number chooses the image. The
 * fuzzer and the unit tests share this.
 */
#ifndef HEAPTOP_TESTS_HEAP_DAMAGE_H
#define HEAPTOP_TESTS_HEAP_DAMAGE_H

#include "heap_image.h"

struct patch {
    uint8_t time;  /* says before which read it is made; 0 is before the first */
    uint8_t how;   /* see patched_value */
    uint16_t word; /* which of the words that matter */
    uint32_t value;
};

/* The image is valid until damage_undo. */
const struct image *damage_begin(struct str patches);
void damage_undo(void);

struct trial {
    const char *fault; /* what was wrong with a snapshot, or with what it cost; or NULL */
    unsigned snapshots;
};

struct trial damage_try_snapshots(struct str patches);

#endif
