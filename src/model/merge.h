/* Adds whole call profiles into one run, each under a frame that is named after its file. */
#ifndef HEAPTOP_MODEL_MERGE_H
#define HEAPTOP_MODEL_MERGE_H

#include "model/profile.h"

/* The format of a run whose files are of several. */
#define MIXED_FORMAT "mixed"

/* Set `profile` and zero the rest. */
struct merge {
    struct profile *profile; /* whose present run the files are added to */

    struct run_spec spec;
    size_t file_count;
    struct names columns;           /* an id is a column's number in the sink */
    size_t files_with[MAX_COLUMNS]; /* by column */
};

/* The file's threads fall together, and its clock becomes a cost. `part` must have calls. */
void merge_add(struct merge *merge, struct str file, const struct run *part);
/* Says which columns some of the files lack. */
void merge_finish(struct merge *merge);
void merge_free(struct merge *merge);

#endif
