/* A few lines of plain text, fit for a pull request. */
#include <stdlib.h>

#include "base/utf8.h"
#include "export/export.h"
#include "format/band_name.h"
#include "query/band_notes.h"
#include "query/caption.h"

enum { LISTED = 5, NAME_CELLS = 70 };

static void add_item(struct buffer *out, const char *figures, struct str name)
{
    struct buffer shortened = {0};
    caption_shorten(name, NAME_CELLS, "...", &shortened);
    buffer_printf(out, "  %s  ", figures);
    utf8_add_safe(out, buffer_str(&shortened));
    buffer_add_char(out, '\n');
    buffer_free(&shortened);
}

static size_t most_listed(const struct query *query)
{
    return query->view->top > 0 ? query->view->top : LISTED;
}

static void add_bands(struct buffer *out, struct query *query)
{
    const struct series *series = query_main_series(query);
    const struct column_spec *spec = query_spec(query);
    const enum unit time_unit = query->run->spec.time_unit;
    buffer_printf(out, "Peak: %s at %s; last: %s; %s",
                  format_amount(series_value(series, series->peak), spec->unit).text,
                  label_printf(time_unit == UNIT_ROWS           ? "row %s"
                               : time_unit == UNIT_INSTRUCTIONS ? "%s instructions"
                                                                : "%s",
                               format_time(series->peak_time, time_unit).text)
                      .text,
                  format_amount(series_value(series, series->last), spec->unit).text,
                  format_plural(series->samples, "sample").text);
    if (series->history.is_flow)
        buffer_printf(out, "; sum: %s",
                      format_amount(series_value(series, series->sum), spec->unit).text);
    buffer_add_char(out, '\n');
    if (!spec_has_bands(spec))
        return;

    size_t count;
    size_t *bands = rank_bands(series, query->view->order, NULL, most_listed(query), &count);
    buffer_printf(out, "Largest bands by %s (%zu of %zu), with their peaks:\n",
                  query->view->order == SORT_SIZE || query->view->order == SORT_NAME
                      ? "area"
                      : band_order_names[query->view->order],
                  count, series->band_count);
    for (size_t i = 0; i < count; i++) {
        const struct label peak =
            format_amount(series_value(series, series_band_peak(series, bands[i])), spec->unit);
        add_item(out, label_printf("%9s", peak.text).text,
                 band_name_without_id(series_band_name(series, bands[i])));
    }
    free(bands);
}

static void add_suspects(struct buffer *out, struct query *query)
{
    const struct verdict *verdict = query_verdict(query);
    if (verdict->why_not)
        buffer_printf(out, "Leak suspects: not judged; %s\n", verdict->why_not);
    else
        buffer_printf(out, "Leak suspects:%s\n", verdict->count == 0 ? " none" : "");
    for (size_t i = 0; i < MIN(verdict->count, most_listed(query)); i++)
        add_item(out, caption_suspect(query, &verdict->suspects[i]).text,
                 band_name_without_id(names_text(&query->run->names, verdict->suspects[i].name)));
    if (verdict->count > most_listed(query))
        buffer_printf(out, "  and %zu more\n", verdict->count - most_listed(query));
}

static void add_frames(struct buffer *out, struct query *query)
{
    struct tree *tree = query_new_tree(query, query->columns[0]);
    const int64_t whole = tree->nodes[TREE_ROOT].total;
    struct frames frames = frames_of(tree);
    buffer_printf(out, "Total: %s in %s\n", format_amount(tree_value(tree, whole), tree->unit).text,
                  format_plural(frames.count, "frame").text);
    for (int by_self = 0; by_self < 2; by_self++) {
        frames_sort(&frames, by_self ? FRAMES_BY_SELF : FRAMES_BY_TOTAL);
        buffer_printf(out, "Largest frames by %s:\n", by_self ? "self" : "total");
        for (size_t i = 0; i < MIN(frames.count, most_listed(query)); i++) {
            const int64_t cost = by_self ? frames.items[i].self : frames.items[i].total;
            add_item(out,
                     label_printf("%9s %4s", format_amount(tree_value(tree, cost), tree->unit).text,
                                  format_share((double)cost, (double)whole).text)
                         .text,
                     frames.items[i].text);
        }
    }
    frames_free(&frames);
    tree_free(tree);
}

static void add_changes(struct buffer *out, struct query *query)
{
    const struct comparison *comparison = query_comparison(query, NULL);
    if (!comparison)
        return;
    const enum unit unit = query_spec(query)->unit;
    buffer_add(out, STR("Change against the baseline "));
    utf8_add_safe(out, str_of(query->subject.baseline->name));
    buffer_printf(out, ": %s %s, from %s to %s\n", query_is_tree(query) ? "total" : "peak",
                  caption_change(comparison->before, comparison->difference, unit).text,
                  format_amount(decimal_value(comparison->before), unit).text,
                  format_amount(decimal_value(comparison->after), unit).text);
    for (size_t i = 0; i < MIN(comparison->count, most_listed(query)) &&
                       comparison->changes[i].difference.whole.digits != 0;
         i++) {
        const struct change *change = &comparison->changes[i];
        const struct label amount = format_change(decimal_value(change->difference.whole), unit);
        const struct label figures =
            change->is_new || change->is_gone
                ? label_printf("%s (%s)", amount.text, change->is_new ? "new" : "vanished")
                : caption_change(change->before.whole, change->difference.whole, unit);
        add_item(out, label_printf("%-21s", figures.text).text, change->name);
    }
}

static void add_notes(struct buffer *out, const struct run *run)
{
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind <= NOTE_OMISSION) {
            utf8_add_safe(out, str_of(run->notes[i].text));
            buffer_add_char(out, '\n');
        }
    }
}

static void write_report(const struct export_job *job)
{
    struct buffer *out = &job->file->text;
    struct query *query = job->query;
    if (!job->is_first)
        buffer_add_char(out, '\n');
    utf8_add_safe(out, utf8_head(caption_title(query), 2 * NAME_CELLS));
    if (!query_has_data(query)) {
        buffer_printf(out, "\n%s\n", caption_empty(query));
        return;
    }
    buffer_add(out, STR(" ("));
    utf8_add_safe(out, str_of(query_spec(query)->name));
    buffer_printf(out, "%s%s%s)\n", query->run->remark.length > 0 ? "; " : "",
                  buffer_text(&query->run->remark),
                  query->run->is_damaged ? "; the input is unfinished or damaged" : "");
    if (query_is_tree(query)) {
        add_frames(out, query);
    } else {
        add_bands(out, query);
        add_suspects(out, query);
        if (query_spec(query)->is_outside_census) {
            census_describe_blocks(query, out);
            buffer_printf(out, "\nA census includes what died since the last major collection.\n");
        }
    }
    add_changes(out, query);
    add_notes(out, query->run);
}

const struct exporter report_exporter = {
    .name = "report",
    .also_fits = ".txt",
    .write = write_report,
    .joins_inputs = true,
    .is_for_people = true,
};
