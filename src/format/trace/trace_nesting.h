/*
 * Turns trace events into properly nested enters and leaves. Ordered B and E events, as Coq writes
 * them, go straight to the sink. Everything is also kept in a spill log: once an X event or a step
 * back in time shows that order cannot be trusted, the log is sorted and sent again.
 */
#ifndef HEAPTOP_FORMAT_TRACE_TRACE_NESTING_H
#define HEAPTOP_FORMAT_TRACE_TRACE_NESTING_H

#include "format/compilers/coq_source.h"
#include "format/trace/subtimes.h"

enum trace_phase {
    TRACE_BEGIN,
    TRACE_END,
    TRACE_COMPLETE,
    TRACE_INCLUDE, /* complete too, but its ends may fall within other spans */
    TRACE_COUNTER,
    TRACE_LAST_COUNTER,
};
enum { TRACE_CLOCK_COLUMN = 0, TRACE_COSTS = 2 };

struct trace_event {
    int64_t time;               /* nanoseconds */
    int64_t length;             /* of a complete span; a counter's digits */
    int64_t costs[TRACE_COSTS]; /* bytes, or negative if not given */
    uint64_t serial;
    uint32_t phase;
    uint32_t thread; /* a counter's column */
    name_id name;    /* by which an end finds its begin; a counter's band, if any */
    name_id label;   /* what the frame is called */
    name_id detail;  /* or NO_NAME */
    int32_t places;  /* of a counter */
};

struct nesting;

struct nesting *nesting_new(struct parser *parser);
void nesting_free(struct nesting *nesting);
/* The columns of the costs are this one and the next. */
void nesting_set_cost_column(struct nesting *nesting, size_t column);
/* From now on, the spans with that label stand under the lemma's frame. */
void nesting_set_lemma(struct nesting *nesting, name_id label, struct coq_sentence sentence);
/* Subtimes belong to an end, and are kept only while events are in order. */
void nesting_add(struct nesting *nesting, struct trace_event *event,
                 const struct trace_subtime *subtimes, size_t subtime_count);
void nesting_flush(struct nesting *nesting);
/* Ends open spans at the trace's last time, and returns how many there were. */
size_t nesting_finish(struct nesting *nesting);

#endif
