/* Chooses the moments at which a ledger of heaptrack's events becomes samples. */
#ifndef HEAPTOP_FORMAT_MEMORY_HEAPTRACK_SAMPLER_H
#define HEAPTOP_FORMAT_MEMORY_HEAPTRACK_SAMPLER_H

#include "format/memory/ledger.h"
#include "format/parser.h"

enum {
    HEAPTRACK_MALLOC,
    HEAPTRACK_ALLOCATIONS,
    HEAPTRACK_TEMPORARY,
    HEAPTRACK_RESIDENT,
    HEAPTRACK_COLUMNS
};

struct heaptrack_sampler {
    struct ledger ledger;
    bool has_events; /* since the clock last moved */
    int64_t clock;   /* these three are milliseconds */
    int64_t high_clock;
    int64_t sample_clock;
    int64_t dated_high; /* the one that high_clock is of */
    int64_t sample_total;
    int64_t peak;
};

/* Moves to a later time, and sends samples if they are due. */
void heaptrack_sampler_advance(struct heaptrack_sampler *sampler, struct parser *parser,
                               int64_t clock);
/* Sends what has happened since the last samples. */
void heaptrack_sampler_finish(struct heaptrack_sampler *sampler, struct parser *parser);

#endif
