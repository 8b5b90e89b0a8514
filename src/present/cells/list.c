#include "present/cells/list.h"

#include <stdlib.h>

#include "present/caption.h"
#include "present/owner_notes.h"

enum { NAME_X = 3, SHORTEST_NAME = 16, LONGEST_NAME = 120, USUAL_PLACE = 18 };

static void fit_columns(struct list *list)
{
    for (int dropped = 0;; dropped++) {
        int room = list->box.width - NAME_X - 1;
        for (size_t i = 1; i < list->column_count; i++) {
            list->columns[i].width =
                list->columns[i].importance > dropped ? list->columns[i].width : 0;
            room -= list->columns[i].width;
        }
        list->columns[0].width = list->name_comes_last ? room : MIN(room, LONGEST_NAME);
        if (room >= MAX(list->shortest_name, SHORTEST_NAME) || dropped > MAX_LIST_COLUMNS)
            break;
    }
    int x = list->box.x + (list->name_comes_last ? 0 : NAME_X);
    for (size_t i = list->name_comes_last; i < list->column_count; x += list->columns[i++].width)
        list->columns[i].x = x;
    if (list->name_comes_last)
        list->columns[0].x = x + NAME_X - 1;
}

static void put_cell(const struct list *list, int y, size_t index, const char *text, enum role role)
{
    const struct list_column *column = &list->columns[index];
    const struct pen pen = style_pen(list->grid->style, role);
    const int indent = index > 0 ? 2 : 0;
    if (column->width > 0 && (index == 0 || column->is_left_aligned))
        grid_text(list->grid, column->x + indent, y, column->width - indent, str_of(text), pen);
    else if (column->width > 0)
        grid_text_right(list->grid, column->x + column->width, y, str_of(text), pen);
}

void list_begin(struct list *list, size_t count, size_t focus, size_t *scroll)
{
    fit_columns(list);
    for (size_t i = 0; i < list->column_count; i++) {
        const struct list_column *column = &list->columns[i];
        const char *arrow = column->is_sorted ? style_text(list->grid->style, "▾", "v ") : "";
        char *title = xformat("%s%s", arrow, column->title);
        if (i == 0 && list->name_comes_last)
            title[caption_fit(str_of(title), column->width).length] = '\0';
        put_cell(list, list->box.y, i, title, column->is_sorted ? ROLE_ACCENT : ROLE_FAINT);
        free(title);
    }
    list->box.y++;
    list->box.height--;

    const size_t rows = (size_t)MAX(list->box.height, 0);
    if (focus < count)
        *scroll = CLAMP(*scroll, focus + 1 > rows ? focus + 1 - rows : 0, focus);
    list->first = *scroll = MIN(*scroll, count > rows ? count - rows : 0);
    list->end = MIN(list->first + rows, count);
}

struct box list_row(const struct list *list, size_t row)
{
    if (row < list->first || row >= list->end)
        return (struct box){0};
    const struct list_column *first = &list->columns[list->name_comes_last];
    const struct list_column *last =
        &list->columns[list->name_comes_last ? 0 : list->column_count - 1];
    return (struct box){first->x, list->box.y + (int)(row - list->first),
                        last->x + last->width - first->x, 1};
}

int list_name(const struct list *list, size_t row, struct str name, enum role role, int spare)
{
    struct buffer text = {0};
    const struct style *style = list->grid->style;
    caption_shorten(name, list->columns[0].width - spare, style_text(style, "…", "~"), &text);
    const int end = grid_text(list->grid, list->columns[0].x, list_row(list, row).y,
                              list->columns[0].width, buffer_str(&text), style_pen(style, role));
    buffer_free(&text);
    return end;
}

void list_place(const struct list *list, size_t row, int x, int longest, struct source_place place)
{
    const int right = list->columns[0].x + list->columns[0].width;
    const int start = MAX(x, MIN(longest, right - USUAL_PLACE)) + 2;
    struct buffer text = {0};
    place_write(place, right - start, &text);
    grid_say(list->grid, start, list_row(list, row).y, buffer_text(&text), ROLE_FAINT);
    buffer_free(&text);
}

void list_cell(const struct list *list, size_t row, size_t column, const char *text, enum role role)
{
    put_cell(list, list_row(list, row).y, column, text, role);
}
