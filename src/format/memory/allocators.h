/* Which native frames only pass a request for memory on. */
#ifndef HEAPTOP_FORMAT_MEMORY_ALLOCATORS_H
#define HEAPTOP_FORMAT_MEMORY_ALLOCATORS_H

#include "base/str.h"

/* `module` is a base name, and `function` is demangled. Any of them may be empty. */
bool is_allocator_frame(struct str module, struct str function, struct str file);

#endif
