#include "ui/screen.h"

#include "base/utf8.h"
#include "present/caption.h"
#include "present/cells/account.h"
#include "present/cells/title.h"
#include "present/remarks.h"
#include "ui/dialog.h"
#include "ui/hints.h"
#include "ui/overlays.h"
#include "ui/tabs.h"
#include "ui/waiting.h"

/* The heights of a screen from which it has these. */
enum { STATUS_LINE_FROM = 12, TWO_STATUS_ROWS_FROM = 20, ROWS_FOR_HINTS_FROM = 28 };
/* The width from which the title, the figures and the tabs fit in one row. */
enum { ONE_HEAD_ROW_FROM = 120, FIGURES_WIDTH = 32 };
enum { GAP = 2, MORE_WIDTH = 8 /* "+12 (d)" */ };

/* A text that is too long for the status line grows upwards, over the view. */
static void draw_status_text(struct grid *grid, struct box status, struct str text, enum role role)
{
    const struct pen pen = style_pen(grid->style, role);
    const int bottom = status.y + status.height;
    status.height = CLAMP(grid_paragraph(NULL, status, str_head(text, 16 * (size_t)KIB), pen),
                          status.height, MAX(bottom - 1, 1));
    status.y = bottom - status.height;
    grid_fill(grid, (struct box){0, status.y, grid->width, status.height}, ' ',
              style_pen(grid->style, ROLE_PLAIN));
    grid_paragraph(grid, status, text, pen);
}

/*
 * The first remark, and as many more as fit whole; the key for details shows all. `grid` may be
 * NULL to only measure them. Returns the rows that they take.
 */
static int draw_remarks(const struct viewer *viewer, struct grid *grid, struct box box,
                        const struct remarks *remarks, int screen_height)
{
    const bool has_room_for_hints = screen_height >= ROWS_FOR_HINTS_FROM;
    int x = 0;
    int rows = 1;
    size_t shown = 0;
    for (; shown < remarks->count; shown++) {
        const struct remark *remark = &remarks->items[shown];
        const struct pen pen = style_pen(viewer->style, remark->role);
        const bool has_more = shown + 1 < remarks->count && !remark[1].is_hint;
        const int room = box.width - (has_more ? MORE_WIDTH : 0);
        const struct str text = remark->is_of_leaks && box.height == 1
                                    ? caption_fit(str_of(remark->text), room)
                                    : str_of(remark->text);
        const int width = utf8_width(text, room);
        const bool may_add_row = rows < box.height && (!remark->is_hint || has_room_for_hints);
        if (x > 0 && x + width > room) {
            if (!may_add_row || width > room)
                break;
            rows++;
            x = 0;
        }
        const struct box place = {box.x + x, box.y + rows - 1, room - x, box.height - rows + 1};
        const int lines = grid_paragraph(grid, place, text, pen);
        rows += MIN(lines, place.height) - 1;
        x = lines > 1 ? box.width : x + width + GAP;
    }
    if (grid && shown < remarks->count &&
        grid_is_blank(grid, box.x + box.width - MORE_WIDTH + 1, box.y + rows - 1, MORE_WIDTH - 1)) {
        struct buffer key = {0};
        hint_add_key(viewer, ACTION_DETAILS, &key);
        grid_text_right(
            grid, box.x + box.width, box.y + rows - 1,
            str_of(label_printf("+%zu (%s)", remarks->count - shown, buffer_text(&key)).text),
            style_pen(grid->style, ROLE_FAINT));
        buffer_free(&key);
    }
    return rows;
}

/* On the smallest screens the status has no row of its own, and takes that of the hints. */
static void draw_foot(struct viewer *viewer, struct grid *grid, struct box status,
                      const struct remarks *remarks)
{
    const bool has_own_line = status.height > 0;
    struct buffer prompt = {0};
    const bool has_prompt = dialog_prompt(viewer, status.width, &prompt);
    if (has_prompt)
        grid_text(grid, status.x, grid->height - 1, status.width,
                  utf8_tail(buffer_str(&prompt), status.width),
                  style_pen(grid->style, ROLE_STRONG));
    buffer_free(&prompt);

    const bool has_message = viewer->message.text.length > 0;
    const struct str text = has_message ? buffer_str(&viewer->message.text)
                            : viewer->pane->shows_detail
                                ? STR("")
                                : pane_focus_name(viewer->pane, &viewer->query);
    status.height = MAX(status.height, 1);
    if (text.length > 0 && (has_own_line || !has_prompt))
        draw_status_text(grid, status, text, has_message ? viewer->message.role : ROLE_STRONG);
    else if (has_own_line)
        draw_remarks(viewer, grid, status, remarks, grid->height);
    if (!has_prompt && (has_own_line || text.length == 0))
        draw_hint_line(viewer, grid, status.x);
}

static void draw_head(struct viewer *viewer, struct grid *grid, int rows)
{
    struct query *query = &viewer->query;
    /* Where the figures must share the row, they come before the tabs. */
    const int needed = title_width(grid->style, query) + (rows == 1 ? FIGURES_WIDTH : 1);
    const int tabs = draw_tabs(viewer, grid, grid->width - needed);
    struct grid title = grid_window(grid, (struct box){0, 0, tabs - (tabs < grid->width), 1});
    struct grid meters = grid_window(grid, (struct box){0, 1, grid->width, rows - 1});
    draw_title(&title, query, rows == 1);
    if (rows > 1)
        draw_meters(&meters, query);
}

void viewer_draw(struct viewer *viewer, struct grid *grid)
{
    struct query *query = &viewer->query;
    viewer_update(viewer, false);
    struct remarks remarks;
    remarks_gather(&remarks, query);

    const int margin = grid->width >= 60;
    const int head =
        1 + MAX(meter_rows(query, grid_box(grid)),
                grid->width < ONE_HEAD_ROW_FROM && grid->height >= TWO_STATUS_ROWS_FROM);
    struct box status = {margin, 0, grid->width - 2 * margin,
                         (grid->height >= STATUS_LINE_FROM) +
                             (grid->height >= TWO_STATUS_ROWS_FROM)};
    status.height = MIN(status.height, draw_remarks(viewer, NULL, status, &remarks, grid->height));
    status.y = grid->height - 1 - status.height;
    const int top = head + account_rows(query, grid_box(grid));
    const struct box body = {0, top, grid->width, MAX(status.y - top, 0)};

    struct grid window = grid_window(grid, body);
    if (query->run->spec.format || query->run->has_failed || viewer->pane->ops->needs_no_data)
        pane_draw(viewer->pane, query, grid, body);
    else if (window.height > 0)
        draw_waiting(viewer_tab(viewer), &window);
    /* After the pane, which finds out whether there is work left. */
    draw_head(viewer, grid, head);
    if (top > head)
        draw_account(grid, head, query);
    draw_foot(viewer, grid, status, &remarks);
    overlay_draw(viewer, grid);
    remarks_free(&remarks);
}
