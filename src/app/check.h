/* --check: judges each run against the budgets, and prints the lines. */
#ifndef HEAPTOP_APP_CHECK_H
#define HEAPTOP_APP_CHECK_H

#include "app/alerts.h"
#include "app/producer.h"

/* Set the first two members and zero the rest. */
struct check {
    const struct settings *settings;
    struct alerts *alerts; /* NULL unless budgets are tested while watching */
    int signal;            /* that cut reading short where nobody had asked for a stop, or zero */
    bool is_exceeded;
    bool is_unproven;
    bool has_failed; /* a budget could not be judged, or a line not printed */
};

/* `name` is the run's, and heads its lines if it is `one_of_several`. */
void check_run(struct check *check, const struct query *query, const struct input *input,
               const char *name, bool one_of_several);
/* While more is to come: says only what is newly exceeded, and counts for no exit status. */
void check_so_far(struct check *check, const struct query *query);
/* The exit status, given that of all else. */
int check_conclude(const struct check *check, int status);

#endif
