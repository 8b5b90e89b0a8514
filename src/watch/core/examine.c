#include "watch/core/examine.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/system.h"
#include "base/units.h"
#include "ghc/snapshot/revisit.h"
#include "target/core_target.h"

#define CUT_ADVICE "a limit such as ulimit -c or ProcessSizeMax, or a full disk, does that"

static bool is_cut(const struct core *core)
{
    return core->bytes.size < core->full_size;
}

static bool fail_cut(const struct core *core, struct buffer *error)
{
    core_tell_of_cut(core, error);
    return fail(error, "%s, too few for a snapshot; " CUT_ADVICE, buffer_text(error));
}

/* Replaces the text with what is wrong with a file that is not at hand. Returns false. */
static bool tell_of_file(const struct core *core, const struct core_file *file, struct buffer *text)
{
    if (file->state == FILE_CUT)
        return fail_cut(core, text);
    const bool is_program = file->is_program;
    const char *role = is_program ? "program" : "library";
    const char *remedy =
        is_program ? "name the right one with --exe" : "--root names a directory that has it";
    if (file->state == FILE_DIFFERENT)
        return fail(text, "%s is not the %s that ran; %s", file->tried, role, remedy);
    return fail(text, "cannot open the %s %s: %s; %s", role, file->tried,
                file->error == EINVAL ? "it is not a regular file" : strerror(file->error), remedy);
}

static void warn(struct core_result *result, struct buffer *text)
{
    words_add(&result->warnings, buffer_str(text));
    buffer_free(text);
}

/* Empty if there is none. */
static struct extent find_heap(const struct target *target)
{
    struct maps maps = {0};
    target_read_maps(target, &maps);
    const struct extent heap = blocks_find_heap(target, &maps);
    maps_free(&maps);
    return heap;
}

static bool has_private_memory(const struct core *core)
{
    for (size_t i = 0; i < core->region_count; i++) {
        const struct core_region *region = &core->regions[i];
        if (region->mapping.inode == 0 && region->mapping.writable && region->stored > 0)
            return true;
    }
    return false;
}

static bool check_heap(const struct core *core, const struct target *target, struct buffer *error)
{
    const struct extent heap = find_heap(target);
    if (heap.start < heap.end)
        return !core_is_cut_in(core, heap) || fail_cut(core, error);
    if (is_cut(core))
        return fail_cut(core, error);
    if (!has_private_memory(core))
        return fail(error, "the core holds none of the program's own memory; bit 0 of "
                           "/proc/PID/coredump_filter must be set");
    return fail(error, "it is a core of %.*s, which had no GHC heap; try a debugger",
                STR_ARG(core_file_name(core->program)));
}

static bool is_newer(int fd, const char *path)
{
    struct stat first;
    struct stat second;
    return fstat(fd, &first) == 0 && stat(path, &second) == 0 && first.st_mtime > second.st_mtime;
}

/* The program may be missing if the core has all its code, but one that was named must be right. */
static bool check_program(const struct core *core, const char *path, struct core_result *result)
{
    struct core_file *program = core->program;
    struct buffer text = {0};
    if (!core_has_file(core, program)) {
        if (core->places.program && core->places.has_no_other)
            return tell_of_file(core, program, &result->error);
        tell_of_file(core, program, &text);
        fail(&text, "functions have no names: %s", buffer_text(&text));
        warn(result, &text);
    } else if (program->first_page == 0 || (!program->is_certain && is_newer(program->fd, path))) {
        fail(&text, "%s may not be the program that ran: %s", program->tried,
             program->first_page == 0
                 ? "the core has nothing to compare it with"
                 : "its headers agree, but it has no build id, and is newer than the core");
        warn(result, &text);
    }
    return true;
}

/* A word of the heap can lead into a library of C by chance, so only Haskell's are essential. */
static bool check_needed_files(const struct core *core, bool has_failed, struct core_result *result)
{
    if (core->program->was_needed)
        return tell_of_file(core, core->program, &result->error);
    for (size_t i = 0; i < core->file_count; i++) {
        const struct core_file *file = &core->files[i];
        if (!file->was_needed)
            continue;
        if (has_failed || str_starts(core_file_name(file), "libHS"))
            return tell_of_file(core, file, &result->error);
        if (file->state == FILE_CUT)
            continue;
        struct buffer text = {0};
        tell_of_file(core, file, &text);
        fail(&text, "objects are left out if their code is in a library that is not at hand: %s",
             buffer_text(&text));
        warn(result, &text);
    }
    return true;
}

static bool is_collecting(const struct ghc_heap *heap)
{
    struct megablock megablock;
    for (uint64_t at = heap->survey.heap.start; at < heap->survey.heap.end; at += MEGABLOCK_BYTES) {
        if (megablock_read(&megablock, heap->target, at) != MEGABLOCK_READ)
            continue;
        for (uint64_t i = FIRST_BLOCK; i < MEGABLOCK_BLOCKS; i = group_end(&megablock, i)) {
            if (block_use(&heap->runtime, &megablock.descriptors[i]) == USE_FROM_SPACE)
                return true;
        }
    }
    return false;
}

static bool tell_of_status(const struct core *core, const struct ghc_heap *heap,
                           enum heap_status status, struct buffer *error)
{
    /* A generation's threads are off its list while it is collected. */
    if (status == HEAP_DISTURBED && heap->runtime_found &&
        (!heap->runtime.has_threads || is_collecting(heap)))
        return fail(error, "the core was taken in the middle of a collection, with the heap half "
                           "moved; there is no snapshot of that, so take another if you can");
    if (status != HEAP_DISTURBED && status != HEAP_NOT_GHC && status != HEAP_UNKNOWN_LAYOUT)
        return fail(error, "no snapshot: %s", heap_status_message(status));
    if (is_cut(core))
        return fail_cut(core, error);
    return fail(error, "no snapshot: %s",
                status == HEAP_DISTURBED
                    ? "the heap is damaged, or the runtime was rearranging its blocks just then"
                    : "the heap is damaged, or has a layout that heaptop does not know");
}

static void warn_of_doubts(const struct core *core, const struct ghc_heap *heap,
                           struct core_result *result)
{
    struct buffer text = {0};
    const int64_t unread = result->taken->snapshot.unread;
    result->is_cut = is_cut(core);
    if (result->is_cut) {
        core_tell_of_cut(core, &text);
        buffer_printf(&text, "; the GHC heap is whole, but memory outside it is missing");
        warn(result, &text);
    }
    if (is_collecting(heap))
        fail(&text, "the core was taken in the middle of a minor collection, so the count of "
                    "young objects may be off");
    else if (!no_thread_runs(heap))
        fail(&text, "a thread was running when the core was taken, so what only its current "
                    "function holds is an estimate");
    else if (unread > 0)
        fail(&text, "%s could not be read; the heap may be damaged",
             format_plural((uint64_t)unread, "object").text);
    if (text.length > 0)
        warn(result, &text);
}

/* Live pages of zeros do not count as resident in a core. */
static void settle_account(struct snapshot *snapshot)
{
    int64_t sum = 0;
    for (size_t part = 0; part < ACCOUNT_RSS; part++)
        sum += snapshot->account[part];
    snapshot->account[ACCOUNT_RSS] = sum;
    snapshot->paused = 0;
}

static void take_snapshot(struct core *core, const struct target *target, const char *source,
                          struct core_result *result)
{
    struct ghc_heap *heap = ghc_heap_new(target);
    struct snapshot_taker taker = {heap, declarations_new(source ? source : "."),
                                   core->is_abandoned, .may_pause = true};
    ghc_heap_set_source(heap, taker.declarations);
    const enum heap_status status = snapshot_take(&taker, &result->taken);
    if (check_needed_files(core, status == HEAP_UNKNOWN_LAYOUT, result) &&
        (status == HEAP_OK || tell_of_status(core, heap, status, &result->error))) {
        settle_account(&result->taken->snapshot);
        warn_of_doubts(core, heap, result);
    } else {
        taken_snapshot_free(result->taken);
        result->taken = NULL;
    }
    declarations_free(taker.declarations);
    ghc_heap_free(heap);
}

void core_examine(struct core_request request, const atomic_bool *is_abandoned,
                  struct core_result *result)
{
    struct core core = {{-1}, request.places, is_abandoned};
    const struct target target = core_target(&core);
    if (core_bytes_open(&core.bytes, request.path, is_abandoned, &result->error) &&
        core_load(&core, &result->error) && check_heap(&core, &target, &result->error) &&
        check_program(&core, request.path, result)) {
        buffer_printf(&result->subject, "%.*s (pid %jd)", STR_ARG(core_file_name(core.program)),
                      (intmax_t)core.pid);
        take_snapshot(&core, &target, request.source, result);
    }
    core_free(&core);
}

void core_result_free(struct core_result *result)
{
    taken_snapshot_free(result->taken);
    buffer_free(&result->error);
    words_free(&result->warnings);
    buffer_free(&result->subject);
}
