/* C++ symbols as they are written in the source. */
#ifndef HEAPTOP_FORMAT_DEMANGLE_H
#define HEAPTOP_FORMAT_DEMANGLE_H

#include "base/buffer.h"

/* Appends the name without its parameters. False for any other symbol, or without libiberty. */
bool demangle(const char *symbol, struct buffer *name);

#endif
