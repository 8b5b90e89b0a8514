/* Says where in the Haskell source some code comes from, by the symbols around it. */
#ifndef HEAPTOP_GHC_ORIGIN_H
#define HEAPTOP_GHC_ORIGIN_H

#include "base/names.h"
#include "target/target.h"

/* Where some code is, or where a constructor is defined. What is unknown is NULL or 0. */
struct code_place {
    const char *module;    /* "Svc.Metrics" */
    const char *function;  /* "recordHit" */
    const char *file;      /* as the compiler was given it: "src/Svc/Metrics.hs" */
    const char *directory; /* where the compiler ran */
    uint32_t line;
    bool exact; /* otherwise the code only lies near `function` */
    bool own;   /* the module is the program's, not a library's */
};

struct origin {
    struct code_place place;
    bool generic;     /* the runtime's thunk that applies any function, or selects any field */
    bool line_sought; /* by origin_add_line */
};

/* It has no file or line yet, since those cost more. Its texts are kept in `texts`. */
struct origin origin_find(const struct target *target, const struct mapping *code, uint64_t address,
                          struct names *texts);
/* The same for a return address, which lies inside its function. */
struct origin origin_of_return(const struct target *target, const struct mapping *code,
                               uint64_t address, struct names *texts);
/* Adds the file and the line, if there is DWARF for the address. It looks only once. */
void origin_add_line(struct origin *origin, const struct target *target, const struct maps *maps,
                     uint64_t address, struct names *texts);
/* A copy whose texts are kept in `texts`. */
struct code_place code_place_copy(struct code_place place, struct names *texts);

#endif
