/*
 * Tests that ask only whether a floor keeps going up, and fit no curve. They find the leaks that no
 * line fits, and need few points.
 */
#ifndef HEAPTOP_LEAKS_CLIMB_H
#define HEAPTOP_LEAKS_CLIMB_H

#include "leaks/floor.h"

/* Whether it climbs without a break, in bursts, or by doubling. */
bool climb_find(const struct floor_line *line, struct rise *found);
/* Whether live bytes go up from one major collection to the next. Needs LEAK_MIN_COLLECTIONS. */
bool climb_of_collections(const struct floor_line *line, struct rise *found);
/* Whether noise could well have put those collections in rising order. */
bool climb_may_be_chance(const struct floor_line *line, double since);
/* The same as climb_of_collections for a few snapshots, in which every fall counts. */
bool climb_of_snapshots(const struct floor_line *line, struct rise *found);
/* Whether all its steps since that time have nearly the same rate. */
bool climb_is_straight(const struct floor_line *line, double since);
/* Whether it has stood still at the end for much longer than it ever did on the way up. */
bool climb_has_levelled_off(const struct floor_line *line, double since);
/* Whether it slows down steadily, as a cache or a table of names does while it fills. */
bool climb_is_slowing(const struct floor_line *line);

#endif
