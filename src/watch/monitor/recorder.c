#include "watch/monitor/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/system.h"
#include "base/utf8.h"
#include "format/memory/process.h"
#include "format/reader.h"
#include "watch/monitor/snapshot_lines.h"

/* Until a file is chosen, this many bytes of rss lines are kept for it: about an hour's. */
enum { MOST_BACKLOG = MIB };

static const char columns_line[] = "columns\n";

/* What the recording last said of a band. */
struct written_band {
    uint64_t bytes;
    uint64_t objects;
    uint64_t census; /* the latest that had it */
    bool is_placed;  /* for the present subject: in another program, a name has another line */
};

struct recorder {
    struct recorder *of_tree; /* itself, unless it is for a lane after the first */
    size_t lane;
    struct profile *profile;
    struct reader *reader;
    uint64_t run_id; /* that the reader writes to */
    struct buffer title;
    double latest; /* the times of what is of its heap so far */
    double birth;
    struct buffer preamble; /* the lines that a new run needs again */

    struct names names; /* numbered as in the recording */
    struct written_band *bands;
    size_t band_capacity;
    uint64_t censuses;
    struct snapshot_lines snapshots;
    bool has_too_many_paths;

    struct buffer lines;
    struct buffer backlog;
    bool awaits_file;
    int fd;
    bool has_failed;
};

static void add_field(struct buffer *lines, const char *text)
{
    buffer_add_char(lines, '\t');
    utf8_add_safe(lines, str_of(text ? text : ""));
}

static void write_to_file(struct recorder *recorder, struct str bytes)
{
    if (recorder->fd < 0 || write_all(recorder->fd, bytes))
        return;
    char *text = xformat("the recording stopped: %s", strerror(errno));
    profile_add_note(recorder->profile, NOTE_WARNING, text);
    free(text);
    close_fd(&recorder->fd);
    recorder->has_failed = true;
}

static void send_tree_lines(struct recorder *recorder, bool may_be_dropped)
{
    const struct str lines = buffer_str(&recorder->lines);
    reader_feed(recorder->reader, lines, 0);
    if (!recorder->awaits_file)
        write_to_file(recorder, lines);
    else if (!may_be_dropped || recorder->backlog.length < MOST_BACKLOG)
        buffer_add(&recorder->backlog, lines);
    buffer_truncate(&recorder->lines, 0);
}

static void send_lines(struct recorder *recorder, bool may_be_dropped)
{
    struct buffer *lines = &recorder->lines;
    for (struct str rest = buffer_str(lines); recorder->lane > 0 && rest.length > 0;) {
        const struct str line = str_cut(&rest, '\n');
        buffer_printf(&recorder->of_tree->lines, "%c%zu\t%.*s\n", LANE_MARK, recorder->lane,
                      STR_ARG(line));
    }
    send_tree_lines(recorder->of_tree, may_be_dropped);
    buffer_truncate(lines, 0);
}

/* A second profile from the program starts a new run, where everything has to be said again. */
static void follow_run(struct recorder *recorder)
{
    const uint64_t run_id = profile_run(recorder->profile)->id;
    if (recorder->run_id == run_id)
        return;
    recorder->run_id = run_id;
    names_free(&recorder->names);
    snapshot_lines_free(&recorder->snapshots);
    if (recorder->lane == 0) {
        reader_free(recorder->reader);
        recorder->reader = reader_new(&(struct reader_options){.format = "process"},
                                      profile_sink(recorder->profile, FROM_MONITOR));
        buffer_printf(&recorder->lines, "%s\t%d", RECORDING_MARK, RECORDING_VERSION);
        add_field(&recorder->lines, buffer_text(&recorder->title));
        buffer_add_char(&recorder->lines, '\n');
    }
    buffer_add(&recorder->lines, buffer_str(&recorder->preamble));
    send_lines(recorder, false);
}

static struct buffer *begin_lines(struct recorder *recorder)
{
    follow_run(recorder->of_tree);
    follow_run(recorder);
    return &recorder->lines;
}

/* What is of one process lies strictly after all that was of the one before it. */
static double within_life(struct recorder *recorder, double time)
{
    recorder->latest = MAX(recorder->latest, time);
    return MAX(time, recorder->birth);
}

struct recorder *recorder_new(struct profile *profile, struct str title)
{
    struct recorder *recorder = xcalloc(1, sizeof *recorder);
    *recorder = (struct recorder){recorder, .profile = profile, .awaits_file = true, .fd = -1};
    buffer_set(&recorder->title, title);
    begin_lines(recorder);
    return recorder;
}

struct recorder *recorder_new_lane(struct recorder *of_tree, size_t number)
{
    struct recorder *recorder = xcalloc(1, sizeof *recorder);
    *recorder = (struct recorder){of_tree, number, of_tree->profile, .fd = -1};
    return recorder;
}

void recorder_free(struct recorder *recorder)
{
    reader_free(recorder->reader);
    close_fd(&recorder->fd);
    buffer_free(&recorder->title);
    buffer_free(&recorder->preamble);
    buffer_free(&recorder->lines);
    buffer_free(&recorder->backlog);
    names_free(&recorder->names);
    snapshot_lines_free(&recorder->snapshots);
    free(recorder->bands);
    free(recorder);
}

void recorder_keep_in(struct recorder *recorder, int fd)
{
    recorder->fd = fd;
    recorder->awaits_file = false;
    write_to_file(recorder, buffer_str(&recorder->backlog));
    buffer_free(&recorder->backlog);
}

bool recorder_has_failed(const struct recorder *recorder)
{
    return recorder->has_failed;
}

void recorder_add_resident(struct recorder *recorder, double time, int64_t bytes)
{
    buffer_printf(begin_lines(recorder), "rss\t%s\t%" PRId64 "\n", recorded_seconds(time).text,
                  bytes);
    send_lines(recorder, true);
}

void recorder_add_census_columns(struct recorder *recorder)
{
    if (recorder->preamble.length > 0)
        return;
    struct buffer *lines = begin_lines(recorder);
    buffer_add(lines, str_of(columns_line));
    buffer_set(&recorder->preamble, buffer_str(lines));
    send_lines(recorder, false);
}

void recorder_set_subject(struct recorder *recorder, double time, const char *subject)
{
    struct buffer *lines = begin_lines(recorder);
    recorder->latest = recorder->birth =
        MAX(time, recorder->latest > 0 ? recorder->latest + 0.002 : 0);
    buffer_printf(lines, "subject\t%s", recorded_seconds(recorder->birth).text);
    add_field(lines, subject);
    buffer_add_char(lines, '\n');
    buffer_truncate(&recorder->preamble, recorder->lane > 0 ? 0 : strlen(columns_line));
    buffer_add(&recorder->preamble, buffer_str(lines));
    for (size_t i = 0; i < recorder->names.count; i++)
        recorder->bands[i] = (struct written_band){0};
    snapshot_lines_start_afresh(&recorder->snapshots);
    send_lines(recorder, false);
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
    send_lines(recorder, false);
    free(numbers);
}

void recorder_add_snapshot(struct recorder *recorder, double time,
                           const struct taken_snapshot *taken)
{
    if (recorder->has_too_many_paths)
        return;
    if (snapshot_lines_write(&recorder->snapshots, taken, within_life(recorder, time),
                             begin_lines(recorder))) {
        send_lines(recorder, false);
        return;
    }
    recorder->has_too_many_paths = true;
    recorder_warn(recorder->of_tree,
                  "the snapshots have stopped at the limit of a million steps of owner "
                  "paths; the census goes on");
}

void recorder_add_bound(struct recorder *recorder, double time, uint64_t bytes)
{
    buffer_printf(begin_lines(recorder), "bound\t%s\t%" PRIu64 "\n",
                  recorded_seconds(within_life(recorder, time)).text,
                  MIN(bytes, (uint64_t)NO_BOUND));
    send_lines(recorder, false);
}

void recorder_add_gap(struct recorder *recorder, double time)
{
    buffer_printf(begin_lines(recorder), "gap\t%s\n", recorded_seconds(time).text);
    send_lines(recorder, false);
}

void recorder_forget(struct recorder *recorder, const char *column)
{
    buffer_printf(begin_lines(recorder), "forget\t%s\n", column);
    send_lines(recorder, false);
}

void recorder_note_other_processes(struct recorder *recorder)
{
    buffer_printf(begin_lines(recorder), "company\n");
    send_lines(recorder, false);
}

void recorder_warn(struct recorder *recorder, const char *text)
{
    buffer_printf(begin_lines(recorder), "warning");
    add_field(&recorder->lines, text);
    buffer_add_char(&recorder->lines, '\n');
    send_lines(recorder, false);
}

void recorder_fail(struct recorder *recorder, const char *text)
{
    profile_add_note(recorder->profile, NOTE_FAILURE, text);
}

void recorder_end(struct recorder *recorder, bool has_program_finished)
{
    buffer_printf(begin_lines(recorder), "%sdone\n", has_program_finished ? "" : "stopped\n");
    send_lines(recorder, false);
}
