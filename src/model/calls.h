/*
 * A call profile as it is recorded: the costs of each distinct stack, in every column. Stack 0 is
 * the root, its children are threads, and theirs the outermost frames.
 */
#ifndef HEAPTOP_MODEL_CALLS_H
#define HEAPTOP_MODEL_CALLS_H

#include "base/bounds.h"
#include "base/paths.h"
#include "format/sink.h"
#include "model/call_log.h"
#include "model/small_frames.h"
#include "model/threads.h"

/* The class of a thread's stack, whose name is the thread's number. */
#define THREAD_CLASS (NO_NAME - 1)
enum { CLOCK_PLACES = 3 }; /* nanoseconds as microseconds */

struct stack_costs {
    int64_t *by_stack; /* NULL while the column has no cost */
    enum column_kind kind;
    int places;
    int64_t sum; /* of self costs, or of the outermost frames' totals */
};

/* Part of a stack's time, by a name that has no frame: Coq's subtimes, clang's details. */
struct detail {
    int64_t nanoseconds;
    int64_t calls;
};

struct calls {
    uint64_t id; /* no two share one */
    uint64_t revision;
    struct names *names;
    struct paths stacks;
    size_t capacity; /* of all arrays by stack */
    uint64_t *counts;
    struct stack_costs costs[MAX_COLUMNS];
    size_t column_count;
    size_t merge_at; /* the number of stacks at which the smallest are merged */
    bool has_merged;
    struct small_frames small; /* what those were called */
    bool overflowed;
    bool has_detail; /* some stack has a variant */
    bool has_files;  /* the outermost frames are the files of a merge, and are always kept */

    struct threads threads;   /* ids are stacks; a thread's is zero until its first frame */
    struct paths detail_keys; /* the parent is a stack */
    struct detail *details;
    size_t detail_capacity;

    /* With a clock. */
    size_t clock; /* its column */
    int64_t from; /* time outside these does not count */
    int64_t to;
    int64_t start;
    int64_t end;
};

struct calls *calls_new(struct names *names);
void calls_free(struct calls *calls);
void calls_define_column(struct calls *calls, size_t column, enum column_kind kind);
static inline bool calls_have_clock(const struct calls *calls)
{
    return calls->costs[calls->clock].kind == COLUMN_CLOCK;
}

/* Takes a CALL_ENTER or a CALL_ENTER_DETAIL. */
void calls_begin_frame(struct calls *calls, const struct call_event *event);
void calls_leave(struct calls *calls, uint32_t thread, int64_t time);
void calls_add_cost(struct calls *calls, uint32_t thread, size_t column, struct decimal cost);
/* A frame that is named after its detail does not list it as well. */
void calls_add_detail(struct calls *calls, uint32_t thread, name_id name, struct detail detail);

/* The innermost open frame's stack, or the thread's own. */
static inline uint32_t calls_present_stack(const struct thread *thread)
{
    return thread->depth > 0 ? thread_innermost(thread)->id : thread->id;
}

/* What a detail frame takes of the time that its caller has spent by itself within a range. */
static inline int64_t detail_frame_share(const struct detail_frame *frame, int64_t own)
{
    if (frame->part <= 0 || frame->whole <= 0)
        return 0;
    const double share = (double)frame->part / (double)frame->whole;
    return MIN(own == frame->whole ? frame->part : round_saturating((double)own * share), own);
}

/*
 * Fills two arrays by stack. A stated total stands even where rounding makes its callees add up to
 * more; the self cost is then zero.
 */
void calls_sum_up(const struct calls *calls, size_t column, int64_t *selves, int64_t *totals);
/* Takes the own cost of the frames with that name out of both arrays, and returns it. */
int64_t calls_leave_out(const struct calls *calls, name_id name, int64_t *selves, int64_t *totals);

#endif
