#include "format/table/layout.h"

#include <stdlib.h>

#include "format/lines.h"
#include "format/table/header.h"
#include "format/table/records.h"

struct record {
    char *text;
    uint64_t line;
    size_t count;
    size_t numbers;
    size_t texts;
    uint8_t kinds[MAX_COLUMNS]; /* enum cell_kind */
    char marks[MAX_COLUMNS];    /* the decimal marks that its cells prove */
    double values[MAX_COLUMNS];
};

/* The first lines as one separator splits them. */
struct trial {
    struct table_layout layout;
    enum header_fit fit;
    struct records records;
    struct record items[LINES_LOOKED_AT];
    size_t count;
    size_t first_row;      /* in `items` */
    bool splits_elsewhere; /* a word of that row has another separator in it */
};

static bool is_number(enum cell_kind kind)
{
    return kind >= CELL_NUMBER && kind <= CELL_QUANTITY;
}

static size_t kept(size_t count)
{
    return MIN(count, (size_t)MAX_COLUMNS);
}

static void take_record(void *context, struct str text, uint64_t line)
{
    struct trial *trial = context;
    const struct fields *fields = &trial->records.fields;
    struct record *record = &trial->items[trial->count++];
    *record = (struct record){.text = str_copy(text), .line = line, .count = fields->count};
    for (size_t i = 0; i < kept(fields->count); i++) {
        struct table_cell cell = cell_read(fields->cells[i], trial->layout.notation);
        struct instant instant;
        if (cell.kind == CELL_TEXT &&
            instant_parse(fields->cells[i], &trial->records.dates, &instant))
            cell.kind = CELL_INSTANT;
        record->kinds[i] = (uint8_t)cell.kind;
        record->values[i] = decimal_value(cell.number);
        record->marks[i] = cell.proven_mark;
        record->numbers += is_number(cell.kind);
        record->texts += cell.kind == CELL_TEXT;
    }
}

static bool is_comment(const struct record *record)
{
    return str_starts(str_trim(str_of(record->text)), "#") && record->texts > 0;
}

/* The width that records with numbers most often have. */
static size_t usual_width(const struct trial *trial)
{
    size_t weights[MAX_COLUMNS + 2] = {0};
    size_t usual = 0;
    for (const struct record *each = trial->items; each < trial->items + trial->count; each++) {
        const size_t width = MIN(each->count, (size_t)MAX_COLUMNS + 1);
        weights[width] += each->numbers == 0 ? 0U : each->texts == 0 ? 3U : 2U;
        if (weights[width] > 0 && weights[width] >= weights[usual])
            usual = width;
    }
    return usual;
}

static enum content content_of(const size_t counts[CELL_KINDS])
{
    const size_t plain = counts[CELL_NUMBER] + counts[CELL_TOO_LARGE];
    const size_t numbers = plain + counts[CELL_QUANTITY];
    const size_t words = counts[CELL_TEXT] + counts[CELL_INSTANT] + counts[CELL_OTHER_UNIT];
    const size_t all = numbers + words + counts[CELL_SCALED] + counts[CELL_MISSING];
    if (2 * plain >= all)
        return HOLDS_NUMBERS;
    if (numbers > 0 && numbers + counts[CELL_SCALED] >= words)
        return HOLDS_QUANTITIES;
    if (counts[CELL_MISSING] == all)
        return HOLDS_MISSING;
    if (counts[CELL_INSTANT] > 0 && counts[CELL_INSTANT] >= counts[CELL_TEXT])
        return HOLDS_INSTANTS;
    return counts[CELL_OTHER_UNIT] + counts[CELL_SCALED] > counts[CELL_TEXT] ? HOLDS_OTHER_UNIT
                                                                             : HOLDS_TEXT;
}

static bool column_falls(const struct trial *trial, size_t column)
{
    enum { RISES_FOR_A_RESET = 8 };
    size_t rises = 0;
    size_t falls = 0;
    const struct record *last = NULL;
    for (const struct record *each = trial->items; each < trial->items + trial->count; each++) {
        if (each->count != trial->layout.width || !is_number(each->kinds[column]))
            continue;
        rises += last && each->values[column] > last->values[column];
        falls += last && each->values[column] < last->values[column];
        last = each;
    }
    return falls * RISES_FOR_A_RESET > rises;
}

static void find_contents(struct trial *trial)
{
    struct table_layout *layout = &trial->layout;
    for (size_t i = 0; i < kept(layout->width); i++) {
        size_t counts[CELL_KINDS] = {0};
        for (const struct record *each = trial->items; each < trial->items + trial->count; each++)
            counts[each->kinds[i]] += each->count == layout->width && each->numbers > 0;
        layout->contents[i] = content_of(counts);
        layout->has_numbers[i] = counts[CELL_NUMBER] + counts[CELL_QUANTITY] > 0;
        layout->falls[i] = column_falls(trial, i);
    }
    for (size_t i = layout->width; i < MAX_COLUMNS; i++)
        layout->contents[i] = HOLDS_NUMBERS;
}

bool layout_admits(const struct table_layout *layout, size_t count)
{
    if (!separator_aligns(layout->notation.separator))
        return count <= layout->width;
    return count == layout->width || (count > layout->width && layout->ends_in_phrase);
}

/* A sound row is whole, and has no cell of the wrong kind. */
static bool is_row(const struct table_layout *layout, const struct record *record,
                   bool must_be_sound)
{
    size_t numbers = 0;
    size_t misfits = 0;
    for (size_t i = 0; i < kept(MIN(record->count, layout->width)); i++) {
        const enum cell_kind kind = record->kinds[i];
        if (content_is_numeric(layout->contents[i])) {
            numbers += is_number(kind);
            misfits += kind > CELL_SCALED;
        } else if (layout->contents[i] == HOLDS_INSTANTS) {
            misfits += must_be_sound && kind != CELL_INSTANT;
        }
    }
    if (must_be_sound && (misfits > 0 || record->count < layout->width || is_comment(record)))
        return false;
    return layout_admits(layout, record->count) && numbers > 0 && numbers >= misfits;
}

static bool find_first_row(struct trial *trial, bool must_be_sound)
{
    for (trial->first_row = 0; trial->first_row < trial->count; trial->first_row++) {
        if (is_row(&trial->layout, &trial->items[trial->first_row], must_be_sound))
            return true;
    }
    return false;
}

/* Of the lines that fit, the last; but in a spreadsheet, units come under the names. */
static void find_header(struct trial *trial)
{
    struct table_layout *layout = &trial->layout;
    const char separator = layout->notation.separator;
    const struct record *first = &trial->items[trial->first_row];
    struct fields *row = &trial->records.fields;
    fields_split_aligned(row, str_of(first->text), BLANKS, NULL, &trial->records.dates);
    for (size_t i = 0; separator_aligns(separator) && i < kept(row->count); i++) {
        const struct str word = row->cells[i];
        trial->splits_elsewhere |=
            (str_has(word, ",") || str_has(word, ";") || str_has(word, "|")) &&
            cell_read(word, layout->notation).kind == CELL_TEXT &&
            instant_length(word, &trial->records.dates) == 0;
    }

    const struct record *header = NULL;
    for (const struct record *each = trial->items; each < first; each++) {
        const bool gives_units = !separator_aligns(separator) && header && header + 1 == each &&
                                 !is_comment(header) && header->texts == header->count &&
                                 each->count == header->count;
        struct words names = {0};
        const bool is_data = each->numbers > 0 && each->count != layout->width && !is_comment(each);
        const enum header_fit fit = gives_units || (is_data && separator_aligns(separator))
                                        ? FITS_NOT
                                        : header_read(str_of(each->text), layout, row, &names);
        if (fit != FITS_NOT && fit >= trial->fit) {
            words_free(&layout->names);
            layout->names = names;
            layout->header = each->line;
            trial->fit = fit;
            header = each;
        } else {
            words_free(&names);
        }
    }
    if (header && layout->width <= MAX_COLUMNS) {
        layout->width = header->count > MAX_COLUMNS ? header->count : layout->names.count;
        layout->ends_in_phrase = separator == BLANKS && layout->width <= MAX_COLUMNS &&
                                 layout->contents[layout->width - 1] == HOLDS_TEXT;
    }
}

static bool repeats_title(const struct trial *trial, const struct record *record)
{
    const struct str key = header_key(str_of(record->text));
    for (size_t i = 0; i < trial->first_row; i++) {
        if (str_equal(key, header_key(str_of(trial->items[i].text))))
            return true;
    }
    return false;
}

static void count_lines(struct trial *trial)
{
    struct table_layout *layout = &trial->layout;
    bool has_point = false;
    bool has_comma = false;
    for (const struct record *each = trial->items; each < trial->items + trial->count; each++) {
        if (each->line > layout->header && is_row(layout, each, false)) {
            layout->rows++;
            for (size_t i = 0; i < kept(layout->width); i++) {
                has_point |= content_is_numeric(layout->contents[i]) && each->marks[i] == '.';
                has_comma |= content_is_numeric(layout->contents[i]) && each->marks[i] == ',';
            }
        } else if (each->line > layout->header && each->numbers > each->texts) {
            layout->others++;
            layout->other_rows++;
        } else if (each->line < layout->first_row) {
            layout->titles++;
        } else if (!repeats_title(trial, each)) {
            layout->others++;
        }
    }
    layout->notation.decimal_mark = has_point == has_comma ? '\0' : has_point ? '.' : ',';
}

static void try_separator(struct trial *trial, struct str start, char separator)
{
    struct table_layout *layout = &trial->layout;
    layout->notation.separator = separator;
    trial->records = (struct records){separator, .take = take_record, .context = trial,
                                      .objects = &layout->objects};
    for (uint64_t line = 1; line <= LINES_LOOKED_AT && start.length > 0; line++)
        records_add_line(&trial->records, lines_take(&start), line);
    records_finish(&trial->records);

    layout->width = usual_width(trial);
    if (layout->width > (separator == BLANKS || separator == OBJECTS ? 0 : 1)) {
        find_contents(trial);
        if (find_first_row(trial, true) || find_first_row(trial, false)) {
            layout->first_row = trial->items[trial->first_row].line;
            if (separator != OBJECTS)
                find_header(trial);
            count_lines(trial);
        }
    }
    for (size_t i = 0; i < trial->count; i++)
        free(trial->items[i].text);
    records_free(&trial->records);
}

static size_t count_columns(const struct table_layout *layout, enum content content)
{
    size_t count = 0;
    for (size_t i = 0; i < kept(layout->width); i++)
        count += layout->contents[i] == content;
    return count;
}

/* More rows win, then cells with no separator left in them, a header, and more plain numbers. */
static size_t score(const struct trial *trial)
{
    const struct table_layout *layout = &trial->layout;
    const size_t numeric = count_columns(layout, HOLDS_NUMBERS);
    /* Gaps exist for names with blanks, and a word is the safer cell where there are no names. */
    if (layout->rows == 0 || (layout->notation.separator == GAPS && !layout->header))
        return 0;
    size_t score = layout->rows * 2 + !trial->splits_elsewhere;
    score = score * (FITS_EXACTLY + 1) + trial->fit;
    score = score * 2 + (numeric == kept(layout->width));
    return score * (MAX_COLUMNS + 1) + numeric;
}

/* False unless the text is mostly JSON objects. */
static bool find_objects(struct str start, struct table_layout *layout)
{
    struct trial *trial = xcalloc(1, sizeof *trial);
    const bool has_objects = json_row_learn(&trial->layout.objects, start, LINES_LOOKED_AT);
    if (has_objects) {
        const struct names *keys = &trial->layout.objects.keys;
        trial->layout.notation.decimal_mark = '.';
        try_separator(trial, start, OBJECTS);
        trial->layout.notation.decimal_mark = '.';
        for (name_id i = 0; i < keys->count; i++)
            words_add(&trial->layout.names, names_text(keys, i));
        *layout = trial->layout;
    } else {
        layout_free(&trial->layout);
    }
    free(trial);
    return has_objects;
}

bool layout_find(struct str start, struct table_layout *layout)
{
    /* A tie goes to the first: between tabs, semicolons or blanks, a comma is a decimal one. */
    static const char separators[] = {'\t', ';', BLANKS, ',', '|', GAPS};
    *layout = (struct table_layout){0};
    if (find_objects(start, layout))
        return layout->rows > 0;
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (separators[i] == GAPS
                ? !str_has(start, "  ")
                : separators[i] != BLANKS && !memchr(start.at, separators[i], start.length))
            continue;
        struct trial *trial = xcalloc(1, sizeof *trial);
        try_separator(trial, start, separators[i]);
        if (score(trial) > best) {
            best = score(trial);
            layout_free(layout);
            *layout = trial->layout;
        } else {
            layout_free(&trial->layout);
        }
        free(trial);
    }
    return best > 0;
}

void layout_free(struct table_layout *layout)
{
    words_free(&layout->names);
    json_row_free(&layout->objects);
}

bool layout_is_table(const struct table_layout *layout)
{
    /* A log has objects without numbers too. */
    if (layout->notation.separator == OBJECTS)
        return layout->rows > 0;
    /* Records of several kinds, of which one would pass for the whole. */
    if (layout->other_rows > 2 && 3 * layout->other_rows > layout->rows)
        return false;
    /* Prose has numbers too, so mostly textual rows need a header or several rows. */
    const bool is_plain = 2 * count_columns(layout, HOLDS_NUMBERS) >
                          kept(layout->width) - count_columns(layout, HOLDS_INSTANTS);
    const bool is_aligned = separator_aligns(layout->notation.separator);
    return layout->rows > layout->others / 2 && layout->titles <= 4 * layout->rows + 4 &&
           (is_plain || layout->rows > 2 || (layout->header && (!is_aligned || layout->rows > 1)));
}
