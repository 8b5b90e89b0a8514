/* The OCaml compiler's passes: -dprofile and -dtimings text, and OxCaml's CSV. */
#include <stdlib.h>

#include "format/lines.h"
#include "format/table/fields.h"

/* The order of the cells in the text form. The absolute heap is a level, which no tree can sum. */
enum measure { TIME, ALLOC, TOP_HEAP, ABSOLUTE_HEAP, COUNTERS, UNKNOWN };

static const struct column_spec measures[] = {
    [TIME] = {.name = "time", .unit = UNIT_MICROSECONDS, .kind = COLUMN_TOTAL_COST},
    [ALLOC] = {.name = "alloc", .unit = UNIT_BYTES, .kind = COLUMN_TOTAL_COST},
    [TOP_HEAP] = {.name = "top-heap", .unit = UNIT_BYTES, .kind = COLUMN_TOTAL_COST},
    [ABSOLUTE_HEAP] = {.name = "absolute-top-heap"},
    [COUNTERS] = {.name = "counters"},
};

struct row {
    struct str name;
    struct str cells[UNKNOWN];
};

struct passes {
    struct names columns; /* a column's index is its name's id */
    char separator;       /* zero in the text form */
    enum measure header[MAX_COLUMNS];
    size_t header_width;
    bool has_no_time;

    size_t depth;
    size_t *marks; /* per open frame: its indentation, or in CSV the length of its path */
    size_t mark_capacity;
    struct buffer path;
    struct fields fields;
};

static const struct run_spec run = {.format = "passes"};

static bool read_seconds(struct str cell, struct decimal *microseconds)
{
    struct str number = str_word(&cell); /* "(12)" may follow */
    microseconds->places = 3;
    return str_take_end(&number, "s") &&
           parse_scaled(number, 9, &microseconds->digits) == NUMBER_OK;
}

/* The units are powers of 1024, whatever they look like. */
static bool read_size(struct str cell, struct decimal *bytes)
{
    static const char *const suffixes[] = {"B", "kB", "MB", "GB"};
    size_t length = cell.length;
    while (length > 0 && is_letter(cell.at[length - 1]))
        length--;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (str_is_caseless(str_from(cell, length), suffixes[i]) &&
            parse_decimal(str_head(cell, length), bytes) == NUMBER_OK) {
            if (i > 0)
                *bytes = (struct decimal){
                    round_saturating(decimal_value(*bytes) * (double)(1 << 10 * i)), 0};
            return true;
        }
    }
    return false;
}

static bool is_dashes(struct str word)
{
    size_t dashes = 0;
    while (dashes < word.length && word.at[dashes] == '-')
        dashes++;
    return dashes > 1 && dashes == word.length;
}

static bool starts_with_size(struct str text)
{
    struct decimal bytes;
    return read_size(str_word(&text), &bytes);
}

/* As in "[spill = 30; reload = 30] regalloc". */
static bool starts_with_counters(struct str text)
{
    const struct str counters = str_trim(str_cut(&text, ']'));
    return str_starts(counters, "[") && str_has(counters, " = ") && str_starts(text, " ");
}

/* Returns the number of cells. */
static size_t split_text_row(struct str line, bool has_no_time, struct row *row)
{
    size_t count = 0;
    struct decimal value;
    *row = (struct row){0};
    for (size_t next = has_no_time ? ALLOC : TIME;; count++, next++) {
        struct str rest = line;
        const struct str word = str_word(&rest);
        if (str_starts(word, "[") && starts_with_counters(line)) {
            row->cells[COUNTERS] = str_trim(str_cut(&line, ']'));
            count++;
            break;
        }
        if (count == 0 && read_seconds(word, &value)) {
            next = TIME;
            if (str_starts(rest, " (") && rest.length > 2 && is_digit(rest.at[2]))
                str_word(&rest);
        } else if (read_size(word, &value)) {
            next = MAX(next, (size_t)ALLOC);
        } else if (str_is(word, "-") && (count > 0 || starts_with_size(rest))) {
            /* A column that is empty in every row is one character wide. */
            line = rest;
            continue;
        } else if (!is_dashes(word)) {
            break;
        }
        if (next < COUNTERS)
            row->cells[next] = word;
        line = rest;
    }
    row->name = str_trim(line);
    const char *bracket = str_find_last(row->name, '(');
    if (bracket && (str_ends(row->name, " calls)") || str_ends(row->name, " call)")))
        row->name = str_trim(str_between(row->name.at, bracket));
    return row->name.length > 0 ? count : 0;
}

static char header_separator(struct str line)
{
    const struct str name = STR("pass name");
    line = str_trim(line);
    str_take(&line, "\"");
    if (!str_is_caseless(str_head(line, name.length), name.at))
        return '\0';
    line = str_from(line, name.length);
    str_take(&line, "\"");
    while (str_take(&line, " "))
        continue;
    return line.length > 0 && strchr(",;\t", line.at[0]) ? line.at[0] : '\0';
}

static bool claims_line(struct str line)
{
    struct row row;
    if (header_separator(line))
        return true;
    const size_t cells = memchr(line.at, 's', line.length) ? split_text_row(line, false, &row) : 0;
    if (cells == 0 || !row.cells[TIME].at)
        return false;
    /* -dtimings has only the time, so it takes the row of a source file. */
    return (cells > 2 && row.cells[ALLOC].at) ||
           (!str_has(row.name, " ") && (str_ends(row.name, ".ml") || str_ends(row.name, ".mli")));
}

/* One cell and a name could be any tool's output, unless much of the input looks so. */
static bool resembles(struct str start)
{
    size_t rows = 0;
    size_t others = 0;
    bool has_figures = false; /* dashes alone also start a comment or a signature */
    while (start.length > 0) {
        struct row row;
        const struct str line = lines_take(&start);
        if (split_text_row(line, false, &row) == 0 || str_all_digits(str_last_word(&row.name))) {
            others += str_trim(line).length > 0;
            continue;
        }
        rows++;
        for (size_t i = 0; i < COUNT_OF(row.cells); i++)
            has_figures = has_figures || (row.cells[i].length > 0 && !is_dashes(row.cells[i]));
    }
    return has_figures && 2 * rows >= others;
}

static size_t column_for(struct parser *parser, struct column_spec spec, struct str name)
{
    struct passes *passes = parser->state;
    if (!parser->names)
        parser_begin_run(parser, &run, NULL, 0);
    const size_t known = passes->columns.count;
    const name_id column = names_intern(&passes->columns, name);
    spec.name = names_text(&passes->columns, column).at;
    if (column >= MAX_COLUMNS)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d columns", MAX_COLUMNS);
    else if (column == known)
        TELL(parser, define_column, column, &spec);
    return column;
}

static size_t measure_column(struct parser *parser, enum measure measure)
{
    return column_for(parser, measures[measure], str_of(measures[measure].name));
}

static void send_costs(struct parser *parser, const struct row *row, bool only_counters)
{
    for (enum measure measure = TIME; measure < ABSOLUTE_HEAP && !only_counters; measure++) {
        struct decimal cost;
        const struct str cell = row->cells[measure];
        if (cell.length == 0)
            continue;
        const size_t column = measure_column(parser, measure);
        const bool valid = measure == TIME ? read_seconds(cell, &cost) : read_size(cell, &cost);
        if (valid && cost.digits > 0 && !parser->failed)
            TELL(parser, add_cost, 0, column, cost);
        else if (!valid && !is_dashes(cell))
            parser_skip(parser, cell);
    }

    /* Unlike the other cells, a counter is not summed into the parent's row. */
    struct str counters = row->cells[COUNTERS].at ? row->cells[COUNTERS] : STR("");
    str_take(&counters, "[");
    str_take_end(&counters, "]");
    while (counters.length > 0) {
        struct str value = str_cut(&counters, ';');
        const struct str name = str_trim(str_cut(&value, '='));
        struct decimal count;
        if (!parser_decimal(parser, str_trim(value), &count))
            continue;
        const size_t column =
            column_for(parser, (struct column_spec){.kind = COLUMN_SELF_COST}, name);
        if (count.digits >= 0 && !parser->failed)
            TELL(parser, add_cost, 0, column, count);
    }
}

static void leave_frame(struct parser *parser)
{
    ((struct passes *)parser->state)->depth--;
    TELL(parser, leave, 0, 0);
}

static void enter_frame(struct parser *parser, struct str name, size_t mark)
{
    struct passes *passes = parser->state;
    if (!parser->names)
        parser_begin_run(parser, &run, NULL, 0);
    if (passes->depth == MAX_DEPTH) {
        parser_fail_depth(parser);
        return;
    }
    if (passes->depth == 0)
        str_take(&name, "file=");
    RESERVE(passes->marks, passes->mark_capacity, passes->depth + 1);
    passes->marks[passes->depth++] = mark;
    TELL(parser, enter, 0, parser_frame(parser, name), NO_NAME, 0);
}

/* `other` under a pass is that pass's self cost, which follows from the totals anyway. */
static void add_row(struct parser *parser, const struct row *row, struct str name, size_t mark)
{
    const bool is_own_cost = ((struct passes *)parser->state)->depth > 0 && str_is(name, "other");
    if (!is_own_cost)
        enter_frame(parser, name, mark);
    if (!parser->failed)
        send_costs(parser, row, is_own_cost);
}

static bool read_text_row(struct parser *parser, struct str line)
{
    struct passes *passes = parser->state;
    struct row row;
    const size_t indent = str_indent(line);
    const size_t cells = split_text_row(line, passes->has_no_time, &row);
    const bool is_bare_ancestor =
        indent % 2 == 1 && (passes->depth > 0 || str_starts(row.name, "file="));
    if (row.name.length == 0 || (cells == 0 && !is_bare_ancestor))
        return false;
    if (!parser->names && cells > 0)
        passes->has_no_time = !row.cells[TIME].at && row.cells[ALLOC].at;

    while (passes->depth > 0 && passes->marks[passes->depth - 1] >= indent / 2)
        leave_frame(parser);
    add_row(parser, &row, row.name, indent / 2);
    return true;
}

/* The length of the file name that starts a path. Its slashes do not separate passes. */
static size_t root_length(struct str path)
{
    static const char *const marks[] = {"//", ".ml/", ".mli/"};
    for (size_t i = str_starts(path, "file=") ? 0 : 1; i < COUNT_OF(marks); i++) {
        const char *mark = str_find(path, str_of(marks[i]));
        if (mark)
            return (size_t)(mark - path.at) + (i == 0 ? 0 : strlen(marks[i]) - 1);
    }
    const char *slash = str_find_last(path, '/');
    if (!slash || str_starts(path, "file=") || str_has(str_between(slash, str_end(path)), "."))
        return path.length;
    return str_cut(&path, '/').length;
}

static void add_csv_row(struct parser *parser, struct row *row)
{
    struct passes *passes = parser->state;
    struct str path = row->name;
    str_take_end(&path, "/");
    for (; passes->depth > 0; leave_frame(parser)) {
        const size_t length = passes->marks[passes->depth - 1];
        if (path.length > length && path.at[length] == '/' &&
            str_equal(str_head(path, length), str_head(buffer_str(&passes->path), length)))
            break;
    }
    buffer_set(&passes->path, path);

    /* Ancestors with nothing to show have no row. */
    size_t done = passes->depth > 0 ? passes->marks[passes->depth - 1] : 0;
    while (!parser->failed) {
        struct str rest = str_from(path, done);
        while (passes->depth > 0 && str_take(&rest, "/"))
            continue;
        const struct str name =
            passes->depth == 0 ? str_head(rest, root_length(rest)) : str_cut(&rest, '/');
        done = (size_t)(str_end(name) - path.at);
        if (done == path.length) {
            add_row(parser, row, name, done);
            return;
        }
        enter_frame(parser, name, done);
    }
}

static void read_header(struct parser *parser, struct str line)
{
    struct passes *passes = parser->state;
    passes->separator = header_separator(line);
    fields_split(&passes->fields, line, passes->separator);
    passes->header_width = MIN(passes->fields.count, (size_t)MAX_COLUMNS);
    if (!parser->names)
        parser_begin_run(parser, &run, NULL, 0);
    for (size_t i = 1; i < passes->header_width; i++) {
        enum measure measure = TIME;
        while (measure < UNKNOWN &&
               !str_is_caseless(passes->fields.cells[i], measures[measure].name))
            measure++;
        passes->header[i] = measure;
        if (measure < ABSOLUTE_HEAP)
            measure_column(parser, measure);
    }
}

static bool read_csv_row(struct parser *parser, struct str line)
{
    struct passes *passes = parser->state;
    struct fields *fields = &passes->fields;
    fields_split(fields, line, passes->separator);
    if (fields->count == 0)
        return true;
    if (!memchr(line.at, passes->separator, line.length) || fields->count > passes->header_width)
        return false;

    struct row row = {.name = fields->cells[0]};
    bool is_sound = row.name.length > 0;
    for (size_t i = 1; i < fields->count; i++) {
        struct decimal value;
        const struct str cell = fields->cells[i];
        if (passes->header[i] != UNKNOWN)
            row.cells[passes->header[i]] = cell;
        if (passes->header[i] < COUNTERS && cell.length > 0)
            is_sound = is_sound && (read_seconds(cell, &value) || read_size(cell, &value));
    }
    if (is_sound)
        add_csv_row(parser, &row);
    return is_sound;
}

static void read_line(struct parser *parser, struct str line)
{
    const struct passes *passes = parser->state;
    if (header_separator(line))
        read_header(parser, line);
    else if (passes->separator ? !read_csv_row(parser, line) : !read_text_row(parser, line))
        parser_pass_over(parser, line);
}

static void finish(struct parser *parser)
{
    while (((struct passes *)parser->state)->depth > 0)
        leave_frame(parser);
}

static void release(struct parser *parser)
{
    struct passes *passes = parser->state;
    names_free(&passes->columns);
    buffer_free(&passes->path);
    free(passes->marks);
}

const struct format passes_format = {
    .name = "passes",
    .state_size = sizeof(struct passes),
    .claims_line = claims_line,
    .resembles = resembles,
    .line = read_line,
    .finish = finish,
    .release = release,
    .mixes_output = true,
    .may_be_stamped = true,
};
