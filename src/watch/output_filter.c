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

/* "[Elab.command] [0.062299] ..." */
static bool is_timed_node(struct str text)
{
    if (!str_take(&text, "[") || text.length == 0 || !is_letter(text.at[0]) ||
        str_has(str_cut(&text, ']'), " ") || !str_take(&text, " ["))
        return false;
    struct str time = str_cut(&text, ']');
    str_take_end(&time, "s");
    return str_has(time, ".") && is_number(time);
}

/* A callee is indented by two more than its caller, and the rest of a message by four or more. */
static bool is_of_lean(struct output_filter *filter, struct str line)
{
    const size_t indent = str_indent(line);
    const struct str text = str_from(line, indent);
    const char *data = str_starts(line, "{\"") ? str_find(line, STR("\"data\":\"")) : NULL;
    if (data)
        return is_timed_node(str_between(data + strlen("\"data\":\""), str_end(line)));
    const bool may_be_callee = filter->is_in_profile && indent > 0 && indent <= filter->indent + 2;
    if (indent == 0 ? is_timed_node(text) : may_be_callee && str_starts(text, "[")) {
        filter->indent = indent;
        return true;
    }
    return filter->is_in_profile && indent >= filter->indent + 4;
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

static bool is_of_profile(struct output_filter *filter, struct str line)
{
    return filter->lines == LINES_OF_LEAN  ? is_of_lean(filter, line)
           : filter->lines == LINES_OF_COQ ? is_of_coq(line)
                                           : is_of_ocaml(filter, line);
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

static _Noreturn void run_filter(enum profile_lines lines, int from, int others, int profile)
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
    _exit(0);
}

void output_filter_start(enum profile_lines lines, int from, int others, int profile)
{
    const int kept[] = {from, fcntl(others, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), profile};
    if (fork_helper("heap-stdout", kept, COUNT_OF(kept)))
        run_filter(lines, kept[0], kept[1], kept[2]);
    close(kept[1]);
}
