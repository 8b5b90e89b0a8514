/* The flame graph, with a focus that moves among its frames and a zoom into one. */
#include <stdlib.h>

#include "panes/pane.h"
#include "present/cells/flame.h"

enum { MOST_DETAILS = 40 };

struct flame_state {
    struct frame_path focus;
    bool is_inverted; /* the tree that the focus and the zoom are in */
};

static struct frame_path *focus_of(const struct pane *pane)
{
    return &((struct flame_state *)pane->state)->focus;
}

static uint32_t focused_node(const struct pane *pane, const struct tree *tree)
{
    const uint32_t top = frame_path_follow(&pane->zoom, tree);
    const uint32_t node = frame_path_follow(focus_of(pane), tree);
    return tree_depth(tree, node) < tree_depth(tree, top) ? top : node;
}

static void zoom_into_largest(struct pane *pane, const struct tree *tree, name_id name)
{
    uint32_t largest = TREE_ROOT;
    for (uint32_t node = 1; node < tree->count; node++) {
        const struct node *frame = &tree->nodes[node];
        if (!frame->is_thread && frame->name == name &&
            (!largest || frame->total > tree->nodes[largest].total))
            largest = node;
    }
    frame_path_set(&pane->zoom, tree, largest);
    frame_path_set(focus_of(pane), tree, largest);
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    struct flame_state *state = pane->state;
    const struct tree *tree = query_flame(query);
    if (!tree) {
        grid_message(grid, "Arranging the stacks...", ROLE_FAINT);
        return;
    }
    if (state->is_inverted != tree->is_inverted)
        pane->zoom.length = state->focus.length = 0;
    state->is_inverted = tree->is_inverted;
    if (pane->opens_focus)
        zoom_into_largest(pane, tree, pane->focus);
    pane->opens_focus = false;

    struct flame flame = flame_lay_out(query, tree, &pane->zoom, 2.0 / grid->width);
    const uint32_t focus = query->subject.waits ? NO_PATH : focused_node(pane, tree);
    pane->page = draw_flame(grid, &flame, focus, &pane->scroll, &pane->hit_boxes);
    flame_free(&flame);
}

static void move_up_or_down(struct pane *pane, const struct tree *tree, int by)
{
    uint32_t node = focused_node(pane, tree);
    for (; by < 0 && node != TREE_ROOT; by++)
        node = tree->nodes[node].parent;
    for (; by > 0 && tree->nodes[node].first_child; by--) {
        node = tree->nodes[node].first_child;
        for (uint32_t other = node; other; other = tree->nodes[other].next_sibling)
            node = tree->nodes[other].total > tree->nodes[node].total ? other : node;
    }
    frame_path_set(focus_of(pane), tree, node);
    pane->zoom.length = MIN(pane->zoom.length, focus_of(pane)->length);
}

/* To the next frame of the same depth under the zoomed one, however narrow it is. */
static void move_sideways(struct pane *pane, const struct tree *tree, int by)
{
    const uint32_t top = frame_path_follow(&pane->zoom, tree);
    const uint32_t present = focused_node(pane, tree);
    const size_t wanted = tree_depth(tree, present);
    size_t depth = tree_depth(tree, top);
    const size_t top_depth = depth;
    uint32_t previous = present;
    bool has_passed = false;
    for (uint32_t node = tree_next(tree, top, &depth); node && depth > top_depth;
         node = tree_next(tree, node, &depth)) {
        if (depth != wanted || (tree->nodes[node].total == 0 && node != present))
            continue;
        if (has_passed || (node == present && by < 0)) {
            frame_path_set(focus_of(pane), tree, has_passed ? node : previous);
            return;
        }
        has_passed = node == present;
        previous = node;
    }
}

static void move_to_match(struct pane *pane, struct controls controls, const struct tree *tree,
                          int by)
{
    const struct matches *matches = query_matches(controls.query);
    const uint32_t present = focused_node(pane, tree);
    uint32_t firsts[2] = {TREE_ROOT, TREE_ROOT}; /* before and after the present one */
    uint32_t lasts[2] = {TREE_ROOT, TREE_ROOT};
    size_t depth = 0;
    size_t side = present == TREE_ROOT;
    for (uint32_t node = tree_next(tree, TREE_ROOT, &depth); matches && node;
         node = tree_next(tree, node, &depth)) {
        if (node == present) {
            side = 1;
        } else if (!tree->nodes[node].is_thread && matches_have(matches, tree->nodes[node].name)) {
            firsts[side] = firsts[side] ? firsts[side] : node;
            lasts[side] = node;
        }
    }
    const uint32_t next =
        by > 0 ? (firsts[1] ? firsts[1] : firsts[0]) : (lasts[0] ? lasts[0] : lasts[1]);
    if (next == TREE_ROOT) {
        message_say(controls.message, ROLE_FAINT, "%s",
                    matches                        ? "There is no other match."
                    : controls.view->filter.source ? "The search is not finished yet."
                                                   : "There is no search yet, so no match.");
        return;
    }
    frame_path_set(focus_of(pane), tree, next);
    pane->zoom.length = 0;
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    if (action == ACTION_SORT) {
        pane_next_frame_order(controls, "first appearance");
        return true;
    }
    const struct tree *tree = query_flame(controls.query);
    if (!tree)
        return false;
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        move_up_or_down(pane, tree, by);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        move_sideways(pane, tree, by);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        move_to_match(pane, controls, tree, by);
        return true;
    case ACTION_OPEN:
        frame_path_set(&pane->zoom, tree, focused_node(pane, tree));
        return true;
    case ACTION_BACK:
        if (pane->zoom.length == 0)
            return false;
        pane->zoom.length = 0;
        return true;
    default:
        return false;
    }
}

/* A second click zooms in; on the zoomed frame itself, one level out. */
static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    const struct tree *tree = query_flame(controls.query);
    if (tree && event.kind == POINTER_WHEEL) {
        move_up_or_down(pane, tree, event.by);
        return true;
    }
    const size_t hit = hit_boxes_at(&pane->hit_boxes, event.x, event.y);
    const uint32_t node = hit < pane->hit_boxes.count ? pane->hit_boxes.items[hit].id : NO_PATH;
    if (!tree || event.kind != POINTER_PRESS || node >= tree->count)
        return false;
    const bool is_top = node != TREE_ROOT && node == frame_path_follow(&pane->zoom, tree);
    if (node == frame_path_follow(focus_of(pane), tree))
        frame_path_set(&pane->zoom, tree, is_top ? tree->nodes[node].parent : node);
    frame_path_set(focus_of(pane), tree, node);
    return true;
}

static void describe(struct pane *pane, struct query *query, struct words *paragraphs)
{
    const struct tree *tree = query_has_data(query) ? query_flame(query) : NULL;
    if (!tree)
        return;
    const uint32_t node = focused_node(pane, tree);
    struct flame flame = flame_lay_out(query, tree, &pane->zoom, 1);
    struct buffer text = {0};
    flame_describe(&flame, node, &text);
    words_add(paragraphs, tree_name(tree, node));
    words_add(paragraphs, buffer_str(&text));

    struct frames details = frames_in_details(tree, node);
    frames_put_first(&details, FRAMES_BY_TOTAL, MOST_DETAILS);
    for (size_t i = 0; i < MIN(details.count, (size_t)MOST_DETAILS); i++) {
        fail(&text, "%9s  %12s  %.*s",
             format_amount((double)details.items[i].total / 1e3, UNIT_MICROSECONDS).text,
             format_plural(details.items[i].calls, "call").text, STR_ARG(details.items[i].text));
        words_add(paragraphs, buffer_str(&text));
    }
    frames_free(&details);
    buffer_free(&text);
    flame_free(&flame);
}

static void release(struct pane *pane)
{
    free(focus_of(pane)->names);
}

static const enum action_id hints[] = {
    ACTION_OPEN,        ACTION_BACK,  ACTION_FILTER, ACTION_INVERT, ACTION_COLLAPSE,
    ACTION_NEXT_COLUMN, ACTION_WRITE, ACTION_GROUP,  ACTION_COUNT,
};

const struct pane_ops flame_pane = {
    .kind = VIEW_FLAME,
    .title = "Flame",
    .available = query_has_stacks,
    .draw = draw,
    .act = act,
    .hints = hints,
    .point = point,
    .describe = describe,
    .picture = &flame_picture,
    .state_size = sizeof(struct flame_state),
    .release = release,
};
