/* The interface of a format, and the list of formats. */
#ifndef HEAPTOP_FORMAT_FORMAT_H
#define HEAPTOP_FORMAT_FORMAT_H

#include "base/pattern.h"
#include "base/units.h"

struct parser;

/* Every function but one of `line` and `feed` may be NULL. */
struct format {
    const char *name;
    size_t state_size; /* of the zeroed parser->state */

    /* The first bytes of a binary format, or NULL for text. They prove it, and turn decoding off.
     */
    const char *signature;
    /* Whether this line, wherever it stands among other output, proves the format. */
    bool (*claims_line)(struct str line);
    /* The same for any stretch of a line, since JSON need not have line ends. */
    bool (*claims_fragment)(struct str fragment);
    /* Whether the input's start looks like it. A later claim by another format overrules this. */
    bool (*resembles)(struct str start);
    /* The same format in another syntax, which --format means where that claims the start. */
    const struct format *twin;

    /* `start` is what detection saw; it is then delivered like the rest. */
    void (*start)(struct parser *parser, struct str start);
    /* A line without its end, also a blank one. */
    void (*line)(struct parser *parser, struct str line);
    /*
     * A fast path ahead of `line`. [at, end) ends in a newline. Takes whole lines while they are
     * the common kind, counts them in parser->line, and returns where it stopped.
     */
    const char *(*many_lines)(struct parser *parser, const char *at, const char *end);
    /* The lines that have come so far are all delivered. */
    void (*after_lines)(struct parser *parser);
    /* Any slice of the bytes, for a format that is not made of lines. */
    void (*feed)(struct parser *parser, struct str bytes);
    /* The input is idle: send whatever was held back because it is out of order. */
    void (*flush)(struct parser *parser);
    /* Bytes were dropped before the next ones: skip to the next whole record. */
    void (*resync)(struct parser *parser);
    void (*finish)(struct parser *parser);
    void (*release)(struct parser *parser);

    size_t longest_line; /* zero for MAX_LINE_BYTES */
    bool mixes_output;   /* other lines are normal, so --strict accepts them */
    bool may_be_stamped; /* it is found in logs, and `line` gets no stamps; see stamp.h */
    bool resumes;        /* can go on after finish, with a FIFO's next writer */
    bool needs_finish;   /* shows something only at the end */
};

/* A line format from the configuration. Numbers are capture groups; zero means none. */
struct custom_format {
    char *name;
    struct pattern pattern;
    size_t time_group;
    size_t band_group;
    size_t value_group;
    enum unit unit;
};

struct table_options {
    const char *time; /* --time and --by as the user spelled them, or NULL */
    const char *by;
    bool is_rate;
};

extern const struct format hp_format, stats_format, eventlog_format, memlog_format, massif_format,
    lean_format, firefox_format, trace_format, passes_format, folded_format, columns_format,
    exported_format, process_format, prof_format, prof_json_format, heaptrack_format,
    lean_times_format, coq_time_format, custom_line_format;

/* In the order of detection, ending in NULL. Of two with one name, --format means the first. */
extern const struct format *const formats[];

const struct format *format_named(struct str name);
/* What an input of a kind that heaptop does not read seems to be, and what to do; or NULL. */
const char *format_foreign(struct str start);

#endif
