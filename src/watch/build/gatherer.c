#include "watch/build/gatherer.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/compiler_files.h"

/* Any more reasons for a missing profile would only repeat these. */
enum { MOST_WARNINGS = 3 };

struct gatherer gatherer_new(const char *directory, struct profile *profile)
{
    return (struct gatherer){directory, {.fd = -1}, {profile}};
}

bool gatherer_has_begun(const struct gatherer *gatherer)
{
    return gatherer->journal.fd >= 0;
}

/* Dune compiles copies of the sources, which it keeps under _build/default. */
static char *label_of(const char *source)
{
    char *path = path_from(".", source);
    const char *copy = strstr(path, "_build/default/");
    char *label =
        copy ? xformat("%.*s%s", (int)(copy - path), path, copy + strlen("_build/default/"))
             : xstrdup(path);
    free(path);
    return label;
}

/* A step without a profile is one frame, as long as the whole step. */
static void add_elapsed_time(struct gatherer *gatherer)
{
    static const struct run_spec spec = {.format = MIXED_FORMAT};
    static const struct column_spec time = {"time", UNIT_MICROSECONDS, COLUMN_SELF_COST};
    const struct build_entry *entry = &gatherer->entry;
    struct profile *part = profile_new(&(struct profile_options){.journal_budget = 0});
    struct sink *sink = profile_sink(part, FROM_PROFILE);
    struct names *names = sink->ops->begin_run(sink).names;
    const struct label name =
        label_printf("%s%s", entry->links ? "link with " : "", entry->compiler);
    sink->ops->describe_run(sink, &spec);
    sink->ops->define_column(sink, 0, &time);
    sink->ops->enter(sink, 0, names_intern(names, str_of(name.text)), NO_NAME, 0);
    sink->ops->add_cost(sink, 0, 0, (struct decimal){entry->microseconds, 0});
    sink->ops->leave(sink, 0, 0);
    merge_add(&gatherer->merge, str_of(gatherer->file.label), profile_run(part));
    profile_free(part);
}

static void note_peak(struct run *run, const char *label, int64_t peak)
{
    const name_id name = names_find(&run->names, str_of(label));
    const struct band_facts *known = name == NO_NAME ? NULL : run_band_facts(run, name);
    if (name != NO_NAME && (!known || known->peak_resident < peak))
        run_describe_band(run, name, &(struct band_facts){.peak_resident = peak});
}

static void note_outcome(struct gatherer *gatherer, struct run *run)
{
    const struct build_entry *entry = &gatherer->entry;
    const char *label = gatherer->file.label;
    note_peak(run, label, entry->peak_resident);
    if (entry->status != 0 && gatherer->failures++ == 0)
        buffer_set(&gatherer->first_failure, str_of(label));
    if (*entry->warning && gatherer->unprofiled++ < MOST_WARNINGS)
        run_format_note(run, NOTE_WARNING, "%s: %s", label, entry->warning);
    if (!*entry->format && !*entry->warning && !entry->links &&
        (strcmp(entry->compiler, "g++") == 0 || strcmp(entry->compiler, "c++") == 0))
        run_add_note(run, NOTE_HINT,
                     "GCC tells only each file's time. For headers and templates, build with "
                     "CXX=clang++.");
    names_intern(&gatherer->files, str_of(label));
    buffer_set(&run->remark, str_of(format_plural(gatherer->files.count, "file").text));
}

static void close_entry(struct gatherer *gatherer)
{
    if (gatherer->part.file)
        merge_part_close(&gatherer->part);
    free(gatherer->file.path);
    free(gatherer->file.label);
    gatherer->file = (struct found_file){0};
}

static void take_entry(struct gatherer *gatherer)
{
    const struct merge_part *part = &gatherer->part;
    struct buffer fault = {0};
    if (part->file && merge_part_judge(part, &fault) == PART_PROFILE)
        merge_part_add(part, &gatherer->merge, gatherer->file.label);
    else
        add_elapsed_time(gatherer);
    buffer_free(&fault);
    note_outcome(gatherer, profile_run(gatherer->merge.profile));
    gatherer->merge.profile->revision++;
    unlink(gatherer->file.path);
    close_entry(gatherer);
}

static bool open_entry(struct gatherer *gatherer)
{
    struct build_entry *entry = &gatherer->entry;
    if (!build_journal_next(&gatherer->journal, gatherer->directory, entry))
        return false;
    gatherer->file = (struct found_file){xstrdup(entry->profile), label_of(entry->source), true};
    if (*entry->profile)
        merge_part_open(
            &gatherer->part, &gatherer->file,
            (struct reader_options){entry->format, .may_be_empty = true, .path = entry->source});
    return true;
}

void gatherer_pump(struct gatherer *gatherer, double deadline)
{
    do {
        gatherer->is_busy = gatherer->file.label || open_entry(gatherer);
        if (!gatherer->is_busy || !merge_part_read(&gatherer->part, deadline))
            return;
        take_entry(gatherer);
    } while (clock_now() < deadline);
}

static void note_failure(const struct gatherer *gatherer, struct run *run, int status)
{
    struct buffer text = {0};
    buffer_printf(&text, "the build failed with exit status %d", status);
    buffer_separate(&run->remark, "; ");
    buffer_add(&run->remark, buffer_str(&text));
    if (gatherer->failures > 0)
        buffer_printf(&text, ", first in %s", buffer_text(&gatherer->first_failure));
    run_format_note(run, NOTE_DAMAGE, "%s; the profile lacks what it did not reach",
                    buffer_text(&text));
    buffer_free(&text);
}

void gatherer_finish(struct gatherer *gatherer, int status, bool was_stopped)
{
    struct run *run = profile_run(gatherer->merge.profile);
    merge_finish(&gatherer->merge);
    if (gatherer->unprofiled > MOST_WARNINGS)
        run_format_note(run, NOTE_WARNING, "no profile is taken of %s",
                        format_plural(gatherer->unprofiled - MOST_WARNINGS, "more file").text);
    if (status != 0 && was_stopped)
        run_add_note(run, NOTE_DAMAGE,
                     "the build was stopped; the profile lacks what it did not reach");
    else if (status != 0)
        note_failure(gatherer, run, status);
}

void gatherer_free(struct gatherer *gatherer)
{
    close_entry(gatherer);
    build_journal_close(&gatherer->journal);
    merge_free(&gatherer->merge);
    names_free(&gatherer->files);
    buffer_free(&gatherer->first_failure);
}
