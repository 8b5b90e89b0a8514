/* The kinds of output. Each is one file with one constant, and one row in export.c. */
#ifndef HEAPTOP_EXPORT_EXPORT_H
#define HEAPTOP_EXPORT_EXPORT_H

#include "chart/picture.h"
#include "export/outfile.h"

struct export_job {
    struct outfile *file;
    struct scene *scene;
    struct size size;    /* zero for the default */
    uint64_t run_number; /* across inputs */
    bool is_first;       /* nothing has been written to the file yet */
};

struct exporter {
    const char *name;
    const char *extension; /* that means it, or NULL */
    const char *also_fits; /* one that means another kind, but may be given with --to; or NULL */
    void (*write)(const struct export_job *job); /* NULL in a build without its library */
    bool (*accepts)(const struct scene *scene);  /* NULL for any input */
    bool needs_journal;
    bool writes_every_run;
    bool joins_inputs; /* several inputs can follow each other in one file */
    bool is_picture;
};

extern const struct exporter text_exporter, report_exporter, json_exporter, csv_exporter,
    hp_exporter, memplot_exporter, folded_exporter, trace_exporter, passes_exporter, svg_exporter,
    png_exporter, pdf_exporter;

/* Ends in NULL. */
extern const struct exporter *const exporters[];

/* An output as -o spells it: "FILE" or "KIND:FILE". The kind is NULL if the name does not tell. */
struct destination {
    const struct exporter *kind;
    const char *path; /* borrowed; NULL for standard output */
    bool names_kind;
};

const struct exporter *exporter_named(struct str name);
struct destination destination_of(const char *spelling);
/* False, with the kinds that would do, if the conversion makes no sense for the scene. */
bool exporter_accepts(const struct exporter *kind, const struct scene *scene, struct buffer *error);
void exporters_list(struct buffer *text, const struct scene *scene);

/* For the exporters. */
bool scene_has_bands(const struct scene *scene);
struct size export_picture_size(const struct export_job *job);
/* A spreadsheet would run a cell that starts so as a formula. */
bool starts_like_formula(struct str text);

/* Walks a column's exact samples within the scene's range, grouped as the view asks. */
struct sample_walk {
    struct journal_cursor cursor;
    struct grouper grouper;
    struct time_range range;
};

struct sample_walk walk_begin(const struct scene *scene, size_t column);
bool walk_next(struct sample_walk *walk, struct sample *sample);
/* The next sample's time; infinity at the end. */
double walk_peek(struct sample_walk *walk);
void walk_end(struct sample_walk *walk);

/* Walks a tree, parents first, and keeps each node's path as text. */
struct path_walk {
    const struct tree *tree;
    void (*add_name)(struct buffer *path, struct str name, size_t depth); /* with its separator */
    uint32_t node;
    size_t depth;
    struct buffer path;
    size_t *ends;
    size_t capacity;
};

/* Frees the walk when it returns false. */
bool path_walk_next(struct path_walk *walk);

#endif
