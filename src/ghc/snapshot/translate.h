/* Turns one object of a GHC heap into cells of the graph. */
#ifndef HEAPTOP_GHC_SNAPSHOT_TRANSLATE_H
#define HEAPTOP_GHC_SNAPSHOT_TRANSLATE_H
#include "ghc/snapshot/capture.h"

struct object {
    uint64_t address;
    struct kind *kind;
    struct layout layout;
    const uint64_t *words; /* a copy of its start */
    uint64_t copied;       /* at least the smaller of its size and PREFIX_WORDS */
};

/* False unless an object of at most `room` words starts at `words`. */
bool object_measure(struct capture *capture, struct object *object, uint64_t address,
                    const uint64_t *words, uint64_t copied, uint64_t room);
uint64_t object_cells(const struct object *object);

/*
 * Fills the cells from `cell` on, and adds any loose ends. What the copy lacks is read now. False
 * if that fails, or if a stack is torn: as much of it is then kept as can be, with an UNREAD edge.
 */
bool translate(struct capture *capture, const struct object *object, uint32_t cell);
/* Whether the frames of a copy of a whole STACK lead exactly to its end. */
bool stack_is_whole(struct capture *capture, const struct object *stack);

static inline uint32_t slice_length_cell(uint64_t length)
{
    return (uint32_t)MIN(length, MAX_CELLS);
}

/* The fields of a TSO, after its header. */
const uint64_t *thread_fields(const struct object *thread);
uint16_t thread_why_blocked(const struct runtime *runtime, const uint64_t *fields);
bool thread_is_alive(const uint64_t *fields);
bool capture_has_thread(const struct capture *capture, const uint64_t *fields);
/* Records a TSO that has been translated. Its label is read now, unless it is a loose end. */
void capture_add_thread(struct capture *capture, const struct object *thread, uint32_t cell);

#endif
