/*
 * Running a program under the installed heaptrack. Its script would print among the program's
 * output and keep the data until the end, so heaptop joins the parts itself:
 *
 *     program with the preloaded library -> FIFO -> heaptrack_interpret -> pipe
 *
 * The interpreter's parent, heap-malloc, drains the FIFO if the interpreter dies, since the program
 * would otherwise get SIGPIPE. It also removes the FIFO.
 *
 * Where a tool starts the programs, each writes its pid to that FIFO instead, and waits until
 * heap-malloc has made one for it alone. So their data follows one another in the pipe.
 */
#ifndef HEAPTOP_WATCH_HEAPTRACK_H
#define HEAPTOP_WATCH_HEAPTRACK_H

#include "base/buffer.h"

/* A zeroed one has not been found. */
struct heaptrack_setup {
    char *library;
    char *interpreter;
    bool takes_turns;       /* set before the start, if programs will call heaptrack_join */
    char *directory;        /* of the FIFO, once started */
    struct words variables; /* for the program's environment, unless it takes turns */
    bool holds_fifo;
    int fifo; /* a writer, so that the data does not end before the program has begun */
};

bool heaptrack_find(struct heaptrack_setup *setup, struct buffer *error);
/* Why heaptrack would not see that program's allocations, or NULL. */
const char *heaptrack_refusal(const char *path);
/* Returns the pipe from which the data is read, or -1. */
int heaptrack_start(struct heaptrack_setup *setup, struct buffer *error);
/* Waits for this process's turn, and sets its environment for an exec. Returns why not, or NULL. */
const char *heaptrack_join(const char *library, const char *directory);
/* The program has ended: the data may too. */
void heaptrack_let_go(struct heaptrack_setup *setup);
void heaptrack_free(struct heaptrack_setup *setup);

#endif
