/* The lines of the report that GHC's +RTS -p and -P write. Results borrow from the line. */
#ifndef HEAPTOP_FORMAT_GHC_PROF_LINE_H
#define HEAPTOP_FORMAT_GHC_PROF_LINE_H

#include "format/ghc/prof_run.h"

enum { WHOLE_PER_MILLE = 1000 };

struct prof_layout {
    size_t margin;      /* by which the whole report is indented; the next two start after it */
    size_t label_width; /* in characters, with the indentation */
    size_t number_end;  /* where the field "no." ends */
    bool is_flat;       /* it is the first table, whose rows have only individual costs */
    bool is_exact;      /* it has the ticks and bytes of -P */
};

/* The arrays are by PROF_TIME and PROF_ALLOC. */
struct prof_row {
    size_t depth;    /* unknown if the label is empty */
    bool is_aligned; /* its module stands under the heading's */
    struct cost_centre centre;
    int64_t number; /* of the stack, as in the same run's .hp */
    int64_t entries;
    int64_t individual[2]; /* per mille */
    int64_t inherited[2];
    int64_t exact[2];
};

/* Each is false if the line is not of its kind. */
bool prof_read_title(struct str line, struct str *date);
bool prof_read_total_time(struct str line, struct prof_totals *totals);
bool prof_read_total_alloc(struct str line, struct prof_totals *totals);
/* The tree's heading, not the flat table's. */
bool prof_read_heading(struct str line, struct prof_layout *layout);
bool prof_read_flat_heading(struct str line, struct prof_layout *layout);
bool prof_read_row(struct str line, const struct prof_layout *layout, struct prof_row *row);

#endif
