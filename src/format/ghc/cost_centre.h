/* A cost centre as a frame, under the same name in every kind of GHC time profile. */
#ifndef HEAPTOP_FORMAT_GHC_COST_CENTRE_H
#define HEAPTOP_FORMAT_GHC_COST_CENTRE_H

#include "format/parser.h"

#define IDLE_FRAME "IDLE"

struct cost_centre {
    struct str label;
    struct str module;
    struct str span; /* empty before GHC 8.0 */
};

struct centre_frame {
    name_id name;
    name_id module;
};

/* What has been said about the frames' places. A zeroed one is empty. */
struct centre_places {
    uint64_t *hashes; /* by name: of the file and line; zero for none yet */
    size_t capacity;
    struct buffer name;
};

/* Sets `name` to "Module.label", or to the label alone for the runtime's own, such as GC. */
void cost_centre_name(const struct cost_centre *centre, struct buffer *name);
/* Also tells the sink its place. Namesakes at different places, such as two methods, get none. */
struct centre_frame cost_centre_frame(struct centre_places *places, struct parser *parser,
                                      const struct cost_centre *centre);
void centre_places_free(struct centre_places *places);

#endif
