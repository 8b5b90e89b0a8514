/*
 * Short-lived copies of parts of a running heap. An *epoch* is the time from the end of one
 * collection to the end of the next. A young object's address means something only within one, so
 * every read here also asks whether the epoch has ended.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_GLIMPSE_H
#define HEAPTOP_GHC_SNAPSHOT_GLIMPSE_H
#include "ghc/snapshot/capture.h"

enum {
    GLIMPSE_BLOCKS = 4,
    GLIMPSE_WORDS = GLIMPSE_BLOCKS * BLOCK_WORDS,
    GLIMPSE_BYTES = GLIMPSE_BLOCKS * BLOCK_BYTES,
    /* In a segment, a small object can lie across the end of a glimpse. A thread's record fits. */
    GLIMPSE_MARGIN = 24,
    MOST_GLIMPSES = 1024, /* that are kept at one time */
};

/* Reads are numbered from 1, and their numbers serve as times. */
struct glimpse {
    uint32_t read_at;
    uint32_t same_since; /* the first read that gave what it holds now */
    struct descriptor descriptors[GLIMPSE_BLOCKS];
    uint32_t word_count;
    uint64_t words[GLIMPSE_WORDS + GLIMPSE_MARGIN];
};

struct glimpses {
    struct capture *capture;
    struct glimpse *items;
    size_t capacity;
    struct number_map numbers; /* of this epoch's items, by address; item 0 is to read into */
    uint32_t reads;
    uint32_t epoch;         /* the number of collections so far */
    uint32_t epoch_start;   /* the last read before it */
    bool may_be_collecting; /* the collection that ends it may have begun */
};

void glimpses_begin(struct glimpses *glimpses, struct capture *capture);
void glimpses_free(struct glimpses *glimpses);

/*
 * Reads the spans, of which there may be none, and then the number of collections. False if they
 * cannot be read, or if the epoch has ended; the next one has then begun. A collection of an old
 * generation fails the capture.
 */
bool glimpses_read(struct glimpses *glimpses, const struct span *spans, size_t count);
/*
 * A copy of what is around an address of the heap, made in this epoch and after the read `after`.
 * It is valid until the next call. NULL as for glimpses_read.
 */
const struct glimpse *glimpses_get(struct glimpses *glimpses, uint64_t address, uint32_t after);

static inline const uint64_t *glimpse_words(const struct glimpse *glimpse, uint64_t address)
{
    return glimpse->words + address % GLIMPSE_BYTES / WORD_BYTES;
}

static inline const struct descriptor *glimpse_group(const struct glimpse *glimpse,
                                                     uint64_t address)
{
    return &glimpse->descriptors[address % GLIMPSE_BYTES / BLOCK_BYTES];
}

#endif
