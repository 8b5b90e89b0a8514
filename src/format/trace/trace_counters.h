/* Makes a column of each counter in a trace. */
#ifndef HEAPTOP_FORMAT_TRACE_TRACE_COUNTERS_H
#define HEAPTOP_FORMAT_TRACE_TRACE_COUNTERS_H

#include "base/buffer.h"
#include "format/trace/trace_fields.h"

/* Zeroed, it knows none. */
struct counters {
    struct names keys; /* of process, id and name; a key's id is its place in `items` */
    struct {
        size_t column;
        name_id name;
        name_id process;
    } items[MAX_COLUMNS];
    struct names texts; /* what `name` and `process` stand for */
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
