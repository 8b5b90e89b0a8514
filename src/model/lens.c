#include "model/lens.h"

#include <math.h>

/* About four milliseconds' work. A sample costs as much as several entries. */
enum { ENTRIES_PER_LOOK = 60000, SAMPLE_COST = 8 };

void lens_free(struct lens *lens)
{
    series_free(lens->exact);
    series_free(lens->rough);
    journal_cursor_free(&lens->cursor);
    grouper_free(&lens->grouper);
    *lens = (struct lens){0};
}

static struct series *series_like(const struct series *source)
{
    return series_new(source->names, source->pins, source->history.is_flow, source->history.step);
}

static bool can_go_on(const struct lens *lens, const struct series *source, struct lens_query query,
                      uint64_t pins_revision)
{
    const struct lens_query old = lens->query;
    const bool same_end = query.range.to == old.range.to ||
                          (query.range.to > old.range.to && !lens->has_passed_range);
    return lens->source_id == source->id && query.group == old.group &&
           query.range.from == old.range.from && same_end &&
           (pins_revision == lens->pins_revision || !source->history.has_trimmed);
}

static void read_journal(struct lens *lens)
{
    const struct time_range range = lens->query.range;
    size_t work = 0;
    lens->is_working = false;
    for (struct sample sample; !lens->has_passed_range;) {
        lens->is_working = work > ENTRIES_PER_LOOK && !lens->query.waits;
        if (lens->is_working ||
            (lens->query.hides_future && journal_peek(&lens->cursor) > range.to) ||
            !journal_next(&lens->cursor, &sample))
            return;
        work += sample.count + SAMPLE_COST;
        if (sample.time < range.from && journal_peek(&lens->cursor) < range.from)
            continue;

        sample = grouper_apply(&lens->grouper, &sample);
        lens->has_passed_range = sample.time > range.to;
        if (sample.time < range.from || sample.time > range.to)
            series_add_context(lens->exact, &sample);
        else
            series_add(lens->exact, &sample);
    }
}

static void make_rough(struct lens *lens, const struct series *source)
{
    const struct history *history = &source->history;
    const struct time_range range = lens->query.range;
    series_free(lens->rough);
    lens->rough = series_like(source);
    lens->rough_steps = source->steps;

    const size_t first = history_find(history, range.from);
    for (size_t i = first - (first > 0); i < history->count; i++) {
        struct sample sample = history_sample(history, i);
        sample.places = source->places;
        sample = grouper_apply(&lens->grouper, &sample);
        if (sample.time > range.to) {
            if (!lens->query.hides_future)
                series_add_context(lens->rough, &sample);
            break;
        }
        (i < first ? series_add_context : series_add)(lens->rough, &sample);
        lens->rough->is_approximate =
            lens->rough->is_approximate || !slice_is_exact(&history->slices[i]);
    }
}

const struct series *lens_look(struct lens *lens, struct run *run, size_t index,
                               struct lens_query query)
{
    const struct column *column = run->columns[index];
    const struct series *source = column->series;
    const struct grouping grouping = {.by = column->spec.banded ? query.group : GROUP_NONE};
    const uint64_t pins_revision = source->pins ? source->pins->revision : 0;
    const bool has_journal = journal_covers(&column->journal, query.range.to);

    /* A band that was pinned only after it had been trimmed has to be fetched again. */
    const bool lacks_pinned =
        source->history.has_trimmed && has_journal && source->oldest_pins_revision != pins_revision;
    const bool is_whole =
        query.range.from <= source->first_step_time && query.range.to >= source->step_time;
    if (is_whole && !grouping_merges_bands(&grouping) && !lacks_pinned) {
        lens_free(lens);
        return source;
    }

    const bool has_moved = query.range.to != lens->query.range.to;
    if (!can_go_on(lens, source, query, pins_revision)) {
        lens_free(lens);
        lens->source_id = source->id;
        lens->pins_revision = pins_revision;
        lens->grouper = (struct grouper){.grouping = grouping, .names = &run->names};
        lens->exact = series_like(source);
        lens->cursor = journal_seek(&column->journal, query.range.from);
    }
    lens->query = query;
    lens->is_working = false;
    if (has_journal) {
        read_journal(lens);
        if (!lens->is_working) {
            series_free(lens->rough);
            lens->rough = NULL;
            return lens->exact;
        }
    }
    if (!lens->rough || (!lens->is_working && (has_moved || lens->rough_steps != source->steps)))
        make_rough(lens, source);
    return lens->rough;
}

static void copy_sample(struct sample_builder *copy, const struct sample *sample)
{
    sample_builder_clear(copy);
    for (size_t i = 0; i < sample->count; i++)
        sample_builder_add(copy, sample->names[i], sample->values[i]);
}

bool column_whole_sample(const struct column *column, double time, struct sample_builder *copy)
{
    const struct history *history = &column->series->history;
    sample_builder_clear(copy);
    if (history->count == 0)
        return false;
    const size_t nearest = history_nearest(history, time);
    const struct slice *slice = &history->slices[nearest];
    if (slice_is_exact(slice) || !journal_covers(&column->journal, time)) {
        const struct sample sample = history_sample(history, nearest);
        copy_sample(copy, &sample);
        return !slice->is_trimmed;
    }

    double distance = INFINITY;
    struct journal_cursor cursor = journal_seek(&column->journal, time);
    for (struct sample sample; journal_next(&cursor, &sample) && sample.time - time <= distance;) {
        const double here = fabs(sample.time - time);
        if (!sample.is_bracket &&
            (here < distance || (here == distance && sample.total > copy->total))) {
            distance = here;
            copy_sample(copy, &sample);
        }
    }
    journal_cursor_free(&cursor);
    return true;
}
