/* A file, a FIFO, a pipe or a socket, named on the command line. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "app/producer.h"
#include "input/tail.h"

struct stream {
    struct buffer awaits;
};

static void list(const struct settings *settings, struct words *operands)
{
    for (size_t i = 0; i < settings->inputs.count; i++)
        words_add(operands, str_of(settings->inputs.items[i]));
}

static bool fail_to_open(const struct input *input, struct buffer *error)
{
    const bool is_missing =
        !input->settings->makes_fifo && access(input->operand, F_OK) != 0 && errno == ENOENT;
    return fail(error, "%s: %s%s", input->name, buffer_text(error),
                is_missing ? " (--follow waits for it, --mkfifo creates it)" : "");
}

static int prepare(struct input *input, struct buffer *error)
{
    const struct settings *settings = input->settings;
    const char *path = input->operand;
    struct stat status;
    size_t mentions = 0;
    const bool is_fifo = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    for (size_t i = 0; is_fifo && i < settings->inputs.count; i++)
        mentions += same_path(settings->inputs.items[i], path);
    if (mentions > 1) {
        fail(error, "%s: a FIFO can be read only once", path);
        return STATUS_FAILED;
    }
    /* Before an old recording is emptied for nothing. */
    if (settings->follows || settings->makes_fifo || strcmp(path, "-") == 0 ||
        access(path, R_OK) == 0)
        return STATUS_DONE;
    fail(error, "%s", strerror(errno));
    fail_to_open(input, error);
    return STATUS_FAILED;
}

static bool reads(const struct input *input, const char *path)
{
    return same_path(input->operand, path);
}

static bool start(struct input *input, struct buffer *error)
{
    const struct settings *settings = input->settings;
    const struct source_options options = {
        .waits = settings->follows, .makes_fifo = settings->makes_fifo, .record = input->record};
    struct source *source = source_open(input->operand, options, error);
    if (!source)
        return fail_to_open(input, error);
    /* A file's journal is smaller than the file, so it needs no limit. */
    if (input->has_screen && source_kind(source) == SOURCE_FILE)
        profile_set_journal_budget(input->profile, UINT64_MAX);
    const enum feed_mode mode = input->has_screen   ? FEED_WATCH
                                : settings->follows ? FEED_TAIL
                                                    : FEED_ONCE;
    struct reader_options reading = settings_reader_options(settings);
    reading.path = input->operand;
    struct feed *feed = feed_new(source, input->profile, mode, reading);
    prof_beside_expect(&feed->prof_beside, input->operand);
    feeds_add(&input->feeds, feed);
    return true;
}

static const char *what_is_awaited(const struct input *input, const struct feed *feed)
{
    struct buffer *text = &((struct stream *)input->state)->awaits;
    if (feed->has_bytes)
        fail(text, "Waiting for a profile: nothing that came from %s so far is one.", input->name);
    else if (source_kind(feed->source) == SOURCE_ABSENT)
        fail(text, "Waiting for %s to appear.", input->name);
    else if (source_kind(feed->source) == SOURCE_FILE)
        fail(text, "%s is empty. Waiting for a program to write to it.", input->name);
    else
        fail(text, "Waiting for a program to write to %s.", input->name);
    return buffer_text(text);
}

static struct label progress_of(const struct feed *feed)
{
    const struct run *run = profile_run(feed->profile);
    const struct series *series = run->column_count > 0 ? run->columns[0]->series : NULL;
    if (source_kind(feed->source) == SOURCE_FILE && feed->is_busy)
        return format_share(source_progress(feed->source), 1);
    return series ? format_plural(series->samples, "sample") : label_printf("Ctrl-C stops");
}

static void describe(struct input *input, struct input_status *status)
{
    const struct feed *feed = input->feeds.items[0];
    const enum source_kind kind = source_kind(feed->source);
    const struct run *run = profile_run(feed->profile);
    struct tab *tab = &status->tab;
    const bool is_loading = kind == SOURCE_FILE && feed->is_busy && !feed->is_caught_up;
    const bool has_ended = feed->is_over || feed->is_finished || run->has_ended ||
                           (feed_is_stale(feed) && !feed->has_grown);
    tab->has_pipe_writer = kind == SOURCE_PIPE && !feed->is_over;
    tab->is_live = is_loading || !isinf(tab->horizon) || !has_ended || !feed->has_bytes;
    tab->state = !isinf(tab->horizon) ? label_printf("replay")
                 : is_loading
                     ? label_printf("loading %.0f%%", floor(100 * source_progress(feed->source)))
                     : label_printf("%s", !feed->has_bytes      ? "waiting"
                                          : has_ended           ? "ended"
                                          : feed_is_stale(feed) ? "idle"
                                                                : "live");
    tab->awaits = what_is_awaited(input, feed);
    status->is_active = !feed->is_over;
    status->is_flooded = feed->is_busy;
    status->is_hopeless =
        run->has_failed && !run_has_data(run) && run->number == 1 && kind != SOURCE_FIFO;
    if (!feed->is_over)
        status->progress = progress_of(feed);
}

static void stop(struct input *input)
{
    feed_finish(input->feeds.items[0]);
}

static void release(struct input *input)
{
    buffer_free(&((struct stream *)input->state)->awaits);
}

const struct producer stream_producer = {
    .list = list,
    .state_size = sizeof(struct stream),
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .release = release,
};
