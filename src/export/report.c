/* A few lines of plain text, fit for a pull request. */
#include <stdlib.h>

#include "base/utf8.h"
#include "chart/caption.h"
#include "export/export.h"
#include "model/band_name.h"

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

static size_t most_listed(const struct scene *scene)
{
    return scene->view->top > 0 ? scene->view->top : LISTED;
}

static void add_bands(struct buffer *out, struct scene *scene)
{
    const struct series *series = scene_series(scene, scene->columns[0]);
    const struct column_spec *spec = scene_spec(scene);
    const enum unit time_unit = scene->run->spec.time_unit;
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
    if (!spec->banded)
        return;

    size_t count;
    size_t *bands = rank_bands(series, scene->view->order, NULL, most_listed(scene), &count);
    buffer_printf(out, "Largest bands by %s (%zu of %zu), with their peaks:\n",
                  scene->view->order == SORT_SIZE || scene->view->order == SORT_NAME
                      ? "area"
                      : band_order_names[scene->view->order],
                  count, series->band_count);
    for (size_t i = 0; i < count; i++) {
        const struct label peak =
            format_amount(series_value(series, series_band_peak(series, bands[i])), spec->unit);
        add_item(out, label_printf("%9s", peak.text).text,
                 band_name_without_id(series_band_name(series, bands[i])));
    }
    free(bands);
}

static void add_suspects(struct buffer *out, struct scene *scene)
{
    const struct verdict *verdict = scene_verdict(scene);
    if (verdict->why_not)
        buffer_printf(out, "Leak suspects: not judged; %s\n", verdict->why_not);
    else
        buffer_printf(out, "Leak suspects:%s\n", verdict->count == 0 ? " none" : "");
    for (size_t i = 0; i < MIN(verdict->count, most_listed(scene)); i++)
        add_item(out, caption_suspect(scene, &verdict->suspects[i]).text,
                 band_name_without_id(names_text(&scene->run->names, verdict->suspects[i].name)));
    if (verdict->count > most_listed(scene))
        buffer_printf(out, "  and %zu more\n", verdict->count - most_listed(scene));
}

static void add_frames(struct buffer *out, struct scene *scene)
{
    const struct tree *tree = scene_tree(scene);
    const int64_t whole = tree->nodes[TREE_ROOT].total;
    struct frames frames = frames_of(tree);
    buffer_printf(out, "Total: %s in %s\n", format_amount(tree_value(tree, whole), tree->unit).text,
                  format_plural(frames.count, "frame").text);
    for (int by_self = 0; by_self < 2; by_self++) {
        frames_sort(&frames, by_self ? FRAMES_BY_SELF : FRAMES_BY_TOTAL);
        buffer_printf(out, "Largest frames by %s:\n", by_self ? "self" : "total");
        for (size_t i = 0; i < MIN(frames.count, most_listed(scene)); i++) {
            const int64_t cost = by_self ? frames.items[i].self : frames.items[i].total;
            add_item(out,
                     label_printf("%9s %4s", format_amount(tree_value(tree, cost), tree->unit).text,
                                  format_share((double)cost, (double)whole).text)
                         .text,
                     frames.items[i].text);
        }
    }
    frames_free(&frames);
}

static void add_changes(struct buffer *out, struct scene *scene)
{
    struct buffer error = {0};
    const struct comparison *comparison = scene_comparison(scene, &error);
    buffer_free(&error);
    if (!comparison)
        return;
    const enum unit unit = scene_spec(scene)->unit;
    buffer_add(out, STR("Change against the baseline "));
    utf8_add_safe(out, str_of(scene->subject.baseline->name));
    buffer_printf(out, ": %s %s, from %s to %s\n", scene_is_tree(scene) ? "total" : "peak",
                  caption_change(comparison->before, comparison->difference, unit).text,
                  format_amount(decimal_value(comparison->before), unit).text,
                  format_amount(decimal_value(comparison->after), unit).text);
    for (size_t i = 0; i < MIN(comparison->count, most_listed(scene)) &&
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

static void write_report(const struct export_job *job)
{
    struct buffer *out = &job->file->text;
    struct scene *scene = job->scene;
    if (!job->is_first)
        buffer_add_char(out, '\n');
    utf8_add_safe(out, utf8_head(caption_title(scene), 2 * NAME_CELLS));
    if (!scene_has_data(scene)) {
        buffer_printf(out, "\n%s\n", caption_empty(scene));
        return;
    }
    buffer_add(out, STR(" ("));
    utf8_add_safe(out, str_of(scene_spec(scene)->name));
    buffer_printf(out, "%s%s%s)\n", scene->run->remark.length > 0 ? "; " : "",
                  buffer_text(&scene->run->remark),
                  scene->run->is_damaged ? "; the input is unfinished or damaged" : "");
    if (scene_is_tree(scene)) {
        add_frames(out, scene);
    } else {
        add_bands(out, scene);
        add_suspects(out, scene);
    }
    add_changes(out, scene);
}

const struct exporter report_exporter = {
    .name = "report",
    .also_fits = ".txt",
    .write = write_report,
    .joins_inputs = true,
};
