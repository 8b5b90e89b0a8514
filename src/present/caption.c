#include "present/caption.h"

#include <math.h>

#include "base/system.h"
#include "base/utf8.h"

struct str caption_title(const struct query *query)
{
    return query->run->title.length > 0 ? buffer_str(&query->run->title)
                                        : path_base_name(query->subject.name);
}

struct str caption_given_title(const struct query *query)
{
    const struct run *run = query->run;
    const bool is_watched = run->sources[FROM_MONITOR].spec.format != NULL;
    return run->command.length > 0 && !is_watched ? buffer_str(&run->command)
                                                  : caption_title(query);
}

bool caption_shows_clock(const struct query *query)
{
    const double long_seconds = 3600;
    const struct view *view = query->view;
    return query->run->spec.started > 0 &&
           (view->clock == CLOCK_IF_LONG
                ? query->extent.to > long_seconds || clock_range_is_set(&view->clock_range)
                : view->clock == CLOCK_SHOWN);
}

static struct calendar calendar_of(const struct query *query)
{
    const struct run_spec *spec = &query->run->spec;
    if (caption_shows_clock(query))
        return run_calendar(query->run);
    return spec->calendar.kind != CALENDAR_NONE || spec->time_unit != UNIT_SECONDS ||
                   query_is_tree(query)
               ? spec->calendar
               : calendar_of_epoch(query->extent.from);
}

struct label caption_moment(const struct query *query, double time)
{
    const struct calendar calendar = calendar_of(query);
    return calendar.kind == CALENDAR_NONE ? format_time(time, query->run->spec.time_unit)
                                          : calendar_moment(calendar, time);
}

struct axis caption_time_axis(const struct query *query, struct time_range range, int most_ticks)
{
    const struct calendar calendar = calendar_of(query);
    return calendar.kind == CALENDAR_NONE
               ? axis_for_time(range.from, range.to, query->run->spec.time_unit, most_ticks)
               : axis_for_calendar(range.from, range.to, calendar, most_ticks);
}

struct label caption_time_name(const struct query *query, struct time_range range)
{
    const struct calendar calendar = calendar_of(query);
    if (calendar.kind >= CALENDAR_DAYS)
        return calendar_day(calendar, range.from);
    return label_printf("%s", calendar.kind == CALENDAR_NONE
                                  ? run_time_label(query->run, query->columns[0])
                                  : "time of day");
}

static struct label amount(const struct series *series, int64_t digits, enum unit unit)
{
    return format_estimate(series_value(series, digits), unit, series->is_approximate);
}

size_t caption_figures(struct query *query, struct figure figures[MAX_FIGURES])
{
    size_t count = 0;
    if (!query_has_data(query))
        return 0;
    const enum unit unit = query_spec(query)->unit;
    if (query_is_tree(query)) {
        const struct tree_size size = query_tree_size(query);
        const struct label total = format_amount(decimal_value(size.total), unit);
        figures[count++] = (struct figure){"", format_grouped(size.stacks),
                                           size.stacks == 1 ? " stack" : " stacks", 1};
        figures[count++] = (struct figure){"total ", total, "", 4};
    } else {
        const struct series *series = query_main_series(query);
        const bool is_flow = series->history.is_flow;
        const struct label samples = label_printf("%s%s", series->is_approximate ? "~" : "",
                                                  format_grouped(series->samples).text);
        figures[count++] =
            (struct figure){"", samples, series->samples == 1 ? " sample" : " samples", 3};
        const bool is_live = query->subject.is_live;
        figures[count++] =
            (struct figure){is_flow   ? "total "
                            : is_live ? "now "
                                      : "last ",
                            amount(series, is_flow ? series->sum : series->last, unit), "",
                            is_live || is_flow ? 4 : 1};
        figures[count++] =
            (struct figure){"peak ", amount(series, series->peak, unit), "", is_live ? 2 : 4};
        if (query->column_count > 1)
            figures[count++] = (struct figure){
                "of ",
                label_printf("%.*s", STR_ARG(utf8_head(str_of(query_spec(query)->name), 16))), "",
                4};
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

const char *caption_grouping(const struct query *query)
{
    if (!query_is_tree(query) || query->view->group == GROUP_DETAIL)
        return group_by_names[query->view->group];
    return query->run->spec.class_label ? query->run->spec.class_label
                                        : group_by_names[GROUP_CLASS];
}

void caption_caveats(struct query *query, struct buffer *text)
{
    if (!query_is_tree(query))
        return;
    if (query_spec(query)->is_rounded)
        add_phrase(text, "~ from rounded percentages");
    if (query_hidden_frame(query) != NO_NAME && query_tree_size(query).hidden.digits > 0)
        add_phrase(
            text, "without %s of %s",
            format_amount(decimal_value(query_tree_size(query).hidden), query_spec(query)->unit)
                .text,
            query->run->spec.idle_frame);
}

static void add_band_settings(struct query *query, const struct panel *panel, struct buffer *text)
{
    const struct view *view = query->view;
    const struct band_roles *roles = query_roles(query);
    if (panel->spec.is_of_snapshots)
        buffer_printf(text, " by %s",
                      group_by_names[query_shows_owners(query) ? GROUP_OWNER : query->scope.group]);
    else if (view->group != GROUP_NONE)
        buffer_printf(text, " by %s", caption_grouping(query));
    if (panel->estimated != NO_NAME)
        add_phrase(text, "bands estimated between the detailed snapshots");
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

static void add_range(const struct query *query, struct buffer *text)
{
    const struct view *view = query->view;
    const enum unit unit = query->run->spec.time_unit;
    if (view->window > 0)
        add_phrase(text, "last %s", format_time(view->window, unit).text);
    else if (view->range.from > query->extent.from || view->range.to < query->extent.to)
        add_phrase(text, "%s to %s",
                   caption_moment(query, MAX(view->range.from, query->extent.from)).text,
                   caption_moment(query, MIN(view->range.to, query->extent.to)).text);
}

void caption_panel(struct query *query, const struct plot *plot, size_t index, struct buffer *text)
{
    const struct panel *panel = &plot->panels[index];
    const enum unit time_unit = query->run->spec.time_unit;
    if (panel->is_banded)
        buffer_printf(text, "%s%s", query_is_tree(query) ? "self " : "", panel->spec.name);
    if (panel->is_banded && panel->spec.is_of_snapshots)
        buffer_add(text, STR(" data"));
    const struct str process = query_life(query).name;
    if (panel->is_banded && panel->spec.is_measured && process.length > 0)
        buffer_printf(text, " of %.*s", STR_ARG(process));
    for (size_t i = 0; i < panel->layer_count && !panel->is_banded; i++) {
        if (!panel->layers[i].is_context)
            add_phrase(text, "%s", buffer_text(&panel->layers[i].label));
    }
    if (panel->bucket > 0)
        buffer_printf(text, " per %s", format_time(panel->bucket, time_unit).text);
    if (panel->is_banded && !panel->is_beside)
        add_band_settings(query, panel, text);
    if (index > 0)
        return;

    if (panel->spec.is_of_snapshots && query->run->snapshots.count == 1)
        add_phrase(text, "one snapshot%s", query->subject.is_live ? " so far" : "");
    if (query->view->is_log)
        add_phrase(text, "log scale");
    if (query->view->max.value > 0 || query->view->bottom == BOTTOM_GIVEN)
        add_phrase(text, "fixed scale");
    add_range(query, text);
    caption_caveats(query, text);
    if (plot->slice_span > 0)
        add_phrase(text, "thinned: a slice spans %s",
                   format_time(plot->slice_span, time_unit).text);
    if (plot->columns_left_out > 0)
        add_phrase(text, "%s not shown", format_plural(plot->columns_left_out, "column").text);
    if (panel->spec.is_outside_census)
        add_phrase(text, "with what died since the last major GC");
    else if (query->run->remark.length > 0 && !panel->spec.is_measured)
        add_phrase(text, "%s", buffer_text(&query->run->remark));
}

void caption_flame(struct query *query, struct buffer *text)
{
    const struct view *view = query->view;
    buffer_printf(text, "%s", query_spec(query)->name);
    if (!query_is_tree(query))
        buffer_printf(text, " at %s", caption_moment(query, query_sample_time(query)).text);
    else if (group_merges_frames(query->scope.group))
        buffer_printf(text, " by %s", caption_grouping(query));
    if (query_is_tree(query) && run_has_call_times(query->run))
        add_range(query, text);
    if (view->is_inverted)
        add_phrase(text, "inverted");
    if (view->collapses_recursion)
        add_phrase(text, "recursion collapsed");
    caption_caveats(query, text);
    if (query->run->remark.length > 0)
        add_phrase(text, "%s", buffer_text(&query->run->remark));

    double matched;
    double whole;
    if (query_matched_cost(query, &matched, &whole))
        add_phrase(
            text, "/%s/ matches %s (%s)",
            view->filter.source ? view->filter.source : view->selected.items[0],
            format_share(matched, whole).text,
            format_estimate(matched, query_spec(query)->unit, query_spec(query)->is_rounded).text);
}

struct str caption_fit(struct str caption, int width)
{
    const char *end = str_find(caption, STR(", "));
    if (!end || utf8_width(caption, width) <= width)
        return caption;
    for (const char *next; (next = str_find(str_between(end + 1, str_end(caption)), STR(", "))) &&
                           utf8_width(str_between(caption.at, next), width) <= width;)
        end = next;
    return str_between(caption.at, end);
}

const char *caption_empty(const struct query *query)
{
    const struct run_spec *spec = &query->run->spec;
    if (query->run->has_failed)
        return run_note(query->run, NOTE_FAILURE);
    if (run_has_data(query->run) && query->view->columns.count > 0)
        return "The chosen column has no data.";
    if (query->subject.is_live)
        return spec->empty_hint ? spec->empty_hint : "No data yet.";
    if (query->subject.has_crashed)
        return "The program failed before there was any data. Its output may say why.";
    if (run_note(query->run, NOTE_UNFINISHED) && spec->cut_short_hint)
        return spec->cut_short_hint;
    return spec->empty_end_hint ? spec->empty_end_hint : "There is no data.";
}

static struct shown_rate rate_of(const struct query *query, const struct suspect *suspect)
{
    return run_shown_rate(query->run, query->columns[0], suspect->rate, suspect->since,
                          query->scope.range.to);
}

struct label caption_rate(struct query *query, const struct suspect *suspect)
{
    return format_rate(rate_of(query, suspect).rate, query_verdict(query)->unit,
                       query->run->spec.time_unit);
}

const char *caption_rate_name(const struct query *query)
{
    const struct suspect any = {.rate = 1, .since = query->extent.from};
    const struct shown_rate shown = rate_of(query, &any);
    return !*shown.label ? "rate" : shown.is_in_mutator_time ? "mutator rate" : "elapsed rate";
}

struct label caption_suspect(struct query *query, const struct suspect *suspect)
{
    /* An onset is an estimate, which has no milliseconds. */
    const double since =
        fabs(suspect->since) >= 1 ? round(suspect->since * 10) / 10 : suspect->since;
    /* The onset is on the axis's clock, so a label for the rate alone stands before it. */
    const struct shown_rate shown = rate_of(query, suspect);
    return label_printf("%s%s since %s%s", caption_rate(query, suspect).text,
                        shown.is_in_mutator_time ? "" : shown.label,
                        caption_moment(query, since).text,
                        shown.is_in_mutator_time ? shown.label : "");
}

struct label caption_change(struct decimal before, struct decimal difference, enum unit unit)
{
    const struct label change = format_change(decimal_value(difference), unit);
    if (before.digits == 0 || difference.digits == 0)
        return change;
    const double percent = 100 * decimal_value(difference) / fabs(decimal_value(before));
    return label_printf("%s (%+.*f%%)", change.text, fabs(percent) < 99.95, percent);
}
