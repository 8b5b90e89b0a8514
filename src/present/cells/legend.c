#include "present/cells/legend.h"

#include "base/utf8.h"
#include "present/caption.h"
#include "present/cells/lines.h"

enum {
    SWATCH_WIDTH = 2,
    AMOUNT_WIDTH = 9,
    PER_SECOND_WIDTH = 11,
    SHARE_WIDTH = 5,
    RATE_WIDTH = 13,
    GUTTER = 2,
    SHORTEST_NAME = 12,
    READABLE_NAME = 20,
    LONGEST_NAME = 60,
};

/* In the order in which they stand. */
enum figure_column { LEAD, SHARE, SECOND, RATE, FIGURE_COLUMNS };

struct entry_layout {
    int name;
    int widths[FIGURE_COLUMNS]; /* zero for those that do not fit */
    bool leads_with_peak;
};

static const struct layer *layer_at(const struct plot *plot, size_t index,
                                    const struct panel **panel)
{
    for (*panel = plot->panels; index >= (*panel)->layer_count; ++*panel)
        index -= (*panel)->layer_count;
    return &(*panel)->layers[index];
}

static int figures_width(const struct entry_layout *layout)
{
    int width = SWATCH_WIDTH;
    for (size_t i = 0; i < FIGURE_COLUMNS; i++)
        width += layout->widths[i];
    return width;
}

static struct entry_layout wanted_layout(const struct query *query, const struct plot *plot)
{
    /* The last sample of a run that is over is often only what was left at its exit. */
    struct entry_layout layout = {
        .name = 6,
        .widths = {[LEAD] = AMOUNT_WIDTH, [SECOND] = AMOUNT_WIDTH},
        .leads_with_peak =
            !query->subject.is_live && !query->view->has_cursor && plot->panels[0].bucket == 0,
    };
    for (size_t i = 0; i < plot_layer_count(plot); i++) {
        const struct panel *panel;
        const struct layer *layer = layer_at(plot, i, &panel);
        layout.name = MAX(layout.name, utf8_width(buffer_str(&layer->label), LONGEST_NAME));
        if (panel->spec.unit == UNIT_BYTES_PER_SECOND)
            layout.widths[LEAD] = layout.widths[SECOND] = PER_SECOND_WIDTH;
        if (panel->is_banded && !layout.leads_with_peak)
            layout.widths[SHARE] = SHARE_WIDTH;
        if (layer->suspect)
            layout.widths[RATE] = RATE_WIDTH;
    }
    return layout;
}

static struct entry_layout fitted_layout(const struct query *query, const struct plot *plot,
                                         int width)
{
    static const struct {
        enum figure_column column;
        int to_keep; /* cells of the name */
    } sacrifices[] = {
        {SECOND, LONGEST_NAME}, {SHARE, READABLE_NAME + 4}, {RATE, READABLE_NAME - 3}};
    struct entry_layout layout = wanted_layout(query, plot);
    const bool has_suspects = layout.widths[RATE] > 0;
    for (size_t i = 0; i < COUNT_OF(sacrifices); i++) {
        if (width - figures_width(&layout) < MIN(layout.name, sacrifices[i].to_keep))
            layout.widths[sacrifices[i].column] = 0;
    }
    const int flag = has_suspects && layout.widths[RATE] == 0 ? 2 : 0;
    /* Room to spare goes between the figures, and then to the name. */
    for (size_t i = FIGURE_COLUMNS; i-- > 0 && width > figures_width(&layout) + layout.name + flag;)
        layout.widths[i] += layout.widths[i] > 0;
    layout.name = MIN(width - figures_width(&layout), MAX(layout.name + flag, 2 * SHORTEST_NAME));
    return layout;
}

static void draw_figures(struct grid *grid, int x, int y, const struct entry_layout *layout,
                         const struct label texts[FIGURE_COLUMNS],
                         const enum role roles[FIGURE_COLUMNS])
{
    x += SWATCH_WIDTH + layout->name;
    for (size_t i = 0; i < FIGURE_COLUMNS; i++) {
        x += layout->widths[i];
        if (layout->widths[i] > 0)
            grid_text_right(grid, x, y, str_of(texts[i].text), style_pen(grid->style, roles[i]));
    }
}

static void draw_heading(struct grid *grid, int x, int y, const struct entry_layout *layout,
                         const struct query *query, const struct plot *plot)
{
    const struct view *view = query->view;
    const struct label texts[FIGURE_COLUMNS] = {
        [LEAD] = view->has_cursor ? label_printf("at %s", caption_moment(query, view->cursor).text)
                                  : label_printf("%s", layout->leads_with_peak      ? "peak"
                                                       : plot->panels[0].bucket > 0 ? "total"
                                                                                    : "now"),
        [SHARE] = {"%"},
        [SECOND] = label_printf("%s", layout->leads_with_peak ? "last" : "peak"),
        [RATE] = label_printf("%s", caption_rate_name(query)),
    };
    const enum role roles[] = {view->has_cursor ? ROLE_ACCENT : ROLE_FAINT, ROLE_FAINT, ROLE_FAINT,
                               ROLE_FAINT};
    draw_figures(grid, x, y, layout, texts, roles);
}

static void draw_entry(struct grid *grid, struct box box, const struct entry_layout *layout,
                       struct query *query, const struct panel *panel, const struct layer *layer)
{
    const struct style *style = grid->style;
    const char *flag = style_text(style, "▲", "!");
    const bool flags_name = layer->suspect && layout->widths[RATE] == 0;
    const enum role role = layer->is_selected                           ? ROLE_STRONG
                           : layer->name == REST_NAME || layer->is_haze ? ROLE_FAINT
                                                                        : ROLE_PLAIN;
    struct buffer name = {0};
    draw_swatch(grid, box.x, box.y, layer->slot, layer->is_line);
    caption_shorten(buffer_str(&layer->label), layout->name - (flags_name ? 2 : 0),
                    style_text(style, "…", "~"), &name);
    const int x = grid_text(grid, box.x + SWATCH_WIDTH, box.y, layout->name, buffer_str(&name),
                            style_pen(style, role));
    if (flags_name)
        grid_say(grid, x + 1, box.y, flag, layer->suspect_role);
    buffer_free(&name);

    const bool peak_leads = layout->leads_with_peak && panel->bucket == 0;
    struct label texts[FIGURE_COLUMNS] = {{""}};
    texts[peak_leads ? SECOND : LEAD] =
        format_estimate(layer->value, panel->spec.unit, layer->is_value_estimated);
    texts[peak_leads ? LEAD : SECOND] =
        format_estimate(layer->peak, panel->spec.unit, layer->is_approximate);
    if (panel->is_banded && !layer->is_context)
        texts[SHARE] = format_share(layer->value, panel->total);
    if (layer->suspect)
        texts[RATE] =
            label_printf("%s %s", flag, caption_rate(query, layer->suspect).text + strlen("+"));
    const enum role roles[] = {ROLE_PLAIN, ROLE_FAINT, ROLE_FAINT, layer->suspect_role};
    draw_figures(grid, box.x, box.y, layout, texts, roles);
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
    const size_t columns = (size_t)legend.columns;
    const size_t count = plot_layer_count(plot);
    const int width = (box.width + GUTTER) / legend.columns - GUTTER;
    const struct entry_layout layout = fitted_layout(query, plot, width);
    const int heading_rows = box.height > 3 || (size_t)(box.height - 1) * columns >= count;
    const size_t first =
        first_listed(plot, legend.focus, (size_t)(box.height - heading_rows) * columns);

    struct box entry = {box.x, box.y + heading_rows, width, 1};
    for (size_t i = 0; i < count; i++) {
        const struct panel *panel;
        const struct layer *layer = layer_at(plot, i, &panel);
        if (entry.y >= box.y + box.height)
            entry = (struct box){entry.x + width + GUTTER, box.y + heading_rows, width, 1};
        const bool is_listed = i >= first && entry.x + width <= box.x + box.width;
        if (layer->name != NO_NAME)
            hit_boxes_add(legend.hit_boxes, is_listed ? entry : (struct box){0}, layer->name);
        if (!is_listed)
            continue;
        if (heading_rows > 0 && entry.y == box.y + 1)
            draw_heading(grid, entry.x, box.y, &layout, query, plot);
        draw_entry(grid, entry, &layout, query, panel, layer);
        if (layer->name != NO_NAME && layer->name == legend.focus)
            grid_add_effects(
                grid,
                (struct box){entry.x + SWATCH_WIDTH, entry.y, layout.name + layout.widths[LEAD], 1},
                REVERSE);
        entry.y++;
    }
}
