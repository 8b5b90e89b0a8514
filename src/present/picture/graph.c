/* The graph over time as a picture. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "present/caption.h"
#include "present/picture/page.h"

/* Bands are chosen as for a graph of at most this many rows of text. */
enum { MOST_ROWS = 40 };
enum { FIGURE_CELLS = 17, LONGEST_NAME = 44, SHORTEST_NAME = 10 };

static const double legend_row = 1.65; /* font sizes */

struct outline {
    struct point *points;
    size_t count;
    size_t capacity;
};

/* A point in line with the two before it replaces the second, which keeps files small. */
static void add_point(struct outline *outline, struct point point)
{
    if (outline->count >= 2) {
        const struct point a = outline->points[outline->count - 2];
        const struct point b = outline->points[outline->count - 1];
        const bool goes_on = (b.x - a.x) * (point.x - b.x) > 0;
        if (goes_on && fabs(a.y + (b.x - a.x) / (point.x - a.x) * (point.y - a.y) - b.y) < 1e-4)
            outline->count--;
    }
    RESERVE(outline->points, outline->capacity, outline->count + 1);
    outline->points[outline->count++] = point;
}

static double y_of(const struct panel *panel, struct area area, double value)
{
    const double position = axis_position(&panel->axis, value);
    return area.bottom - CLAMP(position, 0, 1) * (area.bottom - area.top);
}

static void begin_layer_tip(const struct page *page, const struct panel *panel,
                            const struct layer *layer)
{
    struct buffer tip = {0};
    const struct names *names = &page->query->run->names;
    buffer_add(&tip,
               layer->name < names->count
                   ? utf8_head(band_name_without_id(names_text(names, layer->name)), LONGEST_TIP)
                   : buffer_str(&layer->label));
    buffer_printf(&tip, ": peak %s, %s %s", format_amount(layer->peak, panel->spec.unit).text,
                  page->query->view->has_cursor ? "at the cursor"
                  : panel->bucket > 0           ? "total"
                                                : "last",
                  format_amount(layer->value, panel->spec.unit).text);
    page_begin_tip(page, buffer_str(&tip));
    buffer_free(&tip);
}

static double stack_height(const struct panel *panel, const struct view *view, size_t top_layer,
                           int x)
{
    double sum = 0;
    for (size_t i = top_layer; i < panel->layer_count; i++) {
        const double height =
            layer_is_stacked(&panel->layers[i]) ? plot_height(panel, view, i, x) : 0;
        sum += height > 0 ? height : 0;
    }
    return sum;
}

/* Each area reaches down to the axis and the next is painted over it, so no seams show. */
static void draw_layer(const struct page *page, const struct plot *plot, const struct panel *panel,
                       size_t index, struct area area)
{
    const struct layer *layer = &panel->layers[index];
    const struct view *view = page->query->view;
    struct outline outline = {0};
    for (int x = 0; x < plot->width; x++) {
        if (isnan(plot_height(panel, view, layer->is_haze ? 0 : index, x)))
            continue;
        const double value = layer->is_line   ? plot_height(panel, view, index, x)
                             : layer->is_haze ? plot_haze_top(panel, index, x)
                                              : stack_height(panel, view, index, x);
        if (outline.count == 0 && !layer->is_line)
            add_point(&outline, (struct point){area.left + x + 0.5, area.bottom});
        add_point(&outline, (struct point){area.left + x + 0.5, y_of(panel, area, value)});
    }

    const rgb colour = theme_colour(page->theme, layer->slot);
    begin_layer_tip(page, panel, layer);
    if (outline.count > 0 && layer->is_line) {
        const struct stroke stroke = {colour, page->font_size / 7, layer->slot == SLOT_OUTLINE};
        page->canvas->ops->line(page->canvas, outline.points, outline.count, stroke);
    } else if (outline.count > 0) {
        add_point(&outline, (struct point){outline.points[outline.count - 1].x, area.bottom});
        page->canvas->ops->fill(page->canvas, outline.points, outline.count, colour);
    }
    page_end_tip(page);
    free(outline.points);
}

/* Where the layer leaves it the most room; among places with room to spare, near the middle. */
static void draw_layer_name(const struct page *page, const struct plot *plot,
                            const struct panel *panel, size_t index, struct area area)
{
    const struct view *view = page->query->view;
    const double size = page->font_size;
    struct buffer name = {0};
    caption_shorten(buffer_str(&panel->layers[index].label), LONGEST_NAME, "…", &name);
    const int width = (int)(page_text_width(page, buffer_str(&name)) + 2 * size);
    struct point best = {0};
    double best_score = size * 1.3;
    for (int left = plot->width - width; left >= 0; left -= (int)size + 1) {
        double top = area.top;
        double bottom = area.bottom;
        for (int x = left; x < left + width && bottom > top; x += 2) {
            top = MAX(top, y_of(panel, area, stack_height(panel, view, index, x)));
            bottom = MIN(bottom, y_of(panel, area, stack_height(panel, view, index + 1, x)));
        }
        const double score =
            MIN(bottom - top, size * 5) - fabs(2.0 * left + width - plot->width) / plot->width;
        if (score > best_score) {
            best_score = score;
            best = (struct point){area.left + left + width / 2.0, (top + bottom) / 2 + size * 0.35};
        }
    }
    const bool is_light = rgb_is_light(theme_colour(page->theme, panel->layers[index].slot));
    if (best.x > 0)
        page_text(page, best, buffer_str(&name),
                  page_font(page, is_light ? 0x1C1C1C : 0xFFFFFF, ANCHOR_MIDDLE), width);
    buffer_free(&name);
}

static void draw_panel(const struct page *page, struct plot *plot, size_t index, struct area area)
{
    struct panel *panel = &plot->panels[index];
    struct buffer caption = {0};
    caption_panel(page->query, plot, index, &caption);
    page_text(page, (struct point){area.left, area.top - page->font_size * 0.8},
              buffer_str(&caption), page_font(page, page->colours.ink, ANCHOR_START),
              area.right - area.left);
    buffer_free(&caption);

    plot_scale(panel, plot, page->query,
               (int)CLAMP((area.bottom - area.top) / (page->font_size * 1.5), 2, 40));
    for (size_t i = 0; i < panel->axis.tick_count; i++) {
        const double y = floor(y_of(panel, area, panel->axis.ticks[i].value)) + 0.5;
        page_line(page, (struct point){area.left, y}, (struct point){area.right, y},
                  (struct stroke){page->colours.rule, 1, false});
        page_text(page,
                  (struct point){area.left - page->font_size * 0.6, y + page->font_size * 0.35},
                  str_of(panel->axis.ticks[i].label.text),
                  page_font(page, page->colours.faint, ANCHOR_END), area.left);
    }
    for (size_t i = panel->layer_count; i-- > 0;) {
        if (panel->layers[i].is_haze)
            draw_layer(page, plot, panel, i, area);
    }
    for (size_t i = 0; i < panel->layer_count; i++) {
        if (!panel->layers[i].is_haze)
            draw_layer(page, plot, panel, i, area);
    }
    for (size_t i = 0; i < panel->band_layer_count && !panel->layers[i].is_line; i++)
        draw_layer_name(page, plot, panel, i, area);
    page_line(page, (struct point){area.left, floor(area.bottom) + 0.5},
              (struct point){area.right, floor(area.bottom) + 0.5},
              (struct stroke){page->colours.faint, 1, false});
}

static void draw_peak(const struct page *page, const struct plot *plot, struct area area)
{
    const struct panel *panel = &plot->panels[0];
    const struct series *series = panel->series;
    const double value = series_value(series, series->peak);
    const bool shows_total = !page->query->view->is_percent && !panel->is_narrowed &&
                             !(panel->is_banded && page->query->view->as_lines);
    if (plot->peak_x < 0 || !shows_total || value > panel->axis.high)
        return;

    const double radius = page->font_size * 0.3;
    const struct point at = {area.left + plot->peak_x + 0.5, y_of(panel, area, value)};
    const struct point diamond[] = {
        {at.x - radius, at.y}, {at.x, at.y - radius}, {at.x + radius, at.y}, {at.x, at.y + radius}};
    page->canvas->ops->fill(page->canvas, diamond, COUNT_OF(diamond), page->colours.ink);
    const struct label text =
        label_printf("peak %s at %s", format_amount(value, panel->spec.unit).text,
                     caption_moment(page->query, series->peak_time).text);
    const double half = page_text_width(page, str_of(text.text)) / 2;
    const double x = CLAMP(at.x, area.left + half, area.right - half);
    const bool hits_caption =
        at.y - 2 * page->font_size < area.top && x - half < (area.left + area.right) / 2;
    page_text(page,
              (struct point){hits_caption ? at.x + half + 2 * radius : x,
                             at.y + page->font_size * (hits_caption ? -0.25 : -0.7)},
              str_of(text.text), page_font(page, page->colours.ink, ANCHOR_MIDDLE),
              area.right - area.left);
}

static void draw_time_axis(const struct page *page, const struct plot *plot, struct area area)
{
    const double size = page->font_size;
    const struct axis axis =
        caption_time_axis(page->query, plot->range, (int)(plot->width / (size * 7)));
    for (size_t i = 0; i < axis.tick_count; i++) {
        const double x = area.left + CLAMP(plot_x(plot, axis.ticks[i].value), 0, plot->width) + 0.5;
        page_line(page, (struct point){x, area.bottom}, (struct point){x, area.bottom + size * 0.4},
                  (struct stroke){page->colours.faint, 1, false});
        page_text(page, (struct point){x, area.bottom + size * 1.5},
                  str_of(axis.ticks[i].label.text),
                  page_font(page, page->colours.faint, ANCHOR_MIDDLE), size * 12);
    }
    page_text(page, (struct point){(area.left + area.right) / 2, area.bottom + size * 3},
              str_of(caption_time_name(page->query, plot->range).text),
              page_font(page, page->colours.ink, ANCHOR_MIDDLE), area.right - area.left);
}

static void draw_markers(const struct page *page, const struct plot *plot, struct area area)
{
    const struct run *run = page->query->run;
    const double size = page->font_size;
    double previous = -INFINITY;
    double text_ends[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < run->marker_count; i++) {
        const struct marker *marker = &run->markers[i];
        const double offset = plot_x(plot, marker->time);
        const double x = area.left + offset + 0.5;
        if (offset < 0 || offset >= plot->width || x - previous < 2)
            continue;
        const struct str text = names_text(&run->labels, marker->text);
        const bool is_short = marker->is_tick || x - previous < size;
        previous = x;
        page_begin_tip(page, text);
        page_line(
            page, (struct point){x, is_short ? area.bottom - size * 0.6 : area.top},
            (struct point){x, area.bottom},
            (struct stroke){is_short ? page->colours.ink : page->colours.faint, 1, !is_short});
        page_end_tip(page);

        const double width = MIN(page_text_width(page, text), size * 16);
        const double start = x + 4 + width <= area.right ? x + 4 : x - 4 - width;
        const size_t row = start > text_ends[0] ? 0 : 1;
        if (!is_short && start > text_ends[row] && !str_is(text, "peak")) {
            page_text(page, (struct point){start, area.top + size * (1.1 + 1.3 * (double)row)},
                      text, page_font(page, page->colours.ink, ANCHOR_START), width);
            text_ends[row] = start + width + size;
        }
    }
}

/* A picture has no cursor, so a share is one of the whole area that is drawn. */
static struct label area_share(const struct plot *plot, const struct panel *panel,
                               const struct layer *layer)
{
    double part = 0;
    double whole = 0;
    for (int x = 0; x < plot->width; x++) {
        if (isnan(layer->values[x]))
            continue;
        part += layer->values[x];
        for (size_t i = 0; i < panel->band_layer_count; i++)
            whole += panel->layers[i].values[x];
    }
    return format_share(part, whole);
}

/* The row's top is the text's baseline. Returns that of the next row. */
static double draw_entry(const struct page *page, const struct plot *plot,
                         const struct panel *panel, const struct layer *layer, struct area row)
{
    const double size = page->font_size;
    const double cell = size * glyph_advance;
    const double middle = row.top - size * 0.35;
    const double half = layer->is_line ? size * 0.12 : size * 0.45;
    begin_layer_tip(page, panel, layer);
    page_rectangle(page,
                   (struct area){row.left, middle - half, row.left + size * 0.9, middle + half},
                   theme_colour(page->theme, layer->slot));

    struct buffer name = {0};
    const double left = row.left + size * 1.4;
    caption_shorten(buffer_str(&layer->label),
                    MAX((int)((row.right - left) / cell) - FIGURE_CELLS, 3), "…", &name);
    page_text(page, (struct point){left, row.top}, buffer_str(&name),
              page_font(page, page->colours.ink, ANCHOR_START), row.right - left);
    buffer_free(&name);
    page_text(page, (struct point){row.right - 6 * cell, row.top},
              str_of(format_amount(layer->peak, panel->spec.unit).text),
              page_font(page, page->colours.ink, ANCHOR_END), 12 * cell);
    if (panel->is_banded && !layer->is_context)
        page_text(page, (struct point){row.right, row.top},
                  str_of(area_share(plot, panel, layer).text),
                  page_font(page, page->colours.faint, ANCHOR_END), 6 * cell);
    page_end_tip(page);
    return row.top + size * legend_row;
}

static void draw_legend(const struct page *page, const struct plot *plot, struct area area)
{
    const double cell = page->font_size * glyph_advance;
    double y = area.top - page->font_size * 0.8;
    double spare =
        area.bottom - area.top - (double)plot_layer_count(plot) * page->font_size * legend_row;
    page_text(page, (struct point){area.right - 6 * cell, y}, STR("peak"),
              page_font(page, page->colours.faint, ANCHOR_END), 6 * cell);
    if (plot->panels[0].is_banded)
        page_text(page, (struct point){area.right, y}, STR("area"),
                  page_font(page, page->colours.faint, ANCHOR_END), 6 * cell);
    y += page->font_size * legend_row;
    for (size_t p = 0; p < plot->panel_count; p++) {
        for (size_t i = 0; i < plot->panels[p].layer_count && y <= area.bottom; i++) {
            const struct layer *layer = &plot->panels[p].layers[i];
            y = draw_entry(page, plot, &plot->panels[p], layer,
                           (struct area){area.left, y, area.right, y});
            if (!layer->suspect || (spare -= page->font_size * 1.3) < 0)
                continue;
            const struct label text =
                label_printf("▲ %s", caption_suspect(page->query, layer->suspect).text);
            const struct point at = {area.left + page->font_size * 1.4, y - page->font_size * 0.35};
            page_text(page, at, str_of(text.text),
                      page_font(page,
                                layer->suspect_role == ROLE_ALARM ? page->colours.alarm
                                                                  : page->colours.faint,
                                ANCHOR_START),
                      area.right - at.x);
            y += page->font_size * 1.3;
        }
    }
}

static double legend_pixels(const struct page *page, const struct plot *plot)
{
    int longest = SHORTEST_NAME;
    for (size_t i = 0; i < plot->panels[0].layer_count; i++) {
        const struct suspect *suspect = plot->panels[0].layers[i].suspect;
        if (suspect)
            longest = MAX(longest, (int)strlen(caption_suspect(page->query, suspect).text) + 3 -
                                       FIGURE_CELLS);
    }
    for (size_t p = 0; p < plot->panel_count; p++) {
        for (size_t i = 0; i < plot->panels[p].layer_count; i++)
            longest = MAX(longest,
                          utf8_width(buffer_str(&plot->panels[p].layers[i].label), LONGEST_NAME));
    }
    return page->font_size * (1.5 + glyph_advance * (MIN(longest, LONGEST_NAME) + FIGURE_CELLS));
}

static void draw(const struct page *page, struct area area)
{
    const double size = page->font_size;
    struct plot plot;
    area.top += size * 2;
    const double height = MAX(area.bottom - area.top, 1);
    plot_choose(&plot, page->query,
                (struct plot_limits){(size_t)MAX(height / (size * legend_row) - 1, 2),
                                     (size_t)MAX(height / (size * 7), 1),
                                     (int)CLAMP(height / (size * 1.5), 1, MOST_ROWS),
                                     theme_palette(page->theme)});

    const double legend_width = MIN(legend_pixels(page, &plot), (area.right - area.left) * 0.38);
    struct area all = {floor(area.left + size * 5.6), area.top,
                       floor(area.right - legend_width - size * 2), area.bottom - size * 3.2};
    all.right = MAX(all.right, all.left + 2);
    all.bottom = MAX(all.bottom, all.top + 2);
    plot_sample(&plot, page->query, (int)(all.right - all.left));

    const double gap = size * 3;
    const double step = (all.bottom - all.top + gap) / (double)plot.panel_count;
    for (size_t i = 0; i < plot.panel_count; i++) {
        const struct area box = {all.left, all.top + step * (double)i, all.right,
                                 all.top + step * (double)(i + 1) - gap};
        draw_panel(page, &plot, i, box);
        if (i == 0)
            draw_peak(page, &plot, box);
    }
    draw_markers(page, &plot, all);
    draw_time_axis(page, &plot, all);
    draw_legend(page, &plot,
                (struct area){area.right - legend_width, area.top, area.right, area.bottom});
    plot_free(&plot);
}

const struct picture_body graph_picture = {draw, NULL};
