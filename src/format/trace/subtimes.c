#include "format/trace/subtimes.h"

#include <stdlib.h>

/* Coq has about twenty components. */
enum { MOST_NAMES = 64, MOST_PIECES = 4 * MOST_NAMES };

/* Under the name NO_NAME, the time of the inner spans themselves. */
struct inner_time {
    size_t depth;
    struct trace_subtime sum;
};

struct list {
    struct trace_subtime items[MOST_NAMES];
    size_t count;
};

/* A subtime, or a part of one, in its place. The first piece is the span. */
struct piece {
    struct trace_subtime time;
    size_t parent;
    int64_t room; /* what no other piece has taken */
};

struct subtime_layout {
    struct piece pieces[MOST_PIECES];
    size_t count;
};

/* NULL if the list is full. */
static struct trace_subtime *entry_for(struct list *list, name_id name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].name == name)
            return &list->items[i];
    }
    if (list->count == MOST_NAMES)
        return NULL;
    list->items[list->count] = (struct trace_subtime){.name = name};
    return &list->items[list->count++];
}

static void add_inner_time(struct inner_times *inner, size_t depth, struct trace_subtime time)
{
    size_t at = inner->count;
    for (; at > 0 && inner->items[at - 1].depth == depth; at--) {
        struct trace_subtime *sum = &inner->items[at - 1].sum;
        if (sum->name == time.name) {
            sum->nanoseconds = add_saturating(sum->nanoseconds, time.nanoseconds);
            sum->calls = add_saturating(sum->calls, time.calls);
            return;
        }
    }
    if (inner->count - at < MOST_NAMES) {
        RESERVE(inner->items, inner->capacity, inner->count + 1);
        inner->items[inner->count++] = (struct inner_time){depth, time};
    }
}

static int longest_first(const void *left, const void *right)
{
    const struct trace_subtime *a = left;
    const struct trace_subtime *b = right;
    return a->nanoseconds != b->nanoseconds ? ORDER(b->nanoseconds, a->nanoseconds)
                                            : ORDER(a->name, b->name);
}

static void add_piece(struct subtime_layout *layout, size_t parent, struct trace_subtime time)
{
    layout->pieces[parent].room -= time.nanoseconds;
    layout->pieces[layout->count++] = (struct piece){time, parent, time.nanoseconds};
}

/*
 * Coq does not say which subtime lies within which. One stands beside the others while the span has
 * room for it. Otherwise it must overlap them, and goes into the first that has room, or into
 * several.
 */
static void place(struct subtime_layout *layout, struct trace_subtime time)
{
    const size_t count = layout->count;
    for (size_t i = 0; i < count && count < MOST_PIECES; i++) {
        if (layout->pieces[i].room >= time.nanoseconds) {
            add_piece(layout, i, time);
            return;
        }
    }
    for (size_t i = 0; i < count && layout->count < MOST_PIECES && time.nanoseconds > 0; i++) {
        const int64_t taken = MIN(layout->pieces[i].room, time.nanoseconds);
        if (taken == 0)
            continue;
        add_piece(layout, i, (struct trace_subtime){time.name, taken, time.calls});
        time.nanoseconds -= taken;
        time.calls = 0;
    }
}

static void send_pieces(struct subtime_layout *layout, struct parser *parser,
                        const struct ended_span *span)
{
    for (size_t i = 0; i < layout->count; i++)
        layout->pieces[i].room = layout->pieces[i].time.nanoseconds;
    for (size_t open = 0, next = 1; open > 0 || next < layout->count; next++) {
        if (next == layout->count) {
            TELL(parser, leave_detail, span->thread, span->end);
            next = open;
            open = layout->pieces[open].parent;
        } else if (layout->pieces[next].parent == open) {
            const struct trace_subtime time = layout->pieces[next].time;
            const struct detail_frame frame = {time.name, time.name, time.calls, time.nanoseconds,
                                               layout->pieces[open].room};
            TELL(parser, enter_detail, span->thread, &frame, span->end);
            layout->pieces[open].room -= time.nanoseconds;
            open = next;
        }
    }
}

static void send_own(struct list *own, int64_t self, struct parser *parser,
                     const struct ended_span *span)
{
    struct subtime_layout layout;
    layout.pieces[0] = (struct piece){.time.nanoseconds = self, .room = self};
    layout.count = 1;
    sort_array(own->items, own->count, sizeof *own->items, longest_first);
    /* Conversion calls none of the others, so it comes last. */
    for (int is_last = 0; is_last < 2; is_last++) {
        for (size_t i = 0; i < own->count; i++) {
            if (str_is(names_text(parser->names, own->items[i].name), "Conversion") == is_last)
                place(&layout, own->items[i]);
        }
    }
    send_pieces(&layout, parser, span);
}

void subtimes_send(struct subtimes *subtimes, struct inner_times *inner, struct parser *parser,
                   const struct ended_span *span)
{
    /* Only the counts are set, since this runs for every span. */
    struct list within;
    struct list own;
    within.count = own.count = 0;
    int64_t self = span->length;
    while (inner->count > 0 && inner->items[inner->count - 1].depth > span->depth) {
        const struct trace_subtime sum = inner->items[--inner->count].sum;
        if (sum.name == NO_NAME)
            self = MAX(self - sum.nanoseconds, 0);
        else
            within.items[within.count++] = sum;
    }

    for (size_t i = 0; i < span->subtime_count; i++) {
        const struct trace_subtime time = span->subtimes[i];
        TELL(parser, add_detail, span->thread, time.name, time.nanoseconds, time.calls);
        const bool has_events = time.name < subtimes->capacity && subtimes->has_events[time.name];
        struct trace_subtime *known = has_events ? NULL : entry_for(&within, time.name);
        /* Times have three digits, so only the counts tell a remainder from rounding. */
        if (!known || time.calls <= known->calls || time.nanoseconds < 0 || own.count == MOST_NAMES)
            continue;
        const int64_t rest = CLAMP(time.nanoseconds - known->nanoseconds, 0, self);
        own.items[own.count++] = (struct trace_subtime){time.name, rest, time.calls - known->calls};
        *known = time;
    }
    if (own.count > 0)
        send_own(&own, self, parser, span);

    RESERVE(subtimes->has_events, subtimes->capacity, (size_t)span->name + 1);
    subtimes->has_events[span->name] = true;
    if (span->depth == 0)
        return;
    add_inner_time(inner, span->depth, (struct trace_subtime){NO_NAME, span->length, 1});
    for (size_t i = 0; i < within.count; i++)
        add_inner_time(inner, span->depth, within.items[i]);
}

void subtimes_free(struct subtimes *subtimes)
{
    free(subtimes->has_events);
}
