/*
 * Says where in the Haskell source some code comes from: by the program's own table of that, if it
 * has one, and otherwise by the symbols around it.
 */
#ifndef HEAPTOP_GHC_ORIGIN_H
#define HEAPTOP_GHC_ORIGIN_H

#include "base/names.h"
#include "ghc/own_code.h"
#include "ghc/provenance.h"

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
    const char *span; /* "23:47-57"; only provenance gives these two */
    const char *type;
    bool generic;     /* the runtime's thunk that applies any function, or selects any field */
    bool is_inlined;  /* its provenance has no place, so it is probably a library's */
    bool line_sought; /* by origin_add_line */
};

/* What is known of one program's code. */
struct origins {
    struct own_code own;
    struct provenance provenance;
    struct names *texts; /* keeps those of every origin */
};

/* Without provenance it has no file or line yet, since those then cost more. */
struct origin origin_find(struct origins *origins, const struct mapping *code, uint64_t address);
/* The same for a return address, which lies inside its function. */
struct origin origin_of_return(struct origins *origins, const struct mapping *code,
                               uint64_t address);
/* Adds where a constructor is allocated, if its info table is for one place in the own code. */
bool origin_add_site(struct origin *origin, struct origins *origins, const struct mapping *code,
                     uint64_t address);
/* Adds the file and the line, if there is DWARF for the address. It looks only once. */
void origin_add_line(struct origin *origin, struct origins *origins, uint64_t address);
/* A copy whose texts are kept in `texts`. */
struct code_place code_place_copy(struct code_place place, struct names *texts);

#endif
