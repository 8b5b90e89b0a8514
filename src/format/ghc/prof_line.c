#include "format/ghc/prof_line.h"

bool prof_read_title(struct str line, struct str *date)
{
    line = str_trim(line);
    if (!str_take_end(&line, "(Final)"))
        return false;
    line = str_trim(line);
    if (!str_take_end(&line, "Time and Allocation Profiling Report"))
        return false;
    *date = str_trim(line);
    return true;
}

static bool is_count(struct str text, int64_t *count)
{
    return parse_count(text, count) == NUMBER_OK;
}

/* "total time = 0.79 secs (788 ticks @ 1000 us, 1 processor)"; before GHC 7.4, "@ 20 ms)". */
bool prof_read_total_time(struct str line, struct prof_totals *totals)
{
    int64_t ticks;
    int64_t length;
    if (!str_starts(str_trim(str_cut(&line, '(')), "total time ") ||
        !is_count(str_word(&line), &ticks) || !str_is(str_word(&line), "ticks") ||
        !str_is(str_word(&line), "@") || !is_count(str_word(&line), &length) || length > INT32_MAX)
        return false;
    const struct str unit = str_word(&line);
    if (!str_starts(unit, "us") && !str_starts(unit, "ms"))
        return false;
    totals->ticks = ticks;
    totals->tick_microseconds = str_starts(unit, "ms") ? 1000 * length : length;
    return true;
}

/* "total alloc = 116,194,136 bytes  (excludes profiling overheads)" */
bool prof_read_total_alloc(struct str line, struct prof_totals *totals)
{
    if (!str_is(str_trim(str_cut(&line, '=')), "total alloc"))
        return false;
    int64_t bytes = 0;
    for (struct str groups = str_word(&line); groups.length > 0;) {
        int64_t group;
        if (!is_count(str_cut(&groups, ','), &group) || group > 999 ||
            bytes > (INT64_MAX - group) / 1000)
            return false;
        bytes = 1000 * bytes + group;
    }
    if (!str_is(str_word(&line), "bytes"))
        return false;
    totals->bytes = bytes;
    return true;
}

bool prof_read_heading(struct str line, struct prof_layout *layout)
{
    const char *module = str_starts(line, "COST CENTRE ") ? str_find(line, STR(" MODULE ")) : NULL;
    if (!module || !str_has(line, " no. ") || !str_has(line, "%alloc"))
        return false;
    *layout = (struct prof_layout){(size_t)(module - line.at), str_has(line, " ticks")};
    return true;
}

static bool take_per_mille(struct str *line, int64_t *share)
{
    struct str word = str_last_word(line);
    const struct str whole = str_cut(&word, '.');
    if (word.length != 1 || !is_digit(word.at[0]) || whole.length > 3 || !is_count(whole, share))
        return false;
    *share = 10 * *share + (word.at[0] - '0');
    return *share <= WHOLE_PER_MILLE;
}

/* A label may hold blanks, so its column decides, where the row keeps to the heading's. */
static struct str take_label(struct str *line, size_t width)
{
    size_t end = 0;
    for (size_t characters = 0; end < line->length; end++) {
        if (((unsigned char)line->at[end] & 0xC0) != 0x80 && characters++ == width)
            break;
    }
    if (end + 1 >= line->length || line->at[end] != ' ' || !is_upper(line->at[end + 1]) ||
        str_has(str_trim(str_head(*line, end)), "  "))
        return str_word(line);
    const struct str label = str_trim(str_head(*line, end));
    *line = str_from(*line, end);
    return label;
}

bool prof_read_row(struct str line, const struct prof_layout *layout, struct prof_row *row)
{
    *row = (struct prof_row){.depth = str_indent(line)};
    const char *start = line.at;
    if (layout->is_exact && !(is_count(str_last_word(&line), &row->exact[PROF_ALLOC]) &&
                              is_count(str_last_word(&line), &row->exact[PROF_TIME])))
        return false;
    if (!take_per_mille(&line, &row->inherited[PROF_ALLOC]) ||
        !take_per_mille(&line, &row->inherited[PROF_TIME]) ||
        !take_per_mille(&line, &row->individual[PROF_ALLOC]) ||
        !take_per_mille(&line, &row->individual[PROF_TIME]) ||
        !is_count(str_last_word(&line), &row->entries) ||
        !is_count(str_last_word(&line), &row->number))
        return false;
    line = str_between(start, str_end(line));
    row->centre.label = take_label(&line, layout->label_width);
    row->centre.module = str_word(&line);
    row->centre.span = str_trim(line);
    return row->centre.label.length > 0 && row->centre.module.length > 0;
}
