/*
 * The linker puts these in the place of the clock and of base/pages.c's allocator. Time passes only
 * by being asked for, so a snapshot's waits cost nothing and always end at the same point. Arrays
 * come from malloc and have no room to spare, so that AddressSanitizer sees every overrun.
 */
#ifndef HEAPTOP_TESTS_STAND_INS_H
#define HEAPTOP_TESTS_STAND_INS_H

#include <stddef.h>

struct page_use {
    size_t bytes;
    size_t peak;
    size_t growths;
    size_t refused_growth; /* by its number, from 1; or 0 */
};

extern struct page_use page_use;

#endif
