#include "format/table/fields.h"

/* The length of what stands between the quotes; all of `rest` if the closing one is missing. */
static size_t quoted_length(struct str rest)
{
    size_t length = 0;
    while (length < rest.length &&
           (rest.at[length] != '"' || str_starts(str_from(rest, length), "\"\"")))
        length += rest.at[length] == '"' ? 2 : 1;
    return length;
}

static struct str take_to_gap(struct str *line)
{
    const struct str rest = str_from(*line, str_indent(*line));
    size_t length = 0;
    while (length < rest.length && rest.at[length] != '\t' &&
           !str_starts(str_from(rest, length), "  "))
        length++;
    *line = str_from(rest, length);
    return str_trim(str_head(rest, length));
}

static struct str take_cell(struct fields *fields, struct str *line, char separator)
{
    struct str rest = *line;
    while (str_take(&rest, " "))
        continue;
    if (str_take(&rest, "\"")) {
        const size_t length = quoted_length(rest);
        if (length < rest.length) {
            *line = str_from(rest, length + 1);
            if (!separator_aligns(separator) && str_trim(str_cut(line, separator)).length > 0)
                fields->quoting = QUOTE_STRAY;
            return str_trim(str_head(rest, length));
        }
        if (fields->quoting == QUOTES_PAIRED)
            fields->quoting = QUOTE_OPEN;
    }
    return separator == BLANKS ? str_word(line)
           : separator == GAPS ? take_to_gap(line)
                               : str_trim(str_cut(line, separator));
}

static void put_cell(struct fields *fields, size_t position, struct str cell)
{
    if (position < COUNT_OF(fields->cells))
        fields->cells[position] = cell;
    if (cell.length > 0)
        fields->count = position + 1;
}

void fields_split(struct fields *fields, struct str record, char separator)
{
    fields->count = 0;
    fields->quoting = QUOTES_PAIRED;
    for (size_t position = 0; record.length > 0; position++)
        put_cell(fields, position, take_cell(fields, &record, separator));
}

void fields_split_aligned(struct fields *fields, struct str line, char separator,
                          const bool *has_times, struct date_cache *dates)
{
    fields->count = 0;
    for (size_t position = 0; line.length > 0; position++) {
        line = str_from(line, str_indent(line));
        const bool may_be_time = position < MAX_COLUMNS && (!has_times || has_times[position]);
        const struct str time = str_head(line, may_be_time ? instant_length(line, dates) : 0);
        line = str_from(line, time.length);
        put_cell(fields, position, time.length > 0 ? time : take_cell(fields, &line, separator));
    }
    fields->quoting = QUOTES_PAIRED; /* an aligned row is always one line */
}

struct str field_text(struct str cell, struct buffer *scratch)
{
    if (!memchr(cell.at, '"', cell.length))
        return cell;
    buffer_truncate(scratch, 0);
    for (size_t i = 0; i < cell.length; i += str_starts(str_from(cell, i), "\"\"") ? 2 : 1)
        buffer_add_char(scratch, cell.at[i]);
    return buffer_str(scratch);
}
