/*
 * The parts of the eventlog parser: eventlog.c finds the events in the bytes, eventlog_census.c
 * builds heap samples from them, eventlog_gc.c the collector's columns, and eventlog_ticks.c the
 * time profile.
 */
#ifndef HEAPTOP_FORMAT_GHC_EVENTLOG_H
#define HEAPTOP_FORMAT_GHC_EVENTLOG_H

#include "format/ghc/cost_centre.h"

enum event_id {
    EVENT_GC_START = 9,
    EVENT_GC_END = 10,
    EVENT_BLOCK = 18,
    EVENT_USER_MESSAGE = 19,
    EVENT_ARGUMENTS = 30,
    EVENT_ALLOCATED = 49,
    EVENT_HEAP_SIZE = 50,
    EVENT_HEAP_LIVE = 51,
    EVENT_USER_MARKER = 58,
    EVENT_BLOCKS_SIZE = 91,
    EVENT_COST_CENTRE = 161,
    EVENT_SAMPLE_BEGIN = 162,
    EVENT_STACK_BAND = 163,
    EVENT_NAMED_BAND = 164,
    EVENT_SAMPLE_END = 165,
    EVENT_BIOGRAPHY_BEGIN = 166,
    EVENT_TICK = 167,
    EVENT_TICKS_BEGIN = 168,
    EVENT_INFO_TABLE = 169,
};

enum eventlog_column {
    EVENTLOG_HEAP,
    EVENTLOG_LIVE,
    EVENTLOG_SIZE,
    EVENTLOG_BLOCKS,
    EVENTLOG_ALLOC_RATE,
    EVENTLOG_GC_ELAPSED,
    EVENTLOG_COLUMNS,
    EVENTLOG_TIME = EVENTLOG_COLUMNS, /* only once there is a tick */
};

struct event {
    uint16_t id;
    uint16_t capability;
    uint64_t time; /* nanoseconds */
    struct str payload;
};

/* Takes a big-endian number; bytes past the end count as zero. */
static inline uint64_t take_number(struct str *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (i < bytes->length ? (unsigned char)bytes->at[i] : 0U);
    *bytes = str_from(*bytes, size);
    return number;
}

static inline double event_seconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / NANOSECONDS_PER_SECOND;
}

struct census_reader;
/* Borrows `column`. Up to GHC 8.8 a sample has no end event, and lasts until the next begins. */
struct census_reader *census_reader_new(const struct column_spec *column, bool has_end_events);
void census_reader_take(struct census_reader *census, struct parser *parser,
                        const struct event *event);
/* Ends the open sample. True if it was unfinished, and so is dropped. */
bool census_reader_end(struct census_reader *census, struct parser *parser, bool at_end_mark);
bool census_reader_has_samples(const struct census_reader *census);
/* By the four bytes of its id. False if it has not been defined. */
bool census_reader_cost_centre(const struct census_reader *census, struct str id,
                               struct cost_centre *centre);
/* These names of the run are frames', which must have no effect on what the bands are called. */
void census_reader_ignore_names(struct census_reader *census, size_t first, size_t end);
void census_reader_free(struct census_reader *census);

struct ticks;
/* Borrows the census, which knows the cost centres. */
struct ticks *ticks_new(struct census_reader *census);
void ticks_take(struct ticks *ticks, struct parser *parser, const struct event *event);
/* Leaves the open frames. */
void ticks_end(struct ticks *ticks, struct parser *parser);
void ticks_free(struct ticks *ticks);

struct gc_columns;
struct gc_columns *gc_columns_new(void);
void gc_columns_take(struct gc_columns *gc, struct parser *parser, const struct event *event);
/* Sends again, in order, the columns whose events came out of order. */
void gc_columns_flush(struct gc_columns *gc, struct parser *parser, bool last);
void gc_columns_free(struct gc_columns *gc);

#endif
