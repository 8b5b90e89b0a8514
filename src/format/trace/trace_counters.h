/* Makes a column of each counter in a trace. */
#ifndef HEAPTOP_FORMAT_TRACE_TRACE_COUNTERS_H
#define HEAPTOP_FORMAT_TRACE_TRACE_COUNTERS_H

#include "base/buffer.h"
#include "format/trace/trace_fields.h"

struct trace_counter {
    size_t column;
    struct str process; /* these two are in `texts` */
    struct str id;
    struct trace_counter *namesake; /* the next with the same name, or NULL */
};

/* Zeroed, it knows none. */
struct counters {
    struct trace_counter items[MAX_COLUMNS];   /* by column */
    struct trace_counter *firsts[MAX_COLUMNS]; /* by the id of their name */
    struct names names;
    struct names texts;
    struct buffer label;
    bool warned_of_count;
    bool warned_of_size;
    bool warned_of_rounding;
};

/* Takes a C event. A new counter's column is *column_count, which then grows. */
void counters_take(struct counters *counters, struct parser *parser, struct nesting *nesting,
                   const struct trace_fields *fields, int64_t time, size_t *column_count);
void counters_free(struct counters *counters);

#endif
