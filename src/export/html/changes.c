/* The differences from the baseline, as bars to either side of no change. */
#include <math.h>
#include <stdlib.h>

#include "export/html/sections.h"
#include "present/caption.h"
#include "present/change_list.h"
#include "present/snapshot_text.h"

enum { CHANGE_BYTES = 100 * KIB, PATH_BYTES = 40 * KIB, MOST_OF_A_KIND = 30, NAME_CELLS = 72 };

struct difference {
    struct str name;
    double before;
    double after;
    struct label words;
    bool is_path; /* which is as short as it can be already */
};

static void begin_differences(struct html *html, const char *name, const char *figure)
{
    html_begin_table(html, name);
    html_write(html, "<th>%s</th>", name);
    html_heading(html, "minor", label_printf("%s before", figure).text);
    html_heading(html, "minor", "after");
    html_write(html, "<th class=\"minor\"></th>");
    html_heading(html, "", "change");
    html_begin_rows(html);
}

static void write_difference(struct html *html, struct difference row, enum unit unit,
                             double largest)
{
    const double change = row.after - row.before;
    html_begin_named_row(html, row.name, row.is_path ? LONGEST_TEXT : NAME_CELLS);
    html_write(html, "</th>");
    html_figure(html, "minor faint", row.before, format_amount(row.before, unit));
    html_figure(html, "minor", row.after, format_amount(row.after, unit));
    html_write(html, "<td class=\"minor swing %s\" style=\"--size:%.7f\"></td>",
               change > 0 ? "up" : "down", largest > 0 ? fabs(change) / largest : 0);
    html_figure(html, change > 0 ? "warning" : "good", change, row.words);
    html_write(html, "</tr>\n");
}

static struct difference difference_of(const struct change *change, enum unit unit)
{
    const struct label amount = format_change(decimal_value(change->difference.whole), unit);
    return (struct difference){
        change->name, decimal_value(change->before.whole), decimal_value(change->after.whole),
        change->is_new || change->is_gone
            ? label_printf("%s (%s)", amount.text, change->is_new ? "new" : "vanished")
            : caption_change(change->before.whole, change->difference.whole, unit)};
}

static void write_named_changes(struct html *html, const struct comparison *comparison)
{
    const bool is_tree = query_is_tree(html->query);
    const enum unit unit = query_spec(html->query)->unit;
    struct change_list list =
        change_list_of(comparison, (struct change_wishes){unit, MOST_OF_A_KIND});
    size_t real = 0;
    double largest = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        if (!change_is_real(&comparison->changes[i]))
            continue;
        real++;
        largest = MAX(largest, fabs(decimal_value(comparison->changes[i].difference.whole)));
    }
    if (list.count == 0)
        html_write(html, "<p class=\"finding\">%s</p>\n",
                   comparison->has_noise ? "Nothing has changed by more than the noise."
                                         : "Nothing has changed.");
    size_t listed = 0;
    html_allow(html, CHANGE_BYTES);
    for (size_t i = 0; i < list.count && html_has_room(html);) {
        const char *heading =
            list.rows[i].change ? is_tree ? "frame" : "band" : list.rows[i++].heading.text;
        begin_differences(html, heading, is_tree ? "total" : "peak");
        for (; i < list.count && list.rows[i].change && html_has_room(html); i++, listed++)
            write_difference(html, difference_of(list.rows[i].change, unit), unit, largest);
        html_end_table(html);
    }
    html_tell_if_cut(html, listed, real, "change");
    change_list_free(&list);
}

static void write_path_changes(struct html *html)
{
    struct path_changes changes = query_path_changes(html->query);
    if (changes.count > 0) {
        struct buffer path = {0};
        size_t listed = 0;
        begin_differences(html, "path, in the last snapshots", "bytes");
        for (html_allow(html, PATH_BYTES); listed < changes.count && html_has_room(html);
             listed++) {
            const struct path_change *change = &changes.items[listed];
            buffer_truncate(&path, 0);
            path_describe(change->paths, change->step, false, &path);
            write_difference(
                html,
                (struct difference){
                    buffer_str(&path), (double)change->before, (double)change->after,
                    format_change((double)(change->after - change->before), UNIT_BYTES), true},
                UNIT_BYTES, fabs((double)(changes.items[0].after - changes.items[0].before)));
        }
        html_end_table(html);
        html_tell_if_cut(html, listed, changes.count, "path");
        buffer_free(&path);
    }
    free(changes.items);
}

void html_write_changes(struct html *html)
{
    write_named_changes(html, query_comparison(html->query, NULL));
    write_path_changes(html);
}
