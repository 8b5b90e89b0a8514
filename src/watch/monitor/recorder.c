#include "watch/monitor/recorder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/system.h"
#include "base/utf8.h"
#include "format/memory/process.h"
#include "format/reader.h"
#include "watch/monitor/recording_file.h"
#include "watch/monitor/snapshot_lines.h"

/* Past this many bytes of warnings and gaps, a new start repeats no more of them. */
enum { MOST_LASTING = 64 * KIB };

/* What the recording last said of a band. */
struct written_band {
    uint64_t bytes;
    uint64_t objects;
    uint64_t census; /* the latest that had it */
    bool is_placed;  /* for the present subject: in another program, a name has another line */
};

/* What the lanes of a tree share. */
struct recording {
    struct profile *profile;
    struct reader *reader;
    uint64_t run_id; /* that the reader writes to */
    struct recorder *lanes[MAX_LANES];
    struct recording_file file;
    uint64_t size;
    uint64_t thinned_size;
    bool has_told_failure;

    /* What a new start says again. */
    struct buffer title;
    struct buffer lasting;
    struct buffer fate;
    bool has_census_columns;

    bool is_drafting;
    struct buffer draft;
};

struct recorder {
    struct recording *recording;
    size_t lane;
    struct buffer lines;
    struct buffer subject;
    double birth;
    double latest; /* of the times in this lane */

    struct names names; /* numbered as in the recording */
    struct written_band *bands;
    size_t band_capacity;
    uint64_t censuses;
    struct snapshot_lines snapshots;
    bool has_too_many_paths;
};

static void add_field(struct buffer *lines, const char *text)
{
    buffer_add_char(lines, '\t');
    utf8_add_safe(lines, str_of(text ? text : ""));
}

static void tell_of_failure(struct recording *recording)
{
    if (recording->file.error == 0 || recording->has_told_failure)
        return;
    char *text = xformat("the recording stopped: %s", strerror(recording->file.error));
    profile_add_note(recording->profile, NOTE_WARNING, text);
    free(text);
    recording->has_told_failure = true;
}

static void send_lines(struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    struct buffer marked = {0};
    for (struct str rest = buffer_str(&recorder->lines); recorder->lane > 0 && rest.length > 0;) {
        const struct str line = str_cut(&rest, '\n');
        buffer_printf(&marked, "%c%zu\t%.*s\n", LANE_MARK, recorder->lane, STR_ARG(line));
    }
    const struct str lines = buffer_str(recorder->lane > 0 ? &marked : &recorder->lines);
    if (recording->is_drafting) {
        buffer_add(&recording->draft, lines);
    } else {
        reader_feed(recording->reader, lines, 0);
        recording_file_add(&recording->file, lines);
        recording->size += lines.length;
        tell_of_failure(recording);
    }
    buffer_free(&marked);
    buffer_truncate(&recorder->lines, 0);
}

static void write_subject(struct recorder *recorder)
{
    buffer_printf(&recorder->lines, "subject\t%s", recorded_seconds(recorder->birth).text);
    add_field(&recorder->lines, buffer_text(&recorder->subject));
    buffer_add_char(&recorder->lines, '\n');
    send_lines(recorder);
}

/* Bands, texts and steps are numbered anew. */
static void write_start(struct recording *recording)
{
    struct recorder *first = recording->lanes[0];
    buffer_printf(&first->lines, "%s\t%d", RECORDING_MARK, RECORDING_VERSION);
    add_field(&first->lines, buffer_text(&recording->title));
    buffer_printf(&first->lines, "\n%s%s%s", recording->has_census_columns ? "columns\n" : "",
                  buffer_text(&recording->lasting), buffer_text(&recording->fate));
    send_lines(first);
    for (size_t i = 0; i < MAX_LANES && recording->lanes[i]; i++) {
        names_free(&recording->lanes[i]->names);
        snapshot_lines_free(&recording->lanes[i]->snapshots);
    }
}

static void open_reader(struct recording *recording)
{
    reader_free(recording->reader);
    recording->reader = reader_new(&(struct reader_options){.format = "process"},
                                   profile_sink(recording->profile, FROM_MONITOR));
}

/* A second profile from the program starts a new run, where everything has to be said again. */
static struct buffer *begin_lines(struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    if (recording->run_id != profile_run(recording->profile)->id) {
        recording->run_id = profile_run(recording->profile)->id;
        open_reader(recording);
        write_start(recording);
        for (size_t i = 0; i < MAX_LANES && recording->lanes[i]; i++) {
            if (recording->lanes[i]->subject.length > 0)
                write_subject(recording->lanes[i]);
        }
    }
    return &recorder->lines;
}

static void send_lasting_lines(struct recorder *recorder)
{
    struct buffer *lasting = &recorder->recording->lasting;
    if (lasting->length < MOST_LASTING)
        buffer_add(lasting, buffer_str(&recorder->lines));
    send_lines(recorder);
}

/* What is of one process lies strictly after all that was of the one before it. */
static double within_life(struct recorder *recorder, double time)
{
    recorder->latest = MAX(recorder->latest, time);
    return MAX(time, recorder->birth);
}

static struct recorder *lane_of(struct recording *recording, size_t number)
{
    if (!recording->lanes[number]) {
        recording->lanes[number] = xcalloc(1, sizeof(struct recorder));
        *recording->lanes[number] = (struct recorder){recording, number};
    }
    return recording->lanes[number];
}

struct recorder *recorder_lane(struct recorder *of_tree, size_t number)
{
    return lane_of(of_tree->recording, number);
}

struct recorder *recorder_new(struct profile *profile, struct str title)
{
    struct recording *recording = xcalloc(1, sizeof *recording);
    recording->profile = profile;
    recording->file.fd = -1;
    buffer_set(&recording->title, title);
    begin_lines(lane_of(recording, 0));
    return recording->lanes[0];
}

static void free_lanes(struct recording *recording, size_t first)
{
    for (size_t i = first; i < MAX_LANES && recording->lanes[i]; i++) {
        struct recorder *lane = recording->lanes[i];
        buffer_free(&lane->lines);
        buffer_free(&lane->subject);
        names_free(&lane->names);
        snapshot_lines_free(&lane->snapshots);
        free(lane->bands);
        free(lane);
        recording->lanes[i] = NULL;
    }
}

void recorder_free(struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    free_lanes(recording, 0);
    reader_free(recording->reader);
    recording_file_free(&recording->file);
    buffer_free(&recording->title);
    buffer_free(&recording->lasting);
    buffer_free(&recording->fate);
    free(recording);
}

void recorder_keep_in(struct recorder *recorder, int fd)
{
    recording_file_begin(&recorder->recording->file, fd);
    tell_of_failure(recorder->recording);
}

bool recorder_has_failed(const struct recorder *recorder)
{
    return recorder->recording->file.error != 0;
}

void recorder_set_clock(struct recorder *recorder, double started)
{
    buffer_printf(begin_lines(recorder), "clock\t%s\n", recorded_seconds(started).text);
    send_lasting_lines(recorder);
}

void recorder_add_resident(struct recorder *recorder, double time, int64_t bytes)
{
    buffer_printf(begin_lines(recorder), "rss\t%s\t%" PRId64 "\n", recorded_seconds(time).text,
                  bytes);
    send_lines(recorder);
}

void recorder_add_census_columns(struct recorder *recorder)
{
    if (recorder->recording->has_census_columns)
        return;
    buffer_add(begin_lines(recorder), STR("columns\n"));
    recorder->recording->has_census_columns = true;
    send_lines(recorder);
}

void recorder_set_subject(struct recorder *recorder, double time, const char *subject)
{
    /* Times are written to the millisecond. */
    const double later = recorder->latest > 0 ? recorder->latest + 0.002 : 0;
    begin_lines(recorder);
    recorder->latest = recorder->birth = recorder->recording->is_drafting ? time : MAX(time, later);
    buffer_set(&recorder->subject, str_of(subject));
    for (size_t i = 0; i < recorder->names.count; i++)
        recorder->bands[i] = (struct written_band){0};
    snapshot_lines_start_afresh(&recorder->snapshots);
    write_subject(recorder);
}

static void add_place(struct buffer *lines, name_id number, const struct code_place *place)
{
    buffer_printf(lines, "place\t%" PRIu32 "\t%s%s\t%" PRIu32, number,
                  place->function && !place->exact ? "n" : "", place->own ? "o" : "", place->line);
    add_field(lines, place->module);
    add_field(lines, place->function);
    add_field(lines, place->file);
    buffer_add_char(lines, '\n');
}

static name_id number_band(struct recorder *recorder, const struct census_band *band)
{
    const size_t known = recorder->names.count;
    const name_id number = names_intern(&recorder->names, str_of(band->name));
    if (number == known) {
        RESERVE(recorder->bands, recorder->band_capacity, known + 1);
        recorder->bands[number] = (struct written_band){0};
        buffer_printf(&recorder->lines, "band\t%" PRIu32, number);
        add_field(&recorder->lines, band->name);
        buffer_add_char(&recorder->lines, '\n');
    }
    if (!recorder->bands[number].is_placed && (band->place.module || band->place.file))
        add_place(&recorder->lines, number, &band->place);
    recorder->bands[number].is_placed = true;
    return number;
}

static void add_value(struct recorder *recorder, name_id number, uint64_t bytes, uint64_t objects)
{
    struct written_band *written = &recorder->bands[number];
    if (written->bytes != bytes || written->objects != objects)
        buffer_printf(&recorder->lines, "%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\n", number, bytes,
                      objects);
    written->bytes = bytes;
    written->objects = objects;
    written->census = recorder->censuses;
}

static void add_heading(struct buffer *lines, double time, const struct census *census)
{
    const struct census_blocks *blocks = &census->blocks;
    const uint64_t uses[BLOCK_USES - 1] = {blocks->small,   blocks->large,   blocks->pinned,
                                           blocks->compact, blocks->nursery, blocks->free};
    uint64_t tables = blocks->total;
    buffer_printf(lines, "census\t%s\t%" PRIu32, recorded_seconds(time).text,
                  census->major_collections);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        buffer_printf(lines, "\t%" PRIu64, uses[i]);
        tables -= MIN(tables, uses[i]);
    }
    buffer_printf(lines, "\t%" PRIu64 "\n", tables);
}

void recorder_add_census(struct recorder *recorder, double time, const struct census *census)
{
    struct buffer *lines = begin_lines(recorder);
    name_id *numbers = xcalloc(census->band_count, sizeof *numbers);
    for (size_t i = 0; i < census->band_count; i++)
        numbers[i] = number_band(recorder, &census->bands[i]);

    recorder->censuses++;
    add_heading(lines, within_life(recorder, time), census);
    for (size_t i = 0; i < census->band_count; i++)
        add_value(recorder, numbers[i], census->bands[i].bytes, census->bands[i].objects);
    for (name_id number = 0; number < recorder->names.count; number++) {
        if (recorder->bands[number].census != recorder->censuses)
            add_value(recorder, number, 0, 0);
    }
    buffer_printf(lines, "end\n");
    send_lines(recorder);
    free(numbers);
}

void recorder_add_snapshot(struct recorder *recorder, double time,
                           const struct taken_snapshot *taken)
{
    if (recorder->has_too_many_paths)
        return;
    if (snapshot_lines_write(&recorder->snapshots, taken, within_life(recorder, time),
                             begin_lines(recorder))) {
        send_lines(recorder);
        return;
    }
    recorder->has_too_many_paths = true;
    recorder_warn(recorder->recording->lanes[0],
                  "the snapshots have stopped at the limit of a million steps of owner "
                  "paths; the census goes on");
}

void recorder_add_bound(struct recorder *recorder, double time, uint64_t bytes)
{
    buffer_printf(begin_lines(recorder), "bound\t%s\t%" PRIu64 "\n",
                  recorded_seconds(within_life(recorder, time)).text,
                  MIN(bytes, (uint64_t)NO_BOUND));
    send_lines(recorder);
}

void recorder_add_gap(struct recorder *recorder, double time)
{
    buffer_printf(begin_lines(recorder), "gap\t%s\n", recorded_seconds(time).text);
    send_lasting_lines(recorder);
}

void recorder_forget(struct recorder *recorder, const char *column)
{
    buffer_printf(begin_lines(recorder), "forget\t%s\n", column);
    send_lines(recorder);
    if (strcmp(column, "census") == 0)
        free_lanes(recorder->recording, 1);
}

void recorder_note_other_processes(struct recorder *recorder)
{
    buffer_printf(begin_lines(recorder), "company\n");
    send_lasting_lines(recorder);
}

void recorder_warn(struct recorder *recorder, const char *text)
{
    buffer_printf(begin_lines(recorder), "warning");
    add_field(&recorder->lines, text);
    buffer_add_char(&recorder->lines, '\n');
    send_lasting_lines(recorder);
}

void recorder_tell_fate(struct recorder *recorder, const char *text)
{
    buffer_printf(begin_lines(recorder), "ended");
    add_field(&recorder->lines, text);
    buffer_add_char(&recorder->lines, '\n');
    buffer_set(&recorder->recording->fate, buffer_str(&recorder->lines));
    send_lines(recorder);
}

void recorder_fail(struct recorder *recorder, const char *text)
{
    profile_add_note(recorder->recording->profile, NOTE_FAILURE, text);
}

void recorder_end(struct recorder *recorder, bool has_program_finished)
{
    buffer_printf(begin_lines(recorder), "%sdone\n", has_program_finished ? "" : "stopped\n");
    send_lines(recorder);
}

bool recorder_has_grown_to(const struct recorder *recorder, uint64_t bytes)
{
    return recorder->recording->size >= MAX(bytes, recorder->recording->thinned_size / 2 * 3);
}

static void feed_reader(void *reader, struct str bytes)
{
    reader_feed(reader, bytes, 0);
}

struct run *recorder_read_back(struct recorder *recorder, struct profile *profile)
{
    struct recording *recording = recorder->recording;
    struct reader *reader = reader_new(&(struct reader_options){.format = "process"},
                                       profile_sink(profile, FROM_PROFILE));
    begin_lines(recorder);
    const bool is_read = recording_file_read(&recording->file, feed_reader, reader);
    reader_free(reader);
    struct run *run = profile_run(profile);
    if (is_read && !run->has_failed && !run->has_lost_data)
        return run;
    recording_file_give_up(&recording->file);
    recording->thinned_size = recording->size;
    tell_of_failure(recording);
    return NULL;
}

void recorder_begin_draft(struct recorder *recorder, double spacing)
{
    struct recording *recording = recorder->recording;
    recording->is_drafting = true;
    buffer_truncate(&recording->draft, 0);
    write_start(recording);
    buffer_printf(&recorder->lines, "thinned\t%s\n", recorded_seconds(spacing).text);
    send_lines(recorder);
}

size_t recorder_draft_size(const struct recorder *recorder)
{
    return recorder->recording->draft.length;
}

void recorder_adopt_draft(struct recorder *recorder)
{
    struct recording *recording = recorder->recording;
    profile_reopen_source(recording->profile, FROM_MONITOR);
    open_reader(recording);
    reader_feed(recording->reader, buffer_str(&recording->draft), 0);
    recording_file_replace(&recording->file, buffer_str(&recording->draft));
    recording->size = recording->thinned_size = recording->draft.length;
    recording->is_drafting = false;
    buffer_free(&recording->draft);
    tell_of_failure(recording);
}
