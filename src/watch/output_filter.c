#include "watch/output_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* A line is judged by this much of it at most. */
enum { JUDGED_BYTES = 64 * KIB };

static bool is_number(struct str text)
{
    struct decimal number;
    return text.length > 0 && is_digit(text.at[0]) && parse_decimal(text, &number) != NUMBER_BAD;
}

/* "Chars 0 - 10 [Check~nat.] 0. secs (0.u,0.s)" */
static bool is_of_coq(struct str line)
{
    return str_take(&line, "Chars ") && str_all_digits(str_word(&line)) &&
           str_is(str_word(&line), "-") && str_all_digits(str_word(&line)) &&
           str_starts(line, " [") && str_has(line, " secs (");
}

/* "0.011s", "0.91MB" or "-----" */
static bool is_ocaml_cell(struct str word)
{
    if (word.length > 0 && strspn(word.at, "-") >= word.length)
        return true;
    const bool has_unit = str_take_end(&word, "s") || str_take_end(&word, "kB") ||
                          str_take_end(&word, "MB") || str_take_end(&word, "GB") ||
                          str_take_end(&word, "B");
    str_take(&word, "-");
    return has_unit && is_number(word);
}

/* OxCaml leaves a row without cells for a pass that has only its callees to show. */
static bool is_of_ocaml(const struct output_filter *filter, struct str line)
{
    if (filter->is_in_profile && str_indent(line) > 0)
        return true;
    for (int i = 0; i < 3; i++) {
        if (!is_ocaml_cell(str_word(&line)))
            return false;
    }
    return str_trim(line).length > 0;
}

static bool is_of_profile(const struct output_filter *filter, struct str line)
{
    return filter->lines == LINES_OF_COQ ? is_of_coq(line) : is_of_ocaml(filter, line);
}

void output_filter_feed(struct output_filter *filter, struct str bytes, bool is_last)
{
    if (filter->lines == LINES_ASKED_FOR) {
        buffer_add(&filter->others, bytes);
        buffer_add(&filter->profile, bytes);
        return;
    }
    buffer_add(&filter->held, bytes);
    struct str rest = buffer_str(&filter->held);
    while (rest.length > 0) {
        const char *newline = memchr(rest.at, '\n', rest.length);
        const struct str line = newline ? str_between(rest.at, newline + 1) : rest;
        if (!filter->is_inside_line && !newline && !is_last && line.length < JUDGED_BYTES)
            break;
        if (!filter->is_inside_line)
            filter->is_in_profile = is_of_profile(filter, str_head(line, JUDGED_BYTES));
        filter->is_inside_line = !newline;
        buffer_add(filter->is_in_profile ? &filter->profile : &filter->others, line);
        rest = str_from(rest, line.length);
    }
    buffer_drop_front(&filter->held, filter->held.length - rest.length);
}

void output_filter_run(enum profile_lines lines, int from, int others, int profile)
{
    struct output_filter filter = {lines};
    char chunk[64 * KIB];
    for (bool is_open = true; is_open;) {
        const ssize_t got = read(from, chunk, sizeof chunk);
        is_open = got > 0 || (got < 0 && errno == EINTR);
        output_filter_feed(&filter, (struct str){chunk, (size_t)MAX(got, 0)}, !is_open);
        /* If one reader has gone, the other is still served. */
        write_all(profile, buffer_str(&filter.profile));
        write_all(others, buffer_str(&filter.others));
        buffer_truncate(&filter.others, 0);
        buffer_truncate(&filter.profile, 0);
    }
    buffer_free(&filter.others);
    buffer_free(&filter.profile);
    buffer_free(&filter.held);
}

void output_filter_start(enum profile_lines lines, int from, int others, int profile)
{
    const int kept[] = {from, fcntl(others, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), profile};
    if (fork_helper("heap-stdout", kept, COUNT_OF(kept))) {
        output_filter_run(lines, kept[0], kept[1], kept[2]);
        _exit(0);
    }
    close(kept[1]);
}
