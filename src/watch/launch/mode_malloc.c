/* --malloc: the program runs under heaptrack. */
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "input/tail.h"
#include "watch/heaptrack.h"
#include "watch/launch/mode.h"

/* After the program's end, heaptrack may still be loading the symbols of a large one. */
static const double symbol_seconds = 60;
/* The same while a process that the program left behind may be keeping heaptrack's FIFO open. */
static const double stray_seconds = 10;

struct malloc_heap {
    struct heaptrack_setup heaptrack;
    struct feed *feed; /* borrowed */
    bool has_warned_of_exec;
};

/* A run has one profile, which is now heaptrack's. So a GHC heap is counted from outside. */
static enum mode_answer prepare(struct launch *launch, struct buffer *error)
{
    struct malloc_heap *heap = launch->state;
    if (!launch->options.tracks_malloc)
        return MODE_DECLINES;
    launch->takes_census = launch->profile_has_record = true;
    const char *refusal = launch->is_build_tool
                              ? "heaptrack does not follow what a process starts; build "
                                "the program first, and name it"
                              : heaptrack_refusal(launch->path);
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
    return true;
}

static void attend(struct launch *launch, bool has_scanned)
{
    struct malloc_heap *heap = launch->state;
    if (launch->child.pid == 0)
        heaptrack_let_go(&heap->heaptrack);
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
    const struct run *run = profile_run(launch->options.profile);
    if (run_leading_source(run) == FROM_MONITOR || !run_column_has_data(run, 0))
        profile_add_note(launch->options.profile, NOTE_DAMAGE,
                         "heaptrack recorded nothing: the program was killed or replaced at "
                         "once, is setuid, or has an allocator of its own");
}

static void release(struct launch *launch)
{
    heaptrack_free(&((struct malloc_heap *)launch->state)->heaptrack);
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
