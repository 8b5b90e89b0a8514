/* What a report says. How it is set out is up to the kind of output. */
#ifndef HEAPTOP_EXPORT_REPORT_WRITER_H
#define HEAPTOP_EXPORT_REPORT_WRITER_H

#include "export/export.h"
#include "present/finding_text.h"

/* Every text may come from an input, and is for these to make safe. */
struct report_layout {
    void (*title)(struct buffer *out, struct str title, struct str remark); /* which may be empty */
    void (*line)(struct buffer *out, struct str text);
    /* Starts a list of items. `figure` is what their figures are, such as "Peak". */
    void (*heading)(struct buffer *out, struct str text, const char *figure);
    void (*item)(struct buffer *out, const char *figures, struct str name);
    void (*finding)(struct buffer *out, size_t number, const struct finding_text *text);
};

void report_write(const struct export_job *job, const struct report_layout *layout);

#endif
