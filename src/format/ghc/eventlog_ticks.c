/* The time profile in an eventlog: each tick is a stretch of time in one cost-centre stack. */
#include <stdlib.h>

#include "format/ghc/eventlog.h"

enum {
    DEEPEST_STACK = 255, /* the runtime drops the callers beyond it */
    ID_BYTES = 4,
    MOST_CAPABILITIES = 4096,
};

struct capability {
    int64_t end;  /* of its last tick */
    size_t depth; /* of the open frames */
    name_id open[DEEPEST_STACK + 2];
};

struct ticks {
    struct census_reader *census;
    int64_t length; /* in nanoseconds */
    bool has_column;
    struct capability *capabilities;
    size_t capability_capacity;

    struct centre_places places;
    struct names ids; /* their bytes; they number the frames */
    struct centre_frame *frames;
    size_t frame_capacity;
};

struct ticks *ticks_new(struct census_reader *census)
{
    struct ticks *ticks = xcalloc(1, sizeof *ticks);
    ticks->census = census;
    return ticks;
}

void ticks_free(struct ticks *ticks)
{
    if (!ticks)
        return;
    free(ticks->capabilities);
    centre_places_free(&ticks->places);
    names_free(&ticks->ids);
    free(ticks->frames);
    free(ticks);
}

static struct centre_frame frame_of_id(struct ticks *ticks, struct parser *parser, struct str id)
{
    name_id known = names_find(&ticks->ids, id);
    if (known != NO_NAME)
        return ticks->frames[known];
    struct cost_centre centre;
    struct centre_frame frame;
    if (census_reader_cost_centre(ticks->census, id, &centre)) {
        frame = cost_centre_frame(&ticks->places, parser, &centre);
    } else {
        parser_note(parser, NOTE_HINT, "A tick names a cost centre that the log does not define.");
        return (struct centre_frame){parser_frame(parser, STR("(undefined)")), NO_NAME};
    }
    known = names_intern(&ticks->ids, id);
    RESERVE(ticks->frames, ticks->frame_capacity, (size_t)known + 1);
    return ticks->frames[known] = frame;
}

/* Outermost first. The runtime leaves MAIN out, and a .prof has it. */
static size_t read_stack(struct ticks *ticks, struct parser *parser, struct str ids,
                         struct centre_frame stack[DEEPEST_STACK + 2])
{
    const size_t first_name = parser->names->count;
    const name_id root = parser_frame(parser, STR("MAIN"));
    size_t depth = 0;
    stack[depth++] = (struct centre_frame){root, root};
    if (ids.length / ID_BYTES == DEEPEST_STACK)
        stack[depth++] = (struct centre_frame){parser_frame(parser, STR(CUT_FRAME)), NO_NAME};
    for (; ids.length > 0; ids.length -= ID_BYTES)
        stack[depth++] = frame_of_id(ticks, parser, str_from(ids, ids.length - ID_BYTES));
    census_reader_ignore_names(ticks->census, first_name, parser->names->count);
    return depth;
}

static void leave_frames(struct ticks *ticks, struct parser *parser, uint32_t number, size_t depth)
{
    struct capability *capability = &ticks->capabilities[number];
    for (; capability->depth > depth; capability->depth--)
        TELL(parser, leave, number, capability->end);
}

/*
 * The timer jitters, and makes up for a delay with a burst. So a tick follows on from the one
 * before unless a whole one is missing, and every tick has the same length, as in a .prof.
 */
static void add_tick(struct ticks *ticks, struct parser *parser, uint32_t number, int64_t time,
                     struct str ids)
{
    RESERVE(ticks->capabilities, ticks->capability_capacity, (size_t)number + 1);
    struct capability *capability = &ticks->capabilities[number];
    if (capability->end == 0)
        TELL(parser, name_thread, number, str_of(label_printf("capability %u", number).text));
    if (time - capability->end >= 2 * ticks->length) {
        leave_frames(ticks, parser, number, 0);
        capability->end = time - ticks->length;
    }

    struct centre_frame stack[DEEPEST_STACK + 2];
    const size_t depth = read_stack(ticks, parser, ids, stack);
    size_t shared = 0;
    while (shared < depth && shared < capability->depth &&
           capability->open[shared] == stack[shared].name)
        shared++;
    leave_frames(ticks, parser, number, shared);
    for (; capability->depth < depth; capability->depth++) {
        const struct centre_frame frame = stack[capability->depth];
        capability->open[capability->depth] = frame.name;
        TELL(parser, enter, number, frame.name, frame.module, capability->end);
    }
    capability->end = add_saturating(capability->end, ticks->length);
}

void ticks_take(struct ticks *ticks, struct parser *parser, const struct event *event)
{
    static const struct column_spec column = {"time", UNIT_MICROSECONDS, .kind = COLUMN_CLOCK};
    static const uint64_t latest = UINT64_C(1) << 56;
    struct str payload = event->payload;
    if (event->id == EVENT_TICKS_BEGIN) {
        const uint64_t length = take_number(&payload, 8);
        ticks->length = length < latest ? (int64_t)length : 0;
        return;
    }
    const uint64_t number = take_number(&payload, 4);
    take_number(&payload, 8); /* counts the ticks */
    const bool has_depth = payload.length > 0;
    const size_t id_bytes = ID_BYTES * (size_t)take_number(&payload, 1);
    if (ticks->length == 0 || !has_depth || payload.length < id_bytes ||
        number >= MOST_CAPABILITIES || event->time >= latest) {
        parser_note(parser, NOTE_SKIPPED, "%s",
                    ticks->length == 0 ? "a tick of unknown length" : "a damaged tick");
        return;
    }
    if (!ticks->has_column)
        TELL(parser, define_column, EVENTLOG_TIME, &column);
    ticks->has_column = true;
    add_tick(ticks, parser, (uint32_t)number, (int64_t)event->time, str_head(payload, id_bytes));
}

void ticks_end(struct ticks *ticks, struct parser *parser)
{
    for (uint32_t number = 0; number < ticks->capability_capacity; number++)
        leave_frames(ticks, parser, number, 0);
}
