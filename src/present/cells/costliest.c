#include "present/cells/costliest.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
#include "format/placed_name.h"
#include "model/headers.h"
#include "present/caption.h"
#include "present/costliest.h"

enum { TWO_LISTS_FROM = 76, GUTTER = 3, AMOUNT_WIDTH = 9, SHARE_WIDTH = 5, BARS_FROM = 52 };
enum { TWO_ROWS_FROM = 10, LOW_LIST = 5 };

/* The colour that the frame has in the graph, where it is widest. */
static rgb colour_of(const struct theme *theme, const struct flame *flame,
                     const struct flame_key *key, const struct frame *frame)
{
    const struct flame_box *widest = NULL;
    for (const struct flame_box *box = flame->boxes; box < flame->boxes + flame->count; box++) {
        if (box->small_count == 0 && flame->tree->nodes[box->node].name == frame->name &&
            flame_is_frame(flame, box->node) &&
            str_equal(tree_name(flame->tree, box->node), frame->text) &&
            (!widest || box->total > widest->total))
            widest = box;
    }
    return widest ? flame_colour(flame, key, widest) : theme_role_colour(theme, ROLE_FAINT);
}

/* In half cells, and thin, so that the rows do not run together. */
static void draw_bar(struct grid *grid, struct box box, double part, rgb colour)
{
    const int halves = MAX((int)lround(part * box.width * 2), 1);
    for (int x = 0; 2 * x < halves; x++)
        grid_put(grid, box.x + x, box.y,
                 2 * x + 1 < halves ? style_glyph(grid->style, U'━', '=')
                                    : style_glyph(grid->style, U'╸', '-'),
                 (struct pen){colour, NO_COLOUR, 0});
}

/* The project's own headers stand out, since those are the ones that can be changed. */
static void draw_name(struct grid *grid, struct box box, const struct cost_list *list, size_t index)
{
    const struct compile_cost *cost = list->details ? &list->details[index] : NULL;
    const bool is_system = cost && cost->is_system_header;
    struct buffer full = {0};
    struct buffer name = {0};
    struct buffer remark = {0};
    struct str text = list->frames[index].text;
    struct placed_name placed;
    const bool is_placed = cost && placed_name_read(text, &placed) && placed.file.length > 0;
    if (is_placed) {
        text = placed.text;
        buffer_printf(&remark, "  %.*s:%" PRId64, STR_ARG(placed.file), placed.position);
    }
    if (cost && cost->is_own_header)
        str_take(&text, "./");
    if (is_system || (cost && cost->is_own_header && utf8_width(text, box.width) > box.width / 2))
        header_add_short_name(&full, text);
    else
        buffer_add(&full, text);
    cost_list_remark(list, index, &remark);
    const int kept = cost && !cost->chain ? utf8_width(buffer_str(&remark), box.width / 2) : 0;
    caption_shorten(buffer_str(&full), MAX(box.width - kept, 1), style_text(grid->style, "…", "~"),
                    &name);
    const enum role role = cost && cost->is_own_header ? ROLE_ACCENT : ROLE_PLAIN;
    const int end =
        grid_text(grid, box.x, box.y, box.width, buffer_str(&name), style_pen(grid->style, role));
    const int x = kept > 0 ? MAX(end, box.x + box.width - kept) : end;
    grid_text(grid, x, box.y, box.x + box.width - x, buffer_str(&remark),
              style_pen(grid->style, ROLE_FAINT));
    buffer_free(&full);
    buffer_free(&name);
    buffer_free(&remark);
}

static void draw_list(struct grid *grid, struct box box, const struct tree *tree,
                      const struct cost_list *list, const struct flame *flame,
                      const struct flame_key *key)
{
    /* A chain needs the room more. */
    const bool has_chains = list->details && list->count > 0 && list->details[0].chain;
    const int bar = box.width >= (has_chains ? 2 : 1) * BARS_FROM ? box.width / 6 : 0;
    const int figures_end = box.x + AMOUNT_WIDTH + SHARE_WIDTH;
    const int name_x = figures_end + 1 + (bar > 0 ? bar + 1 : 1);
    const double whole = (double)tree->nodes[TREE_ROOT].total;
    double largest = 0;
    grid_rule(grid, box, list->title.text);
    for (size_t i = 0; i < MIN(list->count, (size_t)box.height - 1); i++) {
        const struct frame *frame = &list->frames[i];
        const int64_t cost = cost_list_cost(list, i);
        const int y = box.y + 1 + (int)i;
        largest = MAX(largest, (double)cost);
        grid_text_right(grid, box.x + AMOUNT_WIDTH, y, str_of(tree_amount(tree, cost).text),
                        style_pen(grid->style, ROLE_PLAIN));
        grid_text_right(grid, figures_end, y, str_of(format_share((double)cost, whole).text),
                        style_pen(grid->style, ROLE_FAINT));
        if (bar > 0)
            draw_bar(grid, (struct box){figures_end + 1, y, bar, 1}, (double)cost / largest,
                     colour_of(&grid->style->theme, flame, key, frame));
        draw_name(grid, (struct box){name_x, y, box.x + box.width - name_x, 1}, list, i);
    }
}

void draw_costliest(struct grid *grid, struct box box, const struct flame *flame,
                    const struct flame_key *key)
{
    const struct costliest costliest = costliest_frames(flame, (size_t)box.height - 1);
    const int count = (int)costliest.list_count;
    const int across = count > 1 && box.width >= TWO_LISTS_FROM ? 2 : 1;
    const int down = count > 2 && box.height >= TWO_ROWS_FROM ? 2 : 1;
    const int width = across > 1 ? (box.width - GUTTER) / 2 : box.width;
    const int upper = (box.height + down - 1) / down;
    for (int i = 0; i < MIN(count, across * down); i++)
        draw_list(grid,
                  (struct box){
                      box.x + i % across * (box.width - width), box.y + i / across * upper, width,
                      i < across ? upper - (upper > LOW_LIST && down > 1) : box.height - upper},
                  costliest.tree, &costliest.lists[i], flame, key);
}
