/* The title line, and the choice among the views. */
#include <stdlib.h>

#include "base/utf8.h"
#include "chart/draw.h"

enum { GAP = 2, SHORTEST_TITLE = 10, MOST_REMARK_ROWS = 4 };

void drawing_add_target(struct drawing *drawing, struct box box, uint32_t id)
{
    RESERVE(drawing->targets, drawing->target_capacity, drawing->target_count + 1);
    drawing->targets[drawing->target_count++] = (struct target){box, id};
}

void drawing_free(struct drawing *drawing)
{
    free(drawing->targets);
    plot_free(&drawing->plot);
    *drawing = (struct drawing){0};
}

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

void draw_title(struct grid *grid, struct scene *scene)
{
    const struct subject *subject = &scene->subject;
    struct buffer state = {0};
    if (subject->state)
        buffer_printf(&state, "%s%s", subject->is_live ? style_text(grid->style, "● ", "") : "",
                      subject->state);
    const int state_width =
        state.length > 0 ? GAP + utf8_width(buffer_str(&state), grid->width) : 0;
    const int place_width = subject->place ? GAP + (int)strlen(subject->place) : 0;

    const struct str title = caption_title(scene);
    struct figure figures[MAX_FIGURES];
    const size_t count = caption_figures(scene, figures);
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

void draw_message(struct grid *grid, struct box box, const char *text, enum role role)
{
    const int width = MIN(MIN(box.width - 2, 72), utf8_width(str_of(text), 72));
    struct box inner = {box.x + (box.width - width) / 2, 0, width, box.height};
    const int lines =
        MIN(grid_paragraph(NULL, inner, str_of(text), style_pen(grid->style, role)), box.height);
    inner.y = box.y + (box.height - lines) / 3;
    inner.height = lines;
    grid_paragraph(grid, inner, str_of(text), style_pen(grid->style, role));
}

void draw_view(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing)
{
    const enum view_kind kind = scene_kind(scene);
    if (box.width < 1 || box.height < 1)
        return;
    if (!scene_has_data(scene))
        draw_message(grid, box, caption_empty(scene),
                     scene->run->has_failed ? ROLE_ALARM : ROLE_PLAIN);
    else if (kind == VIEW_CHANGES)
        draw_changes(grid, box, scene, drawing);
    else if (kind == VIEW_TABLE)
        (scene_is_tree(scene) ? draw_frame_table : draw_table)(grid, box, scene, drawing);
    else if (kind == VIEW_FLAME || !scene_can_show(scene, VIEW_GRAPH))
        draw_flame(grid, box, scene, drawing);
    else
        draw_graph(grid, box, scene, drawing);
}

static int last_used_row(const struct grid *grid, int below)
{
    for (int y = below - 1; y > 0; y--) {
        for (int x = 0; x < grid->width; x++) {
            if (grid_cell(grid, x, y)->character != ' ')
                return y;
        }
    }
    return 0;
}

void draw_page(struct grid *grid, struct scene *scene)
{
    struct remarks remarks;
    remarks_gather(&remarks, scene);
    struct box foot = {1, 0, grid->width - 2, 0};
    for (size_t i = 0; i < remarks.count; i++)
        foot.height += grid_paragraph(NULL, foot, str_of(remarks.items[i].text), (struct pen){0});
    foot.height = MIN(foot.height, MIN(grid->height / 7, MOST_REMARK_ROWS));

    struct drawing drawing = {0};
    draw_title(grid, scene);
    draw_view(grid, (struct box){0, 1, grid->width, grid->height - 1 - foot.height}, scene,
              &drawing);
    foot.y = last_used_row(grid, grid->height - foot.height) + 1;
    for (size_t i = 0; i < remarks.count && foot.height > 0; i++) {
        const int lines = grid_paragraph(grid, foot, str_of(remarks.items[i].text),
                                         style_pen(grid->style, remarks.items[i].role));
        foot.y += lines;
        foot.height -= lines;
    }
    drawing_free(&drawing);
    remarks_free(&remarks);
}
