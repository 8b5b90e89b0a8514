/* The words around a chart, shared by the screen, the text and the pictures. */
#ifndef HEAPTOP_CHART_CAPTION_H
#define HEAPTOP_CHART_CAPTION_H

#include "chart/plot.h"

enum { MAX_FIGURES = 6, MAX_REMARKS = 40 };

/* "peak" and "25.9 MiB". */
struct figure {
    const char *before;
    struct label value;
    const char *after;
    int importance; /* the least important go first when room is short */
};

struct remark {
    char *text;
    enum role role;
    bool is_hint;
};

struct remarks {
    struct remark items[MAX_REMARKS];
    size_t count;
};

struct str caption_title(const struct scene *scene);
size_t caption_figures(struct scene *scene, struct figure figures[MAX_FIGURES]);
/* What a panel shows and how: "heap by module, log scale, 2 hidden". */
void caption_panel(struct scene *scene, const struct plot *plot, size_t panel, struct buffer *text);
/* What a flame graph shows. */
void caption_flame(struct scene *scene, struct buffer *text);
/* What to say instead of a chart that has no data. */
const char *caption_empty(const struct scene *scene);
/* "+100 B/s since 1 s" */
struct label caption_suspect(struct scene *scene, const struct suspect *suspect);
/* "-1.2 MiB (-12%)" */
struct label caption_change(struct decimal before, struct decimal difference, enum unit unit);
/* A band's name cut to a width, keeping its most telling part. */
void caption_shorten(struct str name, int width, const char *ellipsis, struct buffer *text);

/* What the user should know, the most urgent first. */
void remarks_gather(struct remarks *remarks, struct scene *scene);
void remarks_free(struct remarks *remarks);

#endif
