/* The report in GitHub's Markdown, for a pull request or a CI summary. */
#include "base/utf8.h"
#include "export/report_writer.h"

static size_t longest_run_of_backticks(struct str text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void add_backticks(struct buffer *out, size_t count)
{
    while (count-- > 0)
        buffer_add_char(out, '`');
}

/* A bar ends a table's cell even inside code. */
static void add_code(struct buffer *out, struct str text, bool is_in_table)
{
    struct buffer safe = {0};
    utf8_add_safe(&safe, text);
    const size_t inner = longest_run_of_backticks(text);
    const char *padding = inner > 0 ? " " : "";
    add_backticks(out, inner + 1);
    buffer_add(out, str_of(padding));
    for (size_t i = 0; i < safe.length; i++) {
        if (is_in_table && safe.bytes[i] == '|')
            buffer_add_char(out, '\\');
        buffer_add_char(out, safe.bytes[i]);
    }
    buffer_add(out, str_of(padding));
    add_backticks(out, inner + 1);
    buffer_free(&safe);
}

/* Whether Markdown, HTML, or GitHub's links, mentions and emoji could make something of it. */
static bool may_be_markup(struct str word)
{
    str_take_end(&word, ":");
    for (size_t i = 0; i < word.length; i++) {
        if (word.at[i] != '\0' && strchr("\\`*_[]<>|~#@&$!:=", word.at[i]))
            return true;
    }
    return str_has(word, "www.");
}

/* A backslash does not stop GitHub from linking a word, but code does. */
static void add_text(struct buffer *out, struct str text)
{
    struct buffer safe = {0};
    utf8_add_safe(&safe, text);
    for (struct str rest = str_trim(buffer_str(&safe)); rest.length > 0;) {
        struct str word = str_cut(&rest, ' ');
        const bool is_code = may_be_markup(word);
        const bool has_comma = is_code && str_take_end(&word, ",");
        if (is_code)
            add_code(out, word, false);
        else
            buffer_add(out, word);
        buffer_printf(out, "%s%s", has_comma ? "," : "", rest.length > 0 ? " " : "");
    }
    buffer_free(&safe);
}

static void add_title(struct buffer *out, struct str title, struct str remark)
{
    buffer_add(out, STR("## "));
    add_code(out, title, false);
    if (remark.length > 0) {
        buffer_add(out, STR(" ("));
        add_text(out, remark);
        buffer_add_char(out, ')');
    }
    buffer_add_char(out, '\n');
}

static void add_line(struct buffer *out, struct str text)
{
    buffer_add_char(out, '\n');
    add_text(out, text);
    buffer_add_char(out, '\n');
}

static void add_heading(struct buffer *out, struct str text, const char *figure)
{
    if (text.length > 0) {
        buffer_add(out, STR("\n### "));
        add_text(out, text);
        buffer_add_char(out, '\n');
    }
    buffer_printf(out, "\n| %s | Name |\n|--:|:--|\n", figure);
}

static void add_item(struct buffer *out, const char *figures, struct str name)
{
    buffer_printf(out, "| %.*s | ", STR_ARG(str_trim(str_of(figures))));
    if (name.length > 0)
        add_code(out, name, true);
    buffer_add(out, STR(" |\n"));
}

static void add_code_block(struct buffer *out, struct str line)
{
    const size_t fence = MAX(longest_run_of_backticks(line) + 1, 3);
    buffer_add_char(out, '\n');
    add_backticks(out, fence);
    buffer_add_char(out, '\n');
    utf8_add_safe(out, line);
    buffer_add_char(out, '\n');
    add_backticks(out, fence);
    buffer_add_char(out, '\n');
}

static void add_finding(struct buffer *out, size_t number, const struct finding_text *text)
{
    buffer_printf(out, "\n### %zu. ", number);
    add_text(out, buffer_str(&text->parts[PART_HEADLINE]));
    buffer_add_char(out, '\n');
    for (enum finding_part part = PART_HEADLINE + 1; part < FINDING_PARTS; part++) {
        const struct str words = buffer_str(&text->parts[part]);
        if (words.length == 0)
            continue;
        if (part == PART_QUOTE) {
            add_code_block(out, words);
        } else if (part == PART_PLACE) {
            /* It starts with a file's name, which could start a list or a quotation. */
            buffer_add_char(out, '\n');
            add_code(out, words, false);
            buffer_add_char(out, '\n');
        } else {
            add_line(out, words);
        }
    }
}

static void write_markdown(const struct export_job *job)
{
    static const struct report_layout layout = {add_title, add_line, add_heading, add_item,
                                                add_finding};
    report_write(job, &layout);
}

const struct exporter markdown_exporter = {
    .name = "markdown",
    .extension = ".md",
    .write = write_markdown,
    .joins_inputs = true,
};
