#include "cells/title.h"

#include "base/utf8.h"
#include "query/caption.h"

enum { GAP = 2, SHORTEST_TITLE = 10 };

static int figure_width(const struct figure *figure)
{
    return GAP + (int)(strlen(figure->before) + strlen(figure->value.text) + strlen(figure->after));
}

/* Drops the least important figures until the rest fit, and returns their width. */
static int fit_figures(struct figure *figures, size_t count, int room)
{
    for (int dropped = 0;; dropped++) {
        int width = 0;
        for (size_t i = 0; i < count; i++) {
            figures[i].importance = figures[i].importance > dropped ? figures[i].importance : 0;
            width += figures[i].importance > 0 ? figure_width(&figures[i]) : 0;
        }
        if (width <= MAX(room, 0))
            return width;
    }
}

void draw_title(struct grid *grid, struct query *query)
{
    const struct subject *subject = &query->subject;
    struct buffer state = {0};
    if (query->is_working && !subject->is_live)
        buffer_printf(&state, "working");
    else if (subject->state)
        buffer_printf(&state, "%s%s", subject->is_live ? style_text(grid->style, "● ", "") : "",
                      subject->state);
    const int state_width =
        state.length > 0 ? GAP + utf8_width(buffer_str(&state), grid->width) : 0;
    const int place_width = subject->place ? GAP + (int)strlen(subject->place) : 0;

    const struct str title = caption_title(query);
    struct figure figures[MAX_FIGURES];
    const size_t count = caption_figures(query, figures);
    const int margin = grid->width >= 60;
    const int room = grid->width - 2 * margin - state_width - place_width;
    const int figures_width =
        fit_figures(figures, count, room - MIN(utf8_width(title, SHORTEST_TITLE), SHORTEST_TITLE));

    int x = grid_text(grid, margin, 0, room - figures_width, title,
                      style_pen(grid->style, ROLE_STRONG));
    if (subject->place)
        grid_say(grid, x + GAP, 0, subject->place, ROLE_ACCENT);
    x = MAX(grid->width - margin - figures_width - state_width, x + place_width);
    if (state.length > 0)
        x = grid_say(grid, x + GAP, 0, buffer_text(&state),
                     subject->is_live ? ROLE_GOOD : ROLE_ACCENT);
    for (size_t i = 0; i < count; i++) {
        if (figures[i].importance == 0)
            continue;
        x = grid_say(grid, x + GAP, 0, figures[i].before, ROLE_FAINT);
        x = grid_say(grid, x, 0, figures[i].value.text, ROLE_STRONG);
        x = grid_say(grid, x, 0, figures[i].after, ROLE_FAINT);
    }
    buffer_free(&state);
}
