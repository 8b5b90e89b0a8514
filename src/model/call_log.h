/* The enters, leaves and costs of a timed call profile, in order, in a spill log. */
#ifndef HEAPTOP_MODEL_CALL_LOG_H
#define HEAPTOP_MODEL_CALL_LOG_H

#include "base/paths.h"
#include "base/spill.h"
#include "format/sink.h"

/*
 * A frame is recorded under its name in detail. The variant of its path says what becomes of it
 * under --group none: zero if it stays as it is, ONLY_IN_DETAIL, or its plain name plus one.
 */
#define ONLY_IN_DETAIL UINT32_MAX

/* NO_NAME for a frame that exists only in detail. */
static inline name_id plain_name_of(struct path path)
{
    return path.variant == 0                ? path.name
           : path.variant == ONLY_IN_DETAIL ? NO_NAME
                                            : path.variant - 1;
}

/* As the sink's calls. */
enum call_kind {
    CALL_ENTER,
    CALL_LEAVE,
    CALL_COST,
    CALL_ENTER_DETAIL,
    CALL_LEAVE_DETAIL,
};

struct call_event {
    enum call_kind kind;
    uint32_t thread;
    int64_t time; /* nanoseconds; a cost has that of the event before it */
    name_id name;
    name_id class;
    uint32_t variant; /* of the frame's path */
    size_t column;
    int64_t cost;
    const struct detail_frame *detail; /* of CALL_ENTER_DETAIL; a cursor's lives until the next */
};

/* Set `budget` and zero the rest. */
struct call_log {
    uint64_t budget; /* bytes; zero keeps no log */
    struct spill_log spill;
    int64_t time;
};

struct call_cursor {
    struct spill_reader reader;
    int64_t time;
    bool is_detailed;
    struct detail_frame detail;
};

/* Only while it is whole. */
void call_log_add(struct call_log *log, const struct call_event *event);
bool call_log_is_whole(const struct call_log *log);
void call_log_free(struct call_log *log);

/* Without detail, frames have their plain names. With it, CALL_LEAVE_DETAIL becomes CALL_LEAVE. */
struct call_cursor call_log_start(const struct call_log *log, bool is_detailed);
bool call_log_next(struct call_cursor *cursor, struct call_event *event);

#endif
