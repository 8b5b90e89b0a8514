/* Which bands or frames a word of the command line means. */
#ifndef HEAPTOP_MODEL_MATCH_H
#define HEAPTOP_MODEL_MATCH_H

#include "model/frames.h"
#include "model/series.h"

/*
 * Sets marks[i] if the name ids[i] matches, and returns how many do. Other marks are left. If `ids`
 * is NULL, the first `count` names are tried.
 */
size_t match_names(const char *word, const struct names *names, const name_id *ids, size_t count,
                   bool *marks);
/* These two mark bands and frames by their indexes. */
size_t match_bands(const char *word, const struct series *series, bool *marks);
size_t match_frames(const char *word, const struct names *names, const struct frames *frames,
                    bool *marks);
/* A piece that every name matching the word contains. */
struct str match_core(const char *word);

#endif
