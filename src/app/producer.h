/*
 * Where an input's data comes from. A kind of producer is one file in producers/ and one row in
 * session.c; nothing else asks which kind an input has.
 */
#ifndef HEAPTOP_APP_PRODUCER_H
#define HEAPTOP_APP_PRODUCER_H

#include <sys/types.h>

#include "app/feed.h"
#include "app/settings.h"
#include "base/waits.h"
#include "ui/viewer.h"

/* Of one turn of reading, so that keys stay prompt under a flood. */
#define TURN_SECONDS 0.008

struct input {
    const struct producer *producer;
    void *state; /* the producer's, zeroed at first */
    const struct settings *settings;
    const char *operand; /* borrowed */
    char *name;          /* for messages */
    bool has_screen;
    bool is_paused;            /* its feeds are left unread */
    bool was_stopped_as_asked; /* so it is no fault that its data breaks off */
    int record;                /* borrowed, or -1 */

    struct profile *profile;
    struct feed **feeds; /* the session pumps them */
    size_t feed_count;
    size_t feed_capacity;
    double replay_start; /* zero until it has data */
};

struct input_status {
    struct tab tab;
    bool is_active;   /* more may come */
    bool is_starting; /* what a load is meant for is not there yet */
    bool record_failed;
    bool is_flooded;       /* there is more to read at once */
    bool is_hopeless;      /* it has failed for good, with nothing to show */
    struct label progress; /* for a run without the screen; may be empty */
    pid_t running;         /* a program that heaptop started and that still runs, or zero */
    int exit_status;       /* of that program */
};

struct producer {
    /* What the settings ask of this kind: an input for each word. */
    void (*list)(const struct settings *settings, struct words *operands);
    size_t state_size;
    bool
        is_process; /* its columns come as they are found, and it ends only when the process does */

    /* Checks what it can before anything is written. Returns an exit status. */
    int (*prepare)(struct input *input, struct buffer *error);
    /* Whether it reads that file, which must then not be written. */
    bool (*reads)(const struct input *input, const char *path);
    bool (*start)(struct input *input, struct buffer *error);
    /* `tab.horizon` is set before the call. */
    void (*describe)(struct input *input, struct input_status *status);

    /* Ends what it started, and soon becomes inactive. */
    void (*stop)(struct input *input);

    /* These may be NULL. */
    /* Does what is due, after the feeds have been pumped. */
    void (*attend)(struct input *input);
    /* When that is, beside what the feeds wait for. */
    void (*add_waits)(const struct input *input, struct waits *waits);
    /* Does what a key asks of the program. False with a reply if it cannot; true may have one too.
     */
    bool (*serve)(struct input *input, enum request request, struct str text, struct buffer *reply);
    void (*release)(struct input *input);
};

extern const struct producer stream_producer, build_producer, launch_producer, pid_producer;

struct input_status input_describe(struct input *input);

/* Takes the feed over. */
static inline void input_add_feed(struct input *input, struct feed *feed)
{
    RESERVE(input->feeds, input->feed_capacity, input->feed_count + 1);
    input->feeds[input->feed_count++] = feed;
}

#endif
