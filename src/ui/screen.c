/* Puts the screen together: title, view, status line and key hints. */
#include <stdlib.h>

#include "base/utf8.h"
#include "ui/viewer.h"

enum { STATUS_LINE_FROM = 16, HINT_GAP = 2 };

/* An action, or two that belong together, and the views in which it is worth a hint. */
struct hint {
    const char *action;
    const char *partner;
    const char *label;
    unsigned views;
};

#define IN(kind) (1U << (kind))
#define EVERYWHERE (~0U)

/* The most useful first; as many are shown as fit. */
static const struct hint hints[] = {
    {"quit", NULL, "quit", EVERYWHERE},
    {"help", NULL, "help", EVERYWHERE},
    {"next-view", NULL, "view", EVERYWHERE},
    {"suspects", NULL, "suspects", IN(VIEW_GRAPH) | IN(VIEW_TABLE)},
    {"rerun", NULL, "rerun", EVERYWHERE},
    {"previous-run", "next-run", "run", EVERYWHERE},
    {"up", "down", "move", EVERYWHERE},
    {"select", NULL, "select", IN(VIEW_GRAPH) | IN(VIEW_TABLE)},
    {"open", NULL, "zoom", IN(VIEW_FLAME)},
    {"back", NULL, "back", IN(VIEW_FLAME)},
    {"left", "right", "time", IN(VIEW_GRAPH)},
    {"zoom-in", "zoom-out", "zoom", IN(VIEW_GRAPH)},
    {"filter", NULL, "search", ~IN(VIEW_GRAPH)},
    {"sort", NULL, "sort", IN(VIEW_TABLE)},
    {"invert", NULL, "invert", IN(VIEW_FLAME)},
    {"next-column", NULL, "column", ~IN(VIEW_OUTPUT)},
    {"filter", NULL, "filter", IN(VIEW_GRAPH)},
    {"freeze", NULL, "freeze", IN(VIEW_GRAPH)},
    {"write", NULL, "write", ~IN(VIEW_OUTPUT)},
    {"group", NULL, "group", ~IN(VIEW_OUTPUT)},
    {"log", NULL, "log", IN(VIEW_GRAPH)},
};

static bool is_worth_a_hint(struct viewer *viewer, const struct hint *hint)
{
    const struct tab *tab = &viewer->tabs[viewer->tab];
    const struct str action = str_of(hint->action);
    if (!(hint->views & IN(viewer_kind(viewer))))
        return false;
    if (str_is(action, "rerun"))
        return tab->is_program && !tab->is_running;
    if (str_is(action, "previous-run"))
        return viewer->scene.subject.place != NULL;
    if (!scene_has_data(&viewer->scene))
        return hint < hints + 3;
    if (str_is(action, "select"))
        return scene_is_tree(&viewer->scene) ? viewer_kind(viewer) == VIEW_GRAPH
                                             : scene_spec(&viewer->scene)->banded;
    if (str_is(action, "suspects"))
        return scene_spec(&viewer->scene)->banded && scene_verdict(&viewer->scene)->count > 0;
    return !str_is(action, "next-column") || viewer->scene.run->column_count > 1;
}

static void add_key(const struct viewer *viewer, const char *action, struct buffer *text)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    const key_code *keys = viewer->keys->keys[action_named(str_of(action)) - actions];
    const bool is_arrow = keys[0] >= PRESS_UP && keys[0] <= PRESS_RIGHT;
    if (is_arrow && !viewer->style->is_ascii)
        buffer_add(text, str_of(arrows[keys[0] - PRESS_UP]));
    else if (keys[0] != PRESS_NONE)
        buffer_printf(text, "%s%s", text->length > 0 ? "/" : "",
                      key_label(is_arrow && keys[1] ? keys[1] : keys[0]).text);
}

static void draw_hints(struct viewer *viewer, struct grid *grid, int x, int y)
{
    struct buffer keys = {0};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        buffer_truncate(&keys, 0);
        add_key(viewer, hints[i].action, &keys);
        if (hints[i].partner)
            add_key(viewer, hints[i].partner, &keys);
        const int width =
            utf8_width(buffer_str(&keys), grid->width) + 1 + (int)strlen(hints[i].label);
        if (keys.length == 0 || x + width > grid->width || !is_worth_a_hint(viewer, &hints[i]))
            continue;
        x = grid_say(grid, x, y, buffer_text(&keys), ROLE_ACCENT);
        x = grid_say(grid, x + 1, y, hints[i].label, ROLE_FAINT) + HINT_GAP;
    }
    buffer_free(&keys);
}

static void draw_output(struct viewer *viewer, struct grid *grid, struct box box)
{
    const struct output_log *log = &viewer->tabs[viewer->tab].profile->output;
    const struct pattern *filter = &viewer->view->filter;
    const char **lines = xcalloc(output_log_length(log), sizeof *lines);
    size_t count = 0;
    for (size_t i = 0; i < output_log_length(log); i++) {
        lines[count] = output_log_line(log, i);
        count += !filter->source || pattern_match(filter, str_of(lines[count]), NULL, 0);
    }

    const size_t rows = MIN((size_t)MAX(box.height, 0), count);
    viewer->output_offset = MIN(viewer->output_offset, count - rows);
    for (size_t row = 0; row < rows; row++)
        grid_say(grid, box.x, box.y + (int)row, lines[count - rows - viewer->output_offset + row],
                 ROLE_PLAIN);
    if (count == 0)
        draw_message(grid, box, filter->source ? "No line of output matches." : "No output yet.",
                     ROLE_FAINT);
    free(lines);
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
            grid_paragraph(grid, text, str_of(viewer->tabs[viewer->tab].awaits),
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
    remarks_gather(&remarks, &viewer->scene);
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
    add_key(viewer, "details", &more);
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

    buffer_set(&text, viewer_kind(viewer) == VIEW_FLAME ? STR("") : viewer_focus_name(viewer));
    const struct suspect *suspect =
        text.length > 0 ? verdict_find(scene_verdict(&viewer->scene), viewer->scene.focus) : NULL;
    if (suspect)
        buffer_printf(&text, "  (its floor rises %s)",
                      caption_suspect(&viewer->scene, suspect).text);
    const bool has_text = viewer->message.length > 0 || text.length > 0;
    if (has_text && (has_own_line || !has_prompt))
        draw_status_text(grid, status, body,
                         buffer_str(viewer->message.length > 0 ? &viewer->message : &text),
                         viewer->message.length > 0 ? viewer->message_role : ROLE_STRONG);
    else if (has_own_line)
        draw_remarks(viewer, grid, status);
    if (!has_prompt && (has_own_line || !has_text))
        draw_hints(viewer, grid, margin, grid->height - 1);
    buffer_free(&text);
}

/* No key should act on a band that a filter has taken away. */
static void drop_invisible_focus(struct viewer *viewer)
{
    bool is_listed = viewer_kind(viewer) > VIEW_TABLE;
    for (size_t i = 0; i < viewer->drawing.target_count; i++)
        is_listed = is_listed || viewer->drawing.targets[i].id == viewer->scene.focus;
    if (!is_listed)
        viewer->scene.focus = NO_NAME;
}

void viewer_draw(struct viewer *viewer, struct grid *grid)
{
    struct scene *scene = &viewer->scene;
    const struct box body = {0, 1, grid->width,
                             MAX(grid->height - 2 - (grid->height >= STATUS_LINE_FROM), 0)};
    drawing_free(&viewer->drawing);
    viewer_aim(viewer, false);
    draw_title(grid, scene);
    if (viewer_kind(viewer) == VIEW_OUTPUT)
        draw_output(viewer, grid, body);
    else if (!scene->run->spec.format && !scene->run->has_failed)
        draw_waiting(viewer, grid, body);
    else
        draw_view(grid, body, scene, &viewer->drawing);
    viewer->page = MAX(viewer->drawing.page > 0 ? viewer->drawing.page : body.height, 1);
    drop_invisible_focus(viewer);
    draw_foot(viewer, grid, body);
    dialog_draw(viewer, grid, (struct box){0, 1, grid->width, grid->height - 2});
}
