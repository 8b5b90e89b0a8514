#include "cells/legend.h"

#include <math.h>

#include "base/utf8.h"
#include "cells/areas.h"
#include "query/caption.h"

enum {
    SWATCH_WIDTH = 2,
    AMOUNT_WIDTH = 9,
    RATE_WIDTH = 11,
    SHARE_WIDTH = 5,
    COUNT_WIDTH = 8,
    SUSPECT_WIDTH = 36,
    GUTTER = 2,
    FEWEST_IN_COLUMN = 4,
    SHORTEST_NAME = 12,
    LONGEST_NAME = 44,
};

/* The widths of an entry's parts; zero for those that do not fit. */
struct entry_layout {
    int name;
    int value;
    int count;
    int share;
    int peak;
    int suspect;
};

static const struct layer *layer_at(const struct plot *plot, size_t index,
                                    const struct panel **panel)
{
    for (*panel = plot->panels; index >= (*panel)->layer_count; ++*panel)
        index -= (*panel)->layer_count;
    return &(*panel)->layers[index];
}

static struct entry_layout wanted_layout(const struct plot *plot)
{
    struct entry_layout layout = {.name = 6, .value = AMOUNT_WIDTH, .peak = AMOUNT_WIDTH};
    for (size_t i = 0; i < plot_layer_count(plot); i++) {
        const struct panel *panel;
        const struct layer *layer = layer_at(plot, i, &panel);
        layout.name = MAX(layout.name, utf8_width(buffer_str(&layer->label), LONGEST_NAME * 4) +
                                           (layer->suspect ? 2 : 0));
        if (panel->spec.unit == UNIT_BYTES_PER_SECOND)
            layout.value = layout.peak = RATE_WIDTH;
        layout.share = MAX(layout.share, panel->is_banded ? SHARE_WIDTH : 0);
        layout.count =
            MAX(layout.count, panel->is_banded && panel->spec.counts_in ? COUNT_WIDTH : 0);
        layout.suspect = MAX(layout.suspect, layer->suspect ? SUSPECT_WIDTH : 0);
    }
    return layout;
}

static int figures_width(struct entry_layout layout)
{
    return SWATCH_WIDTH + layout.value + layout.count + layout.share + layout.peak + layout.suspect;
}

int legend_width(const struct plot *plot)
{
    struct entry_layout layout = wanted_layout(plot);
    layout.suspect = 0;
    return figures_width(layout) + CLAMP(layout.name, 16, LONGEST_NAME);
}

int legend_columns(const struct plot *plot, int width, int rows)
{
    struct entry_layout layout = wanted_layout(plot);
    layout.suspect = 0;
    const int needed = ((int)plot_layer_count(plot) + rows - 1) / MAX(rows, 1);
    /* Names are cut to fit more entries only as long as they stay recognisable. */
    const int name = MIN(layout.name, MAX(SHORTEST_NAME, MIN(layout.name * 3 / 5, 20)));
    const int tight = MIN((width + GUTTER) / (figures_width(layout) + name + GUTTER), needed);
    /* Where whole names fit side by side, the graph gets the rows that this saves. */
    const int roomy = MIN((width + GUTTER) / (figures_width(layout) + layout.name + GUTTER),
                          (int)plot_layer_count(plot) / FEWEST_IN_COLUMN);
    return MAX(MAX(tight, roomy), 1);
}

static struct entry_layout fitted_layout(const struct plot *plot, int width)
{
    struct entry_layout layout = wanted_layout(plot);
    if (width - figures_width(layout) < MIN(layout.name, 22))
        layout.suspect = 0;
    if (layout.count > 0 && width - figures_width(layout) < MIN(layout.name, 22))
        layout.peak = 0;
    int *const optional[] = {&layout.count, &layout.peak, &layout.share};
    for (size_t i = 0;
         i < COUNT_OF(optional) && width - figures_width(layout) < MIN(layout.name, SHORTEST_NAME);
         i++)
        *optional[i] = 0;
    layout.name = MIN(width - figures_width(layout), MAX(layout.name + 1, 16));
    /* Room to spare goes between the figures. */
    for (size_t i = COUNT_OF(optional); i-- > 0 && width > figures_width(layout) + layout.name;)
        *optional[i] += *optional[i] > 0;
    return layout;
}

static void draw_figures(struct grid *grid, int x, int y, struct entry_layout layout,
                         const struct label texts[4], enum role role)
{
    const int widths[] = {layout.value, layout.count, layout.share, layout.peak};
    x += SWATCH_WIDTH + layout.name;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        x += widths[i];
        if (widths[i] > 0)
            grid_text_right(grid, x, y, str_of(texts[i].text),
                            style_pen(grid->style, i == 0 ? role : ROLE_FAINT));
    }
}

static void draw_heading(struct grid *grid, int x, int y, struct entry_layout layout,
                         const struct query *query, const struct plot *plot)
{
    const struct view *view = query->view;
    struct label texts[] = {{"now"}, {"count"}, {"%"}, {"peak"}};
    if (view->has_cursor)
        texts[0] =
            label_printf("at %s", format_time(view->cursor, query->run->spec.time_unit).text);
    else if (plot->panels[0].bucket > 0)
        texts[0] = label_printf("total");
    else if (!query->subject.is_live)
        texts[0] = label_printf("last");
    draw_figures(grid, x, y, layout, texts, view->has_cursor ? ROLE_ACCENT : ROLE_FAINT);
}

static void draw_entry(struct grid *grid, struct box box, struct entry_layout layout,
                       struct query *query, const struct panel *panel, const struct layer *layer)
{
    const struct style *style = grid->style;
    draw_swatch(grid, box.x, box.y, layer->slot, layer->is_line);
    struct buffer name = {0};
    const int flag_width = layer->suspect ? 2 : 0;
    caption_shorten(buffer_str(&layer->label), layout.name - flag_width,
                    style_text(style, "…", "~"), &name);
    const enum role role = layer->is_selected         ? ROLE_STRONG
                           : layer->name == REST_NAME ? ROLE_FAINT
                                                      : ROLE_PLAIN;
    const int x = grid_text(grid, box.x + SWATCH_WIDTH, box.y, layout.name, buffer_str(&name),
                            style_pen(style, role));
    if (layer->suspect)
        grid_say(grid, x + 1, box.y, style_text(style, "▲", "!"), layer->suspect_role);
    buffer_free(&name);

    const bool is_part = panel->is_banded && !layer->is_context;
    const struct label texts[] = {
        format_amount(layer->value, panel->spec.unit),
        isnan(layer->count) ? label_printf("%s", "") : format_amount(layer->count, UNIT_COUNT),
        is_part ? format_share(layer->value, panel->total) : label_printf("%s", ""),
        label_printf("%s%s", layer->is_approximate ? "~" : "",
                     format_amount(layer->peak, panel->spec.unit).text),
    };
    draw_figures(grid, box.x, box.y, layout, texts, ROLE_PLAIN);
    const int end = box.x + layout.name + figures_width(layout) - layout.suspect;
    if (layer->suspect && layout.suspect > 0)
        grid_text(grid, end + GUTTER, box.y, box.x + box.width - end - GUTTER,
                  str_of(caption_suspect(query, layer->suspect).text),
                  style_pen(style, layer->suspect_role));
}

/* A list that is too long keeps the focus in sight. */
static size_t first_listed(const struct plot *plot, name_id focus, size_t room)
{
    for (size_t i = room; i < plot_layer_count(plot); i++) {
        const struct panel *panel;
        if (focus != NO_NAME && layer_at(plot, i, &panel)->name == focus)
            return i + 1 - room;
    }
    return 0;
}

void draw_legend(struct grid *grid, struct query *query, const struct plot *plot,
                 struct legend legend)
{
    const struct box box = legend.box;
    const int columns = legend.columns;
    const size_t count = plot_layer_count(plot);
    const int width = (box.width + GUTTER) / columns - GUTTER;
    const struct entry_layout layout = fitted_layout(plot, width);
    const int heading_rows = box.height > 3 || (size_t)(box.height - 1) * (size_t)columns >= count;
    const int rows = box.height - heading_rows;
    const size_t first = first_listed(plot, legend.focus, (size_t)rows * (size_t)columns);
    int spare_rows = columns == 1 ? rows - (int)count : 0;

    struct box entry = {box.x, box.y + heading_rows, width, 1};
    for (size_t i = 0; i < count; i++) {
        const struct panel *panel;
        const struct layer *layer = layer_at(plot, i, &panel);
        if (entry.y >= box.y + box.height)
            entry = (struct box){entry.x + width + GUTTER, box.y + heading_rows, width, 1};
        const bool is_listed = i >= first && entry.x + width <= box.x + box.width;
        if (layer->name != NO_NAME)
            targets_add(legend.targets, is_listed ? entry : (struct box){0}, layer->name);
        if (!is_listed)
            continue;
        if (heading_rows > 0 && entry.y == box.y + 1)
            draw_heading(grid, entry.x, box.y, layout, query, plot);
        draw_entry(grid, entry, layout, query, panel, layer);
        if (layer->name != NO_NAME && layer->name == legend.focus)
            grid_add_effects(
                grid, (struct box){entry.x + SWATCH_WIDTH, entry.y, layout.name + layout.value, 1},
                REVERSE);
        entry.y++;
        if (layer->suspect && layout.suspect == 0 && spare_rows-- > 0)
            grid_text(grid, entry.x + SWATCH_WIDTH + 2, entry.y++, width - SWATCH_WIDTH - 2,
                      str_of(caption_suspect(query, layer->suspect).text),
                      style_pen(grid->style, layer->suspect_role));
    }
}
