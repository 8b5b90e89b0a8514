/* The profiles that a launched program writes: those foreseen, and those it is seen to open. */
#ifndef HEAPTOP_APP_PRODUCERS_PROFILE_FILES_H
#define HEAPTOP_APP_PRODUCERS_PROFILE_FILES_H

#include "app/producer.h"
#include "watch/rts_plan.h"
#include "watch/tree.h"

/* A zeroed one has none. */
struct profile_files {
    struct feed *foreseen[2]; /* the input owns the feeds */
    size_t foreseen_count;
    struct feed *open; /* the one that is the profile, or NULL */
    pid_t writer;      /* of one that was picked up */
    double next_look;  /* at processes that are not new */
    int record;        /* for a profile to take, or -1 */

    bool holds_directory;
    int directory;
};

/* Before the program starts. `record` is borrowed, or -1. */
bool profile_files_foresee(struct profile_files *files, struct input *input,
                           const struct run_plan *plan, int record, struct buffer *error);
/* Notices that a foreseen file has come. */
void profile_files_attend(struct profile_files *files);
/* Looks for a .hp, an eventlog or a memory.log that one of the user's programs has open. */
void profile_files_pick_up(struct profile_files *files, struct input *input,
                           const struct process_tree *tree);
/* Gives up on the foreseen files. */
void profile_files_release(struct profile_files *files);

#endif
