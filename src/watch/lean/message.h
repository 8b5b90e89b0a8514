/* One message of lean --json. */
#ifndef HEAPTOP_WATCH_LEAN_MESSAGE_H
#define HEAPTOP_WATCH_LEAN_MESSAGE_H
#include <stdint.h>

#include "base/buffer.h"

enum lean_severity { LEAN_INFORMATION, LEAN_WARNING, LEAN_ERROR };

/* The texts point into the line. */
struct lean_message {
    struct str before; /* other output that lacked its newline */
    struct str json;
    struct str data; /* within `json`, and so still escaped */
    enum lean_severity severity;
    uint32_t line;
    bool has_end; /* what a command prints to standard error has only a start */
};

bool lean_message_read(struct str line, struct lean_message *message);
/* Takes a line off escaped text, and says whether a newline ended it. */
struct str lean_take_escaped_line(struct str *data, bool *is_ended);
/* Appends the message as Lean prints it without --json. */
void lean_message_render(struct str json, bool shows_end, struct buffer *text);

#endif
