#include "format/compilers/lean_line.h"

#include "base/alloc.h"
#include "base/number.h"

enum { MICROSECOND_PLACES = 6 };

static bool take_time(struct str *text, struct lean_node *node)
{
    struct str rest = *text;
    if (!str_take(&rest, " [") || !str_has(str_head(rest, 32), "]"))
        return false;
    struct str number = str_cut(&rest, ']');
    node->in_seconds = str_take_end(&number, "s");
    if (!str_has(number, ".") || !is_digit(number.at[0]) ||
        parse_scaled(number, MICROSECOND_PLACES, &node->millionths) != NUMBER_OK)
        return false;
    *text = rest;
    return true;
}

/* Without the leading status sign, or the trailing triangle that an editor adds. */
static struct str plain_message(struct str message)
{
    message = str_trim(message);
    if (str_take(&message, "\u2705") || str_take(&message, "\u274C") ||
        str_take(&message, "\U0001F4A5"))
        str_take(&message, "\uFE0F");
    if (!str_take_end(&message, "\u25B6"))
        str_take_end(&message, "\u25BC");
    return str_trim(message);
}

static bool read_bare_node(struct str line, struct lean_node *node)
{
    *node = (struct lean_node){.indent = str_indent(line), .place.file = STR("")};
    line = str_from(line, node->indent);
    if (node->indent % 2 != 0 || !str_take(&line, "[") || !str_has(line, "]"))
        return false;
    node->class = str_cut(&line, ']');
    node->is_timed = take_time(&line, node);
    node->message = plain_message(line);
    return !str_has(node->class, " ") &&
           (node->is_timed || (node->class.length > 0 && is_letter(node->class.at[0])));
}

static bool take_last_number(struct str *text, int64_t *number)
{
    const char *colon = str_find_last(*text, ':');
    if (!colon || parse_count(str_between(colon + 1, str_end(*text)), number) != NUMBER_OK)
        return false;
    *text = str_between(text->at, colon);
    return true;
}

/* "F.lean:6:11" */
static struct lean_place read_place(struct str text)
{
    int64_t line;
    int64_t column;
    if (!take_last_number(&text, &column) || !take_last_number(&text, &line) || line > UINT32_MAX ||
        !str_ends(text, ".lean"))
        return (struct lean_place){.file = STR("")};
    while (str_starts(text, "./"))
        text = str_from(text, 2);
    return (struct lean_place){text, (uint32_t)line, column == 0, .is_from_lake = true};
}

/* Lake puts "info: F.lean:6:11: " before a root. */
bool lean_read_node(struct str line, struct lean_node *node)
{
    if (read_bare_node(line, node))
        return true;
    const char *colon = str_indent(line) == 0 ? str_find(line, STR(": [")) : NULL;
    if (!colon || !read_bare_node(str_between(colon + 2, str_end(line)), node) || !node->is_timed)
        return false;
    struct str prefix = str_between(line.at, colon);
    const char *severity = str_find(prefix, STR("info: "));
    if (severity)
        prefix = str_between(severity + strlen("info: "), colon);
    node->place = read_place(prefix);
    return true;
}

bool lean_starts_message(struct str line)
{
    static const char *const starts[] = {
        "info: ",        "warning: ", "error: ",
        "trace: ",       "\u2714 [",  "\u2716 [",
        "\u26A0 [",      "\u2139 [",  "Build completed successfully",
        "Some required "};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (str_starts(line, starts[i]))
            return true;
    }
    const char *colon = str_find(line, STR(": "));
    return colon && read_place(str_between(line.at, colon)).line > 0;
}
