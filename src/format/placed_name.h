/* The names of Coq's commands and Lean's declarations, which say where they are in the source. */
#ifndef HEAPTOP_FORMAT_PLACED_NAME_H
#define HEAPTOP_FORMAT_PLACED_NAME_H

#include <stdint.h>

#include "base/str.h"

/* "line 24: Qed.", "char 875: Qed. (A.v)" or "theorem om (A.lean:4)" */
struct placed_name {
    struct str text;
    struct str file;  /* may be empty */
    int64_t position; /* a line or an offset */
    bool is_step;     /* within a proof, where the same text is likely to be in others too */
};

/* False, with `placed` unchanged, for any other name. */
bool placed_name_read(struct str name, struct placed_name *placed);

#endif
