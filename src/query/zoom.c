#include "query/zoom.h"

#include <math.h>

/* Zooming in stops at about this many samples. */
enum { FEWEST_VISIBLE_SAMPLES = 3 };

struct time_range zoom_visible(const struct query *query)
{
    return (struct time_range){MAX(query->scope.range.from, query->extent.from),
                               MIN(query->scope.range.to, query->extent.to)};
}

void zoom_all(struct view *view)
{
    view->range = (struct time_range){-INFINITY, INFINITY};
    view->window = 0;
}

static bool leaves_something_out(const struct query *query, double span)
{
    return span < (query->extent.to - query->extent.from) * 0.999;
}

/* Shows that much time from there on, as far as the run allows. */
static void show_range(struct view *view, const struct query *query, double from, double span)
{
    const struct time_range extent = query->extent;
    zoom_all(view);
    if (leaves_something_out(query, span)) {
        from = CLAMP(from, extent.from, extent.to - span);
        view->range = (struct time_range){from, from >= extent.to - span ? extent.to : from + span};
    }
}

void zoom_set_cursor(struct view *view, const struct query *query, double time)
{
    const struct time_range visible = zoom_visible(query);
    const double span = visible.to - visible.from;
    view->has_cursor = true;
    view->cursor = time;
    if (time < visible.from || time > visible.to)
        show_range(view, query, time - span / 2, span);
}

static const char *refusal(struct query *query, int by)
{
    const struct series *series = query_main_series(query);
    const struct time_range visible = zoom_visible(query);
    if (by > 0 || (series && series->samples > FEWEST_VISIBLE_SAMPLES &&
                   visible.to - visible.from > MAX(fabs(visible.to) * 1e-11, 1e-6)))
        return NULL;
    return series ? "That is as close as the samples allow." : "This profile has no time axis.";
}

const char *zoom_around(struct view *view, struct query *query, double time, int by)
{
    const struct time_range visible = zoom_visible(query);
    const char *why_not = refusal(query, by);
    if (!why_not)
        show_range(view, query, time - ldexp(time - visible.from, by),
                   ldexp(visible.to - visible.from, by));
    return why_not;
}

const char *zoom_step(struct view *view, struct query *query, int by)
{
    const struct time_range visible = zoom_visible(query);
    const double span = ldexp(visible.to - visible.from, by);
    const char *why_not = refusal(query, by);
    if (why_not)
        return why_not;
    if (view->has_cursor || visible.to < query->extent.to) {
        const double middle = view->has_cursor ? view->cursor : (visible.from + visible.to) / 2;
        show_range(view, query, middle - span / 2, span);
    } else {
        /* At the end of a run, the view stays there as it grows. */
        zoom_all(view);
        view->window = leaves_something_out(query, span) ? span : 0;
    }
    return NULL;
}
