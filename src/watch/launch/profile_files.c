#include "watch/launch/profile_files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/launch/mode.h"

/* Another heaptop holds the directory for milliseconds, unless it was suspended just then. */
static const double lock_patience = 5;
/* A runtime opens its profile as it starts. Older processes are looked at this often. */
static const double young_seconds = 2;
static const double old_look_seconds = 5;

/*
 * The runtime always writes PROGRAM.hp, so two launches in one directory would share it. They take
 * turns to start: the later one moves the earlier one's file aside, and each stays with its own.
 */
static void take_turn(struct profile_files *files)
{
    files->directory = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    files->holds_directory = files->directory >= 0;
    for (const double end = clock_now() + lock_patience;
         files->holds_directory && flock(files->directory, LOCK_EX | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK && clock_now() < end;)
        sleep_seconds(0.01);
}

bool profile_files_foresee(struct profile_files *files, struct launch *launch, struct buffer *error)
{
    const struct run_plan *plan = &launch->plan;
    const struct source_options fresh = {.waits = true,
                                         .only_fresh = true,
                                         .keeps_file = plan->has_census,
                                         .record = launch->record};
    files->record = launch->record;
    if (plan->has_census)
        take_turn(files);
    for (size_t i = 0; i < MIN(plan->files.count, COUNT_OF(files->foreseen)); i++) {
        const char *path = plan->files.items[i];
        move_aside(path);
        struct source *source = source_open(path, fresh, error);
        if (!source)
            return fail(error, "%s: %s", path, buffer_text(error));
        struct feed *feed = launch_add_feed(launch, source, launch->options.reading, plan->format);
        prof_beside_expect(&feed->prof_beside, path);
        files->foreseen[files->foreseen_count++] = feed;
    }
    return true;
}

void profile_files_release(struct profile_files *files)
{
    for (size_t i = 0; i < files->foreseen_count; i++) {
        if (files->foreseen[i] != files->open)
            feed_finish(files->foreseen[i]);
    }
    files->foreseen_count = 0;
    if (files->holds_directory)
        close(files->directory);
    files->holds_directory = false;
}

void profile_files_attend(struct profile_files *files)
{
    for (size_t i = 0; i < files->foreseen_count; i++) {
        if (source_kind(files->foreseen[i]->source) != SOURCE_ABSENT) {
            files->open = files->foreseen[i];
            profile_files_release(files);
        }
    }
}

static const char *format_of(struct str name)
{
    return str_ends(name, ".hp")         ? "hp"
           : str_ends(name, ".eventlog") ? "eventlog"
           : str_is(name, "memory.log")  ? "memlog"
                                         : NULL;
}

static bool is_profile(struct str name)
{
    return format_of(name) != NULL;
}

/* The runtime writes a .hp at once, and an eventlog only when a buffer is full. */
static bool is_heap_profile(struct str name)
{
    return str_ends(name, ".hp");
}

static bool is_worth_a_look(const struct profile_files *files, const struct process *process)
{
    const double now = clock_now();
    return program_role(process->program) != PROGRAM_BUILD_TOOL &&
           (now - process->seen_since < young_seconds || now >= files->next_look);
}

/* One at a time: when its writer has ended, the next program's starts a new run. */
void profile_files_pick_up(struct profile_files *files, struct launch *launch)
{
    const struct process_tree *tree = &launch->monitor->tree;
    if (files->open && (files->writer == 0 || process_tree_find(tree, files->writer)))
        return;
    struct buffer name = {0};
    int fd = -1;
    for (size_t i = 0; i < tree->count && fd < 0; i++) {
        const pid_t pid = tree->items[i].pid;
        if (!is_worth_a_look(files, &tree->items[i]))
            continue;
        fd = process_open_written_file(pid, is_heap_profile, &name);
        fd = fd >= 0 ? fd : process_open_written_file(pid, is_profile, &name);
        files->writer = fd >= 0 ? pid : files->writer;
    }
    if (clock_now() >= files->next_look)
        files->next_look = clock_now() + old_look_seconds;
    if (fd >= 0) {
        if (files->open) {
            feed_pump(files->open, INFINITY);
            feed_finish(files->open);
        }
        profile_files_release(files);
        files->open =
            launch_add_feed(launch, source_from_descriptor(fd, files->record),
                            launch->options.reading, format_of(path_base_name(buffer_text(&name))));
        prof_beside_expect(&files->open->prof_beside, buffer_text(&name));
    }
    buffer_free(&name);
}
