/* The parts of the JSON summary that come from snapshots. */
#ifndef HEAPTOP_EXPORT_JSON_SNAPSHOT_H
#define HEAPTOP_EXPORT_JSON_SNAPSHOT_H
#include "export/json_writer.h"
#include "query/query.h"

/* "snapshot", "owners" and "threads", if the range has a snapshot. */
void json_add_snapshot(struct json_writer *json, struct query *query);
/* "paths", if the baseline has a snapshot too. */
void json_add_path_changes(struct json_writer *json, struct query *query);
/* An array of the steps from a root to this one. */
void json_add_path(struct json_writer *json, const char *key, const struct owner_paths *paths,
                   uint32_t step);

#endif
