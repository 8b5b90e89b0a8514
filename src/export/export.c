#include "export/export.h"

#include <math.h>
#include <stdlib.h>

const struct exporter *const exporters[] = {
    &text_exporter,
    &report_exporter,
    &json_exporter,
    &csv_exporter,
    &hp_exporter,
    &memplot_exporter,
    &folded_exporter,
    &trace_exporter,
    &passes_exporter,
    &svg_exporter,
    &png_exporter,
    &pdf_exporter,
    NULL,
};

const struct exporter *exporter_named(struct str name)
{
    for (const struct exporter *const *kind = exporters; *kind; kind++) {
        if (str_is_caseless(name, (*kind)->name))
            return *kind;
    }
    return NULL;
}

struct destination destination_of(const char *spelling)
{
    struct str path = str_of(spelling);
    const struct exporter *named = exporter_named(str_cut(&path, ':'));
    if (named && path.length > 0)
        return (struct destination){named, path.at, true};

    struct destination destination = {.path = spelling};
    path = str_of(spelling);
    str_take_end(&path, ".gz");
    const char *dot = str_find_last(path, '.');
    if (dot)
        destination.kind = exporter_named(str_between(dot + 1, str_end(path)));
    for (const struct exporter *const *kind = exporters; *kind; kind++) {
        if ((*kind)->extension && str_ends(path, (*kind)->extension))
            destination.kind = *kind;
    }
    return destination;
}

static bool makes_sense(const struct exporter *kind, const struct scene *scene)
{
    return !scene || !kind->accepts || (scene->column_count > 0 && kind->accepts(scene));
}

void exporters_list(struct buffer *text, const struct scene *scene)
{
    const char *separator = "";
    for (const struct exporter *const *kind = exporters; *kind; kind++) {
        if (makes_sense(*kind, scene)) {
            buffer_printf(text, "%s%s", separator, (*kind)->name);
            separator = ", ";
        }
    }
}

bool exporter_accepts(const struct exporter *kind, const struct scene *scene, struct buffer *error)
{
    if (!kind->write)
        return fail(error, "this heaptop was built without cairo, so it cannot write %s; svg works",
                    kind->name);
    if (makes_sense(kind, scene))
        return true;
    fail(error, "cannot write %s from this %s input; these kinds work: ", kind->name,
         scene->run->spec.format);
    exporters_list(error, scene);
    return false;
}

bool scene_has_bands(const struct scene *scene)
{
    return scene_spec(scene)->banded;
}

struct size export_picture_size(const struct export_job *job)
{
    return job->size.width > 0 ? job->size : picture_natural_size(job->scene);
}

bool starts_like_formula(struct str text)
{
    return text.length > 0 && text.at[0] != '\0' && strchr("=+-@\t\r", text.at[0]);
}

struct sample_walk walk_begin(const struct scene *scene, size_t index)
{
    const struct column *column = scene->run->columns[index];
    spill_require_whole(&column->journal.spill);
    return (struct sample_walk){
        .cursor = journal_seek(&column->journal, scene->query.range.from),
        .grouper = {.grouping.by = column->spec.banded ? scene->query.group : GROUP_NONE,
                    .names = &scene->run->names},
        .range = scene->query.range,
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
    *sample = grouper_apply(&walk->grouper, sample);
    return true;
}

void walk_end(struct sample_walk *walk)
{
    journal_cursor_free(&walk->cursor);
    grouper_free(&walk->grouper);
}

bool path_walk_next(struct path_walk *walk)
{
    walk->node = tree_next(walk->tree, walk->node, &walk->depth);
    if (walk->node == TREE_ROOT) {
        buffer_free(&walk->path);
        free(walk->ends);
        return false;
    }
    RESERVE(walk->ends, walk->capacity, walk->depth + 1);
    buffer_truncate(&walk->path, walk->ends[walk->depth - 1]);
    walk->add_name(&walk->path, tree_name(walk->tree, walk->node), walk->depth);
    walk->ends[walk->depth] = walk->path.length;
    return true;
}
