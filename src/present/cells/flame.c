#include "present/cells/flame.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/caption.h"
#include "present/cells/costliest.h"

enum { CRUMB_WIDTH = 24, MOST_DETAILS = 6 };
/* In rows. */
enum { KEY_FROM = 10, LISTS_FROM = 14, LOWEST_LISTS = 5 };

/* The caption, then as much of the way to the zoomed frame as fits, from its end. */
static void draw_breadcrumb(struct grid *grid, struct box box, const struct flame *flame)
{
    struct buffer text = {0};
    caption_flame(flame->query, &text);
    const int left = grid_text(grid, box.x + 1, box.y, box.width - 2,
                               caption_fit(buffer_str(&text), box.width - 2),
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

static void draw_frame(struct grid *grid, struct box cells, const struct flame *flame,
                       const struct flame_box *box, struct pen pen)
{
    const struct style *style = grid->style;
    /* Without colours the frame's extent has to be drawn. */
    const uint32_t filling = style->colours > 0     ? ' '
                             : box->small_count > 0 ? style_glyph(style, U'░', ':')
                                                    : style_glyph(style, U'─', '-');
    grid_fill(grid, cells, filling, pen);
    grid_put(grid, cells.x, cells.y, style_glyph(style, style->colours > 0 ? U'▏' : U'├', '|'),
             pen);

    struct flame_label label = {0};
    flame_label(flame, box, cells.width - 1, style_text(style, "…", "~"), &label);
    const int end =
        grid_text(grid, cells.x + 1, cells.y, cells.width - 1, buffer_str(&label.name), pen);
    const int right = cells.x + cells.width;
    const int length = (int)strlen(label.amount.text);
    if (length > 0) {
        grid_put(grid, end, cells.y, ' ', pen);
        grid_text_right(grid, right - (right - end > length + 1), cells.y,
                        str_of(label_printf(" %s", label.amount.text).text), pen);
    }
    buffer_free(&label.name);
}

static struct pen pen_of(const struct style *style, const struct flame *flame,
                         const struct flame_key *key, const struct flame_box *box)
{
    if (style->colours == 0)
        return (struct pen){NO_COLOUR, NO_COLOUR, box->is_match ? BOLD | UNDERLINE : 0};
    return style_pen_on(style, flame_colour(flame, key, box));
}

static void draw_key(struct grid *grid, int y, const struct flame_key *key)
{
    struct buffer name = {0};
    int x = grid_say(grid, 1, y, key->title, ROLE_FAINT);
    for (size_t i = 0; i < key->count; i++) {
        buffer_truncate(&name, 0);
        caption_shorten(key->entries[i].name, KEY_NAME_CELLS, style_text(grid->style, "…", "~"),
                        &name);
        if (x + KEY_ENTRY_CELLS + utf8_width(buffer_str(&name), KEY_NAME_CELLS) > grid->width)
            break;
        grid_put(grid, x + 2, y, style_glyph(grid->style, U'■', '#'),
                 (struct pen){key->entries[i].colour, NO_COLOUR, 0});
        x = grid_say(grid, x + KEY_ENTRY_CELLS, y, buffer_text(&name), ROLE_PLAIN);
    }
    buffer_free(&name);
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
    frames_put_first(&details, FRAMES_BY_TOTAL, MOST_DETAILS);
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

/* The box in which a node is drawn: its own, or the block that it is in or under. */
static const struct flame_box *box_showing(const struct flame *flame, uint32_t node)
{
    const struct flame_box *found = flame->boxes;
    const size_t depth = tree_depth(flame->tree, node) - tree_depth(flame->tree, flame->top);
    uint32_t *path = xcalloc(depth + 1, sizeof *path);
    for (size_t row = depth + 1; row-- > 0; node = flame->tree->nodes[node].parent)
        path[row] = node;
    for (const struct flame_box *box = found + 1; box < flame->boxes + flame->count; box++) {
        if (box->row <= depth && box->row > found->row &&
            box->node == path[box->row - (box->small_count > 0)])
            found = box;
    }
    free(path);
    return found;
}

static void draw_frames(struct grid *grid, const struct flame *flame, const struct flame_key *key,
                        const struct flame_box *focus, size_t scroll, struct hit_boxes *hit_boxes)
{
    const size_t rows = (size_t)grid->height;
    for (const struct flame_box *box = flame->boxes; box < flame->boxes + flame->count; box++) {
        const int left = (int)lround(box->left * grid->width);
        const struct box cells = {left, (int)(box->row - scroll),
                                  (int)lround(box->right * grid->width) - left, 1};
        if (box->row < scroll || box->row >= scroll + rows || cells.width == 0)
            continue;
        draw_frame(grid, cells, flame, box,
                   box == focus ? (struct pen){NO_COLOUR, NO_COLOUR, REVERSE | BOLD}
                                : pen_of(grid->style, flame, key, box));
        hit_boxes_add(hit_boxes, (struct box){cells.x, cells.y + 1, cells.width, 1}, box->node);
    }
    if (flame->rows > scroll + rows) {
        const struct label more = label_printf(" %s %zu deeper ", style_text(grid->style, "↓", "v"),
                                               flame->rows - scroll - rows);
        grid_text_right(grid, grid->width, grid->height - 1, str_of(more.text),
                        style_pen(grid->style, ROLE_ACCENT));
    }
}

int draw_flame(struct grid *grid, const struct flame *flame, uint32_t focus, size_t *scroll,
               struct hit_boxes *hit_boxes)
{
    const struct flame_key key =
        flame_key_of(flame, &grid->style->theme, (size_t)grid->height * 2 / 3, grid->width - 1);
    const bool has_keys = focus != NO_PATH;
    const int key_rows = grid->style->colours > 0 && key.count > 0 && grid->height >= KEY_FROM;
    const int detail_rows = !has_keys                                            ? 0
                            : flame->tree->detail_count > 0 && grid->height > 10 ? 3
                                                                                 : 2;
    const int room = MAX(grid->height - 1 - key_rows - detail_rows, 1);
    const int kept_for_lists = room >= LISTS_FROM ? MAX(room / 3, LOWEST_LISTS) : 0;
    const size_t rows = MIN(flame->rows, (size_t)(room - kept_for_lists));

    const struct flame_box *focused = has_keys ? box_showing(flame, focus) : NULL;
    const size_t focus_row = focused ? focused->row : 0;
    *scroll = CLAMP(
        MIN(*scroll, flame->rows - rows),
        MIN(focus_row + 2 > rows ? MIN(focus_row + 2 - rows, focus_row) : 0, flame->rows - rows),
        focus_row);

    draw_breadcrumb(grid, grid_box(grid), flame);
    struct grid window = grid_window(grid, (struct box){0, 1, grid->width, (int)rows});
    if (window.height > 0)
        draw_frames(&window, flame, &key, focused, *scroll, hit_boxes);
    int y = 1 + (int)rows;
    if (key_rows > 0)
        draw_key(grid, y++, &key);
    y += grid->height - y - detail_rows > 2 * LOWEST_LISTS;
    if (detail_rows > 0)
        draw_details(grid, (struct box){1, y, grid->width - 2, detail_rows}, flame, focus);
    y += detail_rows;
    y += detail_rows > 0 && grid->height - y > 2 * LOWEST_LISTS;
    if (grid->height - y >= 3)
        draw_costliest(grid, (struct box){1, y, grid->width - 2, grid->height - y}, flame, &key);
    return (int)rows;
}
