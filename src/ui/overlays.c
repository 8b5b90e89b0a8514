#include "ui/overlays.h"

#include "query/band_notes.h"
#include "query/caption.h"
#include "query/remarks.h"
#include "ui/actions.h"

enum { KEYS_WIDTH = 11, HELP_WIDTH = 50, NARROW_HELP_WIDTH = 39 };

static void draw_border(struct grid *grid, struct box box, const char *title, const char *keys)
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
        box.width /
            (box.width / HELP_WIDTH * (int)rows >= ACTION_COUNT ? HELP_WIDTH : NARROW_HELP_WIDTH),
        1);
    const size_t length = (ACTION_COUNT + columns - 1) / columns;
    const int width = MIN(box.width / (int)columns, 64);
    viewer->dialog_row = MIN(viewer->dialog_row, length - MIN(length, rows));
    draw_border(grid, box, " Help: keys ",
                length > rows ? "Up/Down scroll; any other key closes"
                              : "The mouse selects, drags a time range and zooms. Any key closes.");

    struct buffer names = {0};
    for (size_t i = 0; i < ACTION_COUNT; i++) {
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

static struct words gather_details(struct viewer *viewer)
{
    struct query *query = &viewer->query;
    struct words paragraphs = {0};
    const struct str name = pane_focus_name(viewer->pane, query);
    if (viewer->pane->ops->describe)
        viewer->pane->ops->describe(viewer->pane, query, &paragraphs);
    if (paragraphs.count == 0)
        words_add(&paragraphs, name.length > 0 ? name : caption_title(query));
    if (name.length > 0)
        band_notes_full(query, viewer->pane->focus, &paragraphs);

    struct remarks remarks;
    remarks_gather(&remarks, query);
    for (size_t i = 0; i < remarks.count; i++) {
        words_add(&paragraphs, STR(""));
        words_add(&paragraphs, str_of(remarks.items[i].text));
    }
    remarks_free(&remarks);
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
    draw_border(grid, box, " Details ", "Up/Down scroll; any other key closes");

    struct grid rows = grid_window(grid, (struct box){0, box.y + 1, grid->width, box.height - 1});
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
    const struct query *query = &viewer->query;
    const size_t rows = (size_t)MAX(box.height - 1, 1);
    int y = box.y + 1;
    draw_border(grid, box, " Columns ", "Space picks; Enter closes");
    for (size_t i = viewer->dialog_row - MIN(viewer->dialog_row, rows - 1);
         i < query->run->column_count && y < box.y + box.height; i++) {
        const struct column_spec *spec = &query->run->columns[i]->spec;
        bool is_chosen = false;
        for (size_t j = 0; j < query->column_count; j++)
            is_chosen = is_chosen || query->columns[j] == i;
        if (spec->hidden)
            continue;
        int x = grid_say(grid, box.x + 2, y, is_chosen ? "[x] " : "[ ] ",
                         is_chosen ? ROLE_ACCENT : ROLE_FAINT);
        x = grid_say(grid, x, y, spec->name, i == viewer->dialog_row ? ROLE_FOCUS : ROLE_PLAIN);
        grid_say(grid, MAX(x + 2, box.x + 22), y++,
                 run_column_has_data(query->run, i) ? unit_name(spec->unit) : "no data",
                 ROLE_FAINT);
    }
}

void overlay_draw(struct viewer *viewer, struct grid *grid, struct box box)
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
