/* The page's sections. page.c decides which of them an input has, and writes their headings. */
#ifndef HEAPTOP_EXPORT_HTML_SECTIONS_H
#define HEAPTOP_EXPORT_HTML_SECTIONS_H

#include "export/html/markup.h"

/* changes.c */
void html_write_changes(struct html *html);

/* chart.c */
void html_write_graph(struct html *html);
void html_write_small_graph(struct html *html, struct query *query);

/* columns.c */
bool html_has_other_columns(struct query *query);
void html_write_other_columns(struct html *html);

/* flame.c */
void html_write_flame(struct html *html);

/* snapshot.c */
void html_write_owners(struct html *html);
void html_write_threads(struct html *html);

/* tables.c */
void html_write_bands(struct html *html);
void html_write_frames(struct html *html);

/* The build makes these from the style and the scripts beside this file. Both end in a NUL. */
extern const unsigned char html_style[], html_script[];

#endif
