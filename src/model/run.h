/* All that is known about one run of a program. */
#ifndef HEAPTOP_MODEL_RUN_H
#define HEAPTOP_MODEL_RUN_H

#include "model/calls.h"
#include "model/grouping.h"
#include "model/journal.h"
#include "model/series.h"
#include "model/wall_clock.h"

#define NO_COLUMN SIZE_MAX

struct column {
    struct column_spec spec; /* its name lives in the run's labels */
    struct series *series;   /* NULL for a column of the call tree */
    struct journal journal;  /* by the column's own keys; the series is always by band */
    name_id own_band;        /* without bands, its values go under its own name */
};

struct marker {
    double time;
    name_id text; /* in the run's labels */
    bool is_tick;
};

struct note {
    enum note_kind kind;
    char *text;
};

/* What another file tells of the stacks that the bands are named after. It is for people only. */
struct whole_stacks {
    stack_id *after; /* by band: its stack plus one, or zero */
    size_t capacity;
    struct source_place *places; /* by name among the stacks' frames; their texts are labels */
    size_t place_capacity;
};

struct run {
    uint64_t id; /* no two runs share one */
    unsigned holders;
    uint64_t number;      /* from 1 within its input */
    struct run_spec spec; /* the format is NULL until one is recognised */
    struct buffer title;
    struct buffer remark;
    struct buffer subject; /* the process that the census is of; may be empty */
    struct wall_clock wall_clock;
    bool awaits_profile; /* it has only what heaptop measures, and a profile would join that */
    bool has_ended;      /* by the producer's own mark */
    bool is_compilation; /* what heaptop measures of it matters less than its profile */
    bool was_stopped;    /* heaptop ended it, or stopped watching, before its own end */

    struct names names;  /* of bands and frames, from the parser */
    struct names labels; /* of columns, markers, threads and places */
    struct stacks stacks;
    struct grouper grouper;       /* by the configuration's rules */
    struct sample_builder banded; /* for run_bands_of */
    struct band_facts **facts;    /* by name; their texts are labels */
    size_t fact_capacity;
    uint64_t facts_revision;
    struct whole_stacks whole_stacks;
    struct column **columns;
    size_t column_count;
    size_t column_capacity;

    struct calls *calls;    /* NULL without tree columns */
    struct calls *detailed; /* the same under --group detail; NULL while that makes no difference */
    struct call_log call_log;
    name_id *thread_name_after; /* by thread: a label plus one */
    size_t thread_capacity;

    struct marker *markers; /* by time */
    size_t marker_count;
    size_t marker_capacity;

    struct note *notes;
    size_t note_count;
    size_t note_capacity;
    uint64_t skipped;
    uint64_t chatter; /* of those */
    bool is_damaged;
    bool is_only_cut;   /* the damage is that it ends inside a record */
    bool has_lost_data; /* that was sound: heaptop had no room for it */
    bool has_failed;
};

struct run *run_new(uint64_t number, struct grouping rules);
/* A run is freed when the last holder lets go; whoever made it is the first. */
struct run *run_hold(struct run *run);
void run_release(struct run *run);

/* A text that the run already has is dropped, as is the excess of a flood. */
void run_add_note(struct run *run, enum note_kind kind, const char *text);
/* Takes back the hints that start so. */
void run_drop_hints(struct run *run, const char *start);
/* The first of that kind, or NULL. */
const char *run_note(const struct run *run, enum note_kind kind);
/* "3 lines or records were not understood; the first: ..." */
void run_describe_skipped(const struct run *run, struct buffer *text);
void run_add_marker(struct run *run, double time, struct str text, bool is_tick);
void run_clear_ticks(struct run *run);
void run_describe_band(struct run *run, name_id band, const struct band_facts *facts);
/* A copy whose texts live as long as the run. */
struct source_place run_keep_place(struct run *run, struct source_place place);
/* NULL if nothing is known. */
const struct band_facts *run_band_facts(const struct run *run, name_id band);
struct str run_thread_name(const struct run *run, uint32_t thread);

/* A sample from the column's journal, by band. Valid until the next call. */
struct sample run_bands_of(struct run *run, const struct column *column,
                           const struct sample *sample);
/* NO_NAME if it has none. */
name_id run_idle_frame(const struct run *run);
/* The recorded calls that a grouping starts from. */
const struct calls *run_calls(const struct run *run, enum group_by group);
/* Whether the run's calls can be seen over time. */
bool run_has_call_times(const struct run *run);

/* Finds hidden ones too. The name may be NULL. */
size_t run_column_named(const struct run *run, const char *name);
/* What a user means: a name in any case, or a position. */
size_t run_find_column(const struct run *run, struct str spelling);
size_t run_default_column(const struct run *run);
/* The one that tells a person most: the outside census, unless the profile has bands. */
size_t run_telling_column(const struct run *run);
/* What people are shown: that, or a compiler's profile where it is only resident memory. */
size_t run_shown_column(const struct run *run);
bool run_column_has_data(const struct run *run, size_t column);
bool run_has_data(const struct run *run);
bool run_has_bands(const struct run *run);
/* "0 alloc, 1 copied, ..." */
void run_list_columns(const struct run *run, struct buffer *text);

/* A rate as people are shown it. */
struct shown_rate {
    double rate;
    bool is_in_mutator_time; /* otherwise in elapsed time, or in what the run counts instead */
};

/* From a rate on the column's own clock, which held between two of its times. */
struct shown_rate run_shown_rate(const struct run *run, size_t column, double rate, double from,
                                 double to);
const char *run_time_label(const struct run *run, size_t column);

static inline bool column_is_tree(const struct column *column)
{
    return column->spec.kind >= COLUMN_CLOCK;
}

#endif
