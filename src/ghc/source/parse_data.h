/* Reads the declarations of types: data, newtype and type. */
#ifndef HEAPTOP_GHC_SOURCE_PARSE_DATA_H
#define HEAPTOP_GHC_SOURCE_PARSE_DATA_H
#include "ghc/source/syntax.h"
#include "ghc/source/tokens.h"

/* Adds what the tokens declare. `is_balanced` is the result of pairing their brackets. */
void parse_data(struct source_module *module, struct names *names, struct tokens tokens,
                bool is_balanced);

#endif
