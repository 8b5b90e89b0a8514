/* The part of a process's recording that holds its snapshots. */
#ifndef HEAPTOP_FORMAT_MEMORY_SNAPSHOT_RECORDS_H
#define HEAPTOP_FORMAT_MEMORY_SNAPSHOT_RECORDS_H
#include "format/parser.h"

enum {
    LIVE,
    THREADS,
    ACCOUNT,
    LIVE_OBJECTS,
    LIVE_SLACK,
    LIVE_KINDS,
    LIVE_KIND_OBJECTS,
    LIVE_BOUND,
    SNAPSHOT_COLUMNS
};

struct known_step {
    uint32_t number; /* among the run's paths */
    uint32_t depth;
    struct holding holding;
};

struct known_text {
    name_id name; /* among the run's paths */
    struct kind_total kind;
};

/* Set the first member and zero the rest. The arrays are by the recording's own numbers. */
struct snapshot_records {
    size_t first_column;
    struct known_text *texts;
    size_t text_count;
    size_t text_capacity;
    struct known_step *steps;
    size_t step_count;
    size_t step_capacity;

    bool is_open;
    struct snapshot snapshot; /* that is being read */
};

void snapshot_records_define_columns(struct snapshot_records *records, struct parser *parser);
/* False if the line is malformed, or of another kind. */
bool snapshot_records_read(struct snapshot_records *records, struct parser *parser,
                           struct str keyword, struct str line);
/* Sends the snapshot that is open. */
void snapshot_records_end(struct snapshot_records *records, struct parser *parser);
/* The next snapshot builds on none. */
void snapshot_records_start_afresh(struct snapshot_records *records);
void snapshot_records_free(struct snapshot_records *records);

#endif
