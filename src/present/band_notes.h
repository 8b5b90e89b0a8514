/* All that is known of one band, in words. The texts are not yet safe to print. */
#ifndef HEAPTOP_PRESENT_BAND_NOTES_H
#define HEAPTOP_PRESENT_BAND_NOTES_H

#include "present/theme.h"
#include "query/query.h"

/* In the order in which they are shown. */
enum band_note {
    BAND_NOTE_NAME,
    BAND_NOTE_FIGURES,
    BAND_NOTE_RISE,
    BAND_NOTE_PLACE,
    BAND_NOTE_QUOTE, /* the line of source */
    BAND_NOTE_PATH,  /* of an owner */
    BAND_NOTE_MEANING,
    BAND_NOTE_PARTS
};

struct band_notes {
    struct buffer parts[BAND_NOTE_PARTS]; /* any may be empty */
    enum role rise_role;
    size_t band; /* in the main series; NO_BAND if it has no values there */
};

struct band_notes band_notes_new(struct query *query, name_id name, bool is_ascii);
void band_notes_free(struct band_notes *notes);
/* What to tell of while nothing has the focus: the first band of a finding, or else the
 * largest. NO_NAME if there are none. */
name_id band_worth_noting(struct query *query);
/* How many objects it had in the last sample; false if they are not counted. */
bool band_objects(struct query *query, name_id band, int64_t *count);
/* Appends a sentence on the heap's blocks and collections, if the main column has them. */
void census_describe_blocks(struct query *query, struct buffer *text);

#endif
