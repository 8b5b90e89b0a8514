/* What compilers spent most on: the lists that lead a build's screen and its report. */
#ifndef HEAPTOP_MODEL_COMPILE_COSTS_H
#define HEAPTOP_MODEL_COMPILE_COSTS_H
#include "model/frames.h"

enum { MOST_COSTLIEST = 64 }; /* in a list on the screen */

enum cost_topic {
    TOPIC_HEADERS,
    TOPIC_OWN_HEADERS, /* those that are too cheap for the list before */
    TOPIC_TEMPLATE_SETS,
    TOPIC_FUNCTION_SETS,
    TOPIC_DECLARATIONS,
    TOPIC_LEMMAS,
    TOPIC_FILES,
    TOPIC_MEMORY, /* files by the peak of their compilers */
    TOPIC_COMMANDS,
    TOPIC_TEMPLATES,
    TOPIC_FUNCTIONS,
    TOPICS
};

struct compile_cost {
    struct frame frame;    /* a set's name is not among the tree's */
    int64_t peak_resident; /* of a file's compiler, in bytes; or zero */
    bool is_own_header;
    bool is_system_header;
    char *chain; /* a header's costliest way in, as in "log.h from a.cpp and 2 more"; or NULL */
};

struct compile_list {
    struct compile_cost *items; /* the costliest first */
    size_t count;
    size_t available; /* how many there are in all */
};

struct compile_costs {
    struct compile_list lists[TOPICS];
    struct template_sets sets[2]; /* hold the names of the two lists of sets */
};

extern const char *const cost_topic_titles[TOPICS];

/* `all` is the result of frames_of, in any order. Each list gets at most `most`. */
struct compile_costs compile_costs_of(const struct tree *tree, const struct frames *all,
                                      size_t most);
void compile_costs_free(struct compile_costs *costs);

#endif
