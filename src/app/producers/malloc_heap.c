#include "app/producers/malloc_heap.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "input/tail.h"

/* What a program takes before then is mostly its code and its libraries. */
static const double loading_seconds = 0.25;

bool malloc_heap_prepare(struct malloc_heap *heap, const char *path, bool is_build_tool,
                         struct buffer *error)
{
    const char *refusal = is_build_tool ? "heaptrack does not follow what a process starts; build "
                                          "the program first, and name it"
                                        : heaptrack_refusal(path);
    if (!heaptrack_find(&heap->heaptrack, error))
        return fail(error, "--malloc: %s", buffer_text(error));
    return !refusal || fail(error, "--malloc: %s: %s", path, refusal);
}

bool malloc_heap_start(struct malloc_heap *heap, struct input *input, struct buffer *error)
{
    const int fd = heaptrack_start(&heap->heaptrack, error);
    if (fd < 0)
        return fail(error, "--malloc: %s", buffer_text(error));
    struct reader_options options = settings_reader_options(input->settings);
    options.format = heaptrack_format.name;
    options.may_be_empty = true;
    options.is_monitored = true;
    heap->feed =
        feed_new(source_from_descriptor(fd, input->record), input->profile, FEED_TAIL, options);
    input_add_feed(input, heap->feed);
    return true;
}

void malloc_heap_follow(struct malloc_heap *heap, struct input *input, const char *path,
                        const struct process *program)
{
    /* A program that is being rebuilt, or that may not be read, has no path to compare. */
    if (heap->has_spoken || !program || program->program[0] != '/' ||
        access(program->program, F_OK) != 0 || same_path(path, program->program))
        return;
    char *text = xformat("the program has replaced itself with %s, which heaptrack does not "
                         "follow; name that after --malloc --",
                         program->program);
    profile_add_note(input->profile, NOTE_WARNING, text);
    free(text);
    heap->has_spoken = true;
}

void malloc_heap_suggest(struct malloc_heap *heap, struct input *input, const char *path,
                         const struct monitor *monitor)
{
    if (heap->settled == 0 || clock_now() - monitor->start_time < loading_seconds)
        heap->settled = monitor->resident_peak;
    if (heap->has_spoken || monitor->resident_peak - heap->settled < MAX(MIB, heap->settled / 10))
        return;
    heap->has_spoken = true;
    if (run_leading_source(profile_run(input->profile)) == FROM_MONITOR && !monitor->subject_name &&
        !heaptrack_refusal(path))
        profile_add_note(input->profile, NOTE_HINT,
                         "rss is rising. To see who allocates: heaptop --malloc -- PROGRAM");
}

void malloc_heap_end(const struct malloc_heap *heap, struct input *input)
{
    const struct run *run = profile_run(input->profile);
    if (heap->feed && (run_leading_source(run) == FROM_MONITOR || !run_column_has_data(run, 0)))
        profile_add_note(input->profile, NOTE_DAMAGE,
                         "heaptrack recorded nothing: the program was killed or replaced at "
                         "once, is setuid, or has an allocator of its own");
}
