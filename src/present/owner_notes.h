/* What there is to say of one place in a snapshot. Those that take a buffer append to it. */
#ifndef HEAPTOP_PRESENT_OWNER_NOTES_H
#define HEAPTOP_PRESENT_OWNER_NOTES_H

#include "graph/owners.h"
#include "present/theme.h"
#include "query/query.h"

#define NO_SNAPSHOT_HERE "There is no snapshot in this range of time."

/* The line of the field that leads to the step, or else its own. */
struct line_place step_place(const struct owner_paths *paths, uint32_t step);
struct source_place source_place_of(const struct owner_paths *paths, struct line_place place);
/* "src/State.hs:21", or "State.hs:21" if that is wider than `room`, or else nothing. */
void place_write(struct source_place place, int room, struct buffer *text);

/* The band of the owner with that name, or NO_NAME. */
name_id band_of_owner(const struct query *query, name_id owner);
/* Gives the bands their colours, as a graph does, for a view that draws none. */
void choose_owner_colours(struct query *query, struct palette palette);
/* The colour of an owner's band, or SLOT_REST. */
int slot_of_owner(const struct query *query, name_id owner);
/* False unless the band is an owner in the query's snapshot. */
bool owner_of_band(struct query *query, name_id band, struct owner *owner);
/* The first line on the way from the owner inwards. */
struct source_place owner_place(struct query *query, const struct owner *owner);

/* An empty paragraph, and then one for each step, the innermost first, with its whole name. */
void list_steps(const struct owner_paths *paths, uint32_t step, struct words *paragraphs);

/* Whether so much of the bytes is reached by other paths too that it is worth saying. */
bool is_much_shared(int64_t shared, int64_t bytes);
/* These two add a sentence, if it matters. The first names the other paths below the step. */
void describe_sharing(struct query *query, uint32_t step, int64_t shared, int64_t bytes,
                      bool is_ascii, struct buffer *text);
void describe_slack(int64_t slack, int64_t bytes, struct buffer *text);

/* "at 12 s, change since 0.1 s": the snapshot, and what it is compared with. */
void describe_snapshot_times(struct query *query, struct buffer *text);

#endif
