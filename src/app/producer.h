/*
 * Where an input's data comes from. A kind of producer is one file in producers/ and one row in
 * session.c; nothing else asks which kind an input has.
 */
#ifndef HEAPTOP_APP_PRODUCER_H
#define HEAPTOP_APP_PRODUCER_H

#include <sys/types.h>

#include "app/settings.h"
#include "base/waits.h"
#include "ui/viewer.h"
#include "watch/feed/feed.h"

struct input {
    const struct producer *producer;
    void *state; /* the producer's, zeroed at first */
    const struct settings *settings;
    const struct baseline *baseline; /* may be unset */
    const char *operand;             /* borrowed */
    char *name;                      /* for messages */
    bool has_screen;
    bool is_paused;            /* its feeds are left unread */
    bool was_stopped_as_asked; /* so it is no fault that its data breaks off */
    int ending_signal;         /* that has made heaptop stop it, or zero */
    int record;                /* borrowed, or -1 */

    struct profile *profile;
    struct feeds feeds;  /* the session pumps them */
    double replay_start; /* zero until it has data */
};

struct input_status {
    struct tab tab;
    bool is_active;   /* more may come */
    bool is_starting; /* a build tool has yet to start the program, so a load must wait */
    bool record_failed;
    bool is_flooded;       /* there is more to read at once */
    bool is_hopeless;      /* it has failed for good, with nothing to show */
    struct label progress; /* for a run without the screen; may be empty */
    pid_t running;         /* a program that heaptop started and that still runs, or zero */
    bool is_shutting_down; /* that program, because heaptop has asked it to */
    bool has_exited;       /* that program itself, even if others that it started run on */
    int signal;            /* that ended it, or zero */
    int exit_status;       /* of that program */
};

struct producer {
    /* What the settings ask of this kind: an input for each word. A core is listed as a stream. */
    void (*list)(const struct settings *settings, struct words *operands);
    size_t state_size;
    bool is_process; /* its columns come as they are found, and it ends when the process does */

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
    /* Says when `attend` is next due. The feeds have their own waits. */
    void (*add_waits)(const struct input *input, struct waits *waits);
    /* Does what a key asks of the program, or returns false. Either way it may give a reply. */
    bool (*serve)(struct input *input, enum request request, struct str text, struct buffer *reply);
    /* Passes on a signal that heaptop got. While the input is being stopped, that hurries it. */
    void (*pass_on)(struct input *input, int signal);
    void (*release)(struct input *input);
};

extern const struct producer stream_producer, core_producer, build_producer, launch_producer,
    pid_producer;

struct input_status input_describe(struct input *input);

#endif
