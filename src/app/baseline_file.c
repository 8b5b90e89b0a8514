#include "app/baseline_file.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/signals.h"
#include "base/progress.h"
#include "base/system.h"
#include "format/decode.h"
#include "watch/feed/merger.h"

enum { SNIFFED_BYTES = 4 * KIB, LARGEST_SUMMARY = 256 * MIB };

static const double turn_seconds = 0.1;

struct summary_text {
    bool is_decided;
    bool is_summary;
    struct decoder decoder;
    struct buffer json;
};

static bool take_if_summary(void *context, struct str bytes)
{
    struct summary_text *summary = context;
    if (summary->is_decided && !summary->is_summary)
        return false;
    const struct str text = decoder_feed(&summary->decoder, bytes, false);
    if (!summary->is_decided)
        summary->is_summary = baseline_looks_like_summary(str_head(text, SNIFFED_BYTES));
    summary->is_decided = true;
    if (summary->is_summary && summary->json.length < LARGEST_SUMMARY)
        buffer_add(&summary->json, text);
    return summary->is_summary;
}

static void heed_signals(void)
{
    static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (signals_take(ending_signals[i]))
            signals_pass_on(ending_signals[i]);
    }
}

static void read_to_the_end(struct feed *feed, const char *path)
{
    while (!feed->is_over) {
        heed_signals();
        struct pollfd wait = {.fd = source_descriptor(feed->source), .events = POLLIN};
        poll(&wait, 1, (int)(MIN(feed_timeout(feed), turn_seconds) * 1000));
        feed_pump(feed, clock_now() + turn_seconds);
        progress_show("reading", path, format_share(source_progress(feed->source), 1).text);
    }
}

static struct reader_options reading_options(const struct settings *settings)
{
    struct reader_options options = settings_reader_options(settings);
    options.format = NULL;
    return options;
}

static struct found_files files_of(const struct settings *settings)
{
    char *path = xstrdup(settings->baseline);
    const struct found_files files = search_files(&path, 1);
    free(path);
    return files;
}

static void load_directory(struct baseline *baseline, const struct settings *settings,
                           struct profile *profile)
{
    const char *path = settings->baseline;
    struct merger *merger = merger_new(files_of(settings), reading_options(settings), profile);
    while (!merger->is_over) {
        heed_signals();
        merger_pump(merger, clock_now() + turn_seconds);
        progress_show("reading", path, format_share(merger_progress(merger), 1).text);
    }
    merger_free(merger);
    baseline_set_run(baseline, profile_run(profile), path);
}

static bool load_file(struct baseline *baseline, const struct settings *settings,
                      struct profile *profile, struct buffer *error)
{
    const char *path = settings->baseline;
    struct source *source = source_open(path, (struct source_options){.record = -1}, error);
    if (!source)
        return false;
    struct summary_text summary = {0};
    struct reader_options reading = reading_options(settings);
    reading.path = path;
    struct feed *feed = feed_new(source, profile, FEED_ONCE, reading);
    feed->intercept = take_if_summary;
    feed->context = &summary;
    read_to_the_end(feed, path);

    bool is_valid = true;
    if (summary.is_summary)
        is_valid = baseline_read_summary(baseline, path, buffer_str(&summary.json), error);
    else
        baseline_set_run(baseline, profile_run(profile), path);
    feed_free(feed, false);
    decoder_free(&summary.decoder);
    buffer_free(&summary.json);
    return is_valid;
}

static void load_core(struct baseline *baseline, const struct settings *settings,
                      struct profile *profile)
{
    const char *path = settings->baseline;
    struct core_reading *reading = core_reading_start(settings_core_request(settings, path, false));
    struct pollfd wait = {.fd = core_reading_fd(reading), .events = POLLIN};
    while (poll(&wait, 1, (int)(turn_seconds * 1000)) <= 0)
        heed_signals();
    core_reading_finish(reading, profile, -1);
    baseline_set_run(baseline, profile_run(profile), path);
}

bool baseline_load(struct baseline *baseline, const struct settings *settings,
                   struct profile_options recording, struct buffer *error)
{
    recording.run_ended = NULL;
    struct profile *profile = profile_new(&recording);
    bool is_valid = true;
    if (is_directory(settings->baseline))
        load_directory(baseline, settings, profile);
    else if (is_core_file(settings->baseline))
        load_core(baseline, settings, profile);
    else
        is_valid = load_file(baseline, settings, profile, error);
    profile_free(profile);
    return is_valid;
}

bool baseline_directory_holds(const struct settings *settings, const char *path)
{
    if (!settings->baseline || !is_directory(settings->baseline) || access(path, F_OK) != 0)
        return false;
    struct found_files files = files_of(settings);
    const bool holds = merge_would_take(&files, path, reading_options(settings));
    found_files_free(&files);
    return holds;
}
