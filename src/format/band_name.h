/* What can be read off a band's name: its id, its cost centres, its module and its package. */
#ifndef HEAPTOP_FORMAT_BAND_NAME_H
#define HEAPTOP_FORMAT_BAND_NAME_H

#include "base/str.h"

/* "(297)step/main" gives "step/main". */
struct str band_name_without_id(struct str name);
/* Takes the innermost cost centre off a stack. The slash of an operator such as </> stays. */
struct str band_name_take_centre(struct str *stack);
/* "THUNK_2_0 (Main.go)" gives "THUNK_2_0". */
struct str band_name_type(struct str name);
/* Empty if the name does not tell. */
struct str band_name_module(struct str name);
struct str band_name_package(struct str name);

/* How the hint about stacks that the runtime has shortened begins. */
#define CUT_NAMES_HINT "Names ending in ... were cut by the runtime; "

#endif
