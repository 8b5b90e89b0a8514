#include "base/pattern.h"

#include <stdlib.h>

_Static_assert(MAX_PATTERN_REPEAT == 255 && MAX_PATTERN_BYTES == 1024, "messages name them");

/* regcomp expands repeats, so nested ones multiply; back-references take exponential time. */
static const char *reason_to_refuse(const char *source)
{
    size_t copies = 1;
    for (const char *at = source; *at; at++) {
        if (*at == '\\' && at[1]) {
            if (is_digit(*++at))
                return "back-references are not supported";
        } else if (*at == '+' && at > source && strchr(")+*?}", at[-1])) {
            copies *= 2;
        } else if (*at == '{') {
            char *end;
            const unsigned long low = strtoul(at + 1, &end, 10);
            const unsigned long high = *end == ',' ? strtoul(end + 1, NULL, 10) : low;
            if (at > source && strchr(")+*?}", at[-1]))
                copies *= CLAMP(MAX(low, high), 1, (unsigned long)MAX_PATTERN_EXPANSION);
            if (MAX(low, high) > MAX_PATTERN_REPEAT)
                return "a repeat count is above 255";
        }
        if (copies > 1 && copies * strlen(source) > MAX_PATTERN_EXPANSION)
            return "it nests too many repeats";
    }
    return strlen(source) > MAX_PATTERN_BYTES ? "it is longer than 1024 bytes" : NULL;
}

bool pattern_compile(struct pattern *pattern, struct str source, int flags, struct buffer *error)
{
    struct pattern made = {str_copy(source), xcalloc(1, sizeof *made.compiled)};
    char explanation[128];
    const char *fault = reason_to_refuse(made.source);
    const int code = fault ? 0 : regcomp(made.compiled, made.source, REG_EXTENDED | flags);
    if (code != 0) {
        regerror(code, made.compiled, explanation, sizeof explanation);
        fault = explanation;
    }
    if (fault) {
        free(made.source);
        free(made.compiled);
        return fail(error, "bad regular expression: %s", fault);
    }
    pattern_free(pattern);
    *pattern = made;
    return true;
}

bool pattern_match(const struct pattern *pattern, struct str text, struct str *groups,
                   size_t group_count)
{
    regmatch_t found[MAX_PATTERN_GROUPS];
    char *terminated = str_copy(text);
    const bool matches = regexec(pattern->compiled, terminated, group_count, found, 0) == 0;
    free(terminated);
    for (size_t i = 0; matches && i < group_count; i++)
        groups[i] = found[i].rm_so < 0
                        ? STR("")
                        : str_between(text.at + found[i].rm_so, text.at + found[i].rm_eo);
    return matches;
}

void pattern_free(struct pattern *pattern)
{
    if (pattern->compiled)
        regfree(pattern->compiled);
    free(pattern->compiled);
    free(pattern->source);
    *pattern = (struct pattern){0};
}
