/* All that is known about one run of a program. */
#ifndef HEAPTOP_MODEL_RUN_H
#define HEAPTOP_MODEL_RUN_H

#include "model/calls.h"
#include "model/grouping.h"
#include "model/journal.h"
#include "model/run_source.h"
#include "model/scope.h"
#include "model/series.h"
#include "model/snapshot_log.h"

#define NO_COLUMN SIZE_MAX

struct column {
    struct column_spec spec; /* its name lives in the run's labels */
    enum source_role source;
    struct series *series;  /* NULL for a column of the call tree */
    struct journal journal; /* by the column's own keys; the series is always by band */
    name_id own_band;       /* without bands, its values go under its own name */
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

/* The stacks that a heap profile's bands are named after, in full, from the same run's .prof. */
struct whole_stacks {
    stack_id *after; /* by band: its stack plus one, or zero if unknown */
    size_t capacity;
    struct source_place *places; /* by name among the stacks' frames; their texts are labels */
    size_t place_capacity;
};

struct run {
    uint64_t id;      /* no two runs share one */
    unsigned holders; /* a reference count */
    uint64_t number;  /* from 1 within its input */
    struct run_source sources[SOURCE_ROLES];
    struct run_spec spec; /* a copy of the leading source's; the format is NULL until one begins */
    struct buffer title;
    struct buffer command; /* the title as the input has it, with any arguments */
    struct buffer remark;
    bool has_ended;      /* the leading source has written its end mark */
    bool is_compilation; /* heaptop launched a compiler, and asked it for a profile */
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
    struct snapshot_log snapshots;
    struct column **columns;
    size_t column_count;
    size_t column_capacity;

    struct calls *calls; /* NULL without tree columns */
    struct call_log call_log;
    name_id *thread_name_after; /* by thread: a label plus one */
    size_t thread_capacity;

    struct marker *markers; /* by time */
    size_t marker_count;
    size_t marker_capacity;

    struct marker *births; /* of the GHC processes whose heaps it has, by time; see lives.h */
    size_t birth_count;
    size_t birth_capacity;
    struct run **other_lanes; /* held */
    size_t other_lane_count;
    struct time_range gaps; /* from the first to the last time that heaptop did not look */
    bool has_gaps;

    struct note *notes;
    size_t note_count;
    size_t note_capacity;
    uint64_t skipped; /* lines and records that were not understood */
    uint64_t chatter; /* how many of those are plainly other output, so that no data is lost */
    bool is_damaged;
    bool is_only_cut;   /* the damage is that it ends inside a record */
    bool has_lost_data; /* sound data was dropped, because heaptop had no room for it */
    bool has_failed;
};

struct run *run_new(uint64_t number, struct grouping rules);
/* A run is freed when the last holder lets go; whoever made it is the first. */
struct run *run_hold(struct run *run);
void run_release(struct run *run);

/* A note is dropped if the run has the same text already, or has too many of its kind. */
void run_add_note(struct run *run, enum note_kind kind, const char *text);
void run_format_note(struct run *run, enum note_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Removes the hints whose text begins with `start`. */
void run_drop_hints(struct run *run, const char *start);
/* The first of that kind, or NULL. */
const char *run_note(const struct run *run, enum note_kind kind);
/* "3 lines or records were not understood; the first: ..." */
void run_describe_skipped(const struct run *run, struct buffer *text);
void run_add_marker(struct run *run, double time, struct str text, bool is_tick);
void run_clear_ticks(struct run *run);
void run_add_birth(struct run *run, double time, struct str name);
void run_drop_other_lanes(struct run *run);
void run_describe_band(struct run *run, name_id band, const struct band_facts *facts);
/* A copy whose texts live as long as the run. */
struct source_place run_keep_place(struct run *run, struct source_place place);
/* NULL if nothing is known. */
const struct band_facts *run_band_facts(const struct run *run, name_id band);
struct str run_thread_name(const struct run *run, uint32_t thread);

/* A sample from the column's journal, by band. Valid until the next call. */
struct sample run_bands_of(struct run *run, const struct column *column,
                           const struct sample *sample);
/* The frame that stands for doing nothing, or NO_NAME. */
name_id run_idle_frame(const struct run *run);
/* Whether its frames differ between --group detail and --group none. */
bool run_has_detail(const struct run *run);
/* Whether the run's calls can be seen over time. */
bool run_has_call_times(const struct run *run);

/* The first source that has begun. It gives the run its format, its markers and its end. */
enum source_role run_leading_source(const struct run *run);

/* These three return an index, or NO_COLUMN. This one finds hidden columns too, and takes NULL. */
size_t run_column_named(const struct run *run, const char *name);
/* The column that a user means by a name, in any case, or by a position. */
size_t run_find_column(const struct run *run, struct str spelling);
/*
 * The column for the screen, every output and the budgets. It is the leading source's default if
 * that has bands or frames, and otherwise the last preferred column that has data.
 */
size_t run_default_column(const struct run *run);
/* The column whose bands a grouping starts from: itself, or the one that has its kinds. */
size_t run_column_to_group(const struct run *run, size_t column, enum group_by group);
bool run_column_has_data(const struct run *run, size_t column);
bool run_has_data(const struct run *run);
bool run_has_bands(const struct run *run);
/* "alloc (0), copied (1), ..." */
void run_list_columns(const struct run *run, struct buffer *text);

/* A rate, and whose seconds it is in. */
struct shown_rate {
    double rate;
    bool is_in_mutator_time; /* otherwise in elapsed time, or in what the run counts instead */
    const char *label;       /* " (mutator)" or " (elapsed)" if the run has both clocks, else "" */
};

/* Leaves a rate on its column's own clock. */
struct shown_rate run_own_rate(const struct run *run, size_t column, double rate);
/* Converts it to elapsed time if heaptop saw the samples arrive between these two of its times. */
struct shown_rate run_shown_rate(const struct run *run, size_t column, double rate, double from,
                                 double to);
/* The name of the column's time axis, such as "mutator time"; may be empty. */
const char *run_time_label(const struct run *run, size_t column);

static inline bool column_is_tree(const struct column *column)
{
    return column->spec.kind >= COLUMN_CLOCK;
}

#endif
