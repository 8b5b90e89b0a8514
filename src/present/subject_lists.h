/* What a compiler worked on: its files, headers, templates and the like, the costliest first. */
#ifndef HEAPTOP_PRESENT_SUBJECT_LISTS_H
#define HEAPTOP_PRESENT_SUBJECT_LISTS_H

#include "model/frames.h"

enum { MAX_SUBJECT_LISTS = 7 };

struct subject_list {
    const char *title; /* "headers" */
    bool is_counted;   /* it matters how often each was worked on */
    struct frames frames;
};

struct subject_lists {
    struct subject_list items[MAX_SUBJECT_LISTS]; /* none is empty */
    size_t count;
    struct template_sets sets;
};

/* `all` is the result of frames_of. A kind that has all the frames gets no list. */
void subject_lists_gather(struct subject_lists *lists, const struct tree *tree,
                          const struct frames *all);
void subject_lists_free(struct subject_lists *lists);

#endif
