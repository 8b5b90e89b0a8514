#include "model/call_log.h"

void call_log_add(struct call_log *log, const struct call_event *event)
{
    struct spill_log *spill = &log->spill;
    spill_write_number(spill, (int64_t)event->thread << 2 | event->kind);
    if (event->kind == CALL_COST) {
        spill_write_number(spill, (int64_t)event->column);
        spill_write_number(spill, event->cost);
        return;
    }
    /* The difference may wrap, and reading wraps it back. */
    spill_write_number(spill, (int64_t)((uint64_t)event->time - (uint64_t)log->time));
    log->time = event->time;
    if (event->kind == CALL_ENTER) {
        spill_write_number(spill, event->name);
        spill_write_number(spill, (int32_t)event->class);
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

struct call_cursor call_log_start(const struct call_log *log)
{
    return (struct call_cursor){.reader = spill_reader_at(&log->spill, 0)};
}

bool call_log_next(struct call_cursor *cursor, struct call_event *event)
{
    struct spill_reader *reader = &cursor->reader;
    if (spill_reader_done(reader))
        return false;
    const int64_t head = spill_read_number(reader);
    *event = (struct call_event){.kind = head & 3, .thread = (uint32_t)(head >> 2)};
    if (event->kind == CALL_COST) {
        event->column = (size_t)spill_read_number(reader);
        event->cost = spill_read_number(reader);
    } else {
        cursor->time = (int64_t)((uint64_t)cursor->time + (uint64_t)spill_read_number(reader));
    }
    event->time = cursor->time;
    if (event->kind == CALL_ENTER) {
        event->name = (name_id)spill_read_number(reader);
        event->class = (name_id)spill_read_number(reader);
    }
    return true;
}
