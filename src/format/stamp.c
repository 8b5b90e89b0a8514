#include "format/stamp.h"

#include "base/alloc.h"
#include "base/number.h"

/* Docker's builder writes the step and its seconds: "#12 3.456". */
static bool take_build_step(struct str *line)
{
    struct str rest = *line;
    double seconds;
    if (!str_take(&rest, "#") || !str_all_digits(str_cut(&rest, ' ')))
        return false;
    const struct str time = str_word(&rest);
    if (!str_has(time, ".") || !parse_real(time, &seconds))
        return false;
    *line = str_between(str_end(time), str_end(*line));
    return true;
}

/* GitLab names the stream after the time: "01O" or "01E". */
static void take_stream(struct str *line)
{
    const struct str mark = str_head(*line, strlen(" 01O"));
    if (mark.length == strlen(" 01O") && mark.at[0] == ' ' && is_digit(mark.at[1]) &&
        is_digit(mark.at[2]) && (mark.at[3] == 'O' || mark.at[3] == 'E'))
        *line = str_from(*line, mark.length);
}

static bool take_time(struct stamps *stamps, struct str *line)
{
    if (!memchr(line->at, ':', MIN(line->length, strlen("[Wed, 13 Mar 2024 10:"))))
        return false;
    const size_t length = instant_length(*line, &stamps->dates);
    if (length == 0)
        return false;
    *line = str_from(*line, length);
    take_stream(line);
    return true;
}

/* gh run view --log puts the job and the step first, each before a tab. */
static bool take_job_and_time(struct stamps *stamps, struct str *line)
{
    struct str rest = *line;
    const struct str job = str_cut(&rest, '\t');
    const struct str step = str_cut(&rest, '\t');
    if (job.length == 0 || step.length == 0 || !take_time(stamps, &rest))
        return false;
    *line = rest;
    return true;
}

struct str stamps_remove(struct stamps *stamps, struct str line)
{
    /* Most lines are spared the parsing of dates. */
    if (line.length == 0 || is_blank(line.at[0]) ||
        (line.at[0] != '#' && !memchr(line.at, ':', line.length)))
        return line;
    if (!take_time(stamps, &line) && !take_build_step(&line) && !take_job_and_time(stamps, &line))
        return line;
    size_t blanks = 0;
    while (blanks < line.length && line.at[blanks] == ' ')
        blanks++;
    if (blanks == 0)
        return str_starts(line, "\t") ? str_from(line, 1) : line;
    if (blanks < line.length && (stamps->gap == 0 || blanks < stamps->gap))
        stamps->gap = blanks;
    return str_from(line, MIN(blanks, stamps->gap));
}
