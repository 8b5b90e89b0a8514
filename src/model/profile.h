/* The sink that records: the last few runs of one input, and the text that came with them. */
#ifndef HEAPTOP_MODEL_PROFILE_H
#define HEAPTOP_MODEL_PROFILE_H

#include "model/run.h"

struct profile_options {
    struct grouping grouping;
    const struct pins *pins;
    uint64_t journal_budget; /* bytes for each column and for the calls; zero for none */

    void *context;
    /* Called when the next run begins; never for the last one. May be NULL. */
    void (*run_ended)(void *context, struct run *run);
};

/* The latest lines, in a ring. */
struct output_log {
    char **lines;
    size_t capacity;
    uint64_t count;          /* ever added */
    struct buffer open_line; /* after them, such as a prompt */
};

/* Where the parser of one source reports. */
struct profile_sink {
    struct sink sink;
    struct profile *profile;
    enum source_role source;
};

struct profile {
    struct profile_sink sinks[SOURCE_ROLES];
    struct profile_options options;
    struct run *runs[MAX_RUNS]; /* oldest first; never empty */
    size_t run_count;
    struct profile *lanes[MAX_LANES]; /* they record the other lanes of the latest run */
    struct profile *whole;            /* itself, or the one that it records a lane for */
    struct output_log output;
    uint64_t revision;
};

struct profile *profile_new(const struct profile_options *options);
void profile_free(struct profile *profile);

static inline struct run *profile_run(const struct profile *profile)
{
    return profile->runs[profile->run_count - 1];
}

static inline struct sink *profile_sink(struct profile *profile, enum source_role source)
{
    return &profile->sinks[source].sink;
}

/* Before there is any data. */
void profile_set_journal_budget(struct profile *profile, uint64_t bytes);
/* Starts a run that waits for its format, unless the present one is still blank. */
void profile_next_run(struct profile *profile);
/* Forgets the runs from that number on, to read them again. */
void profile_forget_runs(struct profile *profile, uint64_t first_number);
/* Takes back all that a source has measured, so that it can begin again within the same run. */
void profile_reopen_source(struct profile *profile, enum source_role source);
void profile_add_note(struct profile *profile, enum note_kind kind, const char *text);
void profile_add_output(struct profile *profile, struct str line);
void profile_set_open_line(struct profile *profile, struct str line);

size_t output_log_length(const struct output_log *log);
/* From 0, the oldest kept. */
const char *output_log_line(const struct output_log *log, size_t index);

#endif
