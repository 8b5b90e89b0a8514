/* What a parser tells its listener. Nothing passed is kept unless it is a string literal. */
#ifndef HEAPTOP_FORMAT_SINK_H
#define HEAPTOP_FORMAT_SINK_H

#include "base/calendar.h"
#include "base/units.h"
#include "format/band_facts.h"
#include "format/sample.h"
#include "format/stacks.h"
#include "graph/snapshot.h"

enum column_kind {
    /* Over time. */
    COLUMN_LEVEL, /* such as live bytes: a slice shows its highest sample */
    COLUMN_FLOW,  /* such as bytes allocated: a slice shows the sum */
    /* Of a call tree. */
    COLUMN_CLOCK,      /* the time between enter and leave */
    COLUMN_SELF_COST,  /* costs leave out the frame's callees */
    COLUMN_TOTAL_COST, /* costs include them */
};

/* What the values of a column over time are keyed by. */
enum column_key {
    KEYED_BY_NOTHING,
    KEYED_BY_NAME,        /* of a band */
    KEYED_BY_STACK,       /* many stacks make one band, as the callers of a site do */
    KEYED_BY_NAMED_STACK, /* each stack is a band, and samples give the band's name */
};

struct column_spec {
    const char *name;
    enum unit unit;
    enum column_kind kind;
    enum column_key key; /* KEYED_BY_NAME may turn into KEYED_BY_NAMED_STACK */
    bool hidden;         /* it is not offered to the user */
    bool stepped;        /* nothing is known between samples, so they are not joined by slopes */
    bool overlay;        /* drawn as a line over the default column, unless that has bands */
    bool cumulative;     /* can only grow, so its growth says nothing about leaks */
    bool mixes_sources;  /* its samples alternate between several things, so it is not judged */
    bool is_rounded;     /* its frames' costs come from rounded shares of an exact total */
    bool is_measured;    /* by heaptop, rather than written by the program */
    bool is_resident_memory;
    bool includes_other_growth; /* rss has grown in processes other than the one that is counted */
    bool is_outside_census;
    bool is_of_snapshots; /* its bands are owners, and each sample has a snapshot */
    bool is_preferred;    /* a candidate for the default column; see run_default_column */
    double step;          /* the width of a sample, where the parser makes slices */
    bool samples_major_collections;
    bool has_ghc_names; /* its bands are closure types, constructors or cost centres */
    const char *meter;  /* what it is called as a meter beside another column; or NULL */
    /* Each of these names a related column, or is NULL. The comments say what that column is. */
    const char *counts_in;   /* how many objects each band has */
    const char *kinds_in;    /* the same by kind of object, for the groupings that need those */
    const char *blocks_in;   /* what the heap's blocks are used for */
    const char *majors_in;   /* how many major collections there have been */
    const char *stands_for;  /* this column's counterpart in a baseline of another format */
    const char *judged_by;   /* what the leak finder looks at instead */
    const char *bounded_by;  /* an upper bound that is sampled more often */
    const char *itemised_in; /* the bands of a few of this column's samples */
};

static inline bool spec_has_bands(const struct column_spec *spec)
{
    return spec->key != KEYED_BY_NOTHING;
}

static inline bool spec_has_stacks(const struct column_spec *spec)
{
    return spec->key == KEYED_BY_STACK || spec->key == KEYED_BY_NAMED_STACK ||
           spec->is_of_snapshots;
}

/* The band of what a sample measured but did not attribute. */
#define UNATTRIBUTED_BAND "(no breakdown)"
/* The allocator's own share of every block, which grows with whatever else does. */
#define OVERHEAD_BAND "(overhead)"
/* The frame that stands for the outer part of a stack, which the producer left out. */
#define CUT_FRAME "(callers cut off)"

struct run_spec {
    const char *format; /* its name, which must outlive the run */
    enum unit time_unit;
    const char *time_label;
    const char *default_column; /* NULL: the first that has data */
    const char *empty_hint;     /* shown while there are no samples */
    const char *empty_end_hint; /* shown if the run ends without samples */
    const char *cut_short_hint; /* shown instead if the end mark is missing too; or NULL */
    const char *class_label;    /* what a frame's class is; NULL: "class" */
    const char *idle_frame;     /* stands for doing nothing, and is left out of trees; or NULL */
    struct label date;          /* as the producer wrote it; may be empty */
    struct calendar calendar;   /* if its rows are dated */
    double started;             /* in seconds since 1970, if heaptop watched it; otherwise 0 */
    double thinned_spacing;     /* the seconds of which only two samples are left, or 0 */
    bool is_in_mutator_time;
    bool marks_end;         /* a whole run always has an end mark */
    bool has_command_title; /* its title is a command line, whose arguments may be secret */
    bool hides_in_place;    /* hidden columns count when columns are chosen by position */
    bool joins_threads;     /* --group detail shows no threads, since a frame's work spans them */
    bool lacks_call_counts; /* entering a frame says nothing about how often it was called */
};

/* A frame that only --group detail shows, such as a Lean declaration or one of Coq's subtimes. */
struct detail_frame {
    name_id name;
    name_id class;
    int64_t calls;
    /* Of the `whole` nanoseconds that its caller has spent by itself, it takes over `part`. */
    int64_t part;
    int64_t whole;
};

enum note_kind {
    NOTE_HINT,
    NOTE_OMISSION, /* sound records of a kind that is not shown */
    NOTE_WARNING,
    NOTE_UNFINISHED, /* the producer's end mark is missing */
    NOTE_CHATTER,    /* a line of other output. It is counted and kept as a skipped one */
    NOTE_SKIPPED,    /* a line or record that may have been data; the first one's text is kept */
    NOTE_DAMAGE,     /* also an input that ends inside a record */
    NOTE_FAILURE,    /* reading stops */
};

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* The run's own tables, in which a parser enters every name and stack that it reports. */
struct run_keys {
    struct names *names;
    struct stacks *stacks;
    struct owner_paths *paths;
};

struct sink;

struct sink_ops {
    struct run_keys (*begin_run)(struct sink *sink);
    void (*describe_run)(struct sink *sink, const struct run_spec *spec);
    void (*set_title)(struct sink *sink, struct str title);
    /* Which process the heap is of from that time on, such as "svc (pid 41)". */
    void (*set_subject)(struct sink *sink, double time, struct str subject);
    /* For a GHC process that runs beside the first. Lanes count up from 1, and last for a run. */
    struct sink *(*lane)(struct sink *sink, size_t number);
    /* Takes back all subjects and lanes. */
    void (*forget_subjects)(struct sink *sink);
    /* Up to that time, heaptop did not look for long enough to miss a whole process. */
    void (*add_gap)(struct sink *sink, double time);
    /* The input has the mark with which its writer ends a run. */
    void (*end_run)(struct sink *sink);
    /* The data ends before the program does, or the program was killed. */
    void (*stop_run)(struct sink *sink);
    /* Takes back everything, because the format was mistaken. */
    void (*discard_run)(struct sink *sink);

    /* Columns count up from 0. One may be defined again, with the same kind once it has data. */
    void (*define_column)(struct sink *sink, size_t column, const struct column_spec *spec);
    /* For a parser that will send the data again in better order. Tree columns clear together. */
    void (*clear_column)(struct sink *sink, size_t column);
    void (*add_sample)(struct sink *sink, size_t column, const struct sample *sample);
    /* It is linked, and goes with the last sample of the column that is of snapshots. */
    void (*add_snapshot)(struct sink *sink, const struct snapshot *snapshot);
    /* Replaces what was said of the band, or the frame, before. */
    void (*describe_band)(struct sink *sink, name_id band, const struct band_facts *facts);
    /* A parser that has sent samples with `changes` must call this before it returns. */
    void (*settle)(struct sink *sink, size_t column);
    /* A tick is drawn without its text. */
    void (*add_marker)(struct sink *sink, double time, struct str text, bool is_tick);
    void (*clear_ticks)(struct sink *sink);

    /* Threads are small integers. Times are nanoseconds, or zero without a COLUMN_CLOCK. */
    void (*name_thread)(struct sink *sink, uint32_t thread, struct str name);
    void (*enter)(struct sink *sink, uint32_t thread, name_id name, name_id class, int64_t time);
    void (*leave)(struct sink *sink, uint32_t thread, int64_t time);
    /* Like `enter`, but the frame is called `subject`, except under --group none and class. */
    void (*enter_about)(struct sink *sink, uint32_t thread, name_id name, name_id class,
                        name_id subject, int64_t time);
    void (*enter_detail)(struct sink *sink, uint32_t thread, const struct detail_frame *frame,
                         int64_t time);
    void (*leave_detail)(struct sink *sink, uint32_t thread, int64_t time);
    /* These two add to the thread's innermost open frame. */
    void (*add_cost)(struct sink *sink, uint32_t thread, size_t column, struct decimal cost);
    void (*add_detail)(struct sink *sink, uint32_t thread, name_id name, int64_t time,
                       int64_t calls);

    /* A line for the output view. */
    void (*add_output)(struct sink *sink, struct str line);
    void (*add_note)(struct sink *sink, enum note_kind kind, const char *text);
    /* Adds a hint in the place of those that have the same start. */
    void (*replace_hint)(struct sink *sink, const char *start, const char *text);
    /* A phrase for the title line, replacing the one before. */
    void (*set_remark)(struct sink *sink, const char *text);
};

struct sink {
    const struct sink_ops *ops;
};

#endif
