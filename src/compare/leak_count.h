/* Counts a run's suspects or findings, for a budget. */
#ifndef HEAPTOP_COMPARE_LEAK_COUNT_H
#define HEAPTOP_COMPARE_LEAK_COUNT_H

#include "model/range_query.h"

struct leak_question {
    struct run *run;
    size_t column;
    struct scope scope;
    const char *band; /* only those that match it count; may be NULL */
    bool may_match_nothing;
    bool is_live;
    bool *matches_nothing; /* is set if that is why there is no answer */
};

/* Both describe the count in `account`, or else say there why there is none and return false. */
bool count_suspects(const struct leak_question *question, size_t *count, struct buffer *account);
/* The leaks of high confidence, in the heap or outside it. */
bool count_findings(const struct leak_question *question, size_t *count, struct buffer *account);

/* The findings of which it is too early to tell. */
struct doubted {
    size_t count;
    size_t unsuspected; /* those that are not suspects either */
    double fastest;     /* rate */
    struct label first; /* its band and rate */
};

struct doubted count_doubted(const struct leak_question *question);

#endif
