#include "compare/subjects.h"

#include <stdlib.h>

#include "leaks/leak.h"
#include "model/match.h"
#include "model/range_query.h"
#include "model/tree_source.h"

struct tree *tree_in_scope(struct run *run, size_t column, struct scope scope)
{
    struct range_query query = {0};
    struct tree *tree = tree_from_calls(run, range_calls(&query, run, scope), column, scope, false);
    range_query_free(&query);
    return tree;
}

/* "command" thus means Coq's commands, and not the frame parse_command. */
static bool mark_class(const struct tree *tree, const struct frames *frames, const char *word,
                       bool *marks)
{
    const name_id class = names_find(tree->names, str_of(word));
    bool has_any = false;
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        const enum frame_kind kind = frame_kind_of(tree->names, frame->name, frame->class);
        marks[i] = (class != NO_NAME && frame->class == class) || frame_kind_is_called(kind, word);
        has_any = has_any || marks[i];
    }
    return has_any;
}

struct subjects subjects_of_frames(struct run *run, size_t column, struct scope scope,
                                   const char *word)
{
    struct tree *tree = tree_in_scope(run, column, scope);
    struct frames frames = frames_of(tree);
    struct subjects subjects = {.items = xcalloc(frames.count, sizeof *subjects.items),
                                .all = summary_of_tree(&run->columns[column]->spec, tree)};
    bool *marks = xcalloc(frames.count, sizeof *marks);
    subjects.are_of_class = word && mark_class(tree, &frames, word, marks);
    if (word && !subjects.are_of_class)
        match_frames(word, tree->names, &frames, marks);

    for (size_t i = 0; i < frames.count; i++) {
        const struct frame *frame = &frames.items[i];
        if (str_is(frame->text, SMALL_FRAMES) || str_is(frame->text, "(more frames)"))
            subjects.unnamed += tree_value(tree, frame->total);
        else if (word ? marks[i]
                      : frame_kind_of(tree->names, frame->name, frame->class) != FRAME_FILE)
            subjects.items[subjects.count++] = (struct subject_cost){
                frame->text, {{frame->total, tree->places}, {frame->self, tree->places}}};
    }
    free(marks);
    frames_free(&frames);
    tree_free(tree);
    return subjects;
}

struct subjects subjects_of_bands(struct run *run, size_t column, struct scope scope,
                                  const char *word, bool wants_rates)
{
    struct range_query query = {0};
    const struct series *series = range_series(&query, run, column, scope);
    struct subjects subjects = {.items = xcalloc(series->band_count, sizeof *subjects.items),
                                .all = summary_of_series(&run->columns[column]->spec, series),
                                .samples = series->samples};
    bool *marks = xcalloc(series->band_count, sizeof *marks);
    if (word)
        match_bands(word, series, marks);
    for (size_t band = 0; band < series->band_count; band++) {
        if (word && !marks[band])
            continue;
        const bool has_rate = wants_rates && series->samples >= LEAK_MIN_SAMPLES;
        subjects.items[subjects.count++] =
            (struct subject_cost){series_band_name(series, band),
                                  {.whole = {series_band_peak(series, band), series->places}},
                                  has_rate ? leak_floor_rate(series, band) : 0};
    }
    free(marks);
    range_query_free(&query);
    return subjects;
}

void subjects_free(struct subjects *subjects)
{
    free(subjects->items);
    summary_free(&subjects->all);
}
