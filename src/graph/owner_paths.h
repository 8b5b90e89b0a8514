/* Paths from the roots of a heap to its objects, in words. Each step is stored once. */
#ifndef HEAPTOP_GRAPH_OWNER_PATHS_H
#define HEAPTOP_GRAPH_OWNER_PATHS_H
#include "base/buffer.h"
#include "base/names.h"

enum step_kind {
    STEP_THREAD,
    STEP_FRAME,
    STEP_TOP_LEVEL,
    STEP_STABLE_POINTER,
    STEP_WEAK,
    STEP_OBJECT,
    STEP_KINDS
};

/* The spelling in JSON. */
extern const char *const step_kind_names[STEP_KINDS];

/* Recordings store these numbers. */
enum step_flag {
    STEP_IS_OWN = 1,         /* it is the program's own code or type, not a library's */
    STEP_IS_RECORD = 2,      /* a constructor whose fields say what the data is for */
    STEP_IS_NEAR = 4,        /* the code only lies near the function that it is named after */
    STEP_IN_SOLE_FIELD = 8,  /* its parent has no other pointer */
    STEP_AFTER_GAP = 16,     /* steps between it and its parent have been left out */
    STEP_IS_REST = 32,       /* it stands for all that is too small to list */
    STEP_IN_FUNCTION = 64,   /* a thread that is named after its code */
    STEP_MANY_THREADS = 128, /* the same, for a crowd of them */
    STEP_IS_CODE = 256,      /* a thunk or a function */
    STEP_FLAGS_END = 512,
};

#define NO_FIELD UINT32_MAX
#define SMALL_STEPS_NAME "(others)"
#define GAP_NAME "..."

/* The first text is the empty one, and the first step is above all the roots. */
enum { NO_TEXT = 0, TOP_STEP = 0 };
enum { MAX_PATH_STEPS = 128 };

struct line_place {
    name_id file;
    uint32_t line; /* or 0 */
};

/* Names are numbers among the table's texts. */
struct path_step {
    uint32_t parent; /* a lower number */
    uint32_t kind;   /* an enum step_kind */
    uint32_t flags;
    name_id name;
    struct line_place place;
    uint32_t field; /* which pointer of its parent leads to it, if that is a record; or NO_FIELD */
    name_id field_name;
    struct line_place field_place;
};

struct owner_paths {
    struct names texts;
    struct names keys;
    struct path_step *steps;
    size_t count;
    size_t capacity;
};

void owner_paths_init(struct owner_paths *paths);
void owner_paths_free(struct owner_paths *paths);
/* Finds or adds it. */
uint32_t owner_paths_add(struct owner_paths *paths, struct path_step step);
/* The same for a step of another table, with all the steps before it. */
uint32_t owner_paths_copy(struct owner_paths *paths, const struct owner_paths *from, uint32_t step);

/* Lists the steps from a root to this one, and returns how many there are. */
size_t owner_paths_chain(const struct owner_paths *paths, uint32_t step,
                         uint32_t chain[MAX_PATH_STEPS]);

static inline name_id owner_paths_name(struct owner_paths *paths, struct str text)
{
    return names_intern(&paths->texts, text);
}

static inline struct str owner_paths_text(const struct owner_paths *paths, name_id text)
{
    return names_text(&paths->texts, text);
}

/* "App" of "Shop.State.App". */
struct str unqualified_name(struct str name);
/* Whether naming its field says more than naming the record does. */
static inline bool step_field_is_telling(const struct path_step *step)
{
    return step->field_name != NO_TEXT || !(step->flags & STEP_IN_SOLE_FIELD);
}

/* These two append. A field is "App.inflight", "App[2]" or, if it is the only one, "Archive". */
void step_write_field(const struct owner_paths *paths, uint32_t step, bool is_qualified,
                      struct buffer *text);
/* "thread in mailer", "Shop.State.App" and so on. */
void step_write_name(const struct owner_paths *paths, uint32_t step, bool is_qualified,
                     struct buffer *text);

#endif
