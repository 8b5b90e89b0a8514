/* The files that operands stand for, where some of them are directories. */
#ifndef HEAPTOP_INPUT_SEARCH_H
#define HEAPTOP_INPUT_SEARCH_H

#include "base/buffer.h"

struct found_file {
    char *path;
    char *label;   /* the same in any copy of the tree, and different for every file */
    bool is_named; /* by an operand, rather than found under one */
    int error;     /* the errno of a directory that cannot be listed, or zero */
};

/* A zeroed list is empty. */
struct found_files {
    struct found_file *items;
    size_t count;
    size_t capacity;
    size_t passed_over; /* sources, objects and special files, which are not listed */
};

/*
 * In the order of the operands, and within a directory by name. A label is the path from the
 * deepest directory that holds all operands, without the ending of its compression.
 */
struct found_files search_files(char *const *operands, size_t count);
void found_files_add(struct found_files *files, const char *path, struct str label, bool is_named);
void found_files_free(struct found_files *files);

/* Without .gz, .xz or .zst. */
struct str unpacked_name(struct str path);

#endif
