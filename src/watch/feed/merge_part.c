#include "watch/feed/merge_part.h"

#include <math.h>

#include "base/system.h"
#include "input/tail.h"

static bool look_at_bytes(void *context, struct str bytes)
{
    struct merge_part *part = context;
    const bool is_utf16 = str_starts(bytes, "\xFF\xFE") || str_starts(bytes, "\xFE\xFF");
    if (!part->has_bytes && !part->file->is_named && !is_utf16)
        part->is_binary = memchr(bytes.at, '\0', MIN(bytes.length, (size_t)64)) != NULL;
    part->has_bytes = part->has_bytes || bytes.length > 0;
    while (bytes.length > 0 && (unsigned char)bytes.at[bytes.length - 1] <= ' ')
        bytes.length--;
    if (bytes.length > 0)
        part->last_mark = bytes.at[bytes.length - 1];
    return part->is_binary;
}

void merge_part_open(struct merge_part *part, const struct found_file *file,
                     struct reader_options options)
{
    struct buffer error = {0};
    *part = (struct merge_part){file, profile_new(&(struct profile_options){.journal_budget = 0})};
    struct source *source =
        file->error ? NULL : source_open(file->path, (struct source_options){.record = -1}, &error);
    if (source) {
        part->feed = feed_new(source, part->profile, FEED_ONCE, options);
        part->feed->intercept = look_at_bytes;
        part->feed->context = part;
    } else {
        profile_add_note(part->profile, NOTE_FAILURE,
                         file->error ? strerror(file->error) : buffer_text(&error));
    }
    buffer_free(&error);
}

/* A table is only ever a guess, which a later line may overrule. */
static bool is_plainly_other(const struct merge_part *part)
{
    const struct run *run = profile_run(part->profile);
    return part->is_binary || (!part->file->is_named && run->spec.format && !run->calls &&
                               run_has_data(run) && strcmp(run->spec.format, "columns") != 0);
}

bool merge_part_read(struct merge_part *part, double deadline)
{
    while (part->feed && !part->feed->is_over && !is_plainly_other(part)) {
        feed_pump(part->feed, 0);
        if (!part->feed->is_over && (!part->feed->is_busy || clock_now() >= deadline))
            return false;
    }
    return true;
}

static bool is_named_as_profile(struct str name)
{
    return str_ends(name, "timing") || str_ends(name, ".prof") || str_ends(name, ".folded") ||
           str_ends(name, ".collapsed");
}

/* "NAME = 3" in a makefile is a folded stack too, so among other files a guess needs more. */
static bool is_convincing(const struct merge_part *part, const struct run *run)
{
    if (part->file->is_named || reader_has_proof(part->feed->reader) ||
        is_named_as_profile(unpacked_name(str_of(part->file->path))))
        return true;
    const struct paths *stacks = &run->calls->stacks;
    bool has_callee = false;
    for (size_t i = 1; i < stacks->count; i++) {
        const uint32_t parent = stacks->items[i].parent;
        has_callee = has_callee || (parent > 0 && stacks->items[parent].class != THREAD_CLASS);
    }
    return has_callee && (strcmp(run->spec.format, folded_format.name) != 0 ||
                          run->skipped <= stacks->count / 10);
}

/* Of a file in which no format began. */
static enum part_verdict judge_unread(const struct merge_part *part, struct buffer *fault)
{
    const struct run *run = profile_run(part->profile);
    const struct str name = unpacked_name(str_of(part->file->path));
    const char *damage = part->is_binary ? NULL : run_note(run, NOTE_DAMAGE);
    const char *failure = run_note(run, NOTE_FAILURE);
    fail(fault, "%s", damage ? damage : failure ? failure : "it is binary data");
    if (!part->feed || damage)
        return PART_LOST;
    const bool is_json = str_ends(name, ".json");
    const bool is_claimed = reader_has_proof(part->feed->reader);
    const bool is_cut = is_json && part->last_mark != '}' && part->last_mark != ']';
    if (!part->has_bytes && name.length == strlen(part->file->path))
        fail(fault, "it is empty");
    else if (is_cut && part->has_bytes)
        fail(fault, "it ends before its JSON does");
    if (part->file->is_named || is_cut || (is_json && is_claimed))
        return PART_LOST;
    return is_named_as_profile(name) ? PART_DOUBTFUL : PART_OTHER;
}

enum part_verdict merge_part_judge(const struct merge_part *part, struct buffer *fault)
{
    const struct run *run = profile_run(part->profile);
    if (!part->feed || !run->spec.format)
        return judge_unread(part, fault);
    if (run->calls)
        return is_convincing(part, run) ? PART_PROFILE : PART_OTHER;
    fail(fault, "its format is %s, and only call profiles can be merged", run->spec.format);
    return part->file->is_named ? PART_LOST : PART_OTHER;
}

/* A compiler's other lines are normal, and would only bury the records that were lost. */
static void carry_notes(struct run *run, const struct run *part, const char *name)
{
    for (size_t i = 0; i < part->note_count; i++) {
        const struct note *note = &part->notes[i];
        if (note->kind == NOTE_HINT)
            run_add_note(run, note->kind, note->text);
        else if (note->kind != NOTE_SKIPPED)
            run_format_note(run, note->kind, "%s: %s", name, note->text);
    }
    if (part->skipped > part->chatter) {
        run_format_note(run, NOTE_SKIPPED, "%s: %s", name, run_note(part, NOTE_SKIPPED));
        run->skipped += part->skipped - part->chatter - 1;
    }
    if (part->number > 1)
        run_format_note(run, NOTE_WARNING, "%s: it holds several runs, and only the last is added",
                        name);
    run->has_lost_data = run->has_lost_data || part->has_lost_data;
}

void merge_part_add(const struct merge_part *part, struct merge *merge, const char *name)
{
    merge_add(merge, str_of(part->file->label), profile_run(part->profile));
    struct run *run = profile_run(merge->profile);
    carry_notes(run, profile_run(part->profile), name);
    buffer_set(&run->remark, str_of(format_plural(merge->file_count, "file").text));
    merge->profile->revision++;
}

void merge_part_close(struct merge_part *part)
{
    feed_free(part->feed, true);
    profile_free(part->profile);
    *part = (struct merge_part){0};
}

bool merge_would_take(const struct found_files *files, const char *path,
                      struct reader_options options)
{
    bool is_taken = false;
    for (size_t i = 0; i < files->count && !is_taken; i++) {
        const struct found_file *file = &files->items[i];
        if (!same_path(file->path, path))
            continue;
        if (file->is_named)
            return true;
        struct merge_part part;
        struct buffer fault = {0};
        merge_part_open(&part, file, options);
        merge_part_read(&part, INFINITY);
        is_taken = merge_part_judge(&part, &fault) == PART_PROFILE;
        merge_part_close(&part);
        buffer_free(&fault);
    }
    return is_taken;
}
