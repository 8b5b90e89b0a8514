/* A comparison as people read it: by kind of frame and direction, with the noise set apart. */
#ifndef HEAPTOP_PRESENT_CHANGE_LIST_H
#define HEAPTOP_PRESENT_CHANGE_LIST_H

#include "base/pattern.h"
#include "compare/compare.h"

/* A change, or without one the heading of those that follow. */
struct change_row {
    const struct change *change; /* lives in the comparison */
    struct label heading;
};

struct change_list {
    struct change_row *rows;
    size_t count;
    size_t capacity;
};

struct change_wishes {
    enum unit unit;
    size_t most;                  /* under each heading */
    const struct pattern *filter; /* may be NULL */
    bool lists_all; /* frames of no kind are not cut short, and what has not changed follows them */
};

/* Where no frame has a kind, the changes come first without a heading. */
struct change_list change_list_of(const struct comparison *comparison, struct change_wishes wishes);
void change_list_free(struct change_list *list);

#endif
