/*
 * The collector's columns of an eventlog. Each capability writes its own blocks, so time can jump
 * back by any amount. Points go out at once while they are in order, and all are kept in a sorter
 * in case they have to go out again.
 */
#include <stdlib.h>

#include "base/sorter.h"
#include "format/ghc/eventlog.h"
#include "format/ghc/rate.h"
#include "format/resend.h"

enum { CAPABILITIES = 1 << 16 };

struct point {
    uint64_t time;
    uint64_t serial;
    int64_t value; /* bytes, or 1 and -1 for a collection's start and end */
};

struct track {
    struct parser *parser;
    size_t column;
    struct sorter points;
    uint64_t latest;
    bool is_out_of_order;
    uint64_t count_when_resent;

    struct rate_window window;
    int64_t collecting; /* how many capabilities are */
    uint64_t pause_start;
};

struct gc_columns {
    struct track tracks[EVENTLOG_COLUMNS];
    uint64_t allocated[CAPABILITIES];
};

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->serial, b->serial);
}

struct gc_columns *gc_columns_new(void)
{
    struct gc_columns *gc = xcalloc(1, sizeof *gc);
    for (size_t i = 0; i < EVENTLOG_COLUMNS; i++) {
        gc->tracks[i].column = i;
        gc->tracks[i].points.record_size = sizeof(struct point);
        gc->tracks[i].points.compare = compare_points;
    }
    return gc;
}

void gc_columns_free(struct gc_columns *gc)
{
    for (size_t i = 0; gc && i < EVENTLOG_COLUMNS; i++)
        sorter_clear(&gc->tracks[i].points);
    free(gc);
}

static void send_rate(struct track *track, uint64_t time, int64_t bytes, bool last)
{
    double rate;
    if (rate_add(&track->window, event_seconds(time), (double)bytes, last, &rate))
        parser_send_value(track->parser, track->column, event_seconds(time),
                          (struct decimal){round_saturating(rate), 0});
}

/* A pause lasts from the first capability's start to the last one's end. */
static void send_pause(struct track *track, const struct point *point)
{
    if (point->value > 0) {
        if (track->collecting++ == 0)
            track->pause_start = point->time;
    } else if (track->collecting > 0 && --track->collecting == 0) {
        const int64_t length = (int64_t)((point->time - track->pause_start) & INT64_MAX);
        parser_send_value(track->parser, track->column, event_seconds(point->time),
                          (struct decimal){length, 9});
    }
}

static void send_point(void *context, const void *record)
{
    struct track *track = context;
    const struct point *point = record;
    if (track->column == EVENTLOG_ALLOC_RATE)
        send_rate(track, point->time, point->value, false);
    else if (track->column == EVENTLOG_GC_ELAPSED)
        send_pause(track, point);
    else
        parser_send_value(track->parser, track->column, event_seconds(point->time),
                          (struct decimal){point->value, 0});
}

static void add_point(struct track *track, struct parser *parser, uint64_t time, int64_t value)
{
    const struct point point = {time, track->points.count, value};
    sorter_add(&track->points, &point);
    track->parser = parser;
    track->is_out_of_order = track->is_out_of_order || time < track->latest;
    track->latest = MAX(track->latest, time);
    if (!track->is_out_of_order)
        send_point(track, &point);
}

void gc_columns_take(struct gc_columns *gc, struct parser *parser, const struct event *event)
{
    struct str after_capset = str_from(event->payload, 4);
    uint64_t bytes = take_number(&after_capset, 8);
    size_t column;
    switch (event->id) {
    case EVENT_GC_START:
    case EVENT_GC_END:
        add_point(&gc->tracks[EVENTLOG_GC_ELAPSED], parser, event->time,
                  event->id == EVENT_GC_START ? 1 : -1);
        return;
    case EVENT_ALLOCATED: {
        const uint64_t before = gc->allocated[event->capability];
        gc->allocated[event->capability] = bytes;
        bytes -= MIN(bytes, before);
        column = EVENTLOG_ALLOC_RATE;
        break;
    }
    case EVENT_HEAP_LIVE:
        column = EVENTLOG_LIVE;
        break;
    case EVENT_HEAP_SIZE:
        column = EVENTLOG_SIZE;
        break;
    case EVENT_BLOCKS_SIZE:
        column = EVENTLOG_BLOCKS;
        break;
    default:
        return;
    }
    if (bytes > INT64_MAX)
        parser_note(parser, NOTE_FAILURE, "a size overflows the limit of 63 bits");
    else
        add_point(&gc->tracks[column], parser, event->time, (int64_t)bytes);
}

void gc_columns_flush(struct gc_columns *gc, struct parser *parser, bool last)
{
    for (size_t i = 0; i < EVENTLOG_COLUMNS; i++) {
        struct track *track = &gc->tracks[i];
        const uint64_t count = track->points.count;
        if (track->is_out_of_order && (last || resend_is_due(count, track->count_when_resent))) {
            TELL(parser, clear_column, i);
            track->window = (struct rate_window){0};
            track->collecting = 0;
            sorter_visit(&track->points, send_point, track);
            track->is_out_of_order = false;
            track->count_when_resent = count;
        }
        if (last && i == EVENTLOG_ALLOC_RATE && count > 0)
            send_rate(track, track->latest, 0, true);
    }
}
