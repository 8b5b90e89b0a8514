/* One snapshot: where the resident memory is, who holds the live part, and the threads. */
#include <math.h>

#include "export/html/sections.h"
#include "present/owner_notes.h"
#include "present/owner_outline.h"
#include "present/snapshot_text.h"
#include "present/thread_rows.h"

enum { OPEN_LINES = 24, MOST_OWNER_ROWS = 400, OWNER_BYTES = 200 * KIB, THREAD_BYTES = 50 * KIB };
enum { STEP_CELLS = 160, PLACE_CELLS = 48 };

/* A change or a slack stands out from this share of the live bytes. */
static const double notable_share = 0.02;

static void write_account(struct html *html, const struct snapshot *snapshot)
{
    html_write(html, "<figure class=\"account\"><figcaption>%s resident</figcaption><div>",
               format_amount((double)snapshot->account[ACCOUNT_RSS], UNIT_BYTES).text);
    for (size_t i = 0; i < ACCOUNT_RSS; i++)
        html_write(html, "<span class=\"%s\" style=\"flex-grow:%zu\"></span>",
                   account_part_names[i], (size_t)MAX(snapshot->account[i], 0) / KIB);
    html_write(html, "</div><ul class=\"key\">");
    for (size_t i = 0; i < ACCOUNT_RSS; i++) {
        if (snapshot->account[i] > 0)
            html_write(html, "<li class=\"%s\">%s <b>%s</b></li>", account_part_names[i],
                       account_part_words[i],
                       format_amount((double)snapshot->account[i], UNIT_BYTES).text);
    }
    html_write(html, "</ul></figure>\n");

    struct buffer text = {0};
    snapshot_describe_flaws(snapshot, &text);
    account_advise(snapshot, &text);
    html_paragraph(html, "remark plain", buffer_str(&text));
    buffer_free(&text);
}

static void write_place(struct html *html, struct source_place place)
{
    struct buffer text = {0};
    place_write(place, PLACE_CELLS, &text);
    if (text.length > 0)
        html_write(html, " <small>%.*s</small>", STR_ARG(buffer_str(&text)));
    buffer_free(&text);
}

static void write_owner_name(struct html *html, const struct owner_tree *tree,
                             const struct owner_row *row)
{
    struct buffer steps = {0};
    owner_row_write_steps(row, STEP_CELLS, false, &steps);
    const bool is_owner = row->begins_owner && row->owner != NO_TEXT;
    html_write(html, "<span class=\"name%s\"",
               is_owner                     ? " owner"
               : row->last_step == TOP_STEP ? " faint"
                                            : "");
    if (is_owner)
        html_write(html, " title=\"%.*s\"",
                   STR_ARG(owner_paths_text(query_paths(html->query), row->owner)));
    html_write(html, ">");
    if (row->lead.length > 0)
        html_write(html, "<b>%.*s</b>: ", STR_ARG(buffer_str(&row->lead)));
    html_write(html, row->lead.length == 0 && is_owner ? "<b>%.*s</b>" : "%.*s",
               STR_ARG(buffer_str(&steps)));
    buffer_free(&steps);

    const double bytes = (double)row->retained.bytes;
    /* Of a chain of rows that share the same data, only the innermost says so. */
    const bool is_told_below =
        row->first_child && tree->rows[row->first_child].shared >= row->shared / 10 * 9;
    if (!is_told_below && is_much_shared(row->shared, row->retained.bytes))
        html_write(html, " <em title=\"Other paths reach this too\">%s shared</em>",
                   format_share((double)row->shared, bytes).text);
    if ((double)row->retained.slack > notable_share * (double)tree->rows[TOP_ROW].retained.bytes)
        html_write(html, " <em>%s of pinned slack</em>",
                   format_amount((double)row->retained.slack, UNIT_BYTES).text);
    write_place(html, source_place_of(query_paths(html->query), row->place));
    html_write(html, "</span>");
}

static void write_owner_row(struct html *html, const struct owner_tree *tree,
                            const struct owner_row *row)
{
    const double bytes = (double)row->retained.bytes;
    const double whole = (double)MAX(tree->rows[TOP_ROW].retained.bytes, 1);
    const double change = tree->has_change ? (double)owner_row_change(row) : 0;
    write_owner_name(html, tree, row);
    html_write(
        html,
        "<span>%s</span><span class=\"share minor\" style=\"--size:%.7f;--colour:%s\">%s</span>",
        format_amount(bytes, UNIT_BYTES).text, bytes / whole,
        html_slot_colour(html, slot_of_owner(html->query, row->owner)).text,
        format_share(bytes, whole).text);
    html_write(html, "<span class=\"minor %s\">%s</span><span class=\"minor faint\">%s</span>",
               fabs(change) < notable_share * whole ? "faint"
               : change > 0                         ? "warning"
                                                    : "good",
               change == 0 ? "" : format_change(change, UNIT_BYTES).text,
               format_grouped((uint64_t)row->retained.objects).text);
}

/* Rows that are lighter than this are left out of a large tree. */
static double least_weight(const struct owner_tree *tree)
{
    double least = 0;
    for (size_t count = tree->count; count > MOST_OWNER_ROWS;) {
        least = MAX(least * 1.5, 1);
        count = 0;
        for (size_t i = 1; i < tree->count; i++)
            count += owner_row_weight(&tree->rows[i]) >= least;
    }
    return least;
}

static uint32_t first_kept(const struct owner_tree *tree, uint32_t row, double least)
{
    while (row != TOP_ROW && owner_row_weight(&tree->rows[row]) < least)
        row = tree->rows[row].next_sibling;
    return row;
}

/* Returns how many rows it wrote. */
static size_t write_owner_rows(struct html *html, const struct owner_outline *outline)
{
    const struct owner_tree *tree = &outline->tree;
    const double least = least_weight(tree);
    size_t written = 0;
    int depth = 0;
    html_allow(html, OWNER_BYTES);
    for (uint32_t at = first_kept(tree, tree->rows[TOP_ROW].first_child, least); at != TOP_ROW;
         written++) {
        const uint32_t child =
            html_has_room(html) ? first_kept(tree, tree->rows[at].first_child, least) : TOP_ROW;
        if (child != TOP_ROW)
            html_write(html, "<details%s>", outline->marks[at] & ROW_IS_OPEN ? " open" : "");
        html_write(html, "<%s class=\"row\" style=\"--depth:%d\">", child ? "summary" : "div",
                   depth);
        write_owner_row(html, tree, &tree->rows[at]);
        html_write(html, "</%s>\n", child ? "summary" : "div");
        uint32_t next = child;
        depth += child != TOP_ROW;
        while (next == TOP_ROW && at != TOP_ROW) {
            next = html_has_room(html) ? first_kept(tree, tree->rows[at].next_sibling, least)
                                       : TOP_ROW;
            at = tree->rows[at].parent;
            if (next == TOP_ROW && at != TOP_ROW) {
                html_write(html, "</details>");
                depth--;
            }
        }
        at = next;
    }
    return written;
}

void html_write_owners(struct html *html)
{
    struct query *query = html->query;
    struct owner_outline outline = {OPEN_LINES};
    struct buffer times = {0};
    write_account(html, query_snapshot(query));
    describe_snapshot_times(query, &times);
    /* A lone snapshot has no graph to have given them. */
    if (query_main_series(query)->samples == 1)
        choose_owner_colours(query, theme_palette(html->theme));
    outline_update(&outline, query);
    html_write(
        html,
        "<div class=\"tree\"><div class=\"row head\"><span>%s %.*s</span><span>retained</span>"
        "<span class=\"minor\">share</span><span class=\"minor\">%s</span><span "
        "class=\"minor\">objects</span></div>\n",
        outline.tree.is_inverted ? "who holds each kind" : "who holds the live bytes",
        STR_ARG(buffer_str(&times)), outline.tree.has_change ? "change" : "");
    const size_t written = write_owner_rows(html, &outline);
    html_write(html, "</div>\n");
    html_tell_if_cut(html, written, outline.tree.count - 1, "row");
    outline_free(&outline);
    buffer_free(&times);
}

void html_write_threads(struct html *html)
{
    struct thread_rows rows = thread_rows_new(html->query);
    html_begin_table(html, "Threads");
    html_write(html, "<th>where they are</th><th class=\"minor\"></th>");
    html_heading(html, "", "threads");
    html_write(html, "<th class=\"change minor\">change</th>");
    html_heading(html, "", "retained");
    html_begin_rows(html);
    size_t listed = 0;
    for (html_allow(html, THREAD_BYTES); listed < rows.count && html_has_room(html); listed++) {
        const struct thread_row *row = &rows.items[listed];
        html_write(html, "<tr><th class=\"name\">%.*s", STR_ARG(row->name));
        write_place(html, row->place);
        html_write(html, "</th><td class=\"minor\">");
        if (row->band != NO_BAND) {
            const struct curve curve = curve_of_band(rows.series, row->band, SPARKLINE_POINTS);
            html_sparkline(html, &curve);
        }
        html_write(html, "</td>");
        html_figure(html, "", (double)row->group.count, format_grouped((uint64_t)row->group.count));
        html_write(html, "<td class=\"minor %s\">%s</td>", row->is_piling_up ? "warning" : "faint",
                   row->change.text);
        html_figure(html, "", (double)row->group.retained,
                    format_amount((double)row->group.retained, UNIT_BYTES));
        html_write(html, "</tr>\n");
    }
    html_end_table(html);
    html_tell_if_cut(html, listed, rows.count, "group");
    thread_rows_free(&rows);
}
