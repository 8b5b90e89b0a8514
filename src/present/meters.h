/* What is known of a process beside the column that is drawn. */
#ifndef HEAPTOP_PRESENT_METERS_H
#define HEAPTOP_PRESENT_METERS_H

#include "present/curve.h"
#include "query/query.h"

enum { MAX_METERS = 6 };

struct meter {
    struct label name;  /* says so if the value is a peak or a mean */
    struct label value; /* the latest; once the run is over, a size's peak and a rate's mean */
    const struct column_spec *spec;
    const struct series *series;
};

size_t meters_gather(struct query *query, struct meter meters[MAX_METERS]);
struct curve meter_trend(const struct meter *meter, int length);
/* How long the process has been watched; empty if that is not known. */
struct label meters_elapsed(struct query *query);

#endif
