/* Collapsed stacks, as flamegraph.pl reads them. */
#include "format/lines.h"
#include "format/table/instant.h"

enum { COUNT, BEFORE };

struct folded {
    bool is_difference; /* every line has two numbers: before and after */
};

static const struct run_spec run = {.format = "folded", .lacks_call_counts = true};

static const struct column_spec columns[] = {
    [COUNT] = {.name = "count", .kind = COLUMN_SELF_COST},
    [BEFORE] = {.name = "before", .kind = COLUMN_SELF_COST},
};

static bool is_comment(struct str line)
{
    return str_starts(line, "# ") || str_trim(line).length == 0;
}

/* Takes the number off the end, if a stack is left before it. */
static bool take_count(struct str *line, struct str *count)
{
    struct str stack = *line;
    struct decimal number;
    *count = str_last_word(&stack);
    if (stack.length == 0 || !is_digit(count->at[0]) ||
        parse_decimal(*count, &number) == NUMBER_BAD)
        return false;
    *line = stack;
    return true;
}

/* Digits and punctuation alone, as in 01.03.2024, 20240301-120000 and 12:00:00. */
static bool is_numeral(struct str word)
{
    for (size_t i = 0; i < word.length; i++) {
        if (!is_digit(word.at[i]) && !strchr("./-:_", word.at[i]))
            return false;
    }
    return word.length > 0 && is_digit(word.at[0]);
}

static bool has_time_of_day(struct str text)
{
    for (struct str word; (word = str_word(&text)).length > 0;) {
        if (word.length == strlen("12:00:00") && word.at[2] == ':' && is_numeral(word))
            return true;
    }
    return false;
}

/* A row of a table starts with a number or a date, or has nothing but numbers after its label. */
static bool is_table_row(struct str stack)
{
    struct decimal number;
    struct str first = str_trim(str_cut(&stack, ';'));
    const bool has_frames = stack.length > 0;
    if (instant_length(first, &(struct date_cache){0}) > 0 || str_ends(first, ","))
        return true;
    if (has_frames)
        return parse_decimal(first, &number) == NUMBER_OK ||
               parse_decimal(str_trim(str_cut(&stack, ';')), &number) == NUMBER_OK;
    const struct str word = str_word(&first);
    return parse_decimal(word, &number) == NUMBER_OK || is_numeral(word) || has_time_of_day(first);
}

static bool resembles(struct str start)
{
    size_t nested = 0;
    size_t flat = 0;
    size_t others = 0;
    bool has_header = false;
    while (start.length > 0) {
        struct str line = lines_take(&start);
        struct str count;
        if (is_comment(line))
            continue;
        if (!take_count(&line, &count) || is_table_row(line)) {
            has_header = has_header || nested + flat == 0;
            others++;
        } else if (str_has(line, ";")) {
            nested++;
        } else if (take_count(&line, &count)) {
            others++;
        } else {
            flat++;
        }
    }
    return nested > 0 ? 2 * (nested + flat) >= others : flat > 0 && others == 0 && !has_header;
}

static void start(struct parser *parser, struct str text)
{
    size_t with_two = 0;
    size_t with_one = 0;
    while (text.length > 0) {
        struct str line = lines_take(&text);
        struct str count;
        if (!is_comment(line) && take_count(&line, &count))
            *(take_count(&line, &count) ? &with_two : &with_one) += 1;
    }
    ((struct folded *)parser->state)->is_difference = with_two > 1 && with_one == 0;
}

/* Without the colouring hint of flamegraph.pl, such as _[k]. */
static struct str frame_name(struct str frame)
{
    static const char *const hints[] = {"_[k]", "_[j]", "_[i]", "_[w]"};
    for (size_t i = 0; i < COUNT_OF(hints) && !str_take_end(&frame, hints[i]); i++)
        continue;
    return frame;
}

static void read_line(struct parser *parser, struct str line)
{
    const struct folded *folded = parser->state;
    struct str stack = line;
    struct str text;
    struct decimal count;
    struct decimal before = {0};
    if (is_comment(line))
        return;
    if (!take_count(&stack, &text) || !parser_decimal(parser, text, &count) ||
        (folded->is_difference && take_count(&stack, &text) &&
         !parser_decimal(parser, text, &before))) {
        parser_skip(parser, line);
        return;
    }
    size_t depth = 0;
    for (struct str rest = stack; rest.length > 0; depth++)
        str_cut(&rest, ';');
    if (depth > MAX_DEPTH) {
        parser_fail_depth(parser);
        return;
    }

    if (!parser->names)
        parser_begin_run(parser, &run, columns, folded->is_difference ? 2 : 1);
    while (stack.length > 0)
        TELL(parser, enter, 0, parser_frame(parser, frame_name(str_cut(&stack, ';'))), NO_NAME, 0);
    TELL(parser, add_cost, 0, COUNT, count);
    if (folded->is_difference)
        TELL(parser, add_cost, 0, BEFORE, before);
    while (depth-- > 0)
        TELL(parser, leave, 0, 0);
}

const struct format folded_format = {
    .name = "folded",
    .state_size = sizeof(struct folded),
    .resembles = resembles,
    .start = start,
    .line = read_line,
};
