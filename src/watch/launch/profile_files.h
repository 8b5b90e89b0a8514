/* The profiles that a launched program writes: those foreseen, and those it is seen to open. */
#ifndef HEAPTOP_WATCH_LAUNCH_PROFILE_FILES_H
#define HEAPTOP_WATCH_LAUNCH_PROFILE_FILES_H

#include "watch/launch/launch.h"

/* A zeroed one has none. */
struct profile_files {
    struct feed *foreseen[2]; /* the feeds are borrowed */
    size_t foreseen_count;
    struct feed *open; /* the one that is the profile, or NULL */
    pid_t writer;      /* the process that writes it, if it was picked up */
    double next_look;  /* when processes that are not new are next looked at */
    int record;        /* for a profile to take, or -1 */

    bool holds_directory;
    int directory;
};

/* Before the program starts: waits for the files that the launch's plan names. */
bool profile_files_foresee(struct profile_files *files, struct launch *launch,
                           struct buffer *error);
/* Notices that a foreseen file has come. */
void profile_files_attend(struct profile_files *files);
/* Looks for a .hp, an eventlog or a memory.log that one of the user's programs has open. */
void profile_files_pick_up(struct profile_files *files, struct launch *launch);
/* Gives up on the foreseen files. */
void profile_files_release(struct profile_files *files);

#endif
