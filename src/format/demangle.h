/* C++ and Rust symbols as they are written in the source. */
#ifndef HEAPTOP_FORMAT_DEMANGLE_H
#define HEAPTOP_FORMAT_DEMANGLE_H

#include "base/buffer.h"

/* Each appends the name. False for any other symbol, or without libiberty. */

/* C++, without the parameters. */
bool demangle(const char *symbol, struct buffer *name);
/* Either of Rust's manglings, without the hashes. */
bool demangle_rust(const char *symbol, struct buffer *name);

#endif
