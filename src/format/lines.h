/* Cuts any slices of bytes into lines for a parser. */
#ifndef HEAPTOP_FORMAT_LINES_H
#define HEAPTOP_FORMAT_LINES_H

#include "format/parser.h"
#include "format/stamp.h"

struct line_splitter {
    struct buffer partial;
    bool drops_partial; /* its start was lost */
    struct stamps stamps;
};

void lines_feed(struct line_splitter *splitter, struct parser *parser, struct str bytes);
/* Delivers a last line that has no newline. */
void lines_finish(struct line_splitter *splitter, struct parser *parser);
/* Fails the parser, since its next line has more than `limit` bytes. */
void lines_fail_length(struct parser *parser, size_t limit);
/* Takes a line off some text, without its LF or CRLF. */
struct str lines_take(struct str *text);

#endif
