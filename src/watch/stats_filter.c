#include "watch/stats_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

/*
 * The runtime writes a row in two pieces, wherever the program's own text happens to have got to:
 * three sizes, each at least nine wide, then six figures and "(Gen:  0)". The row at exit has one
 * size, a gap and two figures, and the summary follows it.
 */
enum { FIELD_WIDTH = 9, ROW_NUMBERS = 9, LONGEST_ROW = 160, SHORTEST_HELD = 3 * FIELD_WIDTH + 2 };
enum { HOLD_MS = 500 };

static const char header[] = "    Alloc    Copied     Live";
static const char row_mark[] = "  (Gen: ";
static const char exit_gap[] = "                    ";

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.' || c == ',';
}

/* Where the row starts whose last `count` numbers end at `end`; NULL if they are not there. */
static const char *start_of_row(const char *first, const char *end, int count)
{
    const char *at = end;
    for (; count > 0; count--) {
        while (at > first && at[-1] == ' ')
            at--;
        for (end = at; at > first && is_in_number(at[-1]);)
            at--;
        if (at == end)
            return NULL;
    }
    while (end - at < FIELD_WIDTH && at > first && at[-1] == ' ')
        at--;
    return at;
}

/* The end of the line that `at` is in, or NULL if that has not come yet. */
static const char *after_line(struct str text, const char *at)
{
    const char *newline = memchr(at, '\n', (size_t)(str_end(text) - at));
    return newline ? newline + 1 : NULL;
}

static struct str find_row(struct str text)
{
    for (const char *at = text.at;
         (at = str_find(str_between(at, str_end(text)), str_of(row_mark))); at++) {
        const char *start = start_of_row(text.at, at, ROW_NUMBERS);
        if (start && after_line(text, at))
            return str_between(start, after_line(text, at));
    }
    return STR("");
}

static struct str find_exit_row(struct str text)
{
    for (const char *at = text.at;
         (at = str_find(str_between(at, str_end(text)), str_of(exit_gap))); at++) {
        const char *end = at > text.at && is_digit(at[-1]) ? after_line(text, at) : NULL;
        /* Times of three places, and then an empty line. */
        if (end && end < str_end(text) && *end == '\n' && (end[-5] == '.' || end[-5] == ',') &&
            start_of_row(text.at, end - 1, 3) == start_of_row(text.at, at, 1))
            return str_between(start_of_row(text.at, at, 1), end + 1);
    }
    return STR("");
}

static struct str find_header(struct str text)
{
    const char *start = str_find(text, str_of(header));
    const char *second = start ? after_line(text, start) : NULL;
    const char *end = second ? after_line(text, second) : NULL;
    return end ? str_between(start, end) : STR("");
}

/* Moves `piece` to the statistics, and what is before it to the others. */
static void take(struct stats_filter *filter, struct str *text, struct str piece, bool shows)
{
    buffer_add(&filter->others, str_between(text->at, shows ? str_end(piece) : piece.at));
    buffer_add(&filter->statistics, piece);
    *text = str_between(str_end(piece), str_end(*text));
}

/* Its lines are empty or indented. */
static bool take_summary_line(struct stats_filter *filter, struct str *text)
{
    const char *end = after_line(*text, text->at);
    const bool is_last = filter->stage == AT_SUMMARY_END;
    if (text->at[0] != '\n' && (text->at[0] != ' ' || is_last)) {
        filter->stage = AMONG_ROWS;
        return true;
    }
    if (!end)
        return false;
    const struct str line = str_between(text->at, end);
    take(filter, text, line, filter->shows_summary);
    filter->stage = is_last                         ? AMONG_ROWS
                    : str_has(line, "Productivity") ? AT_SUMMARY_END
                                                    : IN_SUMMARY;
    return true;
}

/* False if nothing more can be taken. */
static bool take_next(struct stats_filter *filter, struct str *text)
{
    if (filter->stage >= IN_SUMMARY)
        return take_summary_line(filter, text);
    struct str piece = filter->stage == BEFORE_HEADER ? find_header(*text) : STR("");
    if (piece.length == 0)
        piece = find_row(*text);
    const bool is_exit = piece.length == 0;
    if (is_exit)
        piece = find_exit_row(*text);
    if (piece.length == 0)
        return false;
    take(filter, text, piece, filter->shows_rows);
    filter->stage = is_exit ? IN_SUMMARY : AMONG_ROWS;
    return true;
}

/* How much of the end could still turn into statistics. A prompt is too short or has letters. */
static size_t undecided_length(const struct stats_filter *filter, struct str text)
{
    if (filter->stage >= IN_SUMMARY)
        return text.length;
    const char *start = filter->stage == BEFORE_HEADER ? str_find(text, str_of(header)) : NULL;
    if (start)
        return (size_t)(str_end(text) - start);
    size_t length = 0;
    while (length < MIN(text.length, (size_t)LONGEST_ROW)) {
        const char c = text.at[text.length - 1 - length];
        if (!is_in_number(c) && (c == '\0' || !strchr(" (Gen:)", c)))
            break;
        length++;
    }
    return length >= SHORTEST_HELD ? length : 0;
}

void stats_filter_feed(struct stats_filter *filter, struct str bytes, bool releases)
{
    buffer_add(&filter->held, bytes);
    struct str text = buffer_str(&filter->held);
    while (text.length > 0 && take_next(filter, &text))
        continue;
    const size_t kept = releases ? 0 : undecided_length(filter, text);
    buffer_add(&filter->others, str_head(text, text.length - kept));
    buffer_drop_front(&filter->held, filter->held.length - kept);
}

void stats_filter_free(struct stats_filter *filter)
{
    buffer_free(&filter->others);
    buffer_free(&filter->statistics);
    buffer_free(&filter->held);
}

/* All that is there, so that it ends where one of the program's writes did. False at the end. */
static bool read_available(int from, struct buffer *bytes)
{
    char chunk[64 * KIB];
    ssize_t got = 0;
    buffer_truncate(bytes, 0);
    while (bytes->length < MIB && (got = read(from, chunk, sizeof chunk)) > 0)
        buffer_add(bytes, (struct str){chunk, (size_t)got});
    return got > 0 || (got < 0 && errno == EAGAIN);
}

static _Noreturn void run_filter(struct stats_filter *filter, int from, int others, int statistics)
{
    struct buffer bytes = {0};
    struct pollfd wait = {.fd = from, .events = POLLIN};
    set_nonblocking(from);
    for (bool is_open = true; is_open;) {
        const bool is_quiet = poll(&wait, 1, filter->held.length > 0 ? HOLD_MS : -1) == 0;
        is_open = read_available(from, &bytes);
        stats_filter_feed(filter, buffer_str(&bytes), is_quiet || !is_open);
        /* If one reader has gone, the other is still served. */
        write_all(statistics, buffer_str(&filter->statistics));
        write_all(others, buffer_str(&filter->others));
        buffer_truncate(&filter->others, 0);
        buffer_truncate(&filter->statistics, 0);
    }
    _exit(0);
}

void stats_filter_start(struct stats_filter filter, int from, int others, int statistics)
{
    const int kept[] = {from, fcntl(others, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), statistics};
    if (fork_helper("heap-stderr", kept, COUNT_OF(kept)))
        run_filter(&filter, kept[0], kept[1], kept[2]);
    close(kept[1]);
}
