#include "watch/feed/merger.h"

#include <stdlib.h>

#include "base/system.h"

struct merger *merger_new(struct found_files files, struct reader_options options,
                          struct profile *profile)
{
    struct merger *merger = xcalloc(1, sizeof *merger);
    *merger = (struct merger){files, options, {profile}};
    return merger;
}

void merger_free(struct merger *merger)
{
    if (!merger)
        return;
    merge_part_close(&merger->part);
    merge_free(&merger->merge);
    found_files_free(&merger->files);
    free(merger);
}

static struct run *merged_run(const struct merger *merger)
{
    merger->merge.profile->revision++;
    return profile_run(merger->merge.profile);
}

static void note_of_file(struct merger *merger, enum note_kind kind, const char *text)
{
    run_format_note(merged_run(merger), kind, "%s: %s", merger->part.file->path, text);
}

static void take_part(struct merger *merger)
{
    struct buffer fault = {0};
    switch (merge_part_judge(&merger->part, &fault)) {
    case PART_PROFILE:
        merge_part_add(&merger->part, &merger->merge, merger->part.file->path);
        break;
    case PART_OTHER:
        merger->files.passed_over++;
        break;
    case PART_DOUBTFUL:
        note_of_file(merger, NOTE_WARNING, buffer_text(&fault));
        break;
    case PART_LOST:
        note_of_file(merger, merger->part.file->is_named ? NOTE_FAILURE : NOTE_DAMAGE,
                     buffer_text(&fault));
        break;
    }
    buffer_free(&fault);
    merge_part_close(&merger->part);
}

static void finish(struct merger *merger)
{
    struct run *run = merged_run(merger);
    const size_t others = merger->files.passed_over;
    merger->is_over = true;
    merge_finish(&merger->merge);
    if (merger->merge.file_count == 0 && !run->has_failed)
        run_format_note(
            run, NOTE_FAILURE,
            "found no call profile to merge, among %s; run the build under heaptop, as in "
            "`heaptop -- make`, or compile with clang -ftime-trace or coqc -time",
            format_plural(others, "other file").text);
    else if (others > 0)
        run_format_note(run, NOTE_HINT, "Passed over: %s with no call profile.",
                        format_plural(others, "file").text);
}

void merger_pump(struct merger *merger, double deadline)
{
    while (!merger->is_over) {
        if (!merger->part.file && merger->next == merger->files.count) {
            finish(merger);
            return;
        }
        if (!merger->part.file) {
            const struct found_file *file = &merger->files.items[merger->next++];
            merger->options.path = file->path;
            merge_part_open(&merger->part, file, merger->options);
        }
        if (!merge_part_read(&merger->part, deadline))
            return;
        take_part(merger);
        if (clock_now() >= deadline)
            return;
    }
}

void merger_stop(struct merger *merger)
{
    if (merger->is_over)
        return;
    const size_t unread = merger->files.count - merger->next + (merger->part.file != NULL);
    if (unread > 0)
        run_format_note(merged_run(merger),
                        merger->merge.file_count > 0 ? NOTE_DAMAGE : NOTE_FAILURE,
                        "reading was stopped with %s to go", format_plural(unread, "file").text);
    merge_part_close(&merger->part);
    finish(merger);
}

void merger_add_waits(const struct merger *merger, struct waits *waits)
{
    const struct feed *feed = merger->part.feed;
    if (feed)
        waits_add(waits, source_descriptor(feed->source));
    if (!merger->is_over)
        waits_limit(waits, feed ? feed_timeout(feed) : 0);
}

double merger_progress(const struct merger *merger)
{
    const struct feed *feed = merger->part.feed;
    const double left = feed ? 1 - source_progress(feed->source) : 0;
    return merger->files.count > 0 ? ((double)merger->next - left) / (double)merger->files.count
                                   : 1;
}
