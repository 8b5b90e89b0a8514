#include "export/html/markup.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
#include "present/caption.h"

enum { SPARKLINE_HEIGHT = 20 };

static void add_escaped(struct buffer *out, struct str text)
{
    while (text.length > 0) {
        const uint32_t character = utf8_next_safe(&text);
        const char *entity = character == '<'   ? "&lt;"
                             : character == '>' ? "&gt;"
                             : character == '&' ? "&amp;"
                             : character == '"' ? "&quot;"
                                                : NULL;
        if (entity)
            buffer_add(out, str_of(entity));
        else
            utf8_add(out, character);
    }
}

static size_t start_of_character(struct str text, size_t at)
{
    while (at > 0 && ((unsigned char)text.at[at] & 0xC0) == 0x80)
        at--;
    return at;
}

static void add_text(struct buffer *out, struct str text)
{
    if (text.length > LONGEST_TEXT) {
        add_escaped(out, str_head(text, start_of_character(text, LONGEST_TEXT / 2)));
        buffer_add(out, STR("…"));
        text = str_from(text, text.length - LONGEST_TEXT / 2);
        while (text.length > 0 && ((unsigned char)text.at[0] & 0xC0) == 0x80)
            text = str_from(text, 1);
    }
    add_escaped(out, text);
}

void html_write(struct html *html, const char *format, ...)
{
    struct buffer *out = &html->file->text;
    va_list arguments;
    va_start(arguments, format);
    for (struct str rest = str_of(format); rest.length > 0;) {
        if (!str_starts(rest, "%")) {
            const struct str markup = str_head(rest, strcspn(rest.at, "%"));
            buffer_add(out, markup);
            rest = str_from(rest, markup.length);
        } else if (str_take(&rest, "%s")) {
            add_text(out, str_of(va_arg(arguments, const char *)));
        } else if (str_take(&rest, "%.*s")) {
            const int length = va_arg(arguments, int);
            add_text(out, (struct str){va_arg(arguments, const char *), (size_t)length});
        } else if (str_take(&rest, "%d")) {
            buffer_printf(out, "%d", va_arg(arguments, int));
        } else if (str_take(&rest, "%zu")) {
            buffer_printf(out, "%zu", va_arg(arguments, size_t));
        } else if (str_take(&rest, "%.7f")) {
            const struct decimal number = {round_saturating(va_arg(arguments, double) * 1e7), 7};
            buffer_add(out, str_of(format_decimal(number).text));
        } else if (str_take(&rest, "%%")) {
            buffer_add_char(out, '%');
        } else {
            fatal("html_write does not know the conversion in \"%s\"", format);
        }
    }
    va_end(arguments);
    outfile_flush_if_full(html->file);
}

void html_write_trusted(struct html *html, struct str text)
{
    buffer_add(&html->file->text, text);
}

void html_paragraph(struct html *html, const char *class, struct str text)
{
    if (text.length > 0)
        html_write(html, "<p class=\"%s\">%.*s</p>\n", class, STR_ARG(text));
}

static uint64_t length_so_far(const struct html *html)
{
    return html->file->written + html->file->text.length;
}

void html_allow(struct html *html, size_t bytes)
{
    html->limit = length_so_far(html) + bytes;
}

bool html_has_room(const struct html *html)
{
    return length_so_far(html) < html->limit;
}

void html_tell_if_cut(struct html *html, size_t listed, size_t count, const char *noun)
{
    if (listed < count)
        html_write(html, "<p class=\"faint\">This page holds %s of the %s.</p>\n",
                   format_grouped(listed).text, format_plural(count, noun).text);
}

struct label html_colour(rgb colour)
{
    return label_printf("#%06" PRIx32, colour);
}

struct label html_slot_colour(const struct html *html, int slot)
{
    const char *name = slot == SLOT_REST      ? "rest"
                       : slot == SLOT_OUTLINE ? "ink"
                       : slot == SLOT_GARBAGE ? "garbage"
                       : slot == SLOT_SLACK   ? "slack"
                                              : NULL;
    return name ? label_printf("var(--%s)", name) : html_colour(theme_colour(html->theme, slot));
}

const char *html_role_class(enum role role)
{
    static const char *const classes[ROLE_KINDS] = {
        [ROLE_FAINT] = "faint",     [ROLE_ACCENT] = "accent", [ROLE_GOOD] = "good",
        [ROLE_WARNING] = "warning", [ROLE_ALARM] = "alarm",
    };
    return classes[role] ? classes[role] : "plain";
}

void html_sparkline(struct html *html, const struct curve *curve)
{
    if (curve->length < 2)
        return;
    html_write(html, "<svg class=\"spark\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
               curve->length - 1, SPARKLINE_HEIGHT);
    html_write(html, "<path d=\"M0 %d", SPARKLINE_HEIGHT);
    for (int at = 0; at < curve->length; at++) {
        const double height = curve->high > 0 ? MAX(curve->values[at], 0) / curve->high : 0;
        html_write(html, " %d %d", at, (int)lround((1 - height) * SPARKLINE_HEIGHT));
    }
    html_write(html, "V%d\"/></svg>", SPARKLINE_HEIGHT);
}

void html_begin_table(struct html *html, const char *name)
{
    html_write(html,
               "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">"
               "<table><thead><tr>",
               name);
}

void html_begin_rows(struct html *html)
{
    html_write(html, "</tr></thead><tbody>\n");
}

void html_end_table(struct html *html)
{
    html_write(html, "</tbody></table></div>\n");
}

void html_heading(struct html *html, const char *class, const char *text)
{
    html_write(html, "<th class=\"figure %s\">%s</th>", class, text);
}

void html_begin_named_row(struct html *html, struct str name, int cells)
{
    html_write(html, "<tr><th class=\"name\">");
    if (utf8_width(name, cells) <= cells) {
        html_write(html, "%.*s", STR_ARG(name));
        return;
    }
    struct buffer shortened = {0};
    caption_shorten(name, cells, "…", &shortened);
    html_write(html, "<details><summary>%.*s</summary><p>%.*s</p></details>",
               STR_ARG(buffer_str(&shortened)), STR_ARG(name));
    buffer_free(&shortened);
}

void html_figure(struct html *html, const char *class, double value, struct label text)
{
    if (*class)
        html_write(html, "<td class=\"%s\"", class);
    else
        html_write(html, "<td");
    html_write(html, " data-value=\"%s\">%s</td>", label_printf("%.9g", value).text, text.text);
}

void html_share(struct html *html, double part, double whole)
{
    const double share = whole > 0 ? CLAMP(part / whole, 0, 1) : 0;
    html_write(html, "<td class=\"share\" data-value=\"%.7f\" style=\"--size:%.7f\">%s</td>", share,
               round(share * 1e3) / 1e3, format_share(part, whole).text);
}
