/* Everything that is being read, and the one wait on all of it. */
#ifndef HEAPTOP_APP_SESSION_H
#define HEAPTOP_APP_SESSION_H

#include "app/load.h"
#include "app/producer.h"

struct session {
    struct settings *settings;
    struct words operands;
    struct input *inputs;
    size_t input_count;
    /* Those before the first have been closed, and those from the end on are yet to start. */
    size_t first_open;
    size_t open_end;
    struct baseline baseline;
    int record;

    struct load load;
    double deadline;        /* of --for, or infinity */
    bool has_reached_limit; /* that, or the end of the load */
    bool was_stopped;
    double stop_time;       /* zero once the user has been told of a slow shutdown */
    bool has_ended_program; /* by being stopped, so its exit status says nothing */
};

/* Returns an exit status, having complained unless it is zero. Close the session either way. */
int session_open(struct session *session, struct settings *settings, bool has_screen,
                 struct profile_options options);
void session_close(struct session *session, bool cut_off);
/* Whether each input is read once to its end, so that it does not matter when. */
bool session_can_take_turns(const struct session *session);
/* Closes the first open input. False if the next one's turn has come and it cannot start. */
bool session_close_first(struct session *session, struct buffer *error);
/* The user has asked for reading to stop here, so what still comes may break off anywhere. */
void session_expect_cut(struct session *session);
/* Ends whatever heaptop started. The inputs then come to their end. */
void session_stop(struct session *session);
/* After that, for the screen, which has no keys meanwhile: Ctrl-C hurries the end. */
void session_await_end(struct session *session);
/* Starts the first input again, with the run before as the baseline if it `compares`. */
bool session_rerun(struct session *session, bool compares, struct buffer *error);

/* Sleeps until an input, a signal or `keyboard` (or -1) is ready. True if the keyboard is. */
bool session_wait(const struct session *session, int keyboard, double timeout);
/* Reads for a bounded time. */
void session_pump(struct session *session);
/* Says once that a program is slow to shut down. */
void session_tell_of_wait(struct session *session);
bool session_is_over(struct session *session);
/* Whether the path is one of the files that are read. */
bool session_reads(const struct session *session, const char *path);

#endif
