/* Names clang's spans after the header, template or function in their "detail". */
#ifndef HEAPTOP_FORMAT_TRACE_CLANG_H
#define HEAPTOP_FORMAT_TRACE_CLANG_H

#include "format/trace/trace_nesting.h"

/* A zeroed one is ready. */
struct clang_names {
    name_id *function_after; /* by symbol: its readable name plus one */
    size_t capacity;
    struct buffer text;
    struct trace_event last; /* complete span */
};

/* For each complete span, in the file's order. It may get a detail that it lacks. */
void clang_complete(struct clang_names *clang, const struct parser *parser,
                    struct trace_event *span);
/* NO_NAME for a span that keeps its own name. */
name_id clang_subject(struct clang_names *clang, struct parser *parser, name_id span,
                      name_id detail);
void clang_names_free(struct clang_names *clang);

#endif
