/* One line of +RTS -S. It is written in two pieces, and other output may land around either. */
#ifndef HEAPTOP_FORMAT_GHC_STATS_ROW_H
#define HEAPTOP_FORMAT_GHC_STATS_ROW_H

#include "base/number.h"

/* The fields in the order of the line. The first piece ends after LIVE. */
enum stats_field {
    STATS_ALLOC,
    STATS_COPIED,
    STATS_LIVE,
    STATS_GC_CPU,
    STATS_GC_ELAPSED,
    STATS_CPU,
    STATS_ELAPSED,
    STATS_GC_FAULTS,
    STATS_MUTATOR_FAULTS,
    STATS_GENERATION,
    STATS_FIELDS,
};

struct stats_row {
    struct decimal fields[STATS_FIELDS];
};

/* Takes the second piece off the end of the line. */
bool stats_take_second_piece(struct str *line, struct stats_row *row);
/* Finds a first piece with the runtime's exact padding, anywhere in the text. */
bool stats_find_first_piece(struct str text, struct stats_row *row, struct str *piece);
/* Takes three whole numbers, however spaced, off the end or reads them at the start. */
bool stats_take_last_three(struct str *text, struct stats_row *row);
bool stats_read_first_three(struct str text, struct stats_row *row);
/* A line from before 4.02, with a percentage and no generation: minor is 0 and major 1. */
bool stats_read_old_row(struct str line, struct stats_row *row);
/* The line of three numbers with which the runtime exits. */
bool stats_is_exit_line(struct str line);

#endif
