/*
 * Which declaration a Lean tree belongs to. Lean prints a command, its proof, the kernel's check
 * and the compiler's work as separate trees, and only their messages tie them together.
 */
#ifndef HEAPTOP_FORMAT_COMPILERS_LEAN_OWNER_H
#define HEAPTOP_FORMAT_COMPILERS_LEAN_OWNER_H

#include "format/compilers/lean_line.h"
#include "format/parser.h"

struct lean_root {
    struct str class;
    struct str message;
    struct str first_child; /* its message; may be empty */
    struct lean_place place;
};

/* The declarations of the file that is being read. A zeroed one is empty. */
struct lean_owners {
    bool is_unordered; /* the trees come thread by thread, so only names tie them together */
    struct buffer file;
    struct declaration *items;
    size_t count;
    size_t capacity;
    struct names known;
    size_t *index_of; /* by known name */
    size_t index_capacity;
    size_t present_after; /* the latest command or proof: its index plus one */
    struct buffer label;
};

/* Whether only its first child can tell whose a tree is. */
bool lean_needs_child(struct str class, struct str message);
/* The declaration's frame, or NO_NAME. `is_new` if this is its first tree. */
name_id lean_owner_of(struct lean_owners *owners, struct parser *parser,
                      const struct lean_root *root, bool *is_new);
/* "checking theorem om" for a root that has the same message for every owner; or NO_NAME. */
name_id lean_task_name(struct lean_owners *owners, struct parser *parser,
                       const struct lean_root *root, name_id owner);
/* Whether the message of such a node is the name of what its command defines. */
bool lean_is_definition(struct str class);
/* A child of the latest command has given the name of what that defines, with its namespace. */
void lean_owner_learn(struct lean_owners *owners, struct parser *parser, struct str name);
void lean_owners_free(struct lean_owners *owners);

#endif
