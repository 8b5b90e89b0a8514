/* The flame graph, with its root at the top, and the table of frames. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "chart/list.h"

enum { CRUMB_WIDTH = 24, MOST_DETAILS = 6 };
enum { NAME, SELF, SELF_SHARE, TOTAL, TOTAL_SHARE, CALLS, FRAME_COLUMNS };

/* The caption, then as much of the way to the zoomed frame as fits, from its end. */
static void draw_breadcrumb(struct grid *grid, struct box box, struct scene *scene,
                            const struct flame *flame)
{
    struct buffer text = {0};
    caption_flame(scene, &text);
    const int left = grid_text(grid, box.x + 1, box.y, box.width - 2, buffer_str(&text),
                               style_pen(grid->style, ROLE_FAINT)) +
                     2;
    const char *arrow = style_text(grid->style, " › ", " > ");
    buffer_truncate(&text, 0);
    for (uint32_t node = flame->top; flame->top != TREE_ROOT;
         node = flame->tree->nodes[node].parent) {
        struct buffer longer = {0};
        caption_shorten(tree_name(flame->tree, node), CRUMB_WIDTH,
                        style_text(grid->style, "…", "~"), &longer);
        buffer_printf(&longer, "%s%s", text.length > 0 ? arrow : "", buffer_text(&text));
        const bool fits =
            left + utf8_width(buffer_str(&longer), box.width) + 4 <= box.x + box.width;
        if (fits || text.length == 0)
            buffer_set(&text, buffer_str(&longer));
        else
            fail(&text, "%s%s%s", style_text(grid->style, "…", "~"), arrow, buffer_text(&text));
        buffer_free(&longer);
        if (!fits || node == TREE_ROOT)
            break;
    }
    grid_say(grid, left, box.y, buffer_text(&text), ROLE_ACCENT);
    buffer_free(&text);
}

static void draw_frame(struct grid *grid, struct box box, const struct flame *flame, uint32_t node,
                       bool has_focus)
{
    const struct style *style = grid->style;
    const rgb colour = flame_colour(flame, node);
    struct pen pen = style_pen(style, ROLE_PLAIN);
    if (style->colours > 0) {
        pen.paper = style_colour(style, colour);
        pen.ink = style->colours == 8
                      ? 0
                      : style_colour(style, rgb_is_light(colour) ? 0x121212 : 0xFFFFFF);
    } else if (flame_is_match(flame, node)) {
        pen.effects = BOLD | UNDERLINE;
    }
    if (has_focus)
        pen = (struct pen){NO_COLOUR, NO_COLOUR, REVERSE | BOLD};

    /* Without colours the frame's extent has to be drawn. */
    grid_fill(grid, box, style->colours > 0 ? ' ' : style_glyph(style, U'─', '-'), pen);
    const uint32_t edge =
        style->colours > 0 ? style_glyph(style, U'▏', '|') : style_glyph(style, U'├', '|');
    grid_put(grid, box.x, box.y, edge, pen);
    if (box.width >= 4) {
        const int end =
            grid_text(grid, box.x + 1, box.y, box.width - 1, tree_name(flame->tree, node), pen);
        const struct label amount = format_amount(
            tree_value(flame->tree, flame->tree->nodes[node].total), flame->tree->unit);
        if (end + (int)strlen(amount.text) + 4 <= box.x + box.width) {
            grid_put(grid, end, box.y, ' ', pen);
            grid_text_right(grid, box.x + box.width - 1, box.y,
                            str_of(label_printf(" %s", amount.text).text), pen);
        }
    }
}

static void draw_details(struct grid *grid, struct box box, const struct flame *flame,
                         uint32_t node)
{
    struct buffer text = {0};
    grid_text(grid, box.x, box.y, box.width, tree_name(flame->tree, node),
              style_pen(grid->style, ROLE_STRONG));
    flame_describe(flame, node, &text);
    grid_text(grid, box.x, box.y + 1, box.width, buffer_str(&text),
              style_pen(grid->style, ROLE_PLAIN));

    struct frames details = frames_in_details(flame->tree, node);
    buffer_truncate(&text, 0);
    for (size_t i = 0; i < MIN(details.count, (size_t)MOST_DETAILS); i++) {
        buffer_add(&text, i == 0 ? STR("within it: ") : STR("; "));
        buffer_add(&text, utf8_tail(details.items[i].text, 40));
        buffer_printf(&text, " %s, %s",
                      format_amount((double)details.items[i].total / 1e3, UNIT_MICROSECONDS).text,
                      format_plural(details.items[i].calls, "call").text);
    }
    if (box.height > 2)
        grid_text(grid, box.x, box.y + 2, box.width, buffer_str(&text),
                  style_pen(grid->style, ROLE_FAINT));
    frames_free(&details);
    buffer_free(&text);
}

void draw_flame(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing)
{
    struct flame flame = flame_lay_out(scene, 0.5 / box.width);
    const bool has_keys = !scene->subject.waits;
    const bool has_details = flame.tree->source && flame.tree->source->detail_keys.count > 0;
    const int detail_rows = !has_keys ? 0 : has_details && box.height > 10 ? 3 : 2;
    const size_t rows = (size_t)MAX(box.height - 1 - detail_rows, 1);

    uint32_t focus = trail_follow(&scene->focused_frame, flame.tree);
    const size_t top_depth = tree_depth(flame.tree, flame.top);
    focus = tree_depth(flame.tree, focus) < top_depth ? flame.top : focus;
    const size_t focus_row = tree_depth(flame.tree, focus) - top_depth;
    size_t *scroll = &scene->scroll[VIEW_FLAME];
    *scroll =
        CLAMP(*scroll, focus_row + 2 > rows ? MIN(focus_row + 2 - rows, focus_row) : 0, focus_row);

    draw_breadcrumb(grid, box, scene, &flame);
    for (size_t i = 0; i < flame.count; i++) {
        const struct flame_box *frame = &flame.boxes[i];
        const int left = (int)lround(frame->left * box.width);
        const struct box cells = {box.x + left, box.y + 1 + (int)(frame->row - *scroll),
                                  (int)lround(frame->right * box.width) - left, 1};
        if (frame->row < *scroll || frame->row >= *scroll + rows || cells.width == 0)
            continue;
        draw_frame(grid, cells, &flame, frame->node, has_keys && frame->node == focus);
        drawing_add_target(drawing, cells, frame->node);
    }
    if (flame.rows > *scroll + rows) {
        const struct label more = label_printf(" %s %zu deeper ", style_text(grid->style, "↓", "v"),
                                               flame.rows - *scroll - rows);
        grid_text_right(grid, box.x + box.width, box.y + (int)rows, str_of(more.text),
                        style_pen(grid->style, ROLE_ACCENT));
    }
    if (detail_rows > 0)
        draw_details(
            grid,
            (struct box){box.x + 1, box.y + box.height - detail_rows, box.width - 2, detail_rows},
            &flame, focus);
    drawing->page = (int)rows;
    flame_free(&flame);
}

static void draw_neighbours(struct grid *grid, struct box box, const char *title,
                            const struct tree *tree, struct frames frames)
{
    size_t scroll = 0;
    struct list list = {
        .grid = grid, .box = box, .column_count = 2, .columns = {{.title = title}, {"", 10, 1}}};
    list_begin(&list, frames.count, SIZE_MAX, &scroll);
    for (size_t row = list.first; row < list.end; row++) {
        list_name(&list, row, frames.items[row].text, ROLE_PLAIN, 0);
        list_cell(&list, row, 1,
                  format_amount(tree_value(tree, frames.items[row].total), tree->unit).text,
                  ROLE_PLAIN);
    }
    frames_free(&frames);
}

static void draw_frame_row(const struct list *list, size_t row, const struct tree *tree,
                           const struct frame *frame)
{
    const double whole = (double)tree->nodes[TREE_ROOT].total;
    list_name(list, row, frame->text, ROLE_PLAIN, 0);
    list_cell(list, row, SELF, format_amount(tree_value(tree, frame->self), tree->unit).text,
              ROLE_PLAIN);
    list_cell(list, row, SELF_SHARE, format_share((double)frame->self, whole).text, ROLE_FAINT);
    list_cell(list, row, TOTAL, format_amount(tree_value(tree, frame->total), tree->unit).text,
              ROLE_PLAIN);
    list_cell(list, row, TOTAL_SHARE, format_share((double)frame->total, whole).text, ROLE_FAINT);
    list_cell(list, row, CALLS, format_grouped(frame->calls).text, ROLE_PLAIN);
}

void draw_frame_table(struct grid *grid, struct box box, struct scene *scene,
                      struct drawing *drawing)
{
    const struct frames *frames = scene_frames(scene);
    const struct tree *tree = scene_tree(scene);
    const bool *matches = scene_matches(scene);
    const struct frame **rows = xcalloc(frames->count, sizeof(const struct frame *));
    size_t count = 0;
    size_t focus = SIZE_MAX;
    for (size_t i = 0; i < frames->count; i++) {
        if (matches && !matches[frames->items[i].name])
            continue;
        focus = frames->items[i].name == scene->focus ? count : focus;
        rows[count++] = &frames->items[i];
    }

    const int neighbour_rows = focus < count && box.height >= 10 ? MIN(box.height / 3, 10) : 0;
    const enum band_order order = scene->view->order;
    const struct label title = format_plural(count, "frame");
    struct list list = {
        .grid = grid,
        .box = {box.x, box.y, box.width, box.height - neighbour_rows - (neighbour_rows > 0)},
        .column_count = FRAME_COLUMNS,
        .columns =
            {
                [NAME] = {title.text, .is_sorted = order == SORT_NAME},
                [SELF] = {"self", 10, 4, order != SORT_SIZE && order != SORT_NAME},
                [SELF_SHARE] = {"", 5, 2},
                [TOTAL] = {"total", 10, 5, order == SORT_SIZE},
                [TOTAL_SHARE] = {"", 5, 3},
                [CALLS] = {"calls", tree->has_calls ? 10 : 0, 1},
            },
    };
    list_begin(&list, count, focus, &scene->scroll[VIEW_TABLE]);
    for (size_t row = 0; row < count; row++)
        drawing_add_target(drawing, list_row(&list, row), rows[row]->name);
    for (size_t row = list.first; row < list.end; row++)
        draw_frame_row(&list, row, tree, rows[row]);
    grid_add_effects(grid, list_row(&list, focus), REVERSE);
    drawing->page = list.box.height;

    if (neighbour_rows > 0) {
        const struct box left = {box.x, box.y + box.height - neighbour_rows, box.width / 2,
                                 neighbour_rows};
        const struct box right = {box.x + left.width, left.y, box.width - left.width,
                                  neighbour_rows};
        draw_neighbours(grid, left, "callers", tree, frames_calling(tree, scene->focus));
        draw_neighbours(grid, right, "callees", tree, frames_called_by(tree, scene->focus));
    }
    free(rows);
}
