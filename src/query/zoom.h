/* Changes the visible range and the time cursor of a view, within what its query has. */
#ifndef HEAPTOP_QUERY_ZOOM_H
#define HEAPTOP_QUERY_ZOOM_H

#include "query/query.h"

struct time_range zoom_visible(const struct query *query);
void zoom_all(struct view *view);
/* The range follows the cursor. */
void zoom_set_cursor(struct view *view, const struct query *query, double time);
/* `by` is -1 to zoom in and 1 to zoom out. Both return why they cannot, or NULL. */
const char *zoom_step(struct view *view, struct query *query, int by);
const char *zoom_around(struct view *view, struct query *query, double time, int by);

#endif
