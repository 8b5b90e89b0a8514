/* A program that heaptop runs: its flags, its process, and the feeds of what it writes. */
#ifndef HEAPTOP_APP_LAUNCH_H
#define HEAPTOP_APP_LAUNCH_H

#include "app/feed.h"
#include "process/child.h"
#include "process/rts.h"

enum { MAX_FEEDS = 4 };

struct feeds {
    struct feed *items[MAX_FEEDS];
    size_t count;
};

struct launch {
    char *const *command;
    char *path;
    struct run_plan plan;
    struct child child;
    bool is_active; /* running, or its last output is still being read */
    double start_time;
    double end_time;
    double next_measurement;
};

/* Finds the program and plans the run. Returns an exit status; zero if it can be started. */
int launch_prepare(struct launch *launch, char *const *command, struct buffer *error);
/* `record` is a descriptor or -1. Without a screen, the program keeps heaptop's own output. */
bool launch_start(struct launch *launch, struct profile *profile, struct feeds *feeds,
                  struct reader_options options, int record, bool has_screen, struct buffer *error);
/* Measures the program, notices its end, and then finishes the feeds. */
void launch_attend(struct launch *launch, struct profile *profile, const struct feeds *feeds);
double launch_timeout(const struct launch *launch);
/* Asks the program to end, as Ctrl-C would, and insists if it does not. */
void launch_stop(struct launch *launch);
void launch_free(struct launch *launch);

#endif
