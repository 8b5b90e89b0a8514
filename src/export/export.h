/* The kinds of output. Each is one file with one constant, and one row in export.c. */
#ifndef HEAPTOP_EXPORT_EXPORT_H
#define HEAPTOP_EXPORT_EXPORT_H

#include "export/outfile.h"
#include "model/sample_walk.h"
#include "panes/panes.h"

struct export_job {
    struct outfile *file;
    struct query *query; /* waits for its results */
    const struct style *style;
    struct pane *pane;   /* the one on the screen, or NULL */
    struct size size;    /* zero for the default */
    uint64_t run_number; /* across inputs */
    bool is_first;       /* nothing has been written to the file yet */
};

struct exporter {
    const char *name;
    const char *extension; /* that selects it, if that is not its name; or NULL */
    void (*write)(const struct export_job *job); /* NULL in a build without its library */
    bool (*accepts)(const struct query *query);  /* NULL for any input */
    bool needs_journal;
    bool writes_every_run;
    bool joins_inputs; /* several inputs can follow each other in one file */
    bool is_picture;
};

extern const struct exporter text_exporter, report_exporter, markdown_exporter, json_exporter,
    csv_exporter, hp_exporter, memplot_exporter, folded_exporter, trace_exporter, passes_exporter,
    html_exporter, openmetrics_exporter, svg_exporter, png_exporter, pdf_exporter;

/* Ends in NULL. */
extern const struct exporter *const exporters[];

/* An output as -o spells it: "FILE" or "KIND:FILE". The kind is NULL if the name does not tell. */
struct destination {
    const struct exporter *kind;
    const char *path; /* borrowed; NULL for standard output */
};

const struct exporter *exporter_named(struct str name);
struct destination destination_of(const char *spelling);
/* False, with the kinds that would do, if the conversion makes no sense for the query. */
bool exporter_accepts(const struct exporter *kind, const struct query *query, struct buffer *error);
void exporters_list(struct buffer *text, const struct query *query);

/* For the exporters. */

static inline struct picture export_picture(const struct export_job *job)
{
    return panes_picture(job->query, &job->style->theme, job->pane);
}

static inline struct size export_picture_size(const struct export_job *job)
{
    return job->size.width > 0 ? job->size : picture_natural_size(export_picture(job));
}

/* Over a column's exact samples, within the query's range and grouped as it asks. */
static inline struct sample_walk export_walk(const struct query *query, size_t column)
{
    return walk_begin(query->run, column, query->scope.range, query->scope.group);
}

/* A spreadsheet would run a cell that starts so as a formula. */
static inline bool starts_like_formula(struct str text)
{
    return text.length > 0 && text.at[0] != '\0' && strchr("=+-@\t\r", text.at[0]);
}

#endif
