#include "watch/feed/prof_beside.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "model/whole_stacks.h"

void prof_beside_expect(struct prof_beside *beside, const char *profile_path)
{
    static const char *const endings[] = {".hp", ".hp.gz", ".hp.xz", ".hp.zst"};
    struct str stem = str_of(profile_path);
    for (size_t i = 0; i < COUNT_OF(endings) && !beside->path; i++) {
        if (str_take_end(&stem, endings[i]))
            beside->path = xformat("%.*s.prof", STR_ARG(stem));
    }
}

/* A line without its end is still being written, or too long to be a row. */
static void read_lines(FILE *file, struct stack_finder *finder)
{
    char *text = xresize(NULL, MAX_LINE_BYTES, 1);
    while (fgets(text, MAX_LINE_BYTES, file)) {
        struct str line = str_of(text);
        if (!str_take_end(&line, "\n"))
            break;
        str_take_end(&line, "\r");
        if (!stack_finder_take(finder, line))
            break;
    }
    free(text);
}

void prof_beside_look(struct prof_beside *beside, struct profile *profile)
{
    struct run *run = profile_run(profile);
    struct stat status;
    if (!beside->path || !run->spec.date.text[0] || stat(beside->path, &status) != 0 ||
        !S_ISREG(status.st_mode) || (run->id == beside->run_id && status.st_size == beside->size))
        return;
    beside->run_id = run->id;
    beside->size = status.st_size;
    const int fd = open(beside->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    FILE *file = fd >= 0 ? fdopen(fd, "r") : NULL;
    if (!file) {
        if (fd >= 0)
            close(fd);
        return;
    }
    struct stack_finder *finder = stack_finder_new(run);
    if (finder)
        read_lines(file, finder);
    fclose(file);
    const char *mismatch = finder ? stack_finder_finish(finder) : NULL;
    if (mismatch)
        run_format_note(run, NOTE_HINT, "%.*s is of another run, so its stacks are not used: %s.",
                        STR_ARG(path_base_name(beside->path)), mismatch);
    profile->revision++;
}
