#include "format/parser.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/rust_name.h"

enum { QUOTED_CELLS = 48 };

void parser_begin_run(struct parser *parser, const struct run_spec *spec,
                      const struct column_spec *columns, size_t column_count)
{
    if (parser->names)
        parser->has_skipped = false;
    const struct run_keys keys = parser->sink->ops->begin_run(parser->sink);
    parser->names = keys.names;
    parser->stacks = keys.stacks;
    parser->paths = keys.paths;
    names_free(&parser->symbols);
    parser->symbols = (struct names){0};
    sample_builder_clear(&parser->sample);
    TELL(parser, describe_run, spec);
    for (size_t i = 0; i < column_count; i++)
        TELL(parser, define_column, i, &columns[i]);
}

name_id parser_band(struct parser *parser, struct str text)
{
    if (!names_full(parser->names))
        return names_intern(parser->names, text);
    const name_id known = names_find(parser->names, text);
    if (known == NO_NAME)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d bands or %d MiB of names",
                    MAX_BANDS, MAX_NAME_BYTES / MIB);
    return known;
}

static name_id add_frame(struct parser *parser, struct str text)
{
    if (!names_full(parser->names) || names_find(parser->names, text) != NO_NAME)
        return names_intern(parser->names, text);
    const struct str shared = STR("(more frames)");
    if (names_find(parser->names, shared) == NO_NAME)
        parser_note(parser, NOTE_WARNING,
                    "more than the limit of %d names; later ones are shown as (more frames)",
                    MAX_BANDS);
    return names_intern(parser->names, shared);
}

name_id parser_frame(struct parser *parser, struct str text)
{
    const name_id known = names_find(parser->names, text);
    if (known != NO_NAME)
        return known;
    const name_id symbol = names_find(&parser->symbols, text);
    if (symbol != NO_NAME)
        return parser->symbol_frames[symbol];
    if (!rust_name(text, &parser->demangled))
        return add_frame(parser, text);
    const name_id frame = add_frame(parser, buffer_str(&parser->demangled));
    if (!names_full(&parser->symbols)) {
        RESERVE(parser->symbol_frames, parser->symbol_capacity, parser->symbols.count + 1);
        parser->symbol_frames[names_intern(&parser->symbols, text)] = frame;
    }
    return frame;
}

stack_id parser_stack(struct parser *parser, stack_id parent, struct str frame, name_id band)
{
    struct stacks *stacks = parser->stacks;
    if (parent == NO_STACK || !stacks_full(stacks))
        return stacks_intern(stacks, parent, frame, band);
    char *text = xformat("more than the limit of %d stacks or %d MiB of frames; later stacks are "
                         "cut short, and totals stay exact",
                         MAX_SAMPLED_STACKS, MAX_NAME_BYTES / MIB);
    TELL(parser, add_note, NOTE_WARNING, text);
    free(text);
    return parent;
}

void parser_send_built(struct parser *parser, struct sample_builder *builder, size_t column,
                       double time)
{
    const struct sample sample = sample_built(builder, time);
    if (builder->overflowed)
        parser_note(parser, NOTE_FAILURE, "the sample's total overflows the limit of 63 bits");
    else
        TELL(parser, add_sample, column, &sample);
    sample_builder_clear(builder);
}

void parser_send_sample(struct parser *parser, size_t column, double time)
{
    parser_send_built(parser, &parser->sample, column, time);
}

void parser_send_scaled(struct parser *parser, size_t column, double time, int places)
{
    parser->sample.places = places;
    parser_send_sample(parser, column, time);
}

void parser_send_value(struct parser *parser, size_t column, double time, struct decimal value)
{
    const struct sample sample = {.time = time, .total = value.digits, .places = value.places};
    TELL(parser, add_sample, column, &sample);
}

static struct buffer quoted(struct str text)
{
    struct buffer quote = {0};
    const struct str shown =
        utf8_head(str_head(str_trim(text), 4 * (size_t)QUOTED_CELLS), QUOTED_CELLS);
    buffer_add_char(&quote, '"');
    utf8_add_safe(&quote, shown);
    buffer_add(&quote, shown.length < str_trim(text).length ? STR("...\"") : STR("\""));
    return quote;
}

static bool accept_number(struct parser *parser, struct str text, enum number_status status)
{
    if (status == NUMBER_TOO_LARGE) {
        struct buffer quote = quoted(text);
        parser_note(parser, NOTE_FAILURE,
                    "the value %s is too large: it overflows the limit of 63 bits",
                    buffer_text(&quote));
        buffer_free(&quote);
    }
    return status == NUMBER_OK;
}

bool parser_count(struct parser *parser, struct str text, int64_t *count)
{
    return accept_number(parser, text, parse_count(text, count));
}

bool parser_decimal(struct parser *parser, struct str text, struct decimal *number)
{
    return accept_number(parser, text, parse_decimal(text, number));
}

static void leave_out(struct parser *parser, enum note_kind kind, struct str line)
{
    if (parser->failed || str_trim(line).length == 0)
        return;
    if (parser->line_is_cut && parser->names && !parser->format->mixes_output) {
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a line");
        return;
    }
    TELL(parser, add_output, line);
    if (parser->has_skipped) {
        TELL(parser, add_note, kind, "");
        return;
    }
    struct buffer quote = quoted(line);
    parser_note(parser, kind, "%s", buffer_text(&quote));
    buffer_free(&quote);
    parser->has_skipped = true;
}

void parser_skip(struct parser *parser, struct str line)
{
    leave_out(parser, NOTE_SKIPPED, line);
}

void parser_pass_over(struct parser *parser, struct str line)
{
    leave_out(parser, NOTE_CHATTER, line);
}

void parser_note(struct parser *parser, enum note_kind kind, const char *format, ...)
{
    if (parser->failed)
        return;
    parser->failed = kind == NOTE_FAILURE;

    struct buffer text = {0};
    const bool has_place = kind != NOTE_HINT && kind != NOTE_OMISSION;
    if (has_place && parser->format && parser->format->feed)
        buffer_printf(&text, "offset %" PRIu64 ": ", parser->offset);
    else if (has_place && parser->line > 0)
        buffer_printf(&text, "line %" PRIu64 ": ", parser->line);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    TELL(parser, add_note, kind, buffer_text(&text));
    buffer_free(&text);
}

void parser_fail_depth(struct parser *parser)
{
    parser_note(parser, NOTE_FAILURE, "nested deeper than the limit of %d levels", MAX_DEPTH);
}

void parser_free(struct parser *parser)
{
    sample_builder_free(&parser->sample);
    names_free(&parser->symbols);
    free(parser->symbol_frames);
    buffer_free(&parser->demangled);
}
