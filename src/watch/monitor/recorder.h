/*
 * Writes what heaptop measures of a process in the format "process". The same lines go through
 * that format's parser into the profile, and into a file once one is given.
 */
#ifndef HEAPTOP_WATCH_MONITOR_RECORDER_H
#define HEAPTOP_WATCH_MONITOR_RECORDER_H

#include "ghc/census/census.h"
#include "ghc/snapshot/take.h"
#include "model/profile.h"

struct recorder;

struct recorder *recorder_new(struct profile *profile, struct str title);
/*
 * The recorder for the heap of a process in that lane, which lasts until the census is forgotten.
 * The first lane's is the tree's own. Lanes are asked for in their order.
 */
struct recorder *recorder_lane(struct recorder *of_tree, size_t number);
void recorder_free(struct recorder *recorder);
/* Takes the descriptor over, and writes what has come so far. With -1, nothing is kept. */
void recorder_keep_in(struct recorder *recorder, int fd);
bool recorder_has_failed(const struct recorder *recorder);

/* When the watching began, in seconds since 1970. All other times are seconds since then. */
void recorder_set_clock(struct recorder *recorder, double started);
void recorder_add_resident(struct recorder *recorder, double time, int64_t bytes);
/* Before the first census. */
void recorder_add_census_columns(struct recorder *recorder);
void recorder_set_subject(struct recorder *recorder, double time, const char *subject);
void recorder_add_census(struct recorder *recorder, double time, const struct census *census);
void recorder_add_snapshot(struct recorder *recorder, double time,
                           const struct taken_snapshot *taken);
/* The most that can have been live since the last bound. UINT64_MAX if that is not known. */
void recorder_add_bound(struct recorder *recorder, double time, uint64_t bytes);
/* Says that a process may have come and gone unseen. */
void recorder_add_gap(struct recorder *recorder, double time);
/* Takes back "rss", or "census" with all that is of heaps, because it was of another program. */
void recorder_forget(struct recorder *recorder, const char *column);
/* Says that rss has grown by processes other than the subject. */
void recorder_note_other_processes(struct recorder *recorder);
void recorder_warn(struct recorder *recorder, const char *text);
/* A sentence on how the program ended. It replaces any earlier one. */
void recorder_tell_fate(struct recorder *recorder, const char *text);
/* For when what the user asked for cannot be had. */
void recorder_fail(struct recorder *recorder, const char *text);
void recorder_end(struct recorder *recorder, bool has_program_finished);

/* The rest is for thinning. */

/* Whether it has that many bytes, and has grown by half since it was last written anew. */
bool recorder_has_grown_to(const struct recorder *recorder, uint64_t bytes);
/* The recording's last run, read into an empty profile; or NULL, and the recording then stops. */
struct run *recorder_read_back(struct recorder *recorder, struct profile *profile);
/* From now on, measurements go into an empty draft. `spacing` is the seconds between them. */
void recorder_begin_draft(struct recorder *recorder, double spacing);
size_t recorder_draft_size(const struct recorder *recorder);
/* The draft takes the place of all that was recorded, in the file and in the profile. */
void recorder_adopt_draft(struct recorder *recorder);

#endif
