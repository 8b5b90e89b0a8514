/* What is live in a heap at one moment, and who holds it. It has names and sizes, and no data. */
#ifndef HEAPTOP_GRAPH_SNAPSHOT_H
#define HEAPTOP_GRAPH_SNAPSHOT_H
#include "graph/owner_paths.h"

/* All parts but the last add up to the last, as nearly as can be known. */
enum account_part {
    ACCOUNT_LIVE,
    ACCOUNT_GARBAGE,
    ACCOUNT_PINNED_SLACK, /* the rest of the blocks that live pinned arrays keep */
    ACCOUNT_NURSERY,
    ACCOUNT_FREE,
    ACCOUNT_OUTSIDE_HEAP,
    ACCOUNT_RSS,
    ACCOUNT_PARTS
};

enum thread_state {
    THREAD_RUNNING,
    THREAD_ON_MVAR,
    THREAD_ON_STM,
    THREAD_ON_DELAY,
    THREAD_ON_IO,
    THREAD_IN_FOREIGN_CALL,
    THREAD_ON_BLACK_HOLE,
    THREAD_ON_THROW_TO,
    THREAD_STATES
};

/* The spellings in JSON. */
extern const char *const account_part_names[ACCOUNT_PARTS];
extern const char *const thread_state_names[THREAD_STATES];
/* The same in prose: "outside the heap", "on an MVar". */
extern const char *const account_part_words[ACCOUNT_PARTS];
extern const char *const thread_state_words[THREAD_STATES];

/* What the objects of one step come to. All but their number is in bytes. */
struct amounts {
    int64_t bytes;
    int64_t objects;
    int64_t shared; /* of all that the step retains, what would stay alive if it let go */
    int64_t slack;  /* their share of the pinned slack */
    int64_t viewed; /* of slices such as ByteStrings: their lengths together */
};

struct holding {
    uint32_t step;
    name_id owner; /* the place that would have to let go, such as "App.inflight" */
    struct amounts own;

    /* snapshot_link sets the rest. Holdings are known by their index, and 0 means none. */
    uint32_t parent;
    uint32_t first_child; /* the one that retains most */
    uint32_t next_sibling;
    int64_t retained; /* its own bytes, and those of all that hangs from it */
    int64_t retained_objects;
    int64_t retained_slack;
};

/* The threads that are in one function and state, and have one label. */
struct thread_group {
    uint32_t root;     /* the step that they hang from */
    uint32_t function; /* a frame step, or TOP_STEP if the stack is empty */
    uint32_t stack;    /* the innermost step of one thread's frames */
    uint32_t state;    /* an enum thread_state */
    name_id label;
    int64_t count;
    int64_t retained;
};

/* Objects of `step` that the path to `other` reaches too. */
struct other_path {
    uint32_t step;
    uint32_t other;
    int64_t bytes;
};

/* The live objects of one kind, under the name that a census gives it. */
struct kind_total {
    name_id name;
    int64_t bytes;
    int64_t objects;
};

/* Steps and names are numbers in a table of paths that goes with it. A zeroed one is empty. */
struct snapshot {
    double time;
    double paused; /* seconds for which the program was stopped */
    int64_t account[ACCOUNT_PARTS];
    int64_t unread; /* objects that moved too fast to be read, which makes the counts inexact */

    struct holding *holdings; /* by step, so each comes after its parent; the first is the top */
    size_t holding_count;
    size_t holding_capacity;
    struct thread_group *threads; /* the largest number first */
    size_t thread_count;
    size_t thread_capacity;
    struct other_path *others; /* the largest first */
    size_t other_count;
    size_t other_capacity;
    struct kind_total *kinds;
    size_t kind_count;
    size_t kind_capacity;
};

/* Each of these appends. */
void snapshot_add_holding(struct snapshot *snapshot, struct holding holding);
void snapshot_add_threads(struct snapshot *snapshot, struct thread_group group);
void snapshot_add_other(struct snapshot *snapshot, struct other_path other);
void snapshot_add_kind(struct snapshot *snapshot, struct kind_total kind);

/* Sorts the holdings, joins those of one step, adds any that are missing above, and links them. */
void snapshot_link(struct snapshot *snapshot, const struct owner_paths *paths);
/* The index of a step's holding, or 0. */
uint32_t snapshot_find(const struct snapshot *snapshot, uint32_t step);
/* A linked copy whose steps and names are in another table. */
struct snapshot snapshot_copy(struct owner_paths *paths, const struct snapshot *from,
                              const struct owner_paths *from_paths);
void snapshot_free(struct snapshot *snapshot);

/* Appends its band in the column `threads`: "Shop.Handlers.waitReply, on an MVar". */
void thread_group_write_name(const struct thread_group *group, const struct owner_paths *paths,
                             struct buffer *text);
void amounts_add(struct amounts *sum, struct amounts more);

#endif
