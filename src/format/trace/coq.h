/* The strings that Coq puts into a trace's arguments, and into its timings. */
#ifndef HEAPTOP_FORMAT_TRACE_COQ_H
#define HEAPTOP_FORMAT_TRACE_COQ_H

#include <stdint.h>

#include "base/buffer.h"

/* "Chars 875 - 879 [Qed.] " and "24" give "line 24: Qed.". */
void coq_command_label(struct buffer *label, struct str command, struct str line);
/* The same for -time, which knows no lines: "Qed.", "char" and "875" give "char 875: Qed.". */
void coq_timed_label(struct buffer *label, struct str text, const char *unit, struct str position);
/* "2.54E+05 w" in bytes, at eight to a word; -1 if malformed. */
int64_t coq_allocated_bytes(struct str words);
/* "1.48E+06 us, 150 calls", or since 9.0 "021ms 555us, 2779 calls". */
bool coq_subtime(struct str text, int64_t *nanoseconds, int64_t *calls);

#endif
