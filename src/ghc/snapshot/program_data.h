/* The roots that lie in the program's data: evaluated top-level values, and stable pointers. */
#ifndef HEAPTOP_GHC_SNAPSHOT_PROGRAM_DATA_H
#define HEAPTOP_GHC_SNAPSHOT_PROGRAM_DATA_H
#include "ghc/snapshot/capture.h"

/*
 * Gives each a cell, or a revisit. `stable_variable` is where the address of the table of stable
 * pointers is kept. It is found if it is 0, and stays the same for the life of a program.
 * Returns the table's address.
 */
uint64_t program_data_add_roots(struct capture *capture, uint64_t *stable_variable);
/* `words` is a static closure that has been evaluated. */
struct captured_caf *capture_add_caf(struct capture *capture, uint64_t address,
                                     const uint64_t *words);

/* What follows the header of such a closure. */
enum { CAF_VALUE, CAF_LINK, CAF_FIRST_INFO, CAF_FIELDS };

#endif
