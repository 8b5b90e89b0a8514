#include "app/baseline_file.h"

#include <poll.h>
#include <signal.h>

#include "app/signals.h"
#include "base/progress.h"
#include "base/system.h"
#include "format/decode.h"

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

static void read_to_the_end(struct feed *feed, const char *path)
{
    static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};
    while (!feed->is_over) {
        for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
            if (signals_take(ending_signals[i]))
                signals_pass_on(ending_signals[i]);
        }
        struct pollfd wait = {.fd = source_descriptor(feed->source), .events = POLLIN};
        poll(&wait, 1, (int)(MIN(feed_timeout(feed), turn_seconds) * 1000));
        feed_pump(feed, clock_now() + turn_seconds);
        progress_show("reading", path, format_share(source_progress(feed->source), 1).text);
    }
}

bool baseline_load(struct baseline *baseline, const char *path, struct profile_options recording,
                   struct reader_options reading, struct buffer *error)
{
    struct source *source = source_open(path, (struct source_options){.record = -1}, error);
    if (!source)
        return false;
    recording.run_ended = NULL;
    reading.format = NULL;

    struct summary_text summary = {0};
    struct profile *profile = profile_new(&recording);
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
    profile_free(profile);
    decoder_free(&summary.decoder);
    buffer_free(&summary.json);
    return is_valid;
}
