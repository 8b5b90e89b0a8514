/*
 * Rust's symbols as they are written in the source. A function has one name in both manglings and
 * in every build, also if another tool has demangled it in part.
 */
#ifndef HEAPTOP_FORMAT_RUST_NAME_H
#define HEAPTOP_FORMAT_RUST_NAME_H

#include "base/buffer.h"

/*
 * Sets `name` to the frame with its symbol rewritten. What stands around that, such as
 * " (main.rs:7)", is kept. False if nothing changes.
 */
bool rust_name(struct str frame, struct buffer *name);

#endif
