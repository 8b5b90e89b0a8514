/* What the two syntaxes of GHC's time profile share: prof.c reads the text, prof_json.c -pj. */
#ifndef HEAPTOP_FORMAT_GHC_PROF_RUN_H
#define HEAPTOP_FORMAT_GHC_PROF_RUN_H

#include "format/ghc/cost_centre.h"

enum prof_column { PROF_TIME, PROF_ALLOC, PROF_ENTRIES, PROF_COLUMNS };

/* What the header states, and what the tree has added up to so far. */
struct prof_totals {
    int64_t ticks;
    int64_t tick_microseconds;
    int64_t bytes;
    int64_t sums[PROF_COLUMNS];
};

extern const struct column_spec prof_columns[PROF_COLUMNS];

void prof_begin_run(struct parser *parser);
/* In the column's unit. A time that is too large fails the parser. */
int64_t prof_time(struct parser *parser, const struct prof_totals *totals, int64_t ticks);
/* Charges the open frame. A time is given in ticks. */
void prof_add_exact(struct parser *parser, struct prof_totals *totals, enum prof_column column,
                    int64_t count);
/* Notes damage unless the exact costs add up to the stated totals. */
void prof_check_sums(struct parser *parser, const struct prof_totals *totals);

#endif
