/*
 * The fast path for trace events, which reads one in place. It knows only the plainest JSON:
 * strings without escapes, numbers without exponents, and no nesting but "args" and its "subtimes".
 * All else, and every fault, is left to yajl, which would give the same fields for what it accepts.
 */
#ifndef HEAPTOP_FORMAT_TRACE_TRACE_SCAN_H
#define HEAPTOP_FORMAT_TRACE_TRACE_SCAN_H

#include "format/trace/trace_fields.h"

/* Reads a comma and a whole event. Returns their length, or zero with the fields undefined. */
size_t trace_scan_event(struct parser *parser, struct str bytes, struct trace_fields *fields);

#endif
