#include "watch/compiler_files.h"

#include <stdlib.h>

#include "input/tail.h"

struct stat *compiler_files_before(const struct compiler_plan *plan)
{
    struct stat *before = xcalloc(plan->files.count, sizeof *before);
    for (size_t i = 0; i < plan->files.count; i++)
        stat(plan->files.items[i], &before[i]);
    return before;
}

/* When clang links, the trace of a.cpp is named after a temporary object, as in a-8be583.json. */
static void add_private_trace(struct found_files *traces, const struct found_file *file)
{
    enum { RANDOM_DIGITS = 6 };
    struct str stem = str_of(file->label);
    if (!str_take_end(&stem, ".json"))
        return;
    const char *dash = str_find_last(stem, '-');
    if (dash && dash + 1 + RANDOM_DIGITS == str_end(stem) &&
        strspn(dash + 1, "0123456789abcdef") == RANDOM_DIGITS)
        stem = str_between(stem.at, dash);
    char *label = xformat("%.*s.json", STR_ARG(stem));
    found_files_add(traces, file->path, str_of(label), true);
    free(label);
}

struct found_files compiler_files_written(const struct compiler_plan *plan,
                                          const struct stat *before)
{
    struct found_files traces = {0};
    struct stat status;
    for (size_t i = 0; i < plan->files.count; i++) {
        const char *path = plan->files.items[i];
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            !same_content(&status, &before[i]))
            found_files_add(&traces, path, str_of(path), true);
    }
    if (plan->directory) {
        struct found_files private = search_files(&plan->directory, 1);
        for (size_t i = 0; i < private.count; i++)
            add_private_trace(&traces, &private.items[i]);
        found_files_free(&private);
    }
    return traces;
}

static size_t shared_directories(const char *here, const char *path)
{
    size_t shared = 0;
    for (size_t i = 0; here[i] && here[i] == path[i]; i++)
        shared = here[i] == '/' ? i + 1 : shared;
    return shared;
}

char *path_from(const char *directory, const char *path)
{
    char *real = realpath(path, NULL);
    char *start = realpath(directory, NULL);
    char *here = xformat("%s/", start ? start : "");
    const size_t shared = real ? shared_directories(here, real) : 0;
    struct buffer text = {0};
    for (const char *rest = here + shared; shared > 1 && *rest; rest++)
        buffer_add(&text, *rest == '/' ? STR("../") : STR(""));
    buffer_add(&text, str_of(shared > 1 ? real + shared : real ? real : path));
    free(real);
    free(start);
    free(here);
    return text.bytes;
}
