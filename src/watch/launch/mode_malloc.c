/* --malloc: the program runs under heaptrack. */
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "input/tail.h"
#include "watch/cargo.h"
#include "watch/launch/mode.h"

/* After the program's end, heaptrack may still be loading the symbols of a large one. */
static const double symbol_seconds = 60;
/* The same while a process that the program left behind may be keeping heaptrack's FIFO open. */
static const double stray_seconds = 10;

struct malloc_heap {
    struct heaptrack_setup heaptrack;
    struct feed *feed; /* borrowed */
    bool has_warned_of_exec;
    struct words cargo_command; /* empty unless Cargo starts the programs */
    bool is_built;              /* the first of those has begun */
};

/* A run has one profile, which is now heaptrack's. So a GHC heap is counted from outside. */
static enum mode_answer prepare(struct launch *launch, struct buffer *error)
{
    struct malloc_heap *heap = launch->state;
    if (!launch->options.tracks_malloc)
        return MODE_DECLINES;
    launch->takes_census = launch->profile_has_record = true;
    const char *refusal = NULL;
    if (str_is(path_base_name(launch->path), "cargo")) {
        launch->is_build_tool = heap->heaptrack.takes_turns = true;
        if (!cargo_find_run(launch->options.command))
            refusal = "only cargo run, cargo test and cargo bench start a program to record";
    } else {
        refusal = launch->is_build_tool ? "heaptrack does not follow what a process starts; build "
                                          "the program first, and name it"
                                        : heaptrack_refusal(launch->path);
    }
    if (!heaptrack_find(&heap->heaptrack, error))
        fail(error, "--malloc: %s", buffer_text(error));
    else if (refusal)
        fail(error, "--malloc: %s: %s", launch->path, refusal);
    else
        return MODE_ACCEPTS;
    return MODE_FAILS;
}

static bool connect(struct launch *launch, struct child_setup *setup, struct buffer *error)
{
    struct malloc_heap *heap = launch->state;
    const int fd = heaptrack_start(&heap->heaptrack, error);
    if (fd < 0)
        return fail(error, "--malloc: %s", buffer_text(error));
    struct reader_options options = launch->options.reading;
    options.is_monitored = true;
    heap->feed = launch_add_feed(launch, source_from_descriptor(fd, launch->record), options,
                                 heaptrack_format.name);
    setup->variables = heap->heaptrack.variables.items;
    if (!heap->heaptrack.takes_turns)
        return true;
    if (!cargo_add_runner(launch->options.command, &heap->heaptrack, &heap->cargo_command, error))
        return fail(error, "--malloc: %s", buffer_text(error));
    setup->arguments = heap->cargo_command.items;
    return true;
}

static bool has_recorded(const struct launch *launch)
{
    const struct run *run = profile_run(launch->options.profile);
    return run_leading_source(run) != FROM_MONITOR && run_column_has_data(run, 0);
}

/* The compiler's memory is not the program's. Cargo becomes the program, but stays beside tests. */
static void leave_build_behind(struct launch *launch, bool has_scanned)
{
    struct malloc_heap *heap = launch->state;
    char *const *command = launch->options.command;
    if (heap->is_built || !(has_scanned || launch->monitor->is_over))
        return;
    recorder_forget(launch->monitor->recorder, "rss");
    if (!has_recorded(launch))
        return;
    heap->is_built = true;
    launch->is_build_tool = false;
    if (command[cargo_find_run(command)][0] != 'r')
        recorder_note_other_processes(launch->monitor->recorder);
}

static void attend(struct launch *launch, bool has_scanned)
{
    struct malloc_heap *heap = launch->state;
    if (launch->child.pid == 0)
        heaptrack_let_go(&heap->heaptrack);
    if (heap->heaptrack.takes_turns) {
        leave_build_behind(launch, has_scanned);
        return;
    }
    const struct process *process =
        has_scanned ? process_tree_find(&launch->monitor->tree, launch->child.pid) : NULL;
    /* A program that is being rebuilt, or that may not be read, has no path to compare. */
    if (heap->has_warned_of_exec || !process || process->program[0] != '/' ||
        access(process->program, F_OK) != 0 || same_path(launch->path, process->program))
        return;
    char *text = xformat("the program has replaced itself with %s, which heaptrack does not "
                         "follow; name that after --malloc --",
                         process->program);
    profile_add_note(launch->options.profile, NOTE_WARNING, text);
    free(text);
    heap->has_warned_of_exec = true;
}

static double patience(const struct launch *launch, const struct feed *feed, double usual)
{
    if (feed != ((const struct malloc_heap *)launch->state)->feed)
        return usual;
    return launch->child.keeper > 0 ? stray_seconds : symbol_seconds;
}

static void end(struct launch *launch)
{
    const struct malloc_heap *heap = launch->state;
    if (!has_recorded(launch))
        profile_add_note(
            launch->options.profile, NOTE_DAMAGE,
            heap->heaptrack.takes_turns
                ? "heaptrack recorded nothing: the build failed, Cargo ran no program but the "
                  "documentation's examples, or it has another runner for the target"
                : "heaptrack recorded nothing: the program was killed or replaced at "
                  "once, is setuid, or has an allocator of its own");
}

static void release(struct launch *launch)
{
    struct malloc_heap *heap = launch->state;
    heaptrack_free(&heap->heaptrack);
    words_free(&heap->cargo_command);
}

const struct launch_mode malloc_mode = {
    .state_size = sizeof(struct malloc_heap),
    .prepare = prepare,
    .connect = connect,
    .attend = attend,
    .release = release,
    .patience = patience,
    .end = end,
};
