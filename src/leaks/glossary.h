/* What the names in a GHC heap profile mean, and what usually makes each of them grow. */
#ifndef HEAPTOP_LEAKS_GLOSSARY_H
#define HEAPTOP_LEAKS_GLOSSARY_H

#include "leaks/evidence.h"

/* Names of one family are parts of one structure, or kinds of one thing. */
enum family {
    FAMILY_NONE,
    FAMILY_THUNKS,
    FAMILY_BYTES,
    FAMILY_THREADS,
    FAMILY_FUNCTIONS,
};

struct term {
    const char *names; /* between blanks; a * at either end of one stands for any text */
    const char *noun;  /* in the plural */
    enum family family;
    bool is_generic; /* every kind of structure is made of these, so they point to no cause */
    const char *meaning;
    const char *cure; /* with the usual cause; may be NULL */
};

/* Whether the column's bands are named by GHC's runtime. */
bool glossary_applies(const struct run *run, size_t column);
/* NULL if the name is not among those that are explained. */
const struct term *glossary_find(struct str band);
/* Such as "containers-0.7:Data.Map.Internal.Bin", and unlike "main:Main.Session". */
bool glossary_is_library_constructor(struct str band);

#endif
