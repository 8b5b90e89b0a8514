/* The panels that cover the view: help, details, and the list of columns. */
#include "base/utf8.h"
#include "ui/viewer.h"

enum { KEYS_WIDTH = 11, HELP_WIDTH = 50, NARROW_HELP_WIDTH = 39, MOST_DETAILS = 40 };

static void draw_frame_of_panel(struct grid *grid, struct box box, const char *title,
                                const char *keys)
{
    const struct pen faint = style_pen(grid->style, ROLE_FAINT);
    grid_fill(grid, (struct box){box.x, box.y, box.width, box.height + 1}, ' ',
              style_pen(grid->style, ROLE_PLAIN));
    grid_fill(grid, (struct box){box.x, box.y, box.width, 1}, style_glyph(grid->style, U'─', '-'),
              faint);
    grid_say(grid, box.x + 2, box.y, title, ROLE_STRONG);
    grid_say(grid, box.x + 1, box.y + box.height, keys, ROLE_FAINT);
}

static void draw_help(struct viewer *viewer, struct grid *grid, struct box box)
{
    const size_t rows = (size_t)MAX(box.height - 1, 1);
    const size_t columns = (size_t)MAX(
        box.width / (box.width / HELP_WIDTH * (int)rows >= (int)action_count ? HELP_WIDTH
                                                                             : NARROW_HELP_WIDTH),
        1);
    const size_t length = (action_count + columns - 1) / columns;
    const int width = MIN(box.width / (int)columns, 64);
    viewer->dialog_row = MIN(viewer->dialog_row, length - MIN(length, rows));
    draw_frame_of_panel(grid, box, " Help: keys ",
                        length > rows
                            ? "Up/Down scroll; any other key closes"
                            : "The mouse selects, drags a time range and zooms. Any key closes.");

    struct buffer names = {0};
    for (size_t i = 0; i < action_count; i++) {
        if (i % length < viewer->dialog_row || i % length >= viewer->dialog_row + rows)
            continue;
        buffer_truncate(&names, 0);
        for (size_t j = 0; j < KEYS_PER_ACTION && viewer->keys->keys[i][j] != PRESS_NONE; j++) {
            const struct label name = key_label(viewer->keys->keys[i][j]);
            if (j == 0 || names.length + strlen(name.text) + 2 < KEYS_WIDTH)
                buffer_printf(&names, "%s%s", j > 0 ? " " : "", name.text);
        }
        const int x = box.x + (int)(i / length) * width;
        const int y = box.y + 1 + (int)(i % length - viewer->dialog_row);
        grid_text_right(grid, x + KEYS_WIDTH - 1, y, buffer_str(&names),
                        style_pen(grid->style, ROLE_ACCENT));
        grid_text(grid, x + KEYS_WIDTH, y, width - KEYS_WIDTH, str_of(actions[i].help),
                  style_pen(grid->style, ROLE_PLAIN));
    }
    buffer_free(&names);
}

static void describe_frame(struct scene *scene, struct words *paragraphs)
{
    struct flame flame = flame_lay_out(scene, 1);
    const uint32_t node = trail_follow(&scene->focused_frame, flame.tree);
    struct buffer text = {0};
    flame_describe(&flame, node, &text);
    words_add(paragraphs, buffer_str(&text));
    struct frames details = frames_in_details(flame.tree, node);
    for (size_t i = 0; i < MIN(details.count, (size_t)MOST_DETAILS); i++) {
        fail(&text, "%9s  %12s  %.*s",
             format_amount((double)details.items[i].total / 1e3, UNIT_MICROSECONDS).text,
             format_plural(details.items[i].calls, "call").text, STR_ARG(details.items[i].text));
        words_add(paragraphs, buffer_str(&text));
    }
    frames_free(&details);
    buffer_free(&text);
    flame_free(&flame);
}

static struct words gather_details(struct viewer *viewer)
{
    struct scene *scene = &viewer->scene;
    struct words paragraphs = {0};
    struct buffer text = {0};
    utf8_add_safe(&text, viewer_focus_name(viewer).length > 0 ? viewer_focus_name(viewer)
                                                              : caption_title(scene));
    words_add(&paragraphs, buffer_str(&text));
    if (viewer_kind(viewer) == VIEW_FLAME && scene_has_data(scene))
        describe_frame(scene, &paragraphs);

    struct remarks remarks;
    remarks_gather(&remarks, scene);
    for (size_t i = 0; i < remarks.count; i++) {
        words_add(&paragraphs, STR(""));
        words_add(&paragraphs, str_of(remarks.items[i].text));
    }
    remarks_free(&remarks);
    buffer_free(&text);
    return paragraphs;
}

static void draw_details(struct viewer *viewer, struct grid *grid, struct box box)
{
    struct words paragraphs = gather_details(viewer);
    const struct box text = {box.x + 1, 0, box.width - 2, 0};
    int lines = 0;
    for (size_t i = 0; i < paragraphs.count; i++)
        lines += MAX(grid_paragraph(NULL, text, str_of(paragraphs.items[i]), (struct pen){0}), 1);
    viewer->dialog_row = MIN(viewer->dialog_row, (size_t)MAX(lines - (box.height - 1), 0));
    draw_frame_of_panel(grid, box, " Details ", "Up/Down scroll; any other key closes");

    /* A grid over the panel's rows alone cuts off what is scrolled out of sight. */
    struct grid rows = {grid->width, box.height - 1, grid->style, grid_cell(grid, 0, box.y + 1)};
    int y = -(int)viewer->dialog_row;
    for (size_t i = 0; i < paragraphs.count; i++)
        y += MAX(grid_paragraph(&rows, (struct box){text.x, y, text.width, lines + 1},
                                str_of(paragraphs.items[i]),
                                style_pen(grid->style, i == 0 ? ROLE_STRONG : ROLE_PLAIN)),
                 1);
    words_free(&paragraphs);
}

static void draw_columns(struct viewer *viewer, struct grid *grid, struct box box)
{
    const struct scene *scene = &viewer->scene;
    const size_t rows = (size_t)MAX(box.height - 1, 1);
    int y = box.y + 1;
    draw_frame_of_panel(grid, box, " Columns ", "Space picks; Enter closes");
    for (size_t i = viewer->dialog_row - MIN(viewer->dialog_row, rows - 1);
         i < scene->run->column_count && y < box.y + box.height; i++) {
        const struct column_spec *spec = &scene->run->columns[i]->spec;
        bool is_chosen = false;
        for (size_t j = 0; j < scene->column_count; j++)
            is_chosen = is_chosen || scene->columns[j] == i;
        if (spec->hidden)
            continue;
        int x = grid_say(grid, box.x + 2, y, is_chosen ? "[x] " : "[ ] ",
                         is_chosen ? ROLE_ACCENT : ROLE_FAINT);
        x = grid_say(grid, x, y, spec->name, i == viewer->dialog_row ? ROLE_FOCUS : ROLE_PLAIN);
        grid_say(grid, MAX(x + 2, box.x + 22), y++,
                 run_column_has_data(scene->run, i) ? unit_name(spec->unit) : "no data",
                 ROLE_FAINT);
    }
}

void dialog_draw(struct viewer *viewer, struct grid *grid, struct box box)
{
    if (box.height < 2)
        return;
    if (viewer->dialog == DIALOG_HELP)
        draw_help(viewer, grid, box);
    else if (viewer->dialog == DIALOG_DETAILS)
        draw_details(viewer, grid, box);
    else if (viewer->dialog == DIALOG_COLUMNS)
        draw_columns(viewer, grid, box);
}
