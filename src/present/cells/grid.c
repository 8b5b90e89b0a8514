#include "present/cells/grid.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"

static const struct pen plain_pen = {NO_COLOUR, NO_COLOUR, 0};

struct grid grid_new(int width, int height, const struct style *style)
{
    const size_t count = (size_t)width * (size_t)height;
    const struct grid grid = {width, height, style, xresize(NULL, count, sizeof(struct cell)),
                              (size_t)width};
    for (size_t i = 0; i < count; i++)
        grid.cells[i] = (struct cell){' ', 0, plain_pen};
    return grid;
}

void grid_free(struct grid *grid)
{
    free(grid->cells);
    *grid = (struct grid){0};
}

struct grid grid_window(const struct grid *grid, struct box box)
{
    struct grid window = *grid;
    window.width = CLAMP(box.width, 0, grid->width - box.x);
    window.height = CLAMP(box.height, 0, grid->height - box.y);
    if (window.width > 0 && window.height > 0)
        window.cells = grid_cell(grid, box.x, box.y);
    return window;
}

static bool has_cell(const struct grid *grid, int x, int y)
{
    return x >= 0 && x < grid->width && y >= 0 && y < grid->height;
}

void grid_put(struct grid *grid, int x, int y, uint32_t character, struct pen pen)
{
    if (!has_cell(grid, x, y))
        return;
    /* Half of a wide character cannot stay. */
    struct cell *cell = grid_cell(grid, x, y);
    if (cell->character == 0 && character != 0 && x > 0)
        cell[-1].character = ' ';
    if (x + 1 < grid->width && cell[1].character == 0)
        cell[1].character = ' ';
    *cell = (struct cell){character, 0, pen};
}

void grid_fill(struct grid *grid, struct box box, uint32_t character, struct pen pen)
{
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++)
            grid_put(grid, x, y, character, pen);
    }
}

static int put_text(struct grid *grid, int x, int y, struct str text, struct pen pen)
{
    const int start = x;
    while (text.length > 0) {
        const uint32_t character = utf8_next_safe(&text);
        const int width = utf8_character_width(character);
        /* Terminals disagree on what variation selectors and joiners do to a width. */
        const bool is_accent = width == 0 && character < 0x200B;
        if (is_accent && x > start && has_cell(grid, x - 1, y) && !grid->style->is_ascii)
            grid_cell(grid, x - 1, y)->accent = character;
        const bool can_show =
            (character < 0x80 || !grid->style->is_ascii) && x + width <= grid->width;
        for (int i = 0; i < width; i++)
            grid_put(grid, x++, y, !can_show ? '?' : i == 0 ? character : 0, pen);
    }
    return x;
}

int grid_text(struct grid *grid, int x, int y, int width, struct str text, struct pen pen)
{
    width = MIN(width, grid->width - x);
    const struct str whole = utf8_head(text, width);
    if (whole.length == text.length || width < 2)
        return put_text(grid, x, y, whole, pen);
    x = put_text(grid, x, y, utf8_head(text, width - 1), pen);
    grid_put(grid, x, y, style_glyph(grid->style, U'…', '~'), pen);
    return x + 1;
}

int grid_say(struct grid *grid, int x, int y, const char *text, enum role role)
{
    return grid_text(grid, x, y, grid->width, str_of(text), style_pen(grid->style, role));
}

void grid_text_right(struct grid *grid, int right, int y, struct str text, struct pen pen)
{
    const int x = MAX(right - utf8_width(text, right), 0);
    grid_text(grid, x, y, right - x, text, pen);
}

int grid_paragraph(struct grid *grid, struct box box, struct str text, struct pen pen)
{
    int lines = 0;
    for (; text.length > 0; lines++) {
        struct str line = utf8_head(text, MAX(box.width, 2));
        const char *blank = str_find_last(str_head(text, line.length + 1), ' ');
        const char *slash = str_find_last(line, '/');
        /* A number stays with its unit. */
        if (blank && blank > text.at && is_digit(blank[-1]) && line.length < text.length &&
            str_find_last(str_between(text.at, blank), ' '))
            blank = str_find_last(str_between(text.at, blank), ' ');
        struct str rest = blank ? str_between(blank + 1, str_end(text)) : text;
        const bool word_fits = utf8_width(str_word(&rest), box.width) <= box.width;
        if (line.length < text.length && blank &&
            blank > text.at + (word_fits ? 0 : line.length / 2))
            line = str_between(text.at, blank);
        else if (line.length < text.length && slash && slash > text.at + line.length / 2)
            line = str_between(text.at, slash + 1);
        if (grid && lines < box.height)
            grid_text(grid, box.x, box.y + lines, box.width, lines + 1 < box.height ? line : text,
                      pen);
        text = str_from(text, line.length);
        str_take(&text, " ");
    }
    return lines;
}

void grid_message(struct grid *grid, const char *text, enum role role)
{
    const int width = MIN(MIN(grid->width - 2, 72), utf8_width(str_of(text), 72));
    struct box inner = {(grid->width - width) / 2, 0, width, grid->height};
    const int lines =
        MIN(grid_paragraph(NULL, inner, str_of(text), style_pen(grid->style, role)), grid->height);
    inner.y = (grid->height - lines) / 3;
    inner.height = lines;
    grid_paragraph(grid, inner, str_of(text), style_pen(grid->style, role));
}

void grid_rule(struct grid *grid, struct box row, const char *title)
{
    const struct pen faint = style_pen(grid->style, ROLE_FAINT);
    grid_fill(grid, (struct box){row.x, row.y, row.width, 1}, style_glyph(grid->style, U'─', '-'),
              faint);
    if (*title)
        grid_text(grid, row.x + 1, row.y, row.width - 1, str_of(label_printf(" %s ", title).text),
                  faint);
}

bool grid_is_blank(const struct grid *grid, int x, int y, int width)
{
    for (int at = x; at < x + width; at++) {
        if (!has_cell(grid, at, y) || grid_cell(grid, at, y)->character != ' ' ||
            grid_cell(grid, at, y)->pen.paper != NO_COLOUR)
            return false;
    }
    return true;
}

void grid_add_effects(struct grid *grid, struct box box, uint8_t effects)
{
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            if (has_cell(grid, x, y))
                grid_cell(grid, x, y)->pen.effects |= effects;
        }
    }
}

static bool same_pen(struct pen a, struct pen b)
{
    return a.ink == b.ink && a.paper == b.paper && a.effects == b.effects;
}

/* `plane` is 3 for the ink and 4 for the paper. */
static void write_colour(const struct style *style, int plane, rgb colour, struct buffer *out)
{
    const int number = style_colour_number(style, colour);
    if (number >= 0 && style->colours == DIRECT_COLOURS)
        buffer_printf(out, ";%d8;2;%d;%d;%d", plane, rgb_channel(colour, 16),
                      rgb_channel(colour, 8), rgb_channel(colour, 0));
    else if (number >= 0)
        buffer_printf(out, number < 8 ? ";%d%d" : ";%d8;5;%d", plane, number);
}

static void write_pen(const struct style *style, struct pen pen, struct buffer *out)
{
    buffer_printf(out, "\033[0%s%s%s", pen.effects & BOLD ? ";1" : "",
                  pen.effects & UNDERLINE ? ";4" : "", pen.effects & REVERSE ? ";7" : "");
    write_colour(style, 3, pen.ink, out);
    write_colour(style, 4, pen.paper, out);
    buffer_add_char(out, 'm');
}

static int used_width(const struct grid *grid, int y)
{
    int width = grid->width;
    while (width > 0 && grid_cell(grid, width - 1, y)->character == ' ' &&
           grid_cell(grid, width - 1, y)->pen.paper == NO_COLOUR)
        width--;
    return width;
}

void grid_write(const struct grid *grid, struct buffer *out)
{
    int height = grid->height;
    while (height > 1 && used_width(grid, height - 1) == 0)
        height--;
    for (int y = 0; y < height; y++) {
        struct pen pen = plain_pen;
        for (int x = 0, width = used_width(grid, y); x < width; x++) {
            const struct cell *cell = grid_cell(grid, x, y);
            if (grid->style->colours > 0 && !same_pen(cell->pen, pen))
                write_pen(grid->style, pen = cell->pen, out);
            if (cell->character)
                utf8_add(out, cell->character);
            if (cell->accent)
                utf8_add(out, cell->accent);
        }
        if (!same_pen(pen, plain_pen))
            write_pen(grid->style, plain_pen, out);
        buffer_add_char(out, '\n');
    }
}
