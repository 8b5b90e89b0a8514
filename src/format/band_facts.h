/* What a producer may know about a band, beyond its name and its values. */
#ifndef HEAPTOP_FORMAT_BAND_FACTS_H
#define HEAPTOP_FORMAT_BAND_FACTS_H

#include "base/names.h"

enum { MAX_BAND_HOLDERS = 8 };

/* What is unknown is empty or zero. */
struct source_place {
    struct str module;
    struct str function;
    struct str file; /* as the compiler was given it */
    uint32_t line;
    bool is_near; /* the code only lies near the function */
    bool is_own;  /* it is the program's code, not a library's */
};

struct band_holder {
    name_id band; /* perhaps one that never has a value, such as a CAF */
    double share; /* of the pointers that reach the held band from others; 0 to 1 */
};

struct band_facts {
    struct source_place place;
    struct band_holder holders[MAX_BAND_HOLDERS]; /* the largest share first */
    size_t holder_count;
    /* The same when it last had half of its peak: what is left of a freed leak has other holders.
     */
    struct band_holder peak_holders[MAX_BAND_HOLDERS];
    size_t peak_holder_count;
};

#endif
