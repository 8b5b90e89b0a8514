/* Which bands or frames a word of the command line means. */
#ifndef HEAPTOP_MODEL_MATCH_H
#define HEAPTOP_MODEL_MATCH_H

#include "model/series.h"

/* Sets marks[i] for the names that match, and returns how many do. Other marks are left. */
size_t match_names(const char *word, const struct names *names, const name_id *ids, size_t count,
                   bool *marks);
/* The same by band. */
size_t match_bands(const char *word, const struct series *series, bool *marks);
/* A piece that every name matching the word contains. */
struct str match_core(const char *word);

#endif
