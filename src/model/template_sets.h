/* The instantiations of one template make a set, which is named with its arguments folded. */
#ifndef HEAPTOP_MODEL_TEMPLATE_SETS_H
#define HEAPTOP_MODEL_TEMPLATE_SETS_H

#include "base/buffer.h"
#include "base/names.h"

/* Set the first two members and zero the rest. */
struct template_sets {
    const struct names *frames;
    bool is_of_functions; /* for which code is made, rather than of instantiations */
    struct names names;   /* of the sets, such as "std::vector<$>::push_back" */
    name_id *set_after;   /* by frame name: its set plus one */
    size_t capacity;
    struct buffer text;
};

/* NO_NAME for a frame that is of another kind. */
name_id template_set_of(struct template_sets *sets, name_id name, name_id class);
void template_sets_free(struct template_sets *sets);

#endif
