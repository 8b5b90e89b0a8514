/* The words around a chart, shared by the screen, the text and the pictures. */
#ifndef HEAPTOP_PRESENT_CAPTION_H
#define HEAPTOP_PRESENT_CAPTION_H

#include "present/plot.h"

enum { MAX_FIGURES = 6 };

/* "peak" and "25.9 MiB". */
struct figure {
    const char *before;
    struct label value;
    const char *after;
    int importance; /* the least important go first when room is short */
};

struct str caption_title(const struct query *query);
/* Whether the times of a run that heaptop watched are shown as a clock showed them. */
bool caption_shows_clock(const struct query *query);
/* For a conversion to another profile format, which keeps the arguments that a file came with. */
struct str caption_given_title(const struct query *query);
size_t caption_figures(struct query *query, struct figure figures[MAX_FIGURES]);
/* What a panel shows and how: "heap by module, log scale, 2 hidden". */
void caption_panel(struct query *query, const struct plot *plot, size_t panel, struct buffer *text);
/* What a flame graph shows. */
void caption_flame(struct query *query, struct buffer *text);
/* As many of a caption's phrases as fit, and at least the first. */
struct str caption_fit(struct str caption, int width);
/* What to say instead of a chart that has no data. */
const char *caption_empty(const struct query *query);
/* A point in the run: "2.5 s", or for dated rows "12 Jun 14:05:30". */
struct label caption_moment(const struct query *query, double time);
struct axis caption_time_axis(const struct query *query, struct time_range range, int most_ticks);
/* What that axis counts, or the day on which it starts. */
struct label caption_time_name(const struct query *query, struct time_range range);
/* "+100 B/s", and a heading for it that says whose seconds those are. */
struct label caption_rate(struct query *query, const struct suspect *suspect);
const char *caption_rate_name(const struct query *query);
/* "+100 B/s since 1 s" */
struct label caption_suspect(struct query *query, const struct suspect *suspect);
/* "-1.2 MiB (-12%)" */
struct label caption_change(struct decimal before, struct decimal difference, enum unit unit);
/* A name cut to a width, keeping its most telling part. */
void caption_shorten(struct str name, int width, const char *ellipsis, struct buffer *text);
/* What the view groups by, if it does. */
const char *caption_grouping(const struct query *query);
/* Adds, after commas, how a call profile's figures are rounded and what they leave out. */
void caption_caveats(struct query *query, struct buffer *text);

#endif
