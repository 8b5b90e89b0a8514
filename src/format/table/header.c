#include "format/table/header.h"

struct str header_uncommented(struct str line)
{
    struct str rest = str_trim(line);
    return str_take(&rest, "#") ? str_trim(rest) : line;
}

struct str header_key(struct str line)
{
    line = str_trim(line);
    return str_trim(str_from(line, instant_length(line, &(struct date_cache){0})));
}

/* Cells `first` to `last` become one. */
static void join_cells(struct fields *fields, size_t first, size_t last)
{
    fields->cells[first] = str_between(fields->cells[first].at, str_end(fields->cells[last]));
    memmove(&fields->cells[first + 1], &fields->cells[last + 1],
            (fields->count - last - 1) * sizeof *fields->cells);
    fields->count -= last - first;
}

/* "Real (MB)" is one name. */
static void join_units(struct fields *fields)
{
    for (size_t i = fields->count; i-- > 1;) {
        if (str_starts(fields->cells[i], "(") || str_starts(fields->cells[i], "["))
            join_cells(fields, i - 1, i);
    }
}

/* "date time" stands over one cell. */
static void join_date_and_time(struct fields *fields, const struct table_layout *layout,
                               const struct fields *row)
{
    for (size_t i = 0; i < MIN(row->count, (size_t)MAX_COLUMNS) && i + 1 < fields->count; i++) {
        if (layout->contents[i] == HOLDS_INSTANTS && str_has(row->cells[i], " ") &&
            fields->count == layout->width + 1)
            join_cells(fields, i, i + 1);
    }
}

static enum header_fit split_aligned(struct str line, const struct table_layout *layout,
                                     const struct fields *row, struct fields *fields)
{
    struct date_cache dates = {0};
    const struct str text = header_uncommented(line);
    fields_split_aligned(fields, text, GAPS, NULL, &dates);
    if (fields->count == layout->width && (layout->width > 1 || !str_has(str_trim(text), " ")))
        return FITS_EXACTLY;
    fields_split_aligned(fields, text, BLANKS, NULL, &dates);
    if (layout->notation.separator == GAPS || fields->count >= MAX_COLUMNS)
        return FITS_NOT;
    if (fields->count > layout->width)
        join_units(fields);
    join_date_and_time(fields, layout, row);

    /* An indented header need not name a first column of labels or times. */
    if (fields->count + 1 == layout->width && str_indent(line) > 0 &&
        layout->contents[0] <= HOLDS_INSTANTS && layout->contents[fields->count] != HOLDS_TEXT) {
        memmove(&fields->cells[1], &fields->cells[0], fields->count++ * sizeof *fields->cells);
        fields->cells[0] = STR("");
    }
    if (fields->count == layout->width)
        return FITS_EXACTLY;

    const size_t width = MIN(fields->count, layout->width);
    if (width < 2 || layout->contents[width - 1] != HOLDS_TEXT)
        return FITS_NOT;
    join_cells(fields, width - 1, fields->count - 1);
    return FITS_PHRASE;
}

static bool is_mostly_names(const struct fields *fields, struct notation notation)
{
    size_t names = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < MIN(fields->count, (size_t)MAX_COLUMNS); i++) {
        struct instant instant;
        const enum cell_kind kind = cell_read(fields->cells[i], notation).kind;
        numbers += kind == CELL_NUMBER;
        names += kind > CELL_TOO_LARGE &&
                 !instant_parse(fields->cells[i], &(struct date_cache){0}, &instant);
    }
    return names > numbers;
}

enum header_fit header_read(struct str line, const struct table_layout *layout,
                            const struct fields *row, struct words *names)
{
    struct fields fields;
    enum header_fit fit;
    if (separator_aligns(layout->notation.separator)) {
        fit = split_aligned(line, layout, row, &fields);
    } else {
        /* It may name columns that the first rows leave empty. */
        fields_split(&fields, header_uncommented(line), layout->notation.separator);
        fit = fields.count >= layout->width ? FITS_EXACTLY : FITS_NOT;
    }
    /* "time,size" over "1,5" is a header of two, not of one. */
    if (fit == FITS_NOT || str_has(line, "---") || (layout->width == 1 && str_has(line, ",")) ||
        !is_mostly_names(&fields, layout->notation))
        return FITS_NOT;

    struct buffer scratch = {0};
    for (size_t i = 0; i < MIN(fields.count, (size_t)MAX_COLUMNS); i++)
        words_add(names, field_text(fields.cells[i], &scratch));
    buffer_free(&scratch);
    return fit;
}

/* The lower-case words of a name, between blanks: "Time (ms)" gives " time ms ". */
static struct buffer name_words(const char *name)
{
    struct buffer words = {0};
    buffer_add_char(&words, ' ');
    for (const char *at = name; *at; at++) {
        if (is_letter(*at))
            buffer_add_char(&words, (char)(*at | ('a' - 'A')));
        else if (!str_ends(buffer_str(&words), " "))
            buffer_add_char(&words, ' ');
    }
    if (!str_ends(buffer_str(&words), " "))
        buffer_add_char(&words, ' ');
    return words;
}

static const struct {
    const char *words;
    double ticks;
} time_units[] = {{" ", 1},     {" s ", 1},    {" sec ", 1},  {" secs ", 1}, {" seconds ", 1},
                  {" utc ", 1}, {" ms ", 1e3}, {" us ", 1e6}, {" ns ", 1e9}, {" min ", 1 / 60.0}};

static bool is_listed(struct str word, const char *list)
{
    for (struct str rest = str_of(list); rest.length > 0;) {
        if (str_equal(str_word(&rest), word))
            return true;
    }
    return false;
}

bool name_is_time(const char *name)
{
    static const char *const stems[] = {" time stamp", " elapsed time", " date time", " timestamp",
                                        " datetime",   " time",         " elapsed",   " date",
                                        " epoch",      " ts",           " t",         ""};
    struct buffer words = name_words(name);
    bool is_time = false;
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        struct str rest = buffer_str(&words);
        if (!str_take(&rest, stems[i]) || (!*stems[i] && !str_starts(rest, " sec")))
            continue;
        for (size_t j = 0; j < COUNT_OF(time_units); j++)
            is_time = is_time || str_is(rest, time_units[j].words);
    }
    buffer_free(&words);
    return is_time;
}

bool name_tells_progress(const char *name)
{
    static const char clocks[] = "time timestamp datetime date ts elapsed uptime runtime walltime "
                                 "etime etimes cputime epoch clock wall mono monotonic unix since "
                                 "age sec secs seconds millis ms nanos ns minutes hours";
    static const char alone[] = "t s n i no nr step steps iter iteration round tick sample "
                                "seq sequence row index idx frame";
    static const char sizes[] = "b kb mb gb kib mib gib bytes rss mem memory heap size per";
    /* "elapsedMs" has two words. */
    struct buffer parted = {0};
    for (const char *at = name; *at; at++) {
        if (at > name && is_upper(at[0]) && !is_upper(at[-1]) && is_letter(at[1]))
            buffer_add_char(&parted, ' ');
        buffer_add_char(&parted, *at);
    }
    struct buffer words = name_words(buffer_text(&parted));
    struct str rest = buffer_str(&words);
    const struct str first = str_word(&rest);
    bool is_clock = name_is_time(name) || (is_listed(first, alone) && str_trim(rest).length == 0);
    bool is_size = false;
    for (struct str word = first; word.length > 0; word = str_word(&rest)) {
        is_clock = is_clock || is_listed(word, clocks) || str_is(word, "step");
        is_size = is_size || is_listed(word, sizes);
    }
    buffer_free(&parted);
    buffer_free(&words);
    return is_clock && !is_size;
}

double name_ticks_per_second(const char *name)
{
    struct buffer words = name_words(name);
    double ticks = 1;
    for (size_t i = 0; i < COUNT_OF(time_units); i++)
        ticks = str_ends(buffer_str(&words), time_units[i].words) ? time_units[i].ticks : ticks;
    buffer_free(&words);
    return ticks;
}

enum unit name_unit(const char *name)
{
    struct buffer words = name_words(name);
    const bool is_bytes = str_has(buffer_str(&words), " bytes ");
    buffer_free(&words);
    return is_bytes ? UNIT_BYTES : strchr(name, '%') ? UNIT_PERCENT : UNIT_COUNT;
}

bool name_is_identifier(const char *name)
{
    static const char *const endings[] = {" id ", " pid ", " tid ", " index ", " idx ", " rank "};
    struct buffer words = name_words(name);
    bool is_identifier = str_is(buffer_str(&words), " gpu ");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        is_identifier = is_identifier || str_ends(buffer_str(&words), endings[i]);
    buffer_free(&words);
    return is_identifier;
}

bool name_has_unit(const char *name, struct str unit)
{
    struct str text = str_of(name);
    if ((!str_take_end(&text, "]") && !str_take_end(&text, ")")) || text.length <= unit.length)
        return false;
    const struct str bracketed = str_from(text, text.length - unit.length - 1);
    return (bracketed.at[0] == '[' || bracketed.at[0] == '(') &&
           str_equal(str_from(bracketed, 1), unit);
}
