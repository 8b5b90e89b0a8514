/* What every parser has, and the calls with which it reports. */
#ifndef HEAPTOP_FORMAT_PARSER_H
#define HEAPTOP_FORMAT_PARSER_H

#include "base/bounds.h"
#include "format/format.h"
#include "format/sink.h"

struct parser {
    const struct format *format;
    const struct custom_format *custom;
    void *state;
    struct sink *sink;
    struct names *names; /* NULL until a run has begun */
    struct stacks *stacks;
    struct owner_paths *paths;
    struct sample_builder sample;
    struct names symbols;   /* that have been demangled, since that is slow */
    name_id *symbol_frames; /* by symbol */
    size_t symbol_capacity;
    struct buffer demangled;

    struct table_options table;
    double slice;      /* --slice in seconds, or zero */
    bool is_live;      /* the input is being written as it is read */
    double arrival;    /* of the present bytes, in seconds since the first ones */
    const char *path;  /* see struct reader_options */
    bool is_monitored; /* see struct reader_options */

    uint64_t line;     /* the place that messages name: a line from 1, */
    uint64_t offset;   /* or a byte, for a format with `feed` */
    bool line_is_cut;  /* the input ended without a newline after it */
    bool holds_sample; /* which only more input or its end completes */
    bool has_skipped;
    bool failed;
};

void parser_begin_run(struct parser *parser, const struct run_spec *spec,
                      const struct column_spec *columns, size_t column_count);
/* The id of a band's name. Past the limit the parser fails and this returns NO_NAME. */
name_id parser_band(struct parser *parser, struct str text);
/* The id of a frame's name, demangled if it is Rust's. Past the limit, new names share one. */
name_id parser_frame(struct parser *parser, struct str text);
/* The stack of a frame called from `parent`. Past the limit, a stack stays in its parent. */
stack_id parser_stack(struct parser *parser, stack_id parent, struct str frame, name_id band);
/* Sends parser->sample and empties it. */
void parser_send_sample(struct parser *parser, size_t column, double time);
/* The same for values with decimal places. */
void parser_send_scaled(struct parser *parser, size_t column, double time, int places);
/* The same for a builder of the parser's own. */
void parser_send_built(struct parser *parser, struct sample_builder *builder, size_t column,
                       double time);
/* Sends the one value of a column without bands. */
void parser_send_value(struct parser *parser, size_t column, double time, struct decimal value);
/* Reads a whole number; one that is too large fails the parser. */
bool parser_count(struct parser *parser, struct str text, int64_t *count);
bool parser_decimal(struct parser *parser, struct str text, struct decimal *number);

/* Counts a line as not understood and keeps it for the output view. Blank lines are ignored. */
void parser_skip(struct parser *parser, struct str line);
/* The same for a line that is plainly other output, so that no data is lost with it. */
void parser_pass_over(struct parser *parser, struct str line);
/* All but hints and omissions get the place in front. */
void parser_note(struct parser *parser, enum note_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
void parser_fail_depth(struct parser *parser);
/* Frees what the calls above have kept. */
void parser_free(struct parser *parser);

/* Calls a member of struct sink_ops that has arguments. */
#define TELL(parser, call, ...) (parser)->sink->ops->call((parser)->sink, __VA_ARGS__)

static inline void parser_end_run(struct parser *parser)
{
    parser->sink->ops->end_run(parser->sink);
}

#endif
