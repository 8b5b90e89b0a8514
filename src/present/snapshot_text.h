/* Snapshots and owner paths in words. Each of these appends. */
#ifndef HEAPTOP_PRESENT_SNAPSHOT_TEXT_H
#define HEAPTOP_PRESENT_SNAPSHOT_TEXT_H
#include "graph/snapshot.h"

/* "rss 111 MiB = live 50.0 MiB + garbage 29.6 MiB + ..." */
void account_describe(const struct snapshot *snapshot, struct buffer *text);
/* Where most of the resident memory is not live data, says what it is and what would help. */
void account_advise(const struct snapshot *snapshot, struct buffer *text);
/* Says if objects were unread, or the program was paused. False if there is nothing to say. */
bool snapshot_describe_flaws(const struct snapshot *snapshot, struct buffer *text);

/* One step as a programmer would call it: "TVar", "Map", "State.Entry", "Main.serve". */
void step_describe(const struct owner_paths *paths, uint32_t step, struct buffer *text);
/* "thread main › Main.serve › State.App.inflight › TVar › Map". A long one loses its middle. */
void path_describe(const struct owner_paths *paths, uint32_t step, bool is_ascii,
                   struct buffer *text);

#endif
