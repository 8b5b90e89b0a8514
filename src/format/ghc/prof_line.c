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

/* The widths in which the runtime prints the number of a stack, and a blank and its entries. */
enum { NUMBER_WIDTH = 6, ENTRIES_WIDTH = 12 };

static bool read_any_heading(struct str line, struct prof_layout *layout)
{
    const size_t margin = str_indent(line);
    line = str_from(line, margin);
    const char *module = str_starts(line, "COST CENTRE ") ? str_find(line, STR(" MODULE ")) : NULL;
    if (!module || !str_has(line, "%alloc"))
        return false;
    const char *entries = str_find(line, STR(" entries"));
    *layout = (struct prof_layout){
        .margin = margin,
        .label_width = (size_t)(module - line.at),
        .number_end =
            entries ? (size_t)(entries - line.at) + strlen(" entries") - ENTRIES_WIDTH : 0,
        .is_flat = !str_has(line, " no. "),
        .is_exact = str_has(line, " ticks"),
    };
    return true;
}

bool prof_read_heading(struct str line, struct prof_layout *layout)
{
    return read_any_heading(line, layout) && !layout->is_flat;
}

bool prof_read_flat_heading(struct str line, struct prof_layout *layout)
{
    return read_any_heading(line, layout) && layout->is_flat;
}

static struct str digits_at_end(struct str text)
{
    size_t start = text.length;
    while (start > 0 && is_digit(text.at[start - 1]))
        start--;
    return str_from(text, start);
}

static struct str without_end_blanks(struct str line)
{
    while (line.length > 0 && is_blank(line.at[line.length - 1]))
        line.length--;
    return line;
}

/* The mark is the locale's. Only 100.0 fills its field, and so can touch what comes before it. */
static bool take_per_mille(struct str *line, int64_t *share)
{
    struct str rest = without_end_blanks(*line);
    const struct str tenths = digits_at_end(rest);
    rest.length -= tenths.length;
    if (tenths.length != 1 || (!str_take_end(&rest, ".") && !str_take_end(&rest, ",")))
        return false;
    struct str whole = digits_at_end(rest);
    if (str_ends(whole, "100"))
        whole = str_from(whole, whole.length - strlen("100"));
    if (whole.length > 3 || !is_count(whole, share))
        return false;
    *line = str_between(line->at, whole.at);
    *share = 10 * *share + (tenths.at[0] - '0');
    return *share <= WHOLE_PER_MILLE;
}

/* The bytes of the first characters. */
static size_t column_offset(struct str line, size_t column)
{
    size_t end = 0;
    for (size_t characters = 0; end < line.length; end++) {
        if (((unsigned char)line.at[end] & 0xC0) != 0x80 && characters++ == column)
            break;
    }
    return end;
}

/* A number that fills its field touches its neighbour, which may end in digits too. */
static bool take_number_and_entries(struct str *line, const struct prof_layout *layout,
                                    struct prof_row *row)
{
    const char *end = line->at + column_offset(*line, layout->number_end);
    struct str entries = digits_at_end(without_end_blanks(*line));
    if (entries.length >= ENTRIES_WIDTH && entries.at < end && end < str_end(entries))
        entries = str_between(end, str_end(entries));
    *line = without_end_blanks(str_between(line->at, entries.at));
    struct str number = digits_at_end(*line);
    if (number.at > line->at && !is_blank(number.at[-1])) {
        if (number.length < NUMBER_WIDTH - 1)
            return false;
        if (end - number.at > NUMBER_WIDTH && end <= str_end(number))
            number = str_between(end - NUMBER_WIDTH, str_end(number));
    }
    *line = str_between(line->at, number.at);
    return is_count(entries, &row->entries) && is_count(number, &row->number);
}

/* A label may hold blanks or be empty, so its column decides, where the row keeps to the heading.
 */
static struct str take_label(struct str *line, size_t width)
{
    const size_t end = column_offset(*line, width);
    if (end + 1 >= line->length || line->at[end] != ' ' || !is_upper(line->at[end + 1]) ||
        str_has(str_trim(str_head(*line, end)), "  "))
        return str_word(line);
    const struct str label = str_trim(str_head(*line, end));
    *line = str_from(*line, end);
    return label;
}

bool prof_read_row(struct str line, const struct prof_layout *layout, struct prof_row *row)
{
    line = str_from(line, MIN(layout->margin, str_indent(line)));
    *row = (struct prof_row){.depth = str_indent(line)};
    const char *start = line.at;
    if (layout->is_exact && !(is_count(str_last_word(&line), &row->exact[PROF_ALLOC]) &&
                              is_count(str_last_word(&line), &row->exact[PROF_TIME])))
        return false;
    line = str_between(start, str_end(line));
    if (!layout->is_flat && !(take_per_mille(&line, &row->inherited[PROF_ALLOC]) &&
                              take_per_mille(&line, &row->inherited[PROF_TIME])))
        return false;
    if (!take_per_mille(&line, &row->individual[PROF_ALLOC]) ||
        !take_per_mille(&line, &row->individual[PROF_TIME]) ||
        (!layout->is_flat && !take_number_and_entries(&line, layout, row)))
        return false;
    row->centre.label = take_label(&line, layout->label_width);
    row->centre.module = str_word(&line);
    const struct str before = str_between(start, row->centre.module.at);
    row->is_aligned = column_offset(before, layout->label_width) + 1 == before.length;
    row->centre.span = str_trim(line);
    return row->centre.module.length > 0;
}
