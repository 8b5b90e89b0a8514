/* Writes HTML in which text from an input stays text, and the pieces that all sections share. */
#ifndef HEAPTOP_EXPORT_HTML_MARKUP_H
#define HEAPTOP_EXPORT_HTML_MARKUP_H

#include "export/export.h"
#include "present/curve.h"

enum { LONGEST_TEXT = 1000 /* bytes */, SPARKLINE_POINTS = 32 };

struct html {
    struct outfile *file;
    struct query *query;
    const struct theme *theme;
    uint64_t limit; /* the length of the file at which the current list must end */
};

/*
 * The format is markup. It knows %s, %.*s, %d, %zu, %.7f and %%. Every string is escaped, for an
 * element's content or an attribute in double quotes, and loses its middle if it is too long.
 */
void html_write(struct html *html, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends heaptop's own markup, style or script as it is. */
void html_write_trusted(struct html *html, struct str text);
/* A paragraph of that class, unless the text is empty. */
void html_paragraph(struct html *html, const char *class, struct str text);

/* Each list gets so many bytes, which bounds the page whatever the input. */
void html_allow(struct html *html, size_t bytes);
bool html_has_room(const struct html *html);
/* Says so if a list was cut short: "The first 200 of 1,234 bands." */
void html_tell_if_cut(struct html *html, size_t listed, size_t count, const char *noun);

/* Values for CSS. Those that are no band's follow the reader's light or dark scheme. */
struct label html_colour(rgb colour);
struct label html_slot_colour(const struct html *html, int slot);
const char *html_role_class(enum role role);
void html_sparkline(struct html *html, const struct curve *curve);

/* A table in a box that scrolls. The caller writes its headings, and after html_begin_rows its
 * rows. */
void html_begin_table(struct html *html, const char *name);
void html_begin_rows(struct html *html);
void html_end_table(struct html *html);
/* A column of figures. `class` is "minor" for one that a phone leaves out, or else empty. */
void html_heading(struct html *html, const char *class, const char *text);
/* Begins a row and its first cell, which the caller ends. A long name opens to show all of it. */
void html_begin_named_row(struct html *html, struct str name, int cells);
/* `value` is what the column is sorted by. */
void html_figure(struct html *html, const char *class, double value, struct label text);
/* A cell with a share, and a bar of that length. */
void html_share(struct html *html, double part, double whole);

#endif
