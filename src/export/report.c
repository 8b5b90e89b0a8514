/* The report as a few lines of plain text. */
#include "base/utf8.h"
#include "export/report_writer.h"

enum { LINE_CELLS = 96 };

static void add_title(struct buffer *out, struct str title, struct str remark)
{
    utf8_add_safe(out, title);
    if (remark.length > 0) {
        buffer_add(out, STR(" ("));
        utf8_add_safe(out, remark);
        buffer_add_char(out, ')');
    }
    buffer_add_char(out, '\n');
}

static void add_line(struct buffer *out, struct str text)
{
    utf8_add_safe(out, text);
    buffer_add_char(out, '\n');
}

static void add_heading(struct buffer *out, struct str text, const char *figure)
{
    (void)figure;
    utf8_add_safe(out, text);
    if (text.length > 0)
        buffer_add(out, STR(":\n"));
}

static void add_item(struct buffer *out, const char *figures, struct str name)
{
    buffer_printf(out, "  %s%s", figures, name.length > 0 ? "  " : "");
    add_line(out, name);
}

static void add_paragraph(struct buffer *out, struct str text)
{
    while (text.length > 0) {
        const struct str head = utf8_head(text, LINE_CELLS);
        const char *blank = head.length < text.length ? str_find_last(head, ' ') : NULL;
        const struct str line = blank ? str_between(text.at, blank) : text;
        buffer_add(out, STR("   "));
        add_line(out, line);
        text = str_from(text, line.length + 1);
    }
}

static void add_finding(struct buffer *out, size_t number, const struct finding_text *text)
{
    buffer_printf(out, "%s%zu. ", number == 1 ? "\n" : "", number);
    add_line(out, buffer_str(&text->parts[PART_HEADLINE]));
    for (enum finding_part part = PART_HEADLINE + 1; part < FINDING_PARTS; part++) {
        const struct str words = buffer_str(&text->parts[part]);
        if (part != PART_QUOTE) {
            add_paragraph(out, words);
        } else if (words.length > 0) {
            buffer_add(out, STR("     "));
            add_line(out, words);
        }
    }
    buffer_add_char(out, '\n');
}

static void write_report(const struct export_job *job)
{
    static const struct report_layout layout = {add_title, add_line, add_heading, add_item,
                                                add_finding};
    report_write(job, &layout);
}

const struct exporter report_exporter = {
    .name = "report",
    .write = write_report,
    .joins_inputs = true,
};
