/* The tree of a +RTS -p or -P report: its rows become frames, as far as they fit their callers. */
#ifndef HEAPTOP_FORMAT_GHC_PROF_TREE_H
#define HEAPTOP_FORMAT_GHC_PROF_TREE_H

#include "format/ghc/prof_line.h"

/* Set the first block and zero the rest. */
struct prof_tree {
    struct prof_totals totals;
    struct prof_layout layout;

    struct centre_places places;
    struct prof_level *levels;
    size_t depth;
    size_t capacity;
    uint8_t *numbers; /* a bit for each stack so far */
    size_t number_capacity;
    size_t row_length; /* of the last one */
    bool has_rows;
    bool is_ragged;  /* some row is not aligned */
    bool lacks_rows; /* and that has been said */
    bool is_over;    /* what follows is left over from another report */
};

void prof_tree_read(struct prof_tree *tree, struct parser *parser, struct str line);
/* For a report without its tree: the rows of its first table, each of which ends in a newline. */
void prof_tree_read_flat(struct prof_tree *tree, struct parser *parser, struct str rows);
void prof_tree_end(struct prof_tree *tree, struct parser *parser);
void prof_tree_free(struct prof_tree *tree);

#endif
