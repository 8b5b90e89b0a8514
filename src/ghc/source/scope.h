/* Finds what the name of a type means in a module, through imports, synonyms and newtypes. */
#ifndef HEAPTOP_GHC_SOURCE_SCOPE_H
#define HEAPTOP_GHC_SOURCE_SCOPE_H
#include "ghc/source/project.h"

struct meaning {
    /* If it is named and has no declaration here, it is a library's. */
    struct type_use type;
    const struct source_type *declaration; /* a product or a sum, or NULL */
    const struct source_module *module;    /* of the declaration */
};

/* Each import that is followed takes one of the steps. Without any, a type is unreadable. */
struct meaning scope_resolve(struct project *project, const struct source_module *module,
                             struct type_use type, size_t *steps_left);

#endif
