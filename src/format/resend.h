/* When to sort and send again the records of an input that is out of order and still arriving. */
#ifndef HEAPTOP_FORMAT_RESEND_H
#define HEAPTOP_FORMAT_RESEND_H

#include <stdbool.h>
#include <stdint.h>

/*
 * `count` records have come, and `sent` of them were in the last resend. A few are cheap to resend
 * at every pause. Beyond that, waiting for a quarter more keeps the total work linear.
 */
static inline bool resend_is_due(uint64_t count, uint64_t sent)
{
    const uint64_t few = 20000;
    return count > sent && (count < few || count - sent > sent / 4);
}

#endif
