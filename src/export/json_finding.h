/* Findings in JSON, and the parts of one that the rest of a summary has too. */
#ifndef HEAPTOP_EXPORT_JSON_FINDING_H
#define HEAPTOP_EXPORT_JSON_FINDING_H
#include "export/json_writer.h"
#include "query/query.h"

/* An object without a key. */
void json_add_finding(struct json_writer *json, const struct query *query,
                      const struct finding *finding);
/* The key "findings", with those of every process. */
void json_add_findings(struct json_writer *json, struct query *query);

/* For fits and estimates, which carry rounding noise in their last digits. */
struct label json_rounded(double number, int digits);
void json_text_if_known(struct json_writer *json, const char *key, struct str text);
/* The key "where". */
void json_add_place(struct json_writer *json, const struct source_place *place);
void json_add_clock(struct json_writer *json, const char *key, const struct run *run,
                    struct shown_rate rate);

#endif
