#include "model/call_log.h"

enum { KIND_BITS = 3 };

void call_log_add(struct call_log *log, const struct call_event *event)
{
    struct spill_log *spill = &log->spill;
    spill_write_number(spill, (int64_t)event->thread << KIND_BITS | event->kind);
    if (event->kind == CALL_COST) {
        spill_write_number(spill, (int64_t)event->column);
        spill_write_number(spill, event->cost);
        return;
    }
    /* The difference may wrap, and reading wraps it back. */
    spill_write_number(spill, (int64_t)((uint64_t)event->time - (uint64_t)log->time));
    log->time = event->time;
    if (event->kind == CALL_LEAVE || event->kind == CALL_LEAVE_DETAIL)
        return;
    spill_write_number(spill, event->name);
    spill_write_number(spill, (int32_t)event->class);
    spill_write_number(spill, (int32_t)event->variant);
    if (event->kind == CALL_ENTER_DETAIL) {
        spill_write_number(spill, event->detail->calls);
        spill_write_number(spill, event->detail->part);
        spill_write_number(spill, event->detail->whole);
    }
}

bool call_log_is_whole(const struct call_log *log)
{
    return spill_length(&log->spill) < log->budget && !log->spill.error;
}

void call_log_free(struct call_log *log)
{
    spill_free(&log->spill);
    log->time = 0;
}

struct call_cursor call_log_start(const struct call_log *log, bool is_detailed)
{
    return (struct call_cursor){.reader = spill_reader_at(&log->spill, 0),
                                .is_detailed = is_detailed};
}

static void read_event(struct call_cursor *cursor, struct call_event *event)
{
    struct spill_reader *reader = &cursor->reader;
    const int64_t head = spill_read_number(reader);
    *event = (struct call_event){.kind = (enum call_kind)(head & ((1 << KIND_BITS) - 1)),
                                 .thread = (uint32_t)(head >> KIND_BITS),
                                 .time = cursor->time};
    if (event->kind == CALL_COST) {
        event->column = (size_t)spill_read_number(reader);
        event->cost = spill_read_number(reader);
        return;
    }
    event->time = cursor->time =
        (int64_t)((uint64_t)cursor->time + (uint64_t)spill_read_number(reader));
    if (event->kind == CALL_LEAVE || event->kind == CALL_LEAVE_DETAIL)
        return;
    event->name = (name_id)spill_read_number(reader);
    event->class = (name_id)spill_read_number(reader);
    event->variant = (uint32_t)spill_read_number(reader);
    if (event->kind == CALL_ENTER_DETAIL) {
        cursor->detail = (struct detail_frame){.name = event->name, .class = event->class};
        cursor->detail.calls = spill_read_number(reader);
        cursor->detail.part = spill_read_number(reader);
        cursor->detail.whole = spill_read_number(reader);
        event->detail = &cursor->detail;
    }
}

bool call_log_next(struct call_cursor *cursor, struct call_event *event)
{
    do {
        if (spill_reader_done(&cursor->reader))
            return false;
        read_event(cursor, event);
    } while (!cursor->is_detailed && event->kind >= CALL_ENTER_DETAIL);

    if (event->kind == CALL_LEAVE_DETAIL)
        event->kind = CALL_LEAVE;
    if (!cursor->is_detailed && event->variant != 0)
        event->name = event->variant - 1;
    return true;
}
