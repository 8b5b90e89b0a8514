#include "model/call_log.h"

void call_log_add(struct call_log *log, const struct call_event *event)
{
    struct tape *tape = &log->tape;
    if (!call_log_is_whole(log))
        return;
    tape_write_number(tape, (int64_t)event->thread << 2 | event->kind);
    if (event->kind == CALL_COST) {
        tape_write_number(tape, (int64_t)event->column);
        tape_write_number(tape, event->cost);
        return;
    }
    /* The difference may wrap, and reading wraps it back. */
    tape_write_number(tape, (int64_t)((uint64_t)event->time - (uint64_t)log->time));
    log->time = event->time;
    if (event->kind == CALL_ENTER) {
        tape_write_number(tape, event->name);
        tape_write_number(tape, (int32_t)event->class);
    }
}

bool call_log_is_whole(const struct call_log *log)
{
    return tape_length(&log->tape) < log->budget && !log->tape.error;
}

void call_log_free(struct call_log *log)
{
    tape_free(&log->tape);
    log->time = 0;
}

struct call_cursor call_log_start(const struct call_log *log)
{
    return (struct call_cursor){.reader = tape_reader_at(&log->tape, 0)};
}

bool call_log_next(struct call_cursor *cursor, struct call_event *event)
{
    struct tape_reader *reader = &cursor->reader;
    if (tape_reader_done(reader))
        return false;
    const int64_t head = tape_read_number(reader);
    *event = (struct call_event){.kind = head & 3, .thread = (uint32_t)(head >> 2)};
    if (event->kind == CALL_COST) {
        event->column = (size_t)tape_read_number(reader);
        event->cost = tape_read_number(reader);
    } else {
        cursor->time = (int64_t)((uint64_t)cursor->time + (uint64_t)tape_read_number(reader));
    }
    event->time = cursor->time;
    if (event->kind == CALL_ENTER) {
        event->name = (name_id)tape_read_number(reader);
        event->class = (name_id)tape_read_number(reader);
    }
    return true;
}
