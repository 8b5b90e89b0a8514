/* Tests a run against the limits of --check. */
#ifndef HEAPTOP_COMPARE_BUDGET_H
#define HEAPTOP_COMPARE_BUDGET_H

#include "compare/baseline.h"
#include "model/lives.h"

enum limit_kind {
    LIMIT_PEAK,
    LIMIT_GROWTH,
    LIMIT_SUSPECTS,
    LIMIT_FINDINGS,
    LIMIT_OVER_BASELINE,
    LIMIT_TOTAL,
    LIMIT_SELF,
    LIMIT_KINDS
};

extern const char *const limit_names[LIMIT_KINDS];

struct limit {
    char *text;               /* as written; NULL if the budget does not set it */
    struct quantity quantity; /* of a growth, per second */
};

struct budget {
    char *place;  /* "file:line" */
    char *column; /* these three may be NULL */
    char *band;
    char *frame;
    bool is_optional; /* a band or frame that matches nothing counts as zero */
    bool tests_each;  /* match by itself, instead of their sum */
    struct limit limits[LIMIT_KINDS];
};

/* In the order of their weight. */
enum budget_result { BUDGET_MET, BUDGET_UNPROVEN, BUDGET_EXCEEDED, BUDGET_UNJUDGED };

/* What is about to be said of one limit. */
struct budget_line {
    const struct budget *budget;
    enum limit_kind kind;
    enum budget_result result;
    struct str process; /* empty unless the limit holds for each */
    struct str text;
};

struct budget_context {
    struct run *run;
    size_t default_column;
    bool chose_column; /* the user chose it with -c, or a baseline did */
    struct scope scope;
    struct baseline *baseline;
    bool is_partial; /* data is missing, so a budget can be exceeded but not met */
    bool is_live;    /* more is to come */
    bool (*wants_line)(void *listener, const struct budget_line *line); /* NULL wants all */
    void *listener;

    /* budget_check sets these, and makes `run` the lane of the process that is being tested. */
    struct run *whole;
    struct life life;
};

/*
 * Appends a line for each limit to `lines`, or to `errors` if it cannot be judged. A limit on a GHC
 * heap holds for each process, and gets a line for each that does not meet it.
 */
enum budget_result budget_check(const struct budget *budget, const struct budget_context *given,
                                struct buffer *lines, struct buffer *errors);
void budget_free(struct budget *budget);

#endif
