/*
 * One writer's part of a run. A launched program has two: the profile that it writes, and what
 * heaptop measures of it. Each has its own format, columns and clock.
 */
#ifndef HEAPTOP_MODEL_RUN_SOURCE_H
#define HEAPTOP_MODEL_RUN_SOURCE_H

#include "format/sink.h"

/* A run lists its sources, and so their columns, in this order. */
enum source_role { FROM_PROFILE, FROM_MONITOR, SOURCE_ROLES };

enum { CLOCK_READINGS = 128 };

/* When a sample arrived. */
struct clock_reading {
    double own;     /* the sample's time, by the source's clock */
    double elapsed; /* by clock_now */
};

/* A zeroed one has written nothing. */
struct run_source {
    struct run_spec spec; /* its format is NULL until the source has begun */
    size_t column_count;

    /* Only for a clock in mutator time. They are spread evenly, and end with the latest. */
    struct clock_reading readings[CLOCK_READINGS];
    size_t reading_count;
    double reading_spacing; /* the least elapsed time between two that are kept */
};

void run_source_add_reading(struct run_source *source, struct clock_reading reading);
/* The source's seconds for each elapsed one, between two of its times; zero if that is unknown. */
double run_source_pace(const struct run_source *source, double from, double to);

#endif
