/* POSIX extended regular expressions, with a guard against those that compile to gigabytes. */
#ifndef HEAPTOP_BASE_PATTERN_H
#define HEAPTOP_BASE_PATTERN_H

#include <regex.h>

#include "base/bounds.h"
#include "base/buffer.h"

/* A zeroed pattern is unset. */
struct pattern {
    char *source;
    regex_t *compiled;
};

/* `flags` adds to REG_EXTENDED. On failure the pattern is left as it was. */
bool pattern_compile(struct pattern *pattern, struct str source, int flags, struct buffer *error);
/* `groups` may be NULL; groups[0] is the whole match, and one that took no part is empty. */
bool pattern_match(const struct pattern *pattern, struct str text, struct str *groups,
                   size_t group_count);
void pattern_free(struct pattern *pattern);

#endif
