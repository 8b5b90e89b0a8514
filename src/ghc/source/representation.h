/* What a field may become in an object, under one way of compiling it. */
#ifndef HEAPTOP_GHC_SOURCE_REPRESENTATION_H
#define HEAPTOP_GHC_SOURCE_REPRESENTATION_H
#include "ghc/source/project.h"
#include "ghc/source/sizes.h"

/* What is set outside the source files, and how much is allowed of a type that is not known. */
struct build {
    bool is_optimised;
    bool is_strict;       /* StrictData */
    bool unboxes_all;     /* -funbox-strict-fields */
    bool unboxes_unknown; /* otherwise that flag leaves an unknown type at one word */
    bool allows_empty;    /* an unknown type may take no room */
};

struct representation {
    struct project *project;
    struct build build;
    size_t steps_left; /* past them, every type is unknown */
    bool is_open;      /* set when a field was allowed any size */
};

struct sizes representation_of_field(struct representation *representation,
                                     const struct source_module *module,
                                     const struct source_field *field);

#endif
