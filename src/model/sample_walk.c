#include "model/sample_walk.h"

#include <math.h>

struct sample_walk walk_begin(struct run *run, size_t index, struct time_range range,
                              enum group_by group)
{
    const struct column *column = run->columns[run_column_to_group(run, index, group)];
    spill_require_whole(&column->journal.spill);
    return (struct sample_walk){
        .run = run,
        .column = column,
        .cursor = journal_seek(&column->journal, range.from),
        .grouper = {.grouping.by = spec_has_bands(&column->spec) ? group : GROUP_NONE,
                    .names = &run->names},
        .range = range,
    };
}

double walk_peek(struct sample_walk *walk)
{
    struct sample skipped;
    while (journal_peek(&walk->cursor) < walk->range.from)
        journal_next(&walk->cursor, &skipped);
    const double time = journal_peek(&walk->cursor);
    return time <= walk->range.to ? time : INFINITY;
}

bool walk_next(struct sample_walk *walk, struct sample *sample)
{
    if (isinf(walk_peek(walk)) || !journal_next(&walk->cursor, sample))
        return false;
    *sample = run_bands_of(walk->run, walk->column, sample);
    *sample = grouper_apply(&walk->grouper, sample);
    return true;
}

void walk_end(struct sample_walk *walk)
{
    journal_cursor_free(&walk->cursor);
    grouper_free(&walk->grouper);
}

static void copy_sample(struct sample_builder *copy, const struct sample *sample)
{
    sample_builder_clear(copy);
    for (size_t i = 0; i < sample->count; i++)
        sample_builder_add(copy, sample->keys[i], sample->values[i]);
}

enum column_key column_sample_at(const struct column *column, double time,
                                 struct sample_builder *copy)
{
    const struct history *history = &column->series->history;
    const bool is_by_stack = column->spec.key == KEYED_BY_STACK;
    sample_builder_clear(copy);
    if (history->count == 0)
        return column->spec.key;
    const size_t nearest = history_nearest(history, time);
    if ((!is_by_stack && slice_is_exact(&history->slices[nearest])) ||
        !journal_covers(&column->journal, time)) {
        const struct sample sample = history_sample(history, nearest);
        copy_sample(copy, &sample);
        return is_by_stack ? KEYED_BY_NAME : column->spec.key;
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
    return column->spec.key;
}

void column_stacks_at(const struct column *column, double time, struct sample_builder *copy)
{
    if (journal_covers(&column->journal, time) || column->journal.landmarks.count == 0) {
        column_sample_at(column, time, copy);
        return;
    }
    const struct sample sample = landmarks_until(&column->journal.landmarks, time);
    copy_sample(copy, &sample);
}
