/* Turns amounts into a rate over windows long enough for a coarse clock to resolve. */
#ifndef HEAPTOP_FORMAT_GHC_RATE_H
#define HEAPTOP_FORMAT_GHC_RATE_H

#include <stdbool.h>

struct rate_window {
    double start;
    double amount;
};

/* True, with the amount per second, when the window has closed. `last` closes a short one. */
static inline bool rate_add(struct rate_window *window, double time, double amount, bool last,
                            double *rate)
{
    const double shortest_seconds = 0.02;
    const double length = time - window->start;
    window->amount += amount;
    if (length <= 0 || (length < shortest_seconds && !last))
        return false;
    *rate = window->amount / length;
    *window = (struct rate_window){.start = time};
    return true;
}

#endif
