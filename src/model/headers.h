/* C and C++ headers: whose they are, and through which others they are included. */
#ifndef HEAPTOP_MODEL_HEADERS_H
#define HEAPTOP_MODEL_HEADERS_H
#include "model/compile_costs.h"

/* Whether it came with the system, a compiler or a package manager, going by its path. */
bool header_is_system(struct str path);
/* Appends it as a program would include it: "<regex>" or "log.h". */
void header_add_short_name(struct buffer *text, struct str path);
/* Sets the chain of each header in the list that has one. */
void headers_find_chains(const struct tree *tree, struct compile_list *list);

#endif
