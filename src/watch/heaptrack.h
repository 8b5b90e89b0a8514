/*
 * Running a program under the installed heaptrack. Its script would print among the program's
 * output and keep the data until the end, so heaptop joins the parts itself:
 *
 *     program with the preloaded library -> FIFO -> heaptrack_interpret -> pipe
 *
 * The interpreter's parent, heap-malloc, drains the FIFO if the interpreter dies, since the program
 * would otherwise get SIGPIPE. It also removes the FIFO.
 */
#ifndef HEAPTOP_WATCH_HEAPTRACK_H
#define HEAPTOP_WATCH_HEAPTRACK_H

#include "base/buffer.h"

/* A zeroed one has not been found. */
struct heaptrack_setup {
    char *library;
    char *interpreter;
    struct words variables; /* for the program's environment, once started */
    bool holds_fifo;
    int fifo; /* a writer, so that the data does not end before the program has begun */
};

bool heaptrack_find(struct heaptrack_setup *setup, struct buffer *error);
/* Why heaptrack would not see that program's allocations, or NULL. */
const char *heaptrack_refusal(const char *path);
/* Returns the pipe from which the data is read, or -1. */
int heaptrack_start(struct heaptrack_setup *setup, struct buffer *error);
/* The program has ended: the data may too. */
void heaptrack_let_go(struct heaptrack_setup *setup);
void heaptrack_free(struct heaptrack_setup *setup);

#endif
