/* Turns the lines of Lean's -Dprofiler=true into the format lean-times. */
#ifndef HEAPTOP_WATCH_LEAN_STEPS_H
#define HEAPTOP_WATCH_LEAN_STEPS_H
#include "base/names.h"
#include "format/compilers/lean_source.h"

/* "tactic execution of Lean.Parser.Tactic.simp took 28.5ms". No two steps overlap. */
struct lean_step {
    struct str category;
    struct str subject; /* may be empty */
    int64_t microseconds;
};

/* Set the first three members and zero the rest. */
struct lean_steps {
    int profile; /* where they are written; borrowed */
    const char *file;
    struct lean_commands commands;

    struct names categories; /* all that Lean has named */
    int64_t *written;        /* by category: microseconds */
    size_t capacity;
    struct buffer totals; /* the rows of Lean's last table */
};

bool lean_step_read(struct str line, struct lean_step *step);
/* Where a step of a known category starts in a line that may begin with other output; or NULL. */
const char *lean_steps_find(const struct lean_steps *steps, struct str line);

void lean_steps_begin(const struct lean_steps *steps);
/* `line` is that of the source, or zero. */
void lean_steps_add(struct lean_steps *steps, const struct lean_step *step, uint32_t line);
/* Takes a row of the table, "\tlinting 0.8ms". False for any other line. */
bool lean_steps_add_total(struct lean_steps *steps, struct str row);
void lean_steps_note(const struct lean_steps *steps, const char *text);
/* Writes what the table has beyond the steps, which are only those over a threshold. */
void lean_steps_finish(struct lean_steps *steps);

#endif
