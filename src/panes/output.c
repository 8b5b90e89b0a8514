/* The lines that came with the profile, or that the program wrote. `scroll` counts from the end. */
#include <stdlib.h>

#include "panes/pane.h"

static bool available(const struct query *query)
{
    return query->subject.output != NULL;
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    const struct output_log *log = query->subject.output;
    const struct pattern *filter = &query->view->filter;
    const char **lines = xcalloc(output_log_length(log) + 1, sizeof *lines);
    size_t count = 0;
    for (size_t i = 0; i < output_log_length(log); i++) {
        lines[count] = output_log_line(log, i);
        count += !filter->source || pattern_match(filter, str_of(lines[count]), NULL, 0);
    }
    lines[count] = buffer_text(&log->open_line);
    count += log->open_line.length > 0 && !filter->source;

    const size_t rows = MIN((size_t)grid->height, count);
    pane->scroll = MIN(pane->scroll, count - rows);
    for (size_t row = 0; row < rows; row++)
        grid_say(grid, 0, (int)row, lines[count - rows - pane->scroll + row], ROLE_PLAIN);
    if (count == 0)
        grid_message(grid, filter->source ? "No line of output matches." : "No output yet.",
                     ROLE_FAINT);
    free(lines);
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    (void)controls;
    if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    pane->scroll = position_moved(pane->scroll, -by, MAX_OUTPUT_LINES);
    return true;
}

static const enum action_id hints[] = {ACTION_TYPE, ACTION_FILTER, ACTION_COUNT};

const struct pane_ops output_pane = {
    .kind = VIEW_OUTPUT,
    .title = "Output",
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .needs_no_data = true,
};
