/* Carries one source's bytes through unpacking and a reader into a profile. */
#ifndef HEAPTOP_WATCH_FEED_FEED_H
#define HEAPTOP_WATCH_FEED_FEED_H

#include "format/reader.h"
#include "input/source.h"
#include "input/unpack.h"
#include "model/profile.h"
#include "watch/feed/prof_beside.h"

/* One turn of reading lasts at most this long, so that keys stay prompt under a flood. */
#define TURN_SECONDS 0.008

enum feed_mode {
    FEED_ONCE,   /* to the end of the file, or until the writer leaves */
    FEED_TAIL,   /* the same, but a file has no end until feed_finish */
    FEED_WATCH,  /* for the screen: outlives writers, and shows a quiet file as finished */
    FEED_OUTPUT, /* plain lines for the output view */
};

struct feed {
    struct source *source;
    struct profile *profile; /* borrowed */
    enum feed_mode mode;
    bool is_shown; /* on the screen, so that a parser holds nothing back while it is quiet */
    struct reader_options options;
    /* If not NULL, it sees the unpacked bytes first, and can keep them by returning true. */
    bool (*intercept)(void *context, struct str bytes);
    void *context;
    struct prof_beside prof_beside;

    struct unpacker *unpacker;
    struct reader *reader;
    struct buffer open_line; /* of FEED_OUTPUT */
    uint64_t first_run;      /* of the present reader */

    bool is_busy;      /* there is more to read at once */
    bool is_caught_up; /* it has been quiet at least once */
    bool has_bytes;    /* from the present writer */
    bool is_finished;
    bool is_over; /* nothing more will be read */
    bool is_flushed;
    bool has_grown; /* after it had been caught up with */
    bool record_failed;
    double first_byte_time;
    double last_byte_time;
    double patience; /* how long a file must be quiet to count as finished */
};

/* The feeds of one input. A zeroed list is empty. */
struct feeds {
    struct feed **items;
    size_t count;
    size_t capacity;
};

/* Takes the feed over, and returns it. */
static inline struct feed *feeds_add(struct feeds *feeds, struct feed *feed)
{
    RESERVE(feeds->items, feeds->capacity, feeds->count + 1);
    return feeds->items[feeds->count++] = feed;
}

/* Takes the source over. */
struct feed *feed_new(struct source *source, struct profile *profile, enum feed_mode mode,
                      struct reader_options options);
void feed_free(struct feed *feed, bool cut_off);
/* Reads until nothing is left or the clock passes the deadline. */
void feed_pump(struct feed *feed, double deadline);
/* Ends the input for good. */
void feed_finish(struct feed *feed);
/* How long to sleep, at most, before pumping again; infinity if its descriptor tells. */
double feed_timeout(const struct feed *feed);
/* Whether a file has not been written to for a while. */
bool feed_is_stale(const struct feed *feed);

#endif
