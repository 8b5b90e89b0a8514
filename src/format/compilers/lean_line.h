/* What one line of Lean's or Lake's output is. */
#ifndef HEAPTOP_FORMAT_COMPILERS_LEAN_LINE_H
#define HEAPTOP_FORMAT_COMPILERS_LEAN_LINE_H

#include <stdint.h>

#include "base/str.h"

struct lean_place {
    struct str file;
    uint32_t line; /* zero if it is not known */
    bool starts_line;
    bool is_from_lake; /* which builds many files */
};

/* "  [Elab.step] [0.043784] simp" */
struct lean_node {
    size_t indent;
    struct str class;
    struct str message;
    bool is_timed;
    bool in_seconds; /* the 2023 form says so */
    int64_t millionths;
    struct lean_place place; /* which Lake puts before a root */
};

bool lean_read_node(struct str line, struct lean_node *node);
/* Whether it starts an error or a warning, or is one of Lake's own. */
bool lean_starts_message(struct str line);

#endif
