#include "ui/overlays.h"

#include "present/band_notes.h"
#include "present/cells/detail.h"
#include "present/remarks.h"
#include "ui/help.h"

enum { LONGEST_LINE = 120, TALLEST_CURVE = 16 };

static const char scrolling_keys[] = "Up/Down scroll; any other key closes";

/* It covers the screen. Returns what is inside it. */
static struct grid draw_border(struct grid *grid, const char *title)
{
    grid_fill(grid, grid_box(grid), ' ', style_pen(grid->style, ROLE_PLAIN));
    grid_rule(grid, grid_box(grid), "");
    grid_say(grid, 2, 0, label_printf(" %s ", title).text, ROLE_STRONG);
    return grid_window(grid, (struct box){0, 1, grid->width, grid->height - 2});
}

static void draw_keys(struct grid *grid, const char *keys)
{
    grid_say(grid, 1, grid->height - 1, keys, ROLE_FAINT);
}

static void draw_help_page(struct viewer *viewer, struct grid *grid)
{
    struct grid inside = draw_border(grid, label_printf("Help: %s", viewer->pane->ops->title).text);
    draw_keys(grid, !draw_help(viewer, &inside, &viewer->dialog_row) ? scrolling_keys
                    : grid->width < 76                               ? "Any key closes."
                    : viewer->pane->ops == &graph_pane
                        ? "The mouse picks, drags a range of time, and zooms. Any key closes."
                        : "The mouse picks and scrolls. Any key closes.");
}

/* The band that has the focus, or else the one that the dashboard tells of; or NO_NAME. */
static name_id band_to_tell_of(struct viewer *viewer)
{
    struct query *query = &viewer->query;
    const struct pane *pane = viewer->pane;
    if (!query_has_data(query) || (pane->ops != &graph_pane && pane->ops != &band_table_pane))
        return NO_NAME;
    return pane_focus_name(pane, query).length > 0          ? pane->focus
           : query_has_bands(query) || query_is_tree(query) ? band_worth_noting(query)
                                                            : NO_NAME;
}

static struct words gather_notes(struct viewer *viewer, bool has_band)
{
    struct query *query = &viewer->query;
    struct words paragraphs = {0};
    const struct str name = pane_focus_name(viewer->pane, query);
    if (viewer->pane->ops->describe)
        viewer->pane->ops->describe(viewer->pane, query, &paragraphs);
    else if (!has_band && name.length > 0)
        words_add(&paragraphs, name);

    struct remarks remarks;
    remarks_gather(&remarks, query);
    for (size_t i = 0; i < remarks.count; i++) {
        /* Under one band, another's leak would be taken for its own. */
        if (has_band && remarks.items[i].is_of_leaks)
            continue;
        if (paragraphs.count > 0)
            words_add(&paragraphs, STR(""));
        words_add(&paragraphs, str_of(remarks.items[i].text));
    }
    if (paragraphs.count == 0 && !has_band)
        words_add(&paragraphs, STR("There is nothing more to say about this run."));
    remarks_free(&remarks);
    return paragraphs;
}

/* All of it is drawn on a sheet of its own, of which a part is shown. */
static void draw_details(struct viewer *viewer, struct grid *grid)
{
    struct query *query = &viewer->query;
    struct grid inside = draw_border(grid, "Details");
    const name_id band = band_to_tell_of(viewer);
    struct words paragraphs = gather_notes(viewer, band != NO_NAME);
    struct box text = {0, 0, CLAMP(grid->width - 2, 1, LONGEST_LINE), 0};
    for (size_t i = 0; i < paragraphs.count; i++)
        text.height +=
            MAX(grid_paragraph(NULL, text, str_of(paragraphs.items[i]), (struct pen){0}), 1);
    const int rule_rows = band != NO_NAME && paragraphs.count > 0;
    if (band != NO_NAME) {
        text.y = detail_text_rows(grid->style, query, band, text.width);
        text.y += CLAMP(inside.height - text.y - text.height - rule_rows, LOWEST_WHOLE_DETAIL,
                        TALLEST_CURVE);
    }

    struct grid sheet = grid_new(text.width, text.y + rule_rows + text.height, grid->style);
    struct grid detail = grid_window(&sheet, (struct box){0, 0, text.width, text.y});
    if (band != NO_NAME)
        draw_detail(&detail, query, band);
    if (rule_rows > 0)
        grid_rule(&sheet, (struct box){0, text.y++, text.width, 1}, "the run");
    for (size_t i = 0; i < paragraphs.count; i++)
        text.y += MAX(grid_paragraph(&sheet, text, str_of(paragraphs.items[i]),
                                     style_pen(grid->style, ROLE_PLAIN)),
                      1);

    viewer->dialog_row = MIN(viewer->dialog_row, (size_t)MAX(sheet.height - inside.height, 0));
    for (int y = 0; y < MIN(inside.height, sheet.height) && grid->width > 2; y++)
        memcpy(grid_cell(&inside, 1, y), grid_cell(&sheet, 0, y + (int)viewer->dialog_row),
               (size_t)sheet.width * sizeof *sheet.cells);
    draw_keys(grid, sheet.height > inside.height ? scrolling_keys : "Any key closes.");
    grid_free(&sheet);
    words_free(&paragraphs);
}

static void draw_columns(struct viewer *viewer, struct grid *grid)
{
    const struct query *query = &viewer->query;
    struct grid inside = draw_border(grid, "Columns");
    draw_keys(grid, "Space picks; Enter closes");
    int y = 0;
    for (size_t i = viewer->dialog_row - MIN(viewer->dialog_row, (size_t)inside.height - 1);
         i < query->run->column_count && y < inside.height; i++) {
        const struct column_spec *spec = &query->run->columns[i]->spec;
        bool is_chosen = false;
        for (size_t j = 0; j < query->column_count; j++)
            is_chosen = is_chosen || query->columns[j] == i;
        if (spec->hidden)
            continue;
        int x = grid_say(&inside, 2, y, is_chosen ? "[x] " : "[ ] ",
                         is_chosen ? ROLE_ACCENT : ROLE_FAINT);
        x = grid_say(&inside, x, y, spec->name, i == viewer->dialog_row ? ROLE_FOCUS : ROLE_PLAIN);
        grid_say(&inside, MAX(x + 2, 22), y++,
                 run_column_has_data(query->run, i) ? unit_name(spec->unit) : "no data",
                 ROLE_FAINT);
    }
}

void overlay_draw(struct viewer *viewer, struct grid *grid)
{
    if (grid->height < 3)
        return;
    if (viewer->dialog == DIALOG_HELP)
        draw_help_page(viewer, grid);
    else if (viewer->dialog == DIALOG_DETAILS)
        draw_details(viewer, grid);
    else if (viewer->dialog == DIALOG_COLUMNS)
        draw_columns(viewer, grid);
}
