#include "model/snapshot_log.h"

#include <stdlib.h>

#include "base/bounds.h"

static void write_numbers(struct spill_log *spill, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        spill_write_number(spill, numbers[i]);
}

#define WRITE_NUMBERS(spill, ...)                                                                  \
    write_numbers(spill, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__})))

static void write_snapshot(struct spill_log *spill, const struct snapshot *snapshot)
{
    spill_write(spill, &snapshot->paused, sizeof snapshot->paused);
    write_numbers(spill, snapshot->account, ACCOUNT_PARTS);
    WRITE_NUMBERS(spill, (int64_t)snapshot->holding_count, (int64_t)snapshot->thread_count,
                  (int64_t)snapshot->other_count);
    for (size_t i = 0; i < snapshot->holding_count; i++) {
        const struct holding *at = &snapshot->holdings[i];
        WRITE_NUMBERS(spill, at->step, at->owner, at->own.bytes, at->own.objects, at->own.shared,
                      at->own.slack, at->own.viewed);
    }
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread_group *at = &snapshot->threads[i];
        WRITE_NUMBERS(spill, at->root, at->function, at->stack, at->state, at->label, at->count,
                      at->retained);
    }
    for (size_t i = 0; i < snapshot->other_count; i++) {
        const struct other_path *at = &snapshot->others[i];
        WRITE_NUMBERS(spill, at->step, at->other, at->bytes);
    }
}

/* A log that could not be written has lost what was in it. */
void snapshot_log_add(struct snapshot_log *log, const struct snapshot *snapshot)
{
    const double time =
        log->count > 0 ? MAX(snapshot->time, log->marks[log->count - 1].time) : snapshot->time;
    const uint64_t offset = spill_length(&log->spill);
    log->count -= log->is_full;
    if (!log->is_full)
        write_snapshot(&log->spill, snapshot);
    log->is_full = log->is_full || offset > MAX_STREAM_JOURNAL_BYTES || log->spill.error != 0;
    if (log->spill.error != 0)
        log->count = 0;
    if (log->is_full) {
        spill_free(&log->latest);
        write_snapshot(&log->latest, snapshot);
    }
    RESERVE(log->marks, log->capacity, log->count + 1);
    log->marks[log->count++] = (struct snapshot_mark){time, offset, snapshot->unread};
    log->revision++;
}

void snapshot_log_clear(struct snapshot_log *log)
{
    spill_free(&log->spill);
    spill_free(&log->latest);
    free(log->marks);
    *log = (struct snapshot_log){.paths = log->paths, .revision = log->revision + 1};
}

void snapshot_log_free(struct snapshot_log *log)
{
    snapshot_log_clear(log);
    owner_paths_free(&log->paths);
}

static size_t count_before(const struct snapshot_log *log, double time, bool includes_time)
{
    size_t low = 0;
    for (size_t high = log->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (log->marks[middle].time < time || (includes_time && log->marks[middle].time == time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t snapshot_log_until(const struct snapshot_log *log, double time)
{
    const size_t count = count_before(log, time, true);
    return count > 0 ? count - 1 : NO_SNAPSHOT;
}

size_t snapshot_log_from(const struct snapshot_log *log, double time)
{
    const size_t count = count_before(log, time, false);
    return count < log->count ? count : NO_SNAPSHOT;
}

static void read_numbers(struct spill_reader *reader, int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = spill_read_number(reader);
}

struct snapshot snapshot_log_read(const struct snapshot_log *log, size_t index)
{
    const struct snapshot_mark mark = log->marks[index];
    struct spill_reader reader = log->is_full && index + 1 == log->count
                                     ? spill_reader_at(&log->latest, 0)
                                     : spill_reader_at(&log->spill, mark.offset);
    struct snapshot snapshot = {.time = mark.time, .unread = mark.unread};
    int64_t counts[3];
    int64_t n[7];
    spill_read(&reader, &snapshot.paused, sizeof snapshot.paused);
    read_numbers(&reader, snapshot.account, ACCOUNT_PARTS);
    read_numbers(&reader, counts, COUNT_OF(counts));
    for (int64_t i = 0; i < counts[0]; i++) {
        read_numbers(&reader, n, 7);
        snapshot_add_holding(
            &snapshot,
            (struct holding){(uint32_t)n[0], (name_id)n[1], {n[2], n[3], n[4], n[5], n[6]}});
    }
    for (int64_t i = 0; i < counts[1]; i++) {
        read_numbers(&reader, n, 7);
        snapshot_add_threads(&snapshot,
                             (struct thread_group){(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2],
                                                   (uint32_t)n[3], (name_id)n[4], n[5], n[6]});
    }
    for (int64_t i = 0; i < counts[2]; i++) {
        read_numbers(&reader, n, 3);
        snapshot_add_other(&snapshot, (struct other_path){(uint32_t)n[0], (uint32_t)n[1], n[2]});
    }
    spill_reader_free(&reader);
    snapshot_link(&snapshot, &log->paths);
    return snapshot;
}
