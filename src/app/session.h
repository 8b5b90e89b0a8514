/* Everything that is being read, and the one wait on all of it. */
#ifndef HEAPTOP_APP_SESSION_H
#define HEAPTOP_APP_SESSION_H

#include "app/launch.h"
#include "app/settings.h"

struct input {
    char *name;
    struct profile *profile;
    struct feeds feeds;
    double replay_start; /* zero until it has data */
};

struct session {
    struct settings *settings;
    bool has_screen;
    struct input *inputs;
    size_t input_count;
    struct launch launch; /* feeds the only input, if there is a command */
    struct baseline baseline;
    int record;
};

/* Returns an exit status, having complained unless it is zero. Close the session either way. */
int session_open(struct session *session, struct settings *settings, bool has_screen,
                 struct profile_options options);
void session_close(struct session *session, bool cut_off);
/* Runs the program again, with the run before as the baseline. */
bool session_rerun(struct session *session, struct buffer *error);

/* Sleeps until an input, a signal or `keyboard` (or -1) is ready. True if the keyboard is. */
bool session_wait(const struct session *session, int keyboard, double timeout);
/* Reads for a bounded time. */
void session_pump(struct session *session);
bool session_is_over(const struct session *session);
/* Whether the path is one of the files that are read. */
bool session_reads(const struct session *session, const char *path);

/* How far a replay has come; infinity once it is through, or without one. */
double input_horizon(const struct session *session, struct input *input);
/* Prints what went wrong in a run, and returns the exit status that this calls for. */
int session_report_run(const struct session *session, const char *name, const struct run *run);
/* The same for an input's last run and its recording. */
int session_report(const struct session *session, const struct input *input);

#endif
