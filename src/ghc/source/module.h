/* Reads a Haskell source file: its header, its imports and its top-level declarations. */
#ifndef HEAPTOP_GHC_SOURCE_MODULE_H
#define HEAPTOP_GHC_SOURCE_MODULE_H
#include "ghc/source/syntax.h"

/* Reads only the start. A file without a header is "Main". */
struct str module_name(struct str source);
/* What is not understood is left out or marked, so this cannot fail. `file` is not copied. */
struct source_module *module_parse(struct str source, const char *file, struct names *names);
void module_free(struct source_module *module);

/* NULL if there is none. A type that is declared twice, as under #if, is opaque. */
const struct source_type *module_type(const struct source_module *module, name_id name);
bool module_lists(const struct source_module *module, struct name_list list, name_id name);
/* NO_NAME if no binding covers the line. */
name_id module_binding_at(const struct source_module *module, uint32_t line);

#endif
