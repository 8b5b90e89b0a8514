/* The shell command of --load, which drives the watched program. */
#ifndef HEAPTOP_APP_LOAD_H
#define HEAPTOP_APP_LOAD_H

#include "app/producer.h"
#include "watch/child.h"

/* A zeroed one has not started. */
struct load {
    struct child child;
    bool has_started;
    double give_up_time; /* set once the input has ended before it */
    bool was_abandoned;
};

/* Starts it when the input is ready, and notices its end. True once it has ended. */
bool load_attend(struct load *load, const char *command, struct input *input);
void load_add_waits(const struct load *load, struct waits *waits);
/* Complains unless it ran and succeeded, and returns the exit status that this calls for. */
int load_report(const struct load *load);
/* Ends whatever is left of it. */
void load_stop(struct load *load);

#endif
