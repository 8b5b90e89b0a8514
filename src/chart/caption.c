#include "chart/caption.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/match.h"
#include "base/system.h"
#include "base/utf8.h"
#include "model/band_name.h"

struct str caption_title(const struct scene *scene)
{
    return scene->run->title.length > 0 ? buffer_str(&scene->run->title)
                                        : path_base_name(scene->subject.name);
}

static struct label amount(const struct series *series, int64_t digits, enum unit unit)
{
    return label_printf("%s%s", series->is_approximate ? "~" : "",
                        format_amount(series_value(series, digits), unit).text);
}

size_t caption_figures(struct scene *scene, struct figure figures[MAX_FIGURES])
{
    size_t count = 0;
    if (!scene_has_data(scene))
        return 0;
    const enum unit unit = scene_spec(scene)->unit;
    if (scene_is_tree(scene)) {
        const struct tree *tree = scene_flame(scene);
        const struct label total =
            format_amount(tree_value(tree, tree->nodes[TREE_ROOT].total), unit);
        figures[count++] = (struct figure){"", format_grouped(tree->count - 1),
                                           tree->count == 2 ? " stack" : " stacks", 1};
        figures[count++] = (struct figure){"total ", total, "", 4};
    } else {
        const struct series *series = scene_series(scene, scene->columns[0]);
        const bool is_flow = series->history.is_flow;
        const struct label samples = label_printf("%s%s", series->is_approximate ? "~" : "",
                                                  format_grouped(series->samples).text);
        figures[count++] =
            (struct figure){"", samples, series->samples == 1 ? " sample" : " samples", 3};
        figures[count++] =
            (struct figure){is_flow                  ? "total "
                            : scene->subject.is_live ? "now "
                                                     : "last ",
                            amount(series, is_flow ? series->sum : series->last, unit), "", 2};
        figures[count++] = (struct figure){"peak ", amount(series, series->peak, unit), "", 4};
    }
    return count;
}

static void add_phrase(struct buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
static void add_phrase(struct buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_separate(text, ", ");
    buffer_vprintf(text, format, arguments);
    va_end(arguments);
}

static void add_band_settings(struct scene *scene, const struct panel *panel, struct buffer *text)
{
    const struct view *view = scene->view;
    const struct band_roles *roles = scene_roles(scene, panel->series);
    if (view->group != GROUP_NONE)
        buffer_printf(text, " by %s",
                      group_by_names[scene_is_tree(scene) ? GROUP_CLASS : view->group]);
    if (view->is_percent)
        add_phrase(text, "percent");
    if (view->order != SORT_SIZE)
        add_phrase(text, "sorted by %s", band_order_names[view->order]);
    if (view->alone)
        add_phrase(text, "one band alone");
    else if (view->filter.source)
        add_phrase(text, "only /%s/", view->filter.source);
    if (roles->selected_count > 0)
        add_phrase(text, "%zu selected%s", roles->selected_count,
                   panel->fits_selection ? " and drawn alone" : "");
    if (roles->hidden_count > 0)
        add_phrase(text, "%zu hidden", roles->hidden_count);
}

static void add_range(const struct scene *scene, struct buffer *text)
{
    const struct view *view = scene->view;
    const enum unit unit = scene->run->spec.time_unit;
    if (view->window > 0)
        add_phrase(text, "last %s", format_time(view->window, unit).text);
    else if (view->range.from > scene->extent.from || view->range.to < scene->extent.to)
        add_phrase(text, "%s to %s",
                   format_time(MAX(view->range.from, scene->extent.from), unit).text,
                   format_time(MIN(view->range.to, scene->extent.to), unit).text);
}

void caption_panel(struct scene *scene, const struct plot *plot, size_t index, struct buffer *text)
{
    const struct panel *panel = &plot->panels[index];
    const enum unit time_unit = scene->run->spec.time_unit;
    if (panel->is_banded)
        buffer_printf(text, "%s%s", scene_is_tree(scene) ? "self " : "", panel->spec.name);
    for (size_t i = 0; i < panel->layer_count && !panel->is_banded; i++) {
        if (!panel->layers[i].is_context)
            add_phrase(text, "%s", buffer_text(&panel->layers[i].label));
    }
    if (panel->bucket > 0)
        buffer_printf(text, " per %s", format_time(panel->bucket, time_unit).text);
    if (panel->is_banded)
        add_band_settings(scene, panel, text);
    if (index > 0)
        return;

    if (scene->view->is_log)
        add_phrase(text, "log scale");
    if (scene->view->max.value > 0)
        add_phrase(text, "fixed scale");
    add_range(scene, text);
    if (plot->slice_span > 0)
        add_phrase(text, "thinned: a slice spans %s",
                   format_time(plot->slice_span, time_unit).text);
    if (plot->columns_left_out > 0)
        add_phrase(text, "%s not shown", format_plural(plot->columns_left_out, "column").text);
    if (scene->run->remark.length > 0)
        add_phrase(text, "%s", buffer_text(&scene->run->remark));
}

void caption_flame(struct scene *scene, struct buffer *text)
{
    const struct view *view = scene->view;
    buffer_printf(text, "%s", scene_spec(scene)->name);
    if (!scene_is_tree(scene))
        buffer_printf(text, " at %s",
                      format_time(scene_sample_time(scene), scene->run->spec.time_unit).text);
    else if (view->group != GROUP_NONE)
        buffer_printf(text, " by class");
    if (scene_is_tree(scene) && run_has_call_times(scene->run))
        add_range(scene, text);
    if (view->is_inverted)
        add_phrase(text, "inverted");
    if (scene->run->remark.length > 0)
        add_phrase(text, "%s", buffer_text(&scene->run->remark));

    /* Inverting repeats frames, so the share is that of the upright tree. */
    const struct tree *tree = scene_matches(scene) ? scene_tree(scene) : NULL;
    if (tree) {
        const double matched = tree_value(tree, frames_covered(tree, scene_matches(scene)));
        add_phrase(text, "/%s/ matches %s (%s)",
                   view->filter.source ? view->filter.source : view->selected.items[0],
                   format_share(matched, tree_value(tree, tree->nodes[TREE_ROOT].total)).text,
                   format_amount(matched, tree->unit).text);
    }
}

const char *caption_empty(const struct scene *scene)
{
    const struct run_spec *spec = &scene->run->spec;
    if (scene->run->has_failed)
        return run_note(scene->run, NOTE_FAILURE);
    if (run_has_data(scene->run) && scene->view->columns.count > 0)
        return "The chosen column has no data.";
    if (scene->subject.is_live)
        return spec->empty_hint ? spec->empty_hint : "No data yet.";
    return spec->empty_end_hint ? spec->empty_end_hint : "There is no data.";
}

struct label caption_suspect(struct scene *scene, const struct suspect *suspect)
{
    const enum unit time_unit = scene->run->spec.time_unit;
    /* An onset is an estimate, which has no milliseconds. */
    const double since =
        fabs(suspect->since) >= 1 ? round(suspect->since * 10) / 10 : suspect->since;
    return label_printf("%s since %s",
                        format_rate(suspect->rate, scene_verdict(scene)->unit, time_unit).text,
                        format_time(since, time_unit).text);
}

struct label caption_change(struct decimal before, struct decimal difference, enum unit unit)
{
    const struct label change = format_change(decimal_value(difference), unit);
    if (before.digits == 0 || difference.digits == 0)
        return change;
    const double percent = 100 * decimal_value(difference) / fabs(decimal_value(before));
    return label_printf("%s (%+.*f%%)", change.text, fabs(percent) < 99.95, percent);
}

void caption_shorten(struct str name, int width, const char *ellipsis, struct buffer *text)
{
    const struct str package = band_name_package(name);
    if (utf8_width(name, width) > width && package.length > 0 && package.at == name.at) {
        name = str_from(name, package.length + 1);
        str_take(&name, ":");
    }
    /* A qualified name ends with what it is; a stack begins with it. */
    const int room = MAX(width - utf8_width(str_of(ellipsis), width), 0);
    const struct str start = str_head(name, 256);
    const bool keeps_end = (str_has(start, "::") || band_name_module(start).length > 0) &&
                           !str_has(start, "/") && !str_has(start, " ");
    if (utf8_width(name, width) <= width) {
        buffer_add(text, name);
    } else if (keeps_end) {
        buffer_add(text, str_of(ellipsis));
        buffer_add(text, utf8_tail(name, room));
    } else {
        buffer_add(text, utf8_head(name, room));
        buffer_add(text, str_of(ellipsis));
    }
}

static void add_remark(struct remarks *remarks, enum role role, struct buffer *text)
{
    if (text->length > 0 && remarks->count < MAX_REMARKS)
        remarks->items[remarks->count++] =
            (struct remark){xstrdup(text->bytes), role, role == ROLE_FAINT};
    buffer_truncate(text, 0);
}

static void add_notes(struct remarks *remarks, const struct run *run, enum note_kind kind,
                      enum role role)
{
    struct buffer text = {0};
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind != kind)
            continue;
        if (kind == NOTE_SKIPPED)
            run_describe_skipped(run, &text);
        else
            buffer_set(&text, str_of(run->notes[i].text));
        add_remark(remarks, role, &text);
    }
    buffer_free(&text);
}

static void describe_suspects(struct scene *scene, struct buffer *text)
{
    const struct verdict *verdict = scene_verdict(scene);
    if (verdict->count == 0)
        return;
    buffer_add(text, STR("Leak suspect: "));
    caption_shorten(band_name_without_id(names_text(&scene->run->names, verdict->suspects[0].name)),
                    32, "...", text);
    buffer_printf(text, " %s", caption_suspect(scene, &verdict->suspects[0]).text);
    if (verdict->count > 1)
        buffer_printf(text, ", and %zu more", verdict->count - 1);
}

static void describe_unmatched(struct scene *scene, struct buffer *text)
{
    const struct series *series = scene->run->columns[scene->columns[0]]->series;
    if (!series || !scene_spec(scene)->banded ||
        scene_roles(scene, scene_series(scene, scene->columns[0]))->selected_count > 0)
        return;
    for (size_t i = 0; i < scene->view->selected.count && text->length == 0; i++) {
        bool *marks = xcalloc(series->band_count, sizeof *marks);
        if (match_bands(scene->view->selected.items[i], series, marks) == 0)
            buffer_printf(text, "No band matches \"%s\"%s.", scene->view->selected.items[i],
                          scene->subject.is_live ? " yet" : "");
        free(marks);
    }
}

static void add_findings(struct remarks *remarks, struct scene *scene)
{
    struct buffer text = {0};
    describe_unmatched(scene, &text);
    add_remark(remarks, ROLE_WARNING, &text);

    const struct comparison *comparison = scene_comparison(scene, &text);
    const enum unit unit = scene_spec(scene)->unit;
    if (comparison && scene->subject.baseline->run != scene->run)
        buffer_printf(&text, "Against the baseline %s: %s%s %s, from %s",
                      scene->subject.baseline->name, scene_is_tree(scene) ? "total" : "peak",
                      scene->subject.is_live ? " so far" : "",
                      caption_change(comparison->before, comparison->difference, unit).text,
                      format_amount(decimal_value(comparison->before), unit).text);
    add_remark(remarks, comparison ? ROLE_ACCENT : ROLE_WARNING, &text);

    describe_suspects(scene, &text);
    add_remark(remarks, ROLE_ALARM, &text);
    buffer_free(&text);
}

void remarks_gather(struct remarks *remarks, struct scene *scene)
{
    const struct run *run = scene->run;
    struct buffer text = {0};
    remarks->count = 0;
    buffer_set(&text, buffer_str(&scene->column_error));
    add_remark(remarks, ROLE_ALARM, &text);
    if (scene_has_data(scene))
        add_notes(remarks, run, NOTE_FAILURE, ROLE_ALARM);
    add_notes(remarks, run, NOTE_DAMAGE, ROLE_WARNING);
    if (scene_has_data(scene))
        add_findings(remarks, scene);
    add_notes(remarks, run, NOTE_SKIPPED, ROLE_WARNING);
    add_notes(remarks, run, NOTE_WARNING, ROLE_WARNING);
    add_notes(remarks, run, NOTE_HINT, ROLE_FAINT);
    buffer_free(&text);
}

void remarks_free(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++)
        free(remarks->items[i].text);
    remarks->count = 0;
}
