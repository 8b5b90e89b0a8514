/* The tables of bands and of frames. */
#include <stdlib.h>

#include "export/html/sections.h"
#include "format/band_name.h"
#include "present/band_label.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/subject_lists.h"
#include "query/colour_memory.h"

enum { TABLE_BYTES = 140 * KIB, CARD_BYTES = 12 * KIB, MOST_BANDS = 400, EXPLAINED_BANDS = 40 };
enum { CARD_ROWS = 25, CARD_CELLS = 42, NAME_CELLS = 100 };

static void write_band_name(struct html *html, name_id name, bool explains)
{
    struct query *query = html->query;
    const struct str whole = band_name_without_id(names_text(&query->run->names, name));
    struct buffer label = {0};
    if (query->view->has_whole_names)
        buffer_add(&label, whole);
    else
        band_label((struct named_band){query->run, query->columns[0], name}, &label);
    struct band_notes notes =
        explains ? band_notes_new(query, name, false) : (struct band_notes){0};
    const struct buffer *parts = notes.parts;
    const bool opens = parts[BAND_NOTE_PLACE].length + parts[BAND_NOTE_PATH].length +
                           parts[BAND_NOTE_MEANING].length >
                       0;

    html_write(html,
               opens ? "<th><details><summary class=\"name band\">" : "<th class=\"name band\">");
    html_write(html, "%.*s", STR_ARG(buffer_str(&label)));
    if (!str_equal(whole, buffer_str(&label)))
        html_write(html, " <small>%.*s</small>", STR_ARG(whole));
    if (parts[BAND_NOTE_RISE].length > 0)
        html_write(html, " <em class=\"%s\">%s</em>", html_role_class(notes.rise_role),
                   buffer_text(&parts[BAND_NOTE_RISE]));
    if (opens) {
        html_write(html, "</summary>");
        html_paragraph(html, "path", buffer_str(&parts[BAND_NOTE_PATH]));
        html_paragraph(html, "plain", buffer_str(&parts[BAND_NOTE_MEANING]));
        html_paragraph(html, "place", buffer_str(&parts[BAND_NOTE_PLACE]));
        html_paragraph(html, "quote", buffer_str(&parts[BAND_NOTE_QUOTE]));
        html_write(html, "</details>");
    }
    html_write(html, "</th>");
    band_notes_free(&notes);
    buffer_free(&label);
}

static struct shown_rate shown_slope(const struct query *query, double slope)
{
    return run_shown_rate(query->run, query->columns[0], slope, query->scope.range.from,
                          query->scope.range.to);
}

static void write_band(struct html *html, size_t band, bool explains)
{
    struct query *query = html->query;
    const struct series *series = query_main_series(query);
    const enum unit unit = query_spec(query)->unit;
    const name_id name = series->bands[band].name;
    size_t place;
    int slot;
    if (!colour_memory_recall(query->colours, series_band_name(series, band), &place, &slot))
        slot = SLOT_REST;
    html_write(html, "<tr style=\"--colour:%s\">", html_slot_colour(html, slot).text);
    write_band_name(html, name, explains || verdict_find(query_verdict(query), name));
    const struct curve curve =
        curve_of_band(series, band, series->samples > 1 ? SPARKLINE_POINTS : 0);
    html_write(html, "<td class=\"minor\">");
    html_sparkline(html, &curve);
    html_write(html, "</td>");

    const double peak = series_value(series, series_band_peak(series, band));
    const double last = series_value(series, series_band_last(series, band));
    const double slope = shown_slope(query, series_band_trend(series, band).slope).rate;
    int64_t count;
    html_figure(html, "", peak, format_estimate(peak, unit, series->is_approximate));
    html_figure(html, "minor", last, format_amount(last, unit));
    if (band_objects(query, name, &count))
        html_figure(html, "minor", (double)count, format_grouped((uint64_t)MAX(count, 0)));
    html_figure(html, "minor", slope,
                label_printf("%s%s", series->is_approximate ? "~" : "",
                             format_rate(slope, unit, query->run->spec.time_unit).text));
    html_share(html, rank_score(series, band, SORT_SIZE),
               series_has_area(series) ? (double)series->area / decimal_unit(series->places)
                                       : series_value(series, series->sum));
    html_write(html, "</tr>\n");
}

void html_write_bands(struct html *html)
{
    struct query *query = html->query;
    const struct series *series = query_main_series(query);
    int64_t objects;
    html_begin_table(html, "Bands");
    html_write(html, "<th>band</th><th class=\"minor\"></th>");
    html_heading(html, "", "peak");
    html_heading(html, "minor", "last");
    if (band_objects(query, NO_NAME, &objects))
        html_heading(html, "minor", "objects");
    html_heading(html, "minor", label_printf("slope%s", shown_slope(query, 0).label).text);
    html_heading(html, "", series_has_area(series) ? "area" : "share");
    html_begin_rows(html);
    size_t count;
    const size_t *bands = query_ranking(query, MOST_BANDS, &count);
    size_t listed = 0;
    for (html_allow(html, TABLE_BYTES); listed < count && html_has_room(html); listed++)
        write_band(html, bands[listed], listed < EXPLAINED_BANDS);
    html_end_table(html);
    html_tell_if_cut(html, listed, series->band_count, "band");
}

static void write_subject_list(struct html *html, const struct tree *tree,
                               const struct subject_list *list)
{
    html_write(html, "<div>");
    html_begin_table(html, list->title);
    html_write(html, "<th><h3>Costliest %s</h3></th>", list->title);
    if (list->is_counted)
        html_heading(html, "minor", "count");
    html_heading(html, "", "total");
    html_heading(html, "", "share");
    html_begin_rows(html);
    html_allow(html, CARD_BYTES);
    size_t listed = 0;
    for (; listed < MIN(list->frames.count, (size_t)CARD_ROWS) && html_has_room(html); listed++) {
        const struct frame *frame = &list->frames.items[listed];
        html_begin_named_row(html, frame->text, CARD_CELLS);
        html_write(html, "</th>");
        if (list->is_counted)
            html_figure(html, "minor", (double)frame->calls, format_grouped(frame->calls));
        html_figure(html, "", (double)frame->total, tree_amount(tree, frame->total));
        html_share(html, (double)frame->total, (double)tree->nodes[TREE_ROOT].total);
        html_write(html, "</tr>\n");
    }
    html_end_table(html);
    html_tell_if_cut(html, listed, list->frames.count, "frame");
    html_write(html, "</div>\n");
}

static void write_frame(struct html *html, const struct tree *tree, const struct frame *frame)
{
    const struct source_place *place = tree_place(tree, frame->name);
    html_begin_named_row(html, frame->text, NAME_CELLS);
    if (place)
        html_write(html, " <small>%.*s:%zu</small>", STR_ARG(place->file), (size_t)place->line);
    html_write(html, "</th>");
    if (tree->has_calls)
        html_figure(html, "minor", (double)frame->calls, format_grouped(frame->calls));
    html_figure(html, "", (double)frame->self, tree_amount(tree, frame->self));
    html_figure(html, "", (double)frame->total, tree_amount(tree, frame->total));
    html_share(html, (double)frame->total, (double)tree->nodes[TREE_ROOT].total);
    html_write(html, "</tr>\n");
}

/* The costliest by self and by total, so that the table starts right in either order. */
static struct frames frames_that_fit(const struct tree *tree, struct frames *all)
{
    enum { ROW_BYTES = 230, MOST_FRAMES = TABLE_BYTES / ROW_BYTES };
    struct frames chosen = {xcalloc(2 * (size_t)MOST_FRAMES, sizeof *chosen.items)};
    bool *is_chosen = xcalloc(tree->names->count, sizeof *is_chosen);
    size_t bytes = 0;
    for (size_t round = 1; round <= 2; round++) {
        frames_put_first(all, round == 1 ? FRAMES_BY_SELF : FRAMES_BY_TOTAL, MOST_FRAMES);
        for (size_t i = 0;
             i < MIN(all->count, (size_t)MOST_FRAMES) && bytes < round * TABLE_BYTES / 2; i++) {
            const struct frame *frame = &all->items[i];
            if (is_chosen[frame->name])
                continue;
            is_chosen[frame->name] = true;
            bytes += ROW_BYTES + MIN(frame->text.length, (size_t)LONGEST_TEXT);
            chosen.items[chosen.count++] = *frame;
        }
    }
    free(is_chosen);
    frames_sort(&chosen, FRAMES_BY_TOTAL);
    return chosen;
}

void html_write_frames(struct html *html)
{
    struct tree *tree = query_new_tree(html->query, html->query->columns[0]);
    struct frames all = frames_of(tree);
    struct subject_lists lists;
    subject_lists_gather(&lists, tree, &all);
    if (lists.count > 0) {
        html_write(html, "<div class=\"cards wide\">\n");
        for (size_t i = 0; i < lists.count; i++)
            write_subject_list(html, tree, &lists.items[i]);
        html_write(html, "</div>\n<h3>Frames of every kind</h3>\n");
    }
    subject_lists_free(&lists);

    struct frames chosen = frames_that_fit(tree, &all);
    html_begin_table(html, "Frames");
    if (query_is_tree(html->query))
        html_write(html, "<th>frame</th>");
    else
        html_write(html, "<th>frame, at %s</th>",
                   caption_moment(html->query, query_sample_time(html->query)).text);
    if (tree->has_calls)
        html_heading(html, "minor", "calls");
    html_heading(html, "", "self");
    html_heading(html, "", "total");
    html_heading(html, "", "share");
    html_begin_rows(html);
    size_t listed = 0;
    for (html_allow(html, TABLE_BYTES * 3 / 2); listed < chosen.count && html_has_room(html);
         listed++)
        write_frame(html, tree, &chosen.items[listed]);
    html_end_table(html);
    html_tell_if_cut(html, listed, all.count, "frame");
    frames_free(&chosen);
    frames_free(&all);
    tree_free(tree);
}
