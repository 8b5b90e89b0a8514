/* The frames of a Haskell stack. Each starts with a return address, which has an info table. */
#ifndef HEAPTOP_GHC_STACK_FRAMES_H
#define HEAPTOP_GHC_STACK_FRAMES_H
#include "base/number_map.h"
#include "ghc/kinds.h"

enum { MAX_RETURN_POINTS = 1 << 18 };

/* The frames of one return address. */
struct return_point {
    uint64_t code;
    uint32_t number; /* from 1 */
    struct info_table table;
    struct origin origin; /* see stack_frames_origin */
    bool has_origin;
    uint32_t size;     /* in words, after the return address */
    uint64_t bitmap[]; /* a bit for each of those, set if it is not a pointer */
};

/* Set the first member and zero the rest. Texts are kept with those of the kinds. */
struct stack_frames {
    struct kinds *kinds;
    struct return_point **items; /* by number */
    size_t count;
    size_t capacity;
    struct number_map numbers; /* by return address */
};

/* One frame of a stack. */
struct stack_frame {
    const struct return_point *kind;
    uint64_t size;          /* in words, after the return address */
    const uint64_t *bitmap; /* NULL if any word may be a pointer */
};

/* False unless a whole frame starts at `words`, of which there are `count`. */
bool stack_frames_read(struct stack_frames *frames, const uint64_t *words, uint64_t count,
                       struct stack_frame *frame);
/* It is looked up when first asked for. */
const struct origin *stack_frames_origin(struct stack_frames *frames, uint32_t number);
void stack_frames_add_line(struct stack_frames *frames, uint32_t number);
/* Leaves it empty and ready for use. */
void stack_frames_clear(struct stack_frames *frames);

static inline bool frame_has_pointer(const struct stack_frame *frame, uint64_t word)
{
    return !(frame->bitmap[word / 64] >> word % 64 & 1);
}

#endif
