/* The ways to get a profile out of a launched program. Each is one file, and a row in launch.c. */
#ifndef HEAPTOP_WATCH_LAUNCH_MODE_H
#define HEAPTOP_WATCH_LAUNCH_MODE_H

#include "watch/launch/launch.h"

enum mode_answer { MODE_DECLINES, MODE_ACCEPTS, MODE_FAILS };

struct launch_mode {
    size_t state_size;
    /* Plans the run. The first mode that does not decline is the launch's. */
    enum mode_answer (*prepare)(struct launch *launch, struct buffer *error);
    /* Just before the program starts: adds feeds, and may change how it is started. */
    bool (*connect)(struct launch *launch, struct child_setup *setup, struct buffer *error);
    /* Also called after a mode has declined or failed. */
    void (*release)(struct launch *launch);

    /* The rest may be NULL. */
    void (*started)(struct launch *launch);
    /* Called on every turn. `has_scanned` if the monitor has just looked at the processes. */
    void (*attend)(struct launch *launch, bool has_scanned);
    /* Whether `attend` has more to do at once. */
    bool (*is_busy)(const struct launch *launch);
    /* The measurements are about to take --record, so no profile may. */
    void (*give_up_record)(struct launch *launch);
    /* After the program's end: reads what it left, for one turn. True once only feeds remain. */
    bool (*collect)(struct launch *launch);
    /* For how many seconds after the program's end the feed is waited for, if not the usual. */
    double (*patience)(const struct launch *launch, const struct feed *feed, double usual);
    /* All has been read. */
    void (*end)(struct launch *launch);
};

extern const struct launch_mode malloc_mode, compiler_mode, build_mode, program_mode;

/* Adds a feed for a profile that the program writes. Takes the source over. */
static inline struct feed *launch_add_feed(struct launch *launch, struct source *source,
                                           struct reader_options options, const char *format)
{
    options.format = format;
    options.may_be_empty = true;
    return feeds_add(launch->options.feeds,
                     feed_new(source, launch->options.profile, FEED_TAIL, options));
}

#endif
