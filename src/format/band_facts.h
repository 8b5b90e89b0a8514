/* What a producer may know about a band, beyond its name and its values. */
#ifndef HEAPTOP_FORMAT_BAND_FACTS_H
#define HEAPTOP_FORMAT_BAND_FACTS_H

#include "base/names.h"

/* What is unknown is empty or zero. */
struct source_place {
    struct str module;
    struct str function;
    struct str file; /* as the compiler was given it */
    uint32_t line;
    bool is_near; /* the code only lies near the function */
    bool is_own;  /* it is the program's code, not a library's */
};

struct band_facts {
    struct source_place place;
    int64_t peak_resident; /* in bytes, of the compiler that worked on this file of a build */
};

#endif
