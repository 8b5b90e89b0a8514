#include "watch/monitor/thinning.h"

#include <math.h>
#include <stdlib.h>

#include "format/memory/process.h"
#include "model/lives.h"
#include "model/rank.h"
#include "model/sample_walk.h"

enum {
    MOST_STRETCHES = 1024,
    BANDS_WITH_PEAKS = 16,
    /* The newest measurements all stay, since they show how a program came to its end. */
    LATEST_KEPT = 16,
};

/* One lane of the recording as it was, on its way into the new one. */
struct thinner {
    struct run *lane;
    struct recorder *recorder;
    double stretch; /* in seconds */
    size_t next_birth;
};

static struct sample_walk walk_of(const struct thinner *thinner, const char *column)
{
    return walk_begin(thinner->lane, run_column_named(thinner->lane, column),
                      (struct time_range){-INFINITY, INFINITY}, GROUP_NONE);
}

struct extreme {
    size_t index;
    int64_t value;
};

static void note_band_peaks(const struct series *series, const struct sample *sample, size_t index,
                            struct extreme *peaks)
{
    for (size_t i = 0; i < sample->count; i++) {
        struct extreme *peak = &peaks[series_band_of(series, sample->keys[i])];
        *peak =
            sample->values[i] > peak->value ? (struct extreme){index, sample->values[i]} : *peak;
    }
}

/* By sample. The caller frees it. */
static bool *choose_samples(const struct thinner *thinner, const char *column)
{
    const struct series *series =
        thinner->lane->columns[run_column_named(thinner->lane, column)]->series;
    bool *is_kept = xcalloc(series->samples + 1, sizeof *is_kept);
    struct extreme *peaks = xcalloc(series->band_count, sizeof *peaks);
    struct extreme low = {0};
    struct extreme high = {0};
    struct sample_walk walk = walk_of(thinner, column);
    double stretch = -1;
    size_t index = 0;
    for (struct sample sample; index < series->samples && walk_next(&walk, &sample); index++) {
        const struct extreme here = {index, sample.total};
        if (floor(sample.time / thinner->stretch) != stretch) {
            is_kept[low.index] = is_kept[high.index] = true;
            low = high = here;
            stretch = floor(sample.time / thinner->stretch);
        }
        low = here.value < low.value ? here : low;
        high = here.value > high.value ? here : high;
        note_band_peaks(series, &sample, index, peaks);
        is_kept[index] = index + LATEST_KEPT >= series->samples;
    }
    walk_end(&walk);
    is_kept[0] = is_kept[low.index] = is_kept[high.index] = true;
    size_t count;
    size_t *bands = rank_bands(series, SORT_PEAK, NULL, BANDS_WITH_PEAKS, &count);
    for (size_t i = 0; i < count; i++)
        is_kept[peaks[bands[i]].index] = true;
    free(bands);
    free(peaks);
    return is_kept;
}

/* A process of which nothing is kept is left out. */
static void write_birth(struct thinner *thinner, double time)
{
    const struct run *lane = thinner->lane;
    const size_t before = thinner->next_birth;
    while (thinner->next_birth < lane->birth_count &&
           lane->births[thinner->next_birth].time <= time)
        thinner->next_birth++;
    if (thinner->next_birth > before) {
        const struct marker birth = lane->births[thinner->next_birth - 1];
        recorder_set_subject(thinner->recorder, birth.time,
                             names_text(&lane->labels, birth.text).at);
    }
}

/* The columns of one kind of measurement, which have their samples at the same times. */
struct stream {
    struct sample_walk walks[4];
    struct sample samples[4];
    size_t count;
    bool *is_kept;
    size_t index;
};

static struct stream stream_begin(const struct thinner *thinner, const char *const *columns,
                                  size_t count)
{
    struct stream stream = {.count = count, .is_kept = choose_samples(thinner, columns[0])};
    for (size_t i = 0; i < count; i++)
        stream.walks[i] = walk_of(thinner, columns[i]);
    return stream;
}

/* Returns whether the samples that it has read are to be kept. */
static bool stream_next(struct stream *stream)
{
    for (size_t i = 0; i < stream->count; i++)
        walk_next(&stream->walks[i], &stream->samples[i]);
    return stream->is_kept[stream->index++];
}

static void stream_end(struct stream *stream)
{
    for (size_t i = 0; i < stream->count; i++)
        walk_end(&stream->walks[i]);
    free(stream->is_kept);
}

static int64_t value_of(const struct sample *sample, name_id key)
{
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->keys[i] == key)
            return sample->values[i];
    }
    return 0;
}

static struct code_place place_of(const struct run *lane, name_id band)
{
    const struct band_facts *facts = run_band_facts(lane, band);
    if (!facts || facts->place.module.length + facts->place.file.length == 0)
        return (struct code_place){0};
    const struct source_place *place = &facts->place;
    return (struct code_place){.module = place->module.at,
                               .function = place->function.at,
                               .file = place->file.at,
                               .line = place->line,
                               .exact = !place->is_near,
                               .own = place->is_own};
}

static void write_census(struct thinner *thinner, const struct sample *samples)
{
    const struct names *names = &thinner->lane->names;
    uint64_t uses[BLOCK_USES];
    for (size_t i = 0; i < BLOCK_USES; i++)
        uses[i] = (uint64_t)value_of(&samples[2], names_find(names, str_of(block_use_names[i])));
    struct census census = {
        .bands = xcalloc(samples->count, sizeof *census.bands),
        .band_count = samples->count,
        .blocks = {uses[0], uses[1], uses[2], uses[3], uses[4], uses[5],
                   (uint64_t)samples[2].total},
        .major_collections = (uint32_t)samples[3].total,
    };
    for (size_t i = 0; i < samples->count; i++) {
        const name_id band = samples->keys[i];
        census.bands[i] = (struct census_band){.name = names_text(names, band).at,
                                               .bytes = (uint64_t)samples->values[i],
                                               .objects = (uint64_t)value_of(&samples[1], band),
                                               .place = place_of(thinner->lane, band)};
    }
    write_birth(thinner, samples->time);
    recorder_add_census(thinner->recorder, samples->time, &census);
    free(census.bands);
}

static void write_snapshot(struct thinner *thinner, size_t index, const struct sample *samples)
{
    struct snapshot_log *log = &thinner->lane->snapshots;
    struct snapshot snapshot = snapshot_log_read(log, index);
    const struct sample *kinds = &samples[1];
    for (size_t i = 0; i < kinds->count; i++) {
        const struct str name = names_text(&thinner->lane->names, kinds->keys[i]);
        snapshot_add_kind(&snapshot,
                          (struct kind_total){owner_paths_name(&log->paths, name), kinds->values[i],
                                              value_of(&samples[2], kinds->keys[i])});
    }
    struct taken_snapshot taken = {0};
    owner_paths_init(&taken.paths);
    taken.snapshot = snapshot_copy(&taken.paths, &snapshot, &log->paths);
    write_birth(thinner, samples->time);
    recorder_add_snapshot(thinner->recorder, samples->time, &taken);
    snapshot_free(&taken.snapshot);
    owner_paths_free(&taken.paths);
    snapshot_free(&snapshot);
}

/* A bound that is left out raises the next one, which then covers its time too. */
static void write_heap(struct thinner *thinner)
{
    static const char *const of_census[] = {"census", "objects", "blocks", "major-gcs"};
    static const char *const of_snapshot[] = {"live", "live-kinds", "live-kind-objects"};
    struct stream censuses = stream_begin(thinner, of_census, COUNT_OF(of_census));
    struct stream snapshots = stream_begin(thinner, of_snapshot, COUNT_OF(of_snapshot));
    struct sample_walk bounds = walk_of(thinner, "live-bound");
    int64_t bound = 0;
    bool is_bound_due = false;
    for (struct sample sample;;) {
        const double census_time = walk_peek(censuses.walks);
        const double snapshot_time = walk_peek(snapshots.walks);
        const double bound_time = walk_peek(&bounds);
        if (bound_time < MIN(census_time, snapshot_time) && walk_next(&bounds, &sample)) {
            bound = MAX(bound, sample.total);
            const bool is_last = walk_peek(&bounds) > life_at(thinner->lane, bound_time).range.to ||
                                 isinf(walk_peek(&bounds));
            if (!is_bound_due && !is_last)
                continue;
            recorder_add_bound(thinner->recorder, bound_time, (uint64_t)bound);
            bound = 0;
            is_bound_due = false;
        } else if (census_time < snapshot_time) {
            if (stream_next(&censuses))
                write_census(thinner, censuses.samples);
        } else if (isinf(snapshot_time)) {
            break;
        } else if (stream_next(&snapshots)) {
            write_snapshot(thinner, snapshots.index - 1, snapshots.samples);
            is_bound_due = true;
        }
    }
    walk_end(&bounds);
    stream_end(&snapshots);
    stream_end(&censuses);
}

static void write_resident(struct thinner *thinner, bool has_heap)
{
    struct stream stream = stream_begin(thinner, (const char *const[]){"rss"}, 1);
    while (!isinf(walk_peek(stream.walks))) {
        if (!stream_next(&stream))
            continue;
        if (!has_heap)
            write_birth(thinner, stream.samples->time);
        recorder_add_resident(thinner->recorder, stream.samples->time, stream.samples->total);
    }
    stream_end(&stream);
}

static void write_draft(struct recorder *recorder, struct run *run, double stretch)
{
    const bool has_heap = run_column_named(run, "live") != NO_COLUMN;
    recorder_begin_draft(recorder, stretch);
    for (size_t i = 0; i < run_lane_count(run) && has_heap; i++) {
        struct thinner thinner = {run_lane(run, i), recorder_lane(recorder, i), stretch};
        write_heap(&thinner);
        write_birth(&thinner, INFINITY);
    }
    struct thinner thinner = {run, recorder, stretch};
    write_resident(&thinner, has_heap);
    if (!has_heap)
        write_birth(&thinner, INFINITY);
}

/* Stretches are powers of two, so that each thinning joins whole ones of the thinning before. */
bool thin_if_due(struct recorder *recorder, uint64_t limit)
{
    if (!recorder_has_grown_to(recorder, limit - limit / 16))
        return false;
    struct profile *past = profile_new(&(struct profile_options){.journal_budget = UINT64_MAX});
    struct run *run = recorder_read_back(recorder, past);
    if (run) {
        const double length = MAX(run->columns[0]->series->end, 1);
        double stretch = exp2(ceil(log2(length / MOST_STRETCHES)));
        write_draft(recorder, run, stretch);
        while (recorder_draft_size(recorder) > limit / 2 && stretch < length)
            write_draft(recorder, run, stretch *= 2);
        recorder_adopt_draft(recorder);
    }
    profile_free(past);
    return run != NULL;
}
