#include "watch/feed/output_feed.h"

#include "format/lines.h"

enum { ESCAPE = 0x1B, BELL = 0x07, LONGEST_OPEN_LINE = 64 * KIB };

/* The text after a sequence whose ESC has been taken. */
static struct str after_sequence(struct str text)
{
    size_t length = 1;
    if (str_starts(text, "]")) {
        while (length < text.length && text.at[length] != BELL && text.at[length] != ESCAPE)
            length++;
        return str_from(text, length + (length < text.length && text.at[length] == BELL));
    }
    /* Parameters and intermediate bytes, then one final byte. */
    const char lowest_final = str_starts(text, "[") ? '@' : '0';
    for (length = str_starts(text, "["); length < text.length && text.at[length] < lowest_final;)
        length++;
    return str_from(text, length + 1);
}

/* A progress bar redraws itself after a carriage return, so only its last state is kept. */
static struct str plain_text(struct str line, struct buffer *plain)
{
    const char *last_return = str_find_last(line, '\r');
    line = last_return ? str_between(last_return + 1, str_end(line)) : line;
    buffer_truncate(plain, 0);
    while (line.length > 0) {
        buffer_add(plain, str_cut(&line, ESCAPE));
        line = after_sequence(line);
    }
    return buffer_str(plain);
}

static bool takes_whole_screen(struct str text)
{
    return str_has(text, "\033[?1049h") || str_has(text, "\033[?47h") ||
           str_has(text, "\033[H\033[2J") || str_has(text, "\033[H\033[J");
}

void output_feed(struct profile *profile, struct buffer *open_line, struct str bytes, bool is_last)
{
    buffer_add(open_line, bytes);
    struct str rest = buffer_str(open_line);
    if (takes_whole_screen(rest))
        profile_add_note(profile, NOTE_WARNING,
                         "the program wants a whole screen; run it in another terminal, and watch "
                         "it with heaptop -p PID");
    struct buffer plain = {0};
    while (rest.length > 0 &&
           (is_last || rest.length > LONGEST_OPEN_LINE || memchr(rest.at, '\n', rest.length)))
        profile_add_output(profile, plain_text(lines_take(&rest), &plain));
    struct str unfinished = rest;
    profile_set_open_line(profile, plain_text(lines_take(&unfinished), &plain));
    buffer_drop_front(open_line, open_line->length - rest.length);
    buffer_free(&plain);
}
