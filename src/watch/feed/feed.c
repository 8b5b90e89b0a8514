#include "watch/feed/feed.h"

#include <math.h>
#include <stdlib.h>

#include "base/system.h"
#include "watch/feed/output_feed.h"

/* Regular files always poll as ready, so they are looked at this often. */
static const double file_interval = 0.02;
/* A pipe that is still open after this long is being written live, not copied. */
static const double copy_seconds = 0.25;
static const double first_patience = 2;
/* A runtime may sit on its first data for long after it has written the header. */
static const double first_data_seconds = 60;

static void start_reader(struct feed *feed)
{
    reader_free(feed->reader);
    feed->reader = reader_new(&feed->options, profile_sink(feed->profile, FROM_PROFILE));
    feed->first_run = profile_run(feed->profile)->number;
}

static void start_stream(struct feed *feed)
{
    unpacker_free(feed->unpacker);
    feed->unpacker = unpacker_new();
    feed->has_bytes = feed->is_finished = false;
}

struct feed *feed_new(struct source *source, struct profile *profile, enum feed_mode mode,
                      struct reader_options options)
{
    struct feed *feed = xcalloc(1, sizeof *feed);
    *feed = (struct feed){.source = source,
                          .profile = profile,
                          .mode = mode,
                          .is_shown = mode == FEED_WATCH,
                          .options = options,
                          .is_busy = true,
                          .patience = first_patience};
    start_stream(feed);
    start_reader(feed);
    return feed;
}

void feed_free(struct feed *feed, bool cut_off)
{
    if (!feed)
        return;
    source_close(feed->source, cut_off);
    unpacker_free(feed->unpacker);
    reader_free(feed->reader);
    buffer_free(&feed->open_line);
    free(feed->prof_beside.path);
    free(feed);
}

static bool has_failed(const struct feed *feed)
{
    return reader_failed(feed->reader) || profile_run(feed->profile)->has_failed;
}

static void finish_stream(struct feed *feed)
{
    if (feed->is_finished)
        return;
    feed->is_finished = true;
    if (feed->mode == FEED_OUTPUT) {
        output_feed(feed->profile, &feed->open_line, STR(""), true);
        return;
    }
    const bool was_sound = !profile_run(feed->profile)->is_damaged;
    const char *compression = unpacker_unfinished(feed->unpacker);
    if (compression && !has_failed(feed))
        profile_add_note(feed->profile, NOTE_DAMAGE,
                         label_printf("the input ends inside its %s stream", compression).text);
    reader_feed(feed->reader, unpacker_flush(feed->unpacker), clock_now());
    /* A failure that the reader knows nothing of is reason enough for having found no format. */
    if (reader_has_format(feed->reader) || !has_failed(feed))
        reader_finish(feed->reader);
    struct run *run = profile_run(feed->profile);
    run->is_only_cut = was_sound && run->is_damaged && !run->has_failed;
    feed->profile->revision++;
}

void feed_finish(struct feed *feed)
{
    finish_stream(feed);
    if (feed->has_bytes)
        prof_beside_look(&feed->prof_beside, feed->profile);
    feed->is_over = true;
    feed->is_busy = false;
}

static void begin_next_run(struct feed *feed)
{
    profile_next_run(feed->profile);
    start_reader(feed);
}

/* A file that was taken for finished has grown: what finishing showed has to be taken back. */
static void read_again(struct feed *feed)
{
    source_rewind(feed->source);
    profile_forget_runs(feed->profile, feed->first_run);
    start_stream(feed);
    start_reader(feed);
    feed->patience *= 4;
}

static void take_bytes(struct feed *feed, struct str bytes)
{
    feed->has_grown = feed->is_caught_up;
    feed->last_byte_time = clock_now();
    if (feed->is_finished && source_kind(feed->source) == SOURCE_FILE) {
        read_again(feed);
        return;
    }
    if (feed->is_finished) {
        if (has_failed(feed) || !reader_resumes_with(feed->reader, bytes))
            begin_next_run(feed);
        start_stream(feed);
    }
    if (!feed->has_bytes) {
        feed->first_byte_time = feed->last_byte_time;
        feed->profile->revision++;
    }
    feed->has_bytes = true;
    feed->is_flushed = false;
    if (feed->mode == FEED_OUTPUT)
        output_feed(feed->profile, &feed->open_line, bytes, false);
    else if (!has_failed(feed))
        unpacker_give(feed->unpacker, bytes);
}

/* False if the unpacker needs more bytes. */
static bool unpack_some(struct feed *feed)
{
    struct buffer error = {0};
    struct str bytes;
    if (has_failed(feed))
        return false;
    const enum unpack_result result = unpacker_take(feed->unpacker, &bytes, &error);
    const bool has_bytes = result != UNPACK_NEEDS_INPUT && result != UNPACK_REFUSED;
    if (has_bytes && !(feed->intercept && feed->intercept(feed->context, bytes)))
        reader_feed(feed->reader, bytes, clock_now());
    if (result == UNPACK_DAMAGED || result == UNPACK_REFUSED)
        profile_add_note(feed->profile, result == UNPACK_DAMAGED ? NOTE_DAMAGE : NOTE_FAILURE,
                         buffer_text(&error));
    buffer_free(&error);
    return result != UNPACK_NEEDS_INPUT;
}

bool feed_is_stale(const struct feed *feed)
{
    const bool awaits_data = reader_has_format(feed->reader) &&
                             !run_has_data(profile_run(feed->profile)) &&
                             source_age(feed->source) < first_data_seconds;
    return source_kind(feed->source) == SOURCE_FILE && !awaits_data &&
           (feed->has_grown ? clock_now() - feed->last_byte_time : source_age(feed->source)) >=
               feed->patience;
}

/* A sample's arrival tells when it was written only if the feed was waiting for it. */
static void note_arrival(const struct feed *feed)
{
    struct run *run = profile_run(feed->profile);
    if (feed->has_grown && run->spec.is_in_mutator_time && run->columns[0]->series->samples > 0)
        run_source_add_reading(
            &run->sources[FROM_PROFILE],
            (struct clock_reading){run->columns[0]->series->end, feed->last_byte_time});
}

static void take_quiet(struct feed *feed)
{
    const bool is_file = source_kind(feed->source) == SOURCE_FILE;
    feed->is_busy = false;
    feed->is_caught_up = source_kind(feed->source) != SOURCE_ABSENT;
    if (is_file && feed->mode == FEED_ONCE) {
        feed_finish(feed);
        return;
    }
    /* The runtime finishes its .prof a moment after its .hp. */
    if (feed->has_bytes && profile_run(feed->profile)->has_ended)
        prof_beside_look(&feed->prof_beside, feed->profile);
    if (!feed->has_bytes || feed->is_finished || feed->mode == FEED_OUTPUT)
        return;

    note_arrival(feed);
    const bool has_ended = profile_run(feed->profile)->has_ended;
    const bool may_finish = feed_is_stale(feed) || (is_file && has_ended && !feed->has_grown);
    if (feed->mode == FEED_WATCH && may_finish && reader_holds_back(feed->reader)) {
        finish_stream(feed);
    } else if (!feed->is_flushed && (is_file || reader_has_format(feed->reader) ||
                                     clock_now() - feed->first_byte_time >= copy_seconds)) {
        /* Without a screen there is no hurry to show anything, only to date the rows. */
        if (feed->is_shown || !reader_has_format(feed->reader))
            reader_flush(feed->reader, !is_file);
        feed->is_flushed = true;
    }
}

static void mark_gap(struct feed *feed, const char *cause)
{
    struct run *run = profile_run(feed->profile);
    const size_t column = run_default_column(run);
    if (feed->mode == FEED_OUTPUT) {
        output_feed(feed->profile, &feed->open_line,
                    STR("\n(heaptop: some output is missing here)\n"), false);
        return;
    }
    reader_resync(feed->reader, cause);
    run->has_lost_data = true;
    if (column != NO_COLUMN && run->columns[column]->series)
        run_add_marker(run, run->columns[column]->series->end, STR("gap"), false);
}

static void take_event(struct feed *feed)
{
    struct buffer error = {0};
    struct str bytes;
    switch (source_read(feed->source, &bytes, &error)) {
    case SOURCE_DATA:
        take_bytes(feed, bytes);
        break;
    case SOURCE_QUIET:
        take_quiet(feed);
        break;
    case SOURCE_WRITER_LEFT:
        if (feed->mode != FEED_WATCH || source_kind(feed->source) != SOURCE_FIFO)
            feed_finish(feed);
        else if (feed->has_bytes)
            finish_stream(feed);
        break;
    case SOURCE_RESTARTED:
        if (feed->has_bytes) {
            finish_stream(feed);
            begin_next_run(feed);
        }
        start_stream(feed);
        break;
    case SOURCE_GAP:
        mark_gap(feed, buffer_text(&error));
        break;
    case SOURCE_WARNING:
        profile_add_note(feed->profile, NOTE_WARNING, buffer_text(&error));
        break;
    case SOURCE_RECORD_FAILED:
        feed->record_failed = true;
        profile_add_note(feed->profile, NOTE_WARNING, buffer_text(&error));
        break;
    case SOURCE_FAILED:
        profile_add_note(feed->profile, NOTE_FAILURE, buffer_text(&error));
        feed_finish(feed);
        break;
    }
    buffer_free(&error);
}

void feed_pump(struct feed *feed, double deadline)
{
    for (feed->is_busy = !feed->is_over; feed->is_busy;) {
        if (!unpack_some(feed))
            take_event(feed);
        /* Only the screen has a use for what may follow a failure: a FIFO's or a file's next run.
         */
        const enum source_kind kind = source_kind(feed->source);
        if (feed->mode != FEED_OUTPUT && has_failed(feed) &&
            (feed->mode != FEED_WATCH || (kind != SOURCE_FIFO && kind != SOURCE_FILE)))
            feed_finish(feed);
        if (clock_now() >= deadline)
            break;
    }
}

double feed_timeout(const struct feed *feed)
{
    if (feed->is_over)
        return INFINITY;
    if (feed->is_busy)
        return 0;
    const bool awaits_guess =
        feed->has_bytes && !feed->is_flushed && !feed->is_finished && feed->mode != FEED_OUTPUT;
    return source_descriptor(feed->source) < 0 || awaits_guess ? file_interval : INFINITY;
}
