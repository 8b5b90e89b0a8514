/* The findings in full, under the graph where there is room. */
#include "panes/findings.h"

#include <limits.h>
#include <stdlib.h>

#include "present/cells/dashboard.h"
#include "present/finding_text.h"

enum { INDENT = 4, LONGEST_LINE = 110, SHORTEST_GRAPH = 10, MESSAGE_ROWS = 3 };

struct findings_state {
    size_t focus;    /* among the findings */
    name_id band;    /* of that finding, by which it is followed when their order changes */
    bool knows_band; /* it is not so before the focus has been drawn */
    int hidden_rows; /* of the focused finding, below the pane's edge */
    int rows_into;   /* how far a finding that is taller than the pane has been scrolled */
};

static enum role role_of_part(enum finding_part part, const struct finding *finding)
{
    static const enum role roles[FINDING_PARTS] = {
        [PART_BANDS] = ROLE_FAINT,
        [PART_PLACE] = ROLE_ACCENT,
        [PART_QUOTE] = ROLE_STRONG,
        [PART_NEXT_STEP] = ROLE_FAINT,
    };
    return part == PART_HEADLINE ? finding_role(finding) : roles[part];
}

/* Returns its height. `grid` may be NULL to only measure it. */
static int draw_finding(struct grid *grid, const struct style *style, struct box box,
                        const struct finding *finding, const struct finding_text *text)
{
    int rows = 0;
    for (enum finding_part part = 0; part < FINDING_PARTS; part++) {
        const int indent = INDENT + (part == PART_QUOTE ? 2 : 0);
        const struct box paragraph = {indent, box.y + rows,
                                      MIN(box.width - indent - 1, LONGEST_LINE), INT_MAX};
        rows += grid_paragraph(grid, paragraph, buffer_str(&text->parts[part]),
                               style_pen(style, role_of_part(part, finding)));
    }
    return rows;
}

static void follow_focus(struct findings_state *state, const struct findings *findings)
{
    for (size_t i = 0; i < findings->count && state->knows_band; i++) {
        if (finding_has_band(&findings->items[i], state->band))
            state->focus = i;
    }
    state->focus = MIN(state->focus, findings->count - 1);
    state->band = findings->items[state->focus].bands[0];
    state->knows_band = true;
}

/* Returns the row at which the list starts. */
static int draw_graph_above(struct query *query, struct grid *grid, name_id focus, int list_height)
{
    const int height = grid->height - list_height - 1;
    if (height < SHORTEST_GRAPH)
        return grid->height > list_height;
    struct grid window = grid_window(grid, (struct box){0, 0, grid->width, height});
    struct hit_boxes legend = {0};
    struct dashboard dashboard = {focus, &legend, .omits_text = true};
    draw_dashboard(&window, query, &dashboard);
    graph_free(&dashboard.graph);
    free(legend.items);
    return height + 1;
}

static void draw_list(struct pane *pane, struct query *query, struct grid *grid,
                      const struct findings *findings)
{
    struct findings_state *state = pane->state;
    struct finding_text texts[MAX_FINDINGS];
    int tops[MAX_FINDINGS + 1] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        texts[i] = finding_text_new(query, &findings->items[i], grid->style->is_ascii);
        tops[i + 1] =
            tops[i] + 1 +
            draw_finding(NULL, grid->style, grid_box(grid), &findings->items[i], &texts[i]);
    }

    const int focus_end = tops[state->focus + 1] - 1;
    const int scroll = MIN(MAX(focus_end - grid->height, 0), tops[state->focus]) + state->rows_into;
    const int origin = draw_graph_above(query, grid, state->band, tops[findings->count]) - scroll;
    state->hidden_rows = MAX(origin + focus_end - grid->height, 0);
    for (size_t i = 0; i < findings->count; i++) {
        const struct box box = {0, origin + tops[i], grid->width, tops[i + 1] - tops[i]};
        grid_say(grid, i < 9, box.y, label_printf("%zu.", i + 1).text,
                 i == state->focus ? ROLE_FOCUS : ROLE_FAINT);
        draw_finding(grid, grid->style, box, &findings->items[i], &texts[i]);
        hit_boxes_add(&pane->hit_boxes, box, (uint32_t)i);
        finding_text_free(&texts[i]);
    }
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    const struct findings *findings = query_findings(query);
    struct findings_state *state = pane->state;
    if (findings->count > 0) {
        follow_focus(state, findings);
        draw_list(pane, query, grid, findings);
        return;
    }
    struct buffer text = {0};
    findings_absence(query, findings, &text);
    const int top = draw_graph_above(query, grid, NO_NAME, MESSAGE_ROWS);
    struct grid rest = grid_window(grid, (struct box){0, top, grid->width, grid->height - top});
    grid_message(&rest, buffer_text(&text), findings->why_not ? ROLE_WARNING : ROLE_GOOD);
    buffer_free(&text);
}

static bool available(const struct query *query)
{
    return query->column_count > 0 && !query_is_tree(query);
}

const struct finding *findings_focused(const struct pane *pane, struct query *query)
{
    const struct findings *findings = query_findings(query);
    const bool is_shown = pane->ops == &findings_pane && pane->run_id == query->run_id;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (is_shown ? i == ((const struct findings_state *)pane->state)->focus
            : pane_focus_name(pane, query).length > 0 ? finding_has_band(finding, pane->focus)
                                                      : finding->place.line > 0)
            return finding;
    }
    return NULL;
}

static void move_focus(struct findings_state *state, size_t focus)
{
    state->focus = focus;
    state->knows_band = false;
    state->rows_into = 0;
}

static void show_in_graph(struct controls controls, const struct finding *finding)
{
    struct view *view = controls.view;
    const struct run *run = controls.query->run;
    const struct column_spec *spec = &run->columns[finding->column]->spec;
    view->kind = VIEW_GRAPH;
    view_reset_scale(view);
    view_clear_selection(view);
    if (finding->column != controls.query->columns[0] && !spec->hidden)
        view_choose_column(view, spec->name);
    if (!spec_has_bands(spec))
        return;
    for (size_t i = 0; i < finding->band_count; i++)
        view_mark(view, names_text(&run->names, finding->bands[i]), MARK_SELECTED);
    view_fit_to_selection(view);
}

/* Neither threads nor pinned slack show in the bands of the live data. */
static void open_finding(struct pane *pane, struct controls controls, const struct finding *finding)
{
    if (finding->kind == FINDING_THREADS) {
        controls.view->kind = VIEW_THREADS;
    } else if (finding->kind == FINDING_FRAGMENTATION) {
        controls.view->kind = VIEW_OWNERS;
        pane->focus = finding->bands[0];
        pane->opens_focus = true;
    } else {
        show_in_graph(controls, finding);
    }
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    struct findings_state *state = pane->state;
    const struct finding *finding = findings_focused(pane, controls.query);
    if (!finding)
        return action == ACTION_OPEN;
    if (action == ACTION_OPEN)
        open_finding(pane, controls, finding);
    else if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    else if (by > 0 ? state->hidden_rows > 0 : state->rows_into > 0)
        state->rows_into += CLAMP(by, -state->rows_into, state->hidden_rows);
    else if (state->focus + 1 < pane->hit_boxes.count || by < 0)
        move_focus(state, position_moved(state->focus, by, MAX(pane->hit_boxes.count, 1) - 1));
    return true;
}

static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    (void)controls;
    const size_t hit = hit_boxes_at(&pane->hit_boxes, event.x, event.y);
    if (event.kind != POINTER_PRESS || hit == pane->hit_boxes.count)
        return false;
    move_focus(pane->state, hit);
    return true;
}

static const enum action_id hints[] = {ACTION_EDIT, ACTION_OPEN, ACTION_BACK, ACTION_WRITE,
                                       ACTION_COUNT};

const struct pane_ops findings_pane = {
    .kind = VIEW_FINDINGS,
    .title = "Findings",
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .point = point,
    .state_size = sizeof(struct findings_state),
};
