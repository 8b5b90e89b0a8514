/* Without the screen: each finished run goes to the outputs and before the budgets. */
#ifndef HEAPTOP_APP_WRITING_H
#define HEAPTOP_APP_WRITING_H

#include "app/check.h"
#include "app/session.h"

/* Set the first five members and zero the rest. */
struct writing {
    const struct settings *settings;
    struct session *session;
    int colours;            /* of standard output */
    struct outfile **files; /* by output; NULL until first written */
    struct check check;

    uint64_t runs_written;
    int status;
    bool has_failed_round; /* the last rewriting of a file failed, which has been said */
};

/* Wrong usage outweighs a failure. */
void writing_raise_status(struct writing *writing, int status);
void writing_add_run(struct writing *writing, struct run *run, struct input *input, bool is_last);
/* While more is to come: writes the files as things stand, and tells of what is new. */
void writing_round(struct writing *writing, struct input *input);
void writing_close(struct writing *writing);
/* For messages. The caller frees it. */
char *name_of_run(const struct input *input, const struct run *run, bool is_last);

#endif
