/* The enters, leaves and costs of a timed call profile, in order, in a spill log. */
#ifndef HEAPTOP_MODEL_CALL_LOG_H
#define HEAPTOP_MODEL_CALL_LOG_H

#include "base/names.h"
#include "base/spill.h"

struct call_event {
    enum { CALL_ENTER, CALL_LEAVE, CALL_COST } kind;
    uint32_t thread;
    int64_t time; /* nanoseconds; a cost has that of the event before it */
    name_id name;
    name_id class;
    size_t column;
    int64_t cost;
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
};

/* Only while it is whole. */
void call_log_add(struct call_log *log, const struct call_event *event);
bool call_log_is_whole(const struct call_log *log);
void call_log_free(struct call_log *log);

struct call_cursor call_log_start(const struct call_log *log);
bool call_log_next(struct call_cursor *cursor, struct call_event *event);

#endif
