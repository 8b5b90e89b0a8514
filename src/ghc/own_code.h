/* Tells the program's own code from that of libraries. */
#ifndef HEAPTOP_GHC_OWN_CODE_H
#define HEAPTOP_GHC_OWN_CODE_H

#include "ghc/source/declarations.h"
#include "target/target.h"

/* Set the first two members and zero the rest. */
struct own_code {
    const struct target *target;
    const struct maps *maps;
    struct declarations *source; /* may be NULL */

    bool has_sought_main;
    char main_package[MAX_SYMBOL_BYTES]; /* empty unless the unit that holds Main names one */
};

/*
 * Own code is in the package that holds Main, in one that was built in place, or in one under the
 * source directory. The unit is empty if it is not known; the module must then be in the source.
 */
bool own_code_has(struct own_code *own, struct str unit, struct str module);

#endif
