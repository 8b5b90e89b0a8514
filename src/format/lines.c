#include "format/lines.h"

struct str lines_take(struct str *text)
{
    struct str line = str_cut(text, '\n');
    while (line.length > 0 && line.at[line.length - 1] == '\r')
        line.length--;
    return line;
}

void lines_fail_length(struct parser *parser, size_t limit)
{
    parser->line++;
    parser_note(parser, NOTE_FAILURE, "the line is longer than the limit of %zu MiB", limit / MIB);
}

static bool fits(struct parser *parser, size_t length)
{
    const size_t limit =
        parser->format->longest_line ? parser->format->longest_line : MAX_LINE_BYTES;
    if (length > limit)
        lines_fail_length(parser, limit);
    return length <= limit;
}

static void deliver(struct line_splitter *splitter, struct parser *parser, struct str *text)
{
    const struct str line = lines_take(text);
    if (fits(parser, line.length)) {
        parser->line++;
        parser->format->line(
            parser, parser->format->may_be_stamped ? stamps_remove(&splitter->stamps, line) : line);
    }
}

static void deliver_partial(struct line_splitter *splitter, struct parser *parser)
{
    struct str text = buffer_str(&splitter->partial);
    if (!splitter->drops_partial)
        deliver(splitter, parser, &text);
    buffer_truncate(&splitter->partial, 0);
    splitter->drops_partial = false;
}

static void hold(struct line_splitter *splitter, struct parser *parser, struct str bytes)
{
    if (!parser->failed && fits(parser, splitter->partial.length + bytes.length))
        buffer_add(&splitter->partial, bytes);
}

void lines_feed(struct line_splitter *splitter, struct parser *parser, struct str bytes)
{
    const char *last_newline = str_find_last(bytes, '\n');
    if (!last_newline) {
        hold(splitter, parser, bytes);
        return;
    }

    struct str whole = str_between(bytes.at, last_newline + 1);
    if (splitter->partial.length > 0 || splitter->drops_partial) {
        hold(splitter, parser, str_cut(&whole, '\n'));
        if (!parser->failed)
            deliver_partial(splitter, parser);
    }
    while (whole.length > 0 && !parser->failed) {
        if (parser->format->many_lines)
            whole = str_between(parser->format->many_lines(parser, whole.at, str_end(whole)),
                                str_end(whole));
        if (whole.length > 0 && !parser->failed)
            deliver(splitter, parser, &whole);
    }
    if (parser->format->after_lines)
        parser->format->after_lines(parser);
    hold(splitter, parser, str_between(last_newline + 1, str_end(bytes)));
}

void lines_finish(struct line_splitter *splitter, struct parser *parser)
{
    if (splitter->partial.length == 0 || parser->failed)
        return;
    parser->line_is_cut = true;
    deliver_partial(splitter, parser);
    parser->line_is_cut = false;
}
