#include "present/cells/owner_list.h"

#include <math.h>

#include "base/utf8.h"
#include "present/cells/list.h"
#include "present/cells/spark.h"
#include "present/owner_notes.h"

enum { NAME, RETAINED, SHARE, BAR, CHANGE, TREND, SLACK, OBJECTS, OWNER_COLUMNS };
enum { GAP = 2, ARROW_WIDTH = 2, SHORTEST_TREE = 44, WIDEST_LEAD = 24 };

enum { TRENDS_FROM = 140 /* columns */, TREND_WIDTH = 14 };

/* A change, a slack or a trend matters from this share of the heap. */
#define NOTABLE_SHARE 0.02

struct drawing {
    struct list list;
    struct query *query;
    const struct owner_outline *outline;
    int indent;      /* for each level */
    int left_out;    /* of every line's indentation, where the tree is too deep for the room */
    int places_from; /* the x after the longest name */
};

static bool is_notable(const struct owner_tree *tree, double bytes)
{
    return fabs(bytes) >= NOTABLE_SHARE * (double)tree->rows[TOP_ROW].retained.bytes;
}

/* An owner has the colour of its band in the graph. */
static struct pen bar_pen(const struct drawing *drawing, const struct owner_row *row)
{
    const int slot = slot_of_owner(drawing->query, row->owner);
    return (struct pen){style_paint(drawing->list.grid->style, slot).colour, NO_COLOUR, 0};
}

static void draw_trend(const struct drawing *drawing, size_t line, const struct owner_row *row)
{
    const struct list_column *column = &drawing->list.columns[TREND];
    if (column->width == 0 || !row->begins_owner ||
        !is_notable(&drawing->outline->tree, owner_row_weight(row)))
        return;
    const struct series *series = query_main_series(drawing->query);
    const name_id name = band_of_owner(drawing->query, row->owner);
    const size_t band = name == NO_NAME ? NO_BAND : series_band_of(series, name);
    if (band == NO_BAND)
        return;
    const struct curve curve = curve_of_band(series, band, column->width - GAP);
    draw_sparkline(drawing->list.grid, column->x + GAP, list_row(&drawing->list, line).y, &curve,
                   bar_pen(drawing, row));
}

static void draw_figures(const struct drawing *drawing, size_t line, const struct owner_row *row)
{
    const struct list *list = &drawing->list;
    const struct owner_tree *tree = &drawing->outline->tree;
    const double bytes = (double)row->retained.bytes;
    const double whole = (double)tree->rows[TOP_ROW].retained.bytes;
    const double change = (double)owner_row_change(row);
    const double slack = (double)row->retained.slack;
    list_cell(list, line, RETAINED, format_amount(bytes, UNIT_BYTES).text,
              row->last_step == TOP_STEP ? ROLE_FAINT : ROLE_PLAIN);
    draw_bar(list->grid,
             (struct box){list->columns[BAR].x + 1, list_row(list, line).y,
                          list->columns[BAR].width - 1, 1},
             bytes / MAX(whole, 1), bar_pen(drawing, row));
    list_cell(list, line, SHARE, format_share(bytes, whole).text, ROLE_FAINT);
    if (change != 0)
        list_cell(list, line, CHANGE, format_change(change, UNIT_BYTES).text,
                  !is_notable(tree, change) ? ROLE_FAINT
                  : change > 0              ? ROLE_WARNING
                                            : ROLE_GOOD);
    if (slack > 0)
        list_cell(list, line, SLACK, format_amount(slack, UNIT_BYTES).text,
                  is_notable(tree, slack) ? ROLE_WARNING : ROLE_FAINT);
    list_cell(list, line, OBJECTS, format_grouped((uint64_t)row->retained.objects).text,
              ROLE_FAINT);
}

static int name_x(const struct drawing *drawing, size_t line)
{
    return drawing->list.columns[NAME].x + ARROW_WIDTH +
           MAX(drawing->outline->lines[line].depth * drawing->indent - drawing->left_out, 0);
}

/* The fields of one record are lined up. */
static int lead_width(const struct owner_tree *tree, const struct owner_row *row, int most)
{
    int width = 0;
    for (uint32_t sibling = tree->rows[row->parent].first_child; sibling && width < most;
         sibling = tree->rows[sibling].next_sibling)
        width = MAX(width, utf8_width(buffer_str(&tree->rows[sibling].lead), most));
    return MIN(width, most);
}

/* Of an open chain of rows that share the same data, only the innermost says so. */
static struct label tag_of(const struct owner_outline *outline, uint32_t index)
{
    const struct owner_row *row = &outline->tree.rows[index];
    const bool is_told_below = outline->marks[index] & ROW_IS_OPEN && row->first_child &&
                               outline->tree.rows[row->first_child].shared >= row->shared / 10 * 9;
    if (is_told_below || !is_much_shared(row->shared, row->retained.bytes))
        return (struct label){""};
    return row->shared >= row->retained.bytes - row->retained.bytes / 100
               ? label_printf("  shared")
               : label_printf("  %s shared",
                              format_share((double)row->shared, (double)row->retained.bytes).text);
}

/* Returns the x after it. `grid` may be NULL to only measure it. */
static int draw_name(const struct drawing *drawing, struct grid *grid, size_t line)
{
    const struct list *list = &drawing->list;
    const struct style *style = list->grid->style;
    const uint32_t index = drawing->outline->lines[line].row;
    const struct owner_row *row = &drawing->outline->tree.rows[index];
    const struct label tag = tag_of(drawing->outline, index);
    const int right = list->columns[NAME].x + list->columns[NAME].width;
    const int end = right - (int)strlen(tag.text);
    const int y = list_row(list, line).y;
    const int start = name_x(drawing, line);
    int x = start;
    if (row->lead.length > 0)
        x += GAP + MAX(utf8_width(buffer_str(&row->lead), end - x),
                       lead_width(&drawing->outline->tree, row, MIN(WIDEST_LEAD, (end - x) / 3)));
    struct buffer steps = {0};
    owner_row_write_steps(row, end - x, style->is_ascii, &steps);
    const int after = MIN(x + utf8_width(buffer_str(&steps), right), end);
    if (grid) {
        const bool has_focus = index == drawing->outline->focus && !drawing->query->subject.waits;
        const enum role main = drawing->outline->marks[index] & ROW_MATCHES ? ROLE_ACCENT
                               : row->begins_owner && row->owner != NO_TEXT ? ROLE_STRONG
                               : row->last_step == TOP_STEP                 ? ROLE_FAINT
                                                                            : ROLE_PLAIN;
        const enum role rest = main == ROLE_STRONG && row->lead.length > 0 ? ROLE_PLAIN : main;
        grid_text(grid, start, y, end - start, buffer_str(&row->lead),
                  style_pen(style, has_focus ? ROLE_STRONG : main));
        grid_text(grid, x, y, end - x, buffer_str(&steps),
                  style_pen(style, has_focus && rest != ROLE_STRONG ? ROLE_PLAIN : rest));
        if (has_focus)
            grid_add_effects(grid, (struct box){start, y, after - start, 1}, REVERSE);
        if (after > start)
            grid_say(grid, after, y, tag.text, ROLE_FAINT);
    }
    buffer_free(&steps);
    return after + (int)strlen(tag.text);
}

static void draw_line(const struct drawing *drawing, size_t line)
{
    const struct list *list = &drawing->list;
    const struct style *style = list->grid->style;
    const uint32_t index = drawing->outline->lines[line].row;
    const struct owner_row *row = &drawing->outline->tree.rows[index];
    const int y = list_row(list, line).y;
    draw_figures(drawing, line, row);
    draw_trend(drawing, line, row);
    if (row->first_child)
        grid_say(list->grid, name_x(drawing, line) - ARROW_WIDTH, y,
                 drawing->outline->marks[index] & ROW_IS_OPEN ? style_text(style, "▾", "-")
                                                              : style_text(style, "▸", "+"),
                 ROLE_FAINT);
    list_place(list, line, draw_name(drawing, list->grid, line), drawing->places_from,
               source_place_of(query_paths(drawing->query), row->place));
}

/* Places stand in a column of their own, as near to the names as those allow. */
static void fit_names(struct drawing *drawing)
{
    const struct list *list = &drawing->list;
    const struct list_column *column = &list->columns[NAME];
    int deepest = 0;
    for (size_t line = list->first; line < list->end; line++)
        deepest = MAX(deepest, drawing->outline->lines[line].depth);
    drawing->indent = 2 * deepest <= column->width / 4 ? 2 : 1;
    drawing->left_out = MAX(deepest - column->width / 3, 0);
    for (size_t line = list->first; line < list->end; line++)
        drawing->places_from = MAX(drawing->places_from, draw_name(drawing, NULL, line));
}

static void write_title(struct query *query, const struct owner_outline *outline,
                        struct buffer *title)
{
    if (outline->tree.is_inverted)
        buffer_add(title, outline->tree.is_of_callers ? STR("who calls each site, ")
                                                      : STR("who holds each kind, "));
    if (query->view->filter.source)
        buffer_printf(title, "%zu %s /%s/, ", outline->match_count,
                      outline->match_count == 1 ? "matches" : "match", query->view->filter.source);
    describe_snapshot_times(query, title);
}

void draw_owner_list(struct grid *grid, struct query *query, const struct owner_outline *outline,
                     size_t *scroll, struct hit_boxes *hit_boxes)
{
    const struct owner_tree *tree = &outline->tree;
    const bool is_by_change = tree->has_change && query->view->order == SORT_GROWTH;
    const bool has_slack = is_notable(tree, (double)tree->rows[TOP_ROW].retained.slack);
    const bool has_trends = grid->width >= TRENDS_FROM && !tree->is_inverted &&
                            (query_shows_owners(query) || tree->is_of_callers) &&
                            query_main_series(query)->samples > 1;
    struct buffer title = {0};
    write_title(query, outline, &title);
    struct drawing drawing = {
        {
            .grid = grid,
            .box = grid_box(grid),
            .name_comes_last = true,
            .shortest_name = MAX(MIN(SHORTEST_TREE, grid->width * 9 / 16), grid->width * 2 / 5),
            .column_count = OWNER_COLUMNS,
            .columns =
                {
                    [NAME] = {buffer_text(&title)},
                    [RETAINED] = {tree->is_inverted || tree->is_of_callers ? "bytes" : "retained",
                                  10, 7, !is_by_change},
                    [SHARE] = {"", 6, 3},
                    [BAR] = {"", 1 + CLAMP(grid->width / 11 - 2, 4, 14), 4},
                    [CHANGE] = {"change", tree->has_change ? 10 : 0, 5, is_by_change},
                    [TREND] = {"", has_trends ? TREND_WIDTH : 0, 1},
                    [SLACK] = {"slack", has_slack ? 10 : 0, 6},
                    [OBJECTS] = {"objects", tree->is_of_callers ? 0 : 12, 2},
                },
        },
        query,
        outline,
    };
    struct list *list = &drawing.list;
    list_begin(list, outline->line_count, outline_line_of(outline, outline->focus), scroll);
    fit_names(&drawing);
    for (size_t line = list->first; line < list->end; line++) {
        draw_line(&drawing, line);
        hit_boxes_add(hit_boxes, list_row(list, line), outline->lines[line].row);
    }
    buffer_free(&title);
}
