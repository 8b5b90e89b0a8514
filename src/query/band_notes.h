/* Words for what is known of a band beyond its size: its objects, its place and its holders. */
#ifndef HEAPTOP_QUERY_BAND_NOTES_H
#define HEAPTOP_QUERY_BAND_NOTES_H

#include "query/query.h"

/* How many objects it had in the last sample; false if they are not counted. */
bool band_objects(struct query *query, name_id band, int64_t *count);
/* Appends its source line and its nearest holders, as far as they fit in that many cells. */
void band_notes_brief(struct query *query, name_id band, struct buffer *text, int width);
void band_notes_full(struct query *query, name_id band, struct words *paragraphs);
/* Appends a sentence on the heap's blocks and collections, if the main column has them. */
void census_describe_blocks(struct query *query, struct buffer *text);

#endif
