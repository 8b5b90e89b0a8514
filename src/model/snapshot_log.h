/* Every snapshot of a run, in a spill log. Their kinds are not here, but in a column. */
#ifndef HEAPTOP_MODEL_SNAPSHOT_LOG_H
#define HEAPTOP_MODEL_SNAPSHOT_LOG_H
#include "base/spill.h"
#include "graph/snapshot.h"

#define NO_SNAPSHOT SIZE_MAX

struct snapshot_mark {
    double time;
    uint64_t offset;
    int64_t unread;
};

/* Zero it, and set up its paths. */
struct snapshot_log {
    struct owner_paths paths;
    struct spill_log spill;
    struct snapshot_mark *marks; /* by time */
    size_t count;
    size_t capacity;
    struct spill_log latest; /* takes over when the log is full, and holds one snapshot */
    bool is_full;
    uint64_t revision;
};

void snapshot_log_add(struct snapshot_log *log, const struct snapshot *snapshot);
/* Keeps the paths. */
void snapshot_log_clear(struct snapshot_log *log);
void snapshot_log_free(struct snapshot_log *log);

/* The last one at or before the time, or NO_SNAPSHOT. */
size_t snapshot_log_until(const struct snapshot_log *log, double time);
/* The first one at or after the time, or NO_SNAPSHOT. */
size_t snapshot_log_from(const struct snapshot_log *log, double time);
/* It is linked. The caller frees it. */
struct snapshot snapshot_log_read(const struct snapshot_log *log, size_t index);

#endif
