/* A row that accounts for resident memory, so that nobody has to wonder where the rest of it is. */
#ifndef HEAPTOP_PRESENT_CELLS_ACCOUNT_H
#define HEAPTOP_PRESENT_CELLS_ACCOUNT_H

#include "present/cells/grid.h"
#include "query/query.h"

/* How many rows it gets on that page: one, or none. */
int account_rows(const struct query *query, struct box page);
/* Of the query's snapshot, if it has one. */
void draw_account(struct grid *grid, int y, struct query *query);

#endif
