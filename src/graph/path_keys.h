/*
 * Recognises a path in another snapshot, or in another build of the program. A key has the owner,
 * and the names and fields from there inwards. It leaves out lines, the frames of stacks, and the
 * way to the owner, since those change while the data stays the same.
 */
#ifndef HEAPTOP_GRAPH_PATH_KEYS_H
#define HEAPTOP_GRAPH_PATH_KEYS_H
#include "graph/snapshot.h"

/* A key for each holding, as a number in `keys`. The caller frees the list. */
name_id *path_keys_of(const struct snapshot *snapshot, const struct owner_paths *paths,
                      struct names *keys);

#endif
