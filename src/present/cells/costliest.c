#include "present/cells/costliest.h"

#include <math.h>

#include "present/caption.h"
#include "present/costliest.h"

enum { TWO_LISTS_FROM = 76, GUTTER = 3, AMOUNT_WIDTH = 9, SHARE_WIDTH = 5, BARS_FROM = 52 };

/* The colour that the frame has in the graph, where it is widest. */
static rgb colour_of(const struct theme *theme, const struct flame *flame,
                     const struct flame_key *key, name_id name)
{
    const struct flame_box *widest = NULL;
    for (const struct flame_box *box = flame->boxes; box < flame->boxes + flame->count; box++) {
        if (box->small_count == 0 && flame->tree->nodes[box->node].name == name &&
            flame_is_frame(flame, box->node) && (!widest || box->total > widest->total))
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

static void draw_list(struct grid *grid, struct box box, const struct tree *tree,
                      const struct cost_list *list, const struct flame *flame,
                      const struct flame_key *key)
{
    const int bar = box.width >= BARS_FROM ? box.width / 6 : 0;
    const int figures_end = box.x + AMOUNT_WIDTH + SHARE_WIDTH;
    const int name_x = figures_end + 1 + (bar > 0 ? bar + 1 : 1);
    const double whole = (double)tree->nodes[TREE_ROOT].total;
    struct buffer name = {0};
    double largest = 0;
    grid_rule(grid, box, list->title);
    for (size_t i = 0; i < list->count; i++) {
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
                     colour_of(&grid->style->theme, flame, key, frame->name));
        buffer_truncate(&name, 0);
        caption_shorten(frame->text, box.x + box.width - name_x, style_text(grid->style, "…", "~"),
                        &name);
        grid_text(grid, name_x, y, box.x + box.width - name_x, buffer_str(&name),
                  style_pen(grid->style, ROLE_PLAIN));
    }
    buffer_free(&name);
}

void draw_costliest(struct grid *grid, struct box box, const struct flame *flame,
                    const struct flame_key *key)
{
    const struct costliest costliest = costliest_frames(flame, (size_t)box.height - 1);
    const int count = MIN((int)costliest.list_count, box.width >= TWO_LISTS_FROM ? 2 : 1);
    const int width = count > 1 ? (box.width - GUTTER) / 2 : box.width;
    for (int i = 0; i < count; i++)
        draw_list(grid, (struct box){box.x + i * (box.width - width), box.y, width, box.height},
                  costliest.tree, &costliest.lists[i], flame, key);
}
