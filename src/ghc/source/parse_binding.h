/* Finds what a top-level equation or signature defines. */
#ifndef HEAPTOP_GHC_SOURCE_PARSE_BINDING_H
#define HEAPTOP_GHC_SOURCE_PARSE_BINDING_H
#include "ghc/source/tokens.h"

/* NULL for a pattern, a splice, and any declaration that starts with a keyword. */
const struct token *parse_binding(struct tokens tokens);

#endif
