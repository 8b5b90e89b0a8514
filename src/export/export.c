#include "export/export.h"

const struct exporter *const exporters[] = {
    &text_exporter,    &report_exporter,      &markdown_exporter, &html_exporter,
    &json_exporter,    &openmetrics_exporter, &csv_exporter,      &hp_exporter,
    &memplot_exporter, &folded_exporter,      &trace_exporter,    &passes_exporter,
    &svg_exporter,     &png_exporter,         &pdf_exporter,      NULL,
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
        return (struct destination){named, path.at};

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

static bool makes_sense(const struct exporter *kind, const struct query *query)
{
    return !query || !kind->accepts || (query->column_count > 0 && kind->accepts(query));
}

void exporters_list(struct buffer *text, const struct query *query)
{
    const char *separator = "";
    for (const struct exporter *const *kind = exporters; *kind; kind++) {
        if (makes_sense(*kind, query)) {
            buffer_printf(text, "%s%s", separator, (*kind)->name);
            separator = ", ";
        }
    }
}

bool exporter_accepts(const struct exporter *kind, const struct query *query, struct buffer *error)
{
    if (!kind->write)
        return fail(error, "this heaptop was built without cairo, so it cannot write %s; svg works",
                    kind->name);
    if (makes_sense(kind, query))
        return true;
    fail(error, "cannot write %s from this %s input; these kinds work: ", kind->name,
         query->run->spec.format);
    exporters_list(error, query);
    return false;
}
