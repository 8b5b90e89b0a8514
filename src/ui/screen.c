#include "ui/screen.h"

#include "base/utf8.h"
#include "cells/title.h"
#include "query/band_notes.h"
#include "query/caption.h"
#include "query/remarks.h"
#include "ui/actions.h"
#include "ui/dialog.h"
#include "ui/overlays.h"

enum { STATUS_LINE_FROM = 16, HINT_GAP = 2 };

static void add_key(const struct viewer *viewer, enum action_id action, struct buffer *text)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    const key_code *keys = viewer->keys->keys[action];
    const bool is_arrow = keys[0] >= PRESS_UP && keys[0] <= PRESS_RIGHT;
    if (is_arrow && !viewer->style->is_ascii)
        buffer_add(text, str_of(arrows[keys[0] - PRESS_UP]));
    else if (keys[0] != PRESS_NONE)
        buffer_printf(text, "%s%s", text->length > 0 ? "/" : "",
                      key_label(is_arrow && keys[1] ? keys[1] : keys[0]).text);
}

/* As many of them as fit. Returns the x after the last. */
static int draw_hints(struct viewer *viewer, struct grid *grid, int x, const enum action_id *ids)
{
    struct buffer keys = {0};
    for (; *ids != ACTION_COUNT; ids++) {
        const struct action *action = &actions[*ids];
        buffer_truncate(&keys, 0);
        add_key(viewer, *ids, &keys);
        if (action->hints_with_next)
            add_key(viewer, *ids + 1, &keys);
        const int width =
            utf8_width(buffer_str(&keys), grid->width) + 1 + (int)strlen(action->hint);
        if (keys.length == 0 || x + width > grid->width ||
            !(action->is_worth_a_hint ? action->is_worth_a_hint(viewer)
                                      : query_has_data(&viewer->query)))
            continue;
        x = grid_say(grid, x, grid->height - 1, buffer_text(&keys), ROLE_ACCENT);
        x = grid_say(grid, x + 1, grid->height - 1, action->hint, ROLE_FAINT) + HINT_GAP;
    }
    buffer_free(&keys);
    return x;
}

static void draw_hint_line(struct viewer *viewer, struct grid *grid, int x)
{
    static const enum action_id common[] = {
        ACTION_QUIT,  ACTION_HELP,         ACTION_NEXT_VIEW,    ACTION_FINDINGS, ACTION_SUSPECTS,
        ACTION_RERUN, ACTION_PREVIOUS_RUN, ACTION_NEXT_PROCESS, ACTION_UP,       ACTION_COUNT,
    };
    draw_hints(viewer, grid, draw_hints(viewer, grid, x, common), viewer->pane->ops->hints);
}

static void draw_waiting(const struct viewer *viewer, struct grid *grid, struct box box)
{
    static const char *const commands[] = {
        "./prog +RTS -hT -i0.1      closure types; link with -rtsopts",
        "./prog +RTS -hc            cost centres; build with -prof",
        "./prog +RTS -S |& heaptop  GC statistics; any build",
        "heaptop -- ./prog          or let heaptop choose the flags",
    };
    const bool is_wide = box.width >= 64;
    const struct box text = {box.x + MAX((box.width - 62) / 2, 1),
                             box.y + MAX((box.height - 8) / 3, 0), MIN(box.width - 2, 62),
                             MIN(box.height, 3)};
    int y = text.y +
            grid_paragraph(grid, text, str_of(viewer_tab(viewer)->awaits),
                           style_pen(grid->style, ROLE_STRONG)) +
            1;
    for (size_t i = 0; i < COUNT_OF(commands) && y < box.y + box.height; i++, y++) {
        const struct str command = str_head(str_of(commands[i]), 27);
        grid_text(grid, text.x, y, text.width, command, style_pen(grid->style, ROLE_ACCENT));
        if (is_wide)
            grid_say(grid, text.x + (int)command.length, y, commands[i] + command.length,
                     ROLE_FAINT);
    }
}

/* A text that is too long for the status line spills over the top of the view, which keeps its
 * size. */
static void draw_status_text(struct grid *grid, struct box line, struct box body, struct str text,
                             enum role role)
{
    const struct pen pen = style_pen(grid->style, role);
    const int rows =
        MIN(grid_paragraph(NULL, line, str_head(text, 16 * (size_t)KIB), pen), body.height);
    if (rows <= 1) {
        grid_text(grid, line.x, line.y, line.width, text, pen);
        return;
    }
    grid_fill(grid, (struct box){0, body.y, grid->width, rows}, ' ',
              style_pen(grid->style, ROLE_PLAIN));
    grid_paragraph(grid, (struct box){line.x, body.y, line.width, rows}, text, pen);
}

/* As many remarks as fit; `d` shows all. */
static void draw_remarks(struct viewer *viewer, struct grid *grid, struct box line)
{
    struct remarks remarks;
    remarks_gather(&remarks, &viewer->query);
    const int right = line.x + line.width;
    size_t shown = 0;
    for (int x = line.x; shown < remarks.count && (shown == 0 || x + 24 < right); shown++) {
        const struct str text = str_of(remarks.items[shown].text);
        const int reserved = shown + 1 < remarks.count ? 8 : 0;
        x = grid_text(grid, x, line.y, right - reserved - x, text,
                      style_pen(grid->style, remarks.items[shown].role)) +
            HINT_GAP;
    }
    struct buffer more = {0};
    add_key(viewer, ACTION_DETAILS, &more);
    if (shown < remarks.count)
        grid_text_right(
            grid, right, line.y,
            str_of(label_printf("+%zu (%s)", remarks.count - shown, buffer_text(&more)).text),
            style_pen(grid->style, ROLE_FAINT));
    buffer_free(&more);
    remarks_free(&remarks);
}

static void draw_foot(struct viewer *viewer, struct grid *grid, struct box body)
{
    const int margin = grid->width >= 60;
    const struct box status = {margin, body.y + body.height, grid->width - 2 * margin, 1};
    const bool has_own_line = status.y < grid->height - 1;
    struct buffer text = {0};
    const bool has_prompt = dialog_prompt(viewer, status.width, &text);
    if (has_prompt)
        grid_text(grid, margin, grid->height - 1, status.width,
                  utf8_tail(buffer_str(&text), status.width), style_pen(grid->style, ROLE_STRONG));

    buffer_set(&text, pane_focus_name(viewer->pane, &viewer->query));
    if (text.length > 0)
        band_notes_brief(&viewer->query, viewer->pane->focus, &text,
                         status.width - utf8_width(buffer_str(&text), status.width));
    const struct suspect *suspect =
        text.length > 0 ? verdict_find(query_verdict(&viewer->query), viewer->pane->focus) : NULL;
    if (suspect)
        buffer_printf(&text, "  (its floor rises %s)",
                      caption_suspect(&viewer->query, suspect).text);
    const bool has_text = viewer->message.text.length > 0 || text.length > 0;
    if (has_text && (has_own_line || !has_prompt))
        draw_status_text(
            grid, status, body,
            buffer_str(viewer->message.text.length > 0 ? &viewer->message.text : &text),
            viewer->message.text.length > 0 ? viewer->message.role : ROLE_STRONG);
    else if (has_own_line)
        draw_remarks(viewer, grid, status);
    if (!has_prompt && (has_own_line || !has_text))
        draw_hint_line(viewer, grid, margin);
    buffer_free(&text);
}

void viewer_draw(struct viewer *viewer, struct grid *grid)
{
    struct query *query = &viewer->query;
    const struct box body = {0, 1, grid->width,
                             MAX(grid->height - 2 - (grid->height >= STATUS_LINE_FROM), 0)};
    viewer_update(viewer, false);
    if (query->run->spec.format || query->run->has_failed || viewer->pane->ops->needs_no_data)
        pane_draw(viewer->pane, query, grid, body);
    else
        draw_waiting(viewer, grid, body);
    /* After the pane, which finds out whether there is work left. */
    draw_title(grid, query);
    draw_foot(viewer, grid, body);
    overlay_draw(viewer, grid, (struct box){0, 1, grid->width, grid->height - 2});
}
