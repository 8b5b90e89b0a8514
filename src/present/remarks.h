/* What the user should know about a run, the most urgent first. */
#ifndef HEAPTOP_PRESENT_REMARKS_H
#define HEAPTOP_PRESENT_REMARKS_H

#include "present/theme.h"
#include "query/query.h"

enum { MAX_REMARKS = 40 };

struct remark {
    char *text;
    enum role role;
    bool is_hint;
    bool is_of_leaks;
};

struct remarks {
    struct remark items[MAX_REMARKS];
    size_t count;
};

void remarks_gather(struct remarks *remarks, struct query *query);
void remarks_free(struct remarks *remarks);
/* Adds a sentence for each selected word that matches no band and no frame. */
void remarks_describe_unmatched(struct query *query, struct buffer *text);

#endif
