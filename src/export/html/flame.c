/* The flame graph, as boxes that the style places. */
#include <math.h>

#include "base/utf8.h"
#include "export/html/sections.h"
#include "present/caption.h"
#include "present/flame_key.h"
#include "query/side_query.h"

enum { FLAME_BYTES = 400 * KIB, BYTES_PER_BOX = 190 /* besides its name */, MOST_ROWS = 200 };
enum { OTHER_FLAMES = 2, OTHER_FLAME_BYTES = 100 * KIB };
enum { WHOLE_CELLS = 150, SHORT_CELLS = 28, NAME_CELLS = 240 };

/* Narrower frames are gathered into blocks. As parts of the whole width, with room and without. */
static const double finest = 5e-5;
static const double coarsest = 0.002;
/* A narrower box has no gap beside it. flame.js has this too. */
static const double thin = 0.002;

static bool fits(const struct flame *flame, size_t room)
{
    size_t bytes = 0;
    for (size_t i = 0; i < flame->count && flame->boxes[i].row < MOST_ROWS; i++)
        bytes += BYTES_PER_BOX +
                 MIN(tree_name(flame->tree, flame->boxes[i].node).length, (size_t)NAME_CELLS);
    return bytes <= room;
}

/* With as much detail as there is room for. */
static struct flame lay_out(struct query *query, size_t room)
{
    static const struct frame_path no_zoom;
    double narrowest = finest;
    struct flame flame = flame_lay_out(query, query_flame(query), &no_zoom, narrowest);
    while (narrowest < coarsest && !fits(&flame, room)) {
        narrowest *= 2;
        flame_free(&flame);
        flame = flame_lay_out(query, query_flame(query), &no_zoom, narrowest);
    }
    return flame;
}

/* Its title is its name and, on a second line, its figures. */
static void write_box(struct html *html, const struct flame *flame, const struct flame_key *key,
                      const struct flame_box *box)
{
    const double size = box->right - box->left;
    const rgb colour = flame_colour(flame, key, box);
    struct buffer figures = {0};
    struct flame_label label = {0};
    flame_label(flame, box, NAME_CELLS, "…", &label);
    if (box->small_count > 0)
        buffer_printf(&figures, "total %s", tree_amount(flame->tree, box->total).text);
    else
        flame_describe(flame, box->node, &figures);
    html_write(html,
               "<i style=\"margin-left:%.7f%%;width:%.7f%%;grid-row:%zu;background-color:%s\"",
               100 * box->left, 100 * size, box->row + 1, html_colour(colour).text);
    html_write(html, " class=\"%s %s\" title=\"%.*s\n%.*s\" data-amount=\"%s\"",
               size < thin ? "thin" : "", rgb_is_light(colour) ? "" : "dark",
               STR_ARG(buffer_str(&label.name)), STR_ARG(buffer_str(&figures)), label.amount.text);
    if (utf8_width(buffer_str(&label.name), SHORT_CELLS) > SHORT_CELLS) {
        buffer_truncate(&label.name, 0);
        caption_shorten(tree_name(flame->tree, box->node), SHORT_CELLS, "…", &label.name);
        html_write(html, " data-short=\"%.*s\"", STR_ARG(buffer_str(&label.name)));
    }

    flame_label(flame, box, (int)(size * WHOLE_CELLS), "…", &label);
    html_write(html, ">%.*s</i>\n", STR_ARG(buffer_str(&label.name)));
    buffer_free(&label.name);
    buffer_free(&figures);
}

static void write_key(struct html *html, const struct flame_key *key)
{
    if (key->count == 0)
        return;
    html_write(html, "<ul class=\"key\"><li class=\"faint\">%s</li>", key->title);
    for (size_t i = 0; i < key->count; i++)
        html_write(html, "<li style=\"--colour:%s\">%.*s</li>",
                   html_colour(key->entries[i].colour).text,
                   STR_ARG(utf8_head(key->entries[i].name, 2 * KEY_NAME_CELLS)));
    html_write(html, "</ul>\n");
}

static void write_flame(struct html *html, struct query *query, size_t room)
{
    struct flame flame = lay_out(query, room);
    const struct flame_key key = flame_key_of(&flame, html->theme, MOST_ROWS, 2 * WHOLE_CELLS);
    struct buffer caption = {0};
    caption_flame(query, &caption);
    html_write(html, "<figure class=\"flame\"><figcaption><span>%.*s</span></figcaption>\n",
               STR_ARG(buffer_str(&caption)));
    buffer_free(&caption);
    write_key(html, &key);

    html_write(html,
               "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"Flame graph\">\n");
    html_allow(html, room + room / 4);
    size_t written = 0;
    for (; written < flame.count && flame.boxes[written].row < MOST_ROWS && html_has_room(html);
         written++)
        write_box(html, &flame, &key, &flame.boxes[written]);
    html_write(html, "</div>\n");
    if (written < flame.count)
        html_write(html, "<p class=\"faint\">This page leaves out %s.</p>\n",
                   format_plural(flame.rows - flame.boxes[written].row, "deeper level").text);
    html_write(html, "</figure>\n");
    flame_free(&flame);
}

/* A call profile's other costs, such as allocation beside time, follow with less detail. */
void html_write_flame(struct html *html)
{
    const struct run *run = html->query->run;
    size_t others = query_is_tree(html->query) ? OTHER_FLAMES : 0;
    write_flame(html, html->query, FLAME_BYTES);
    for (size_t i = 0; i < run->column_count && others > 0; i++) {
        const struct column *column = run->columns[i];
        if (i == html->query->columns[0] || !column_is_tree(column) || column->spec.hidden)
            continue;
        struct side_query side;
        side_query_begin(&side, html->query, i);
        if (query_tree_size(&side.query).total.digits > 0) {
            write_flame(html, &side.query, OTHER_FLAME_BYTES);
            others--;
        }
        side_query_end(&side);
    }
}
