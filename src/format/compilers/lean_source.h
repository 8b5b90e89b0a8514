/* Where the commands of a Lean source are, and what they declare. */
#ifndef HEAPTOP_FORMAT_COMPILERS_LEAN_SOURCE_H
#define HEAPTOP_FORMAT_COMPILERS_LEAN_SOURCE_H
#include <stdint.h>

#include "base/buffer.h"

struct lean_command {
    uint32_t first_line; /* with its documentation, its attributes and any "set_option ... in" */
    uint32_t line;       /* of its keyword */
    char *title;         /* "theorem Demo.om", or the start of its text if it has no name */
};

/* In the order of the source. A zeroed list is empty. */
struct lean_commands {
    struct lean_command *items;
    size_t count;
    size_t capacity;
};

/* Goes by keywords and indentation, since only Lean can parse Lean. */
struct lean_commands lean_commands_read(struct str source);
/* The command that the line is part of, or NULL. */
const struct lean_command *lean_command_at(const struct lean_commands *commands, uint32_t line);
void lean_commands_free(struct lean_commands *commands);

/* "private theorem foo (a : Nat)" gives "theorem" and "foo". Either may be missing. */
const char *lean_read_declaration(struct str text, struct str *name);

#endif
