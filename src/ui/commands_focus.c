/* Commands that move among bands and frames, and act on the one that has the focus. */
#include <math.h>

#include "ui/commands.h"

static size_t moved(size_t position, int by, size_t last)
{
    return by < 0 ? position - MIN(position, (size_t) - (int64_t)by)
                  : MIN(position + (size_t)by, last);
}

/* The number of targets if none has the focus. */
static size_t focused_target(const struct viewer *viewer)
{
    size_t index = 0;
    while (index < viewer->drawing.target_count &&
           viewer->drawing.targets[index].id != viewer->scene.focus)
        index++;
    return index;
}

static uint32_t focused_node(struct scene *scene)
{
    const struct tree *tree = scene_flame(scene);
    const uint32_t top = trail_follow(&scene->zoom, tree);
    const uint32_t node = trail_follow(&scene->focused_frame, tree);
    return tree_depth(tree, node) < tree_depth(tree, top) ? top : node;
}

static void move_among_frames(struct scene *scene, int by)
{
    const struct tree *tree = scene_flame(scene);
    uint32_t node = focused_node(scene);
    for (; by < 0 && node != TREE_ROOT; by++)
        node = tree->nodes[node].parent;
    for (; by > 0 && tree->nodes[node].first_child; by--) {
        node = tree->nodes[node].first_child;
        for (uint32_t other = node; other; other = tree->nodes[other].next_sibling)
            node = tree->nodes[other].total > tree->nodes[node].total ? other : node;
    }
    trail_set(&scene->focused_frame, tree, node);
    scene->zoom.length = MIN(scene->zoom.length, scene->focused_frame.length);
}

/* To the next frame of the same depth under the zoomed one, however narrow it is. */
void step_among_frames(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const struct tree *tree = scene_flame(scene);
    const uint32_t top = trail_follow(&scene->zoom, tree);
    const uint32_t present = focused_node(scene);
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
            trail_set(&scene->focused_frame, tree, has_passed ? node : previous);
            return;
        }
        has_passed = node == present;
        previous = node;
    }
}

void command_move(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const struct drawing *drawing = &viewer->drawing;
    const enum view_kind kind = viewer_kind(viewer);
    if (kind == VIEW_OUTPUT) {
        viewer->output_offset = moved(viewer->output_offset, -by, MAX_OUTPUT_LINES);
    } else if (kind == VIEW_CHANGES) {
        scene->scroll[kind] = moved(scene->scroll[kind], by, SIZE_MAX / 2);
    } else if (kind == VIEW_FLAME && scene_has_data(scene)) {
        move_among_frames(scene, by);
    } else if (drawing->target_count > 0) {
        const size_t last = drawing->target_count - 1;
        const size_t present = focused_target(viewer);
        const size_t first = by > 0                           ? moved(0, by - 1, last)
                             : kind == VIEW_GRAPH && by == -1 ? last
                                                              : 0;
        scene->focus = drawing->targets[present > last ? first : moved(present, by, last)].id;
        /* Without a focus a table of bands is sorted only as far as it is seen. */
        if (present > last && first == last && kind == VIEW_TABLE && !scene_is_tree(scene)) {
            const struct series *series = scene_series(scene, scene->columns[0]);
            size_t count;
            const size_t *bands = scene_ranking(scene, series, SIZE_MAX, &count);
            scene->focus = count > 0 ? series->bands[bands[count - 1]].name : NO_NAME;
        }
    }
}

void command_move_page(struct viewer *viewer, int by)
{
    command_move(viewer, by * viewer->page);
}

/* Empty, with a word to the user, unless a real band has the focus or can be given it. */
static struct str band_to_act_on(struct viewer *viewer)
{
    struct scene *scene = &viewer->scene;
    const enum view_kind kind = viewer_kind(viewer);
    if (kind > VIEW_TABLE ||
        (scene_is_tree(scene) ? kind != VIEW_GRAPH : !scene_spec(scene)->banded)) {
        viewer_say(viewer, ROLE_FAINT, "There are no bands here.");
        return STR("");
    }
    if (focused_target(viewer) == viewer->drawing.target_count)
        command_move(viewer, 1);
    if (viewer_focus_name(viewer).length == 0)
        viewer_say(viewer, ROLE_FAINT, "That is no single band; the table lists every one.");
    return viewer_focus_name(viewer);
}

static enum band_role role_of_focus(struct scene *scene)
{
    const struct series *series = scene_series(scene, scene->columns[0]);
    const size_t band = series_band_of(series, scene->focus);
    return band == NO_BAND ? BAND_PLAIN : (enum band_role)scene_roles(scene, series)->of_band[band];
}

void command_select(struct viewer *viewer, int by)
{
    const struct str name = band_to_act_on(viewer);
    (void)by;
    if (name.length == 0)
        return;
    const bool was_selected = role_of_focus(&viewer->scene) == BAND_SELECTED;
    view_mark(viewer->view, name, was_selected ? MARK_UNSELECTED : MARK_SELECTED);
    if (!was_selected && viewer_kind(viewer) == VIEW_GRAPH)
        viewer_say(viewer, ROLE_FAINT, "Selected. The table lists every band, to select more.");
}

void command_hide(struct viewer *viewer, int by)
{
    const struct str name = band_to_act_on(viewer);
    (void)by;
    if (name.length == 0)
        return;
    view_mark(viewer->view, name,
              view_mark_of(viewer->view, name) == MARK_HIDDEN ? MARK_NONE : MARK_HIDDEN);
    if (viewer_kind(viewer) == VIEW_GRAPH) {
        const name_id hidden = viewer->scene.focus;
        command_move(viewer, 1);
        viewer->scene.focus = viewer->scene.focus == hidden ? NO_NAME : viewer->scene.focus;
    }
}

/* From the table: the frame's largest place in the flame graph. */
static void open_frame(struct viewer *viewer)
{
    struct scene *scene = &viewer->scene;
    const struct tree *tree = scene_flame(scene);
    uint32_t largest = TREE_ROOT;
    for (uint32_t node = 1; node < tree->count; node++) {
        const struct node *frame = &tree->nodes[node];
        if (!frame->is_thread && frame->name == scene->focus &&
            (!largest || frame->total > tree->nodes[largest].total))
            largest = node;
    }
    trail_set(&scene->zoom, tree, largest);
    trail_set(&scene->focused_frame, tree, largest);
    viewer->view->kind = VIEW_FLAME;
}

void command_open(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const enum view_kind kind = viewer_kind(viewer);
    const bool has_band = viewer_focus_name(viewer).length > 0;
    (void)by;
    if (kind == VIEW_FLAME) {
        trail_set(&scene->zoom, scene_flame(scene), focused_node(scene));
    } else if (kind == VIEW_TABLE && scene_is_tree(scene)) {
        if (!has_band)
            command_move(viewer, 1);
        open_frame(viewer);
    } else if (kind == VIEW_GRAPH && !has_band && scene_can_show(scene, VIEW_FLAME)) {
        viewer->view->kind = VIEW_FLAME;
    } else if (band_to_act_on(viewer).length > 0) {
        view_show_alone(viewer->view, viewer_focus_name(viewer));
        viewer->view->kind = VIEW_GRAPH;
    }
}

/* Undoes one thing, the most local first. */
void command_back(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    struct view *view = viewer->view;
    const enum view_kind kind = viewer_kind(viewer);
    const bool is_zoomed = view->window > 0 || !isinf(view->range.from) || !isinf(view->range.to);
    const bool names_columns = !run_has_bands(scene->run) && !scene->run->calls;
    if (kind == VIEW_FLAME && scene->zoom.length > 0) {
        scene->zoom.length = 0;
    } else if (view->alone) {
        view_show_alone(view, STR(""));
    } else if (view->filter.source) {
        view_set_filter(view, STR(""), NULL);
    } else if (kind != VIEW_GRAPH && !(kind == VIEW_FLAME && scene_is_tree(scene))) {
        view->kind = VIEW_DEFAULT;
    } else if ((!names_columns && view_clear_selection(view)) || view_unhide(view)) {
        scene->focus = NO_NAME;
    } else if (scene->focus != NO_NAME || view->has_cursor) {
        scene->focus = NO_NAME;
        view->has_cursor = false;
    } else if (is_zoomed) {
        command_zoom_all(viewer, by);
    }
}

static void next_matching_frame(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const struct tree *tree = scene_flame(scene);
    const bool *matches = scene_matches(scene);
    const uint32_t present = focused_node(scene);
    uint32_t firsts[2] = {TREE_ROOT, TREE_ROOT}; /* before and after the present one */
    uint32_t lasts[2] = {TREE_ROOT, TREE_ROOT};
    size_t depth = 0;
    size_t side = present == TREE_ROOT;
    for (uint32_t node = tree_next(tree, TREE_ROOT, &depth); matches && node;
         node = tree_next(tree, node, &depth)) {
        if (node == present) {
            side = 1;
        } else if (!tree->nodes[node].is_thread && matches[tree->nodes[node].name]) {
            firsts[side] = firsts[side] ? firsts[side] : node;
            lasts[side] = node;
        }
    }
    const uint32_t next =
        by > 0 ? (firsts[1] ? firsts[1] : firsts[0]) : (lasts[0] ? lasts[0] : lasts[1]);
    if (next == TREE_ROOT) {
        viewer_say(viewer, ROLE_FAINT, "There is no %smatch.",
                   matches ? "other " : "search yet, so no ");
        return;
    }
    trail_set(&scene->focused_frame, tree, next);
    scene->zoom.length = 0;
}

/* Lists show only what matches, so there the next match is the next row. */
void command_next_match(struct viewer *viewer, int by)
{
    const size_t count = viewer->drawing.target_count;
    if (viewer_kind(viewer) == VIEW_FLAME)
        next_matching_frame(viewer, by);
    else if (count > 0 && focused_target(viewer) == (by > 0 ? count - 1 : 0))
        viewer->scene.focus = viewer->drawing.targets[by > 0 ? 0 : count - 1].id;
    else
        command_move(viewer, by);
}

void command_select_suspects(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    struct view *view = viewer->view;
    viewer_aim(viewer, true);
    const struct verdict *verdict = scene_verdict(scene);
    (void)by;
    if (verdict->why_not) {
        viewer_say(viewer, ROLE_WARNING, "Cannot look for leaks: %s.", verdict->why_not);
    } else if (verdict->count == 0) {
        viewer_say(viewer, ROLE_GOOD, "No leak suspects: no floor keeps rising up to the end.");
    } else if (!scene_spec(scene)->banded) {
        words_free(&view->columns);
        words_add(&view->columns, names_text(&scene->run->names, verdict->suspects[0].name));
        view_clear_selection(view);
    } else {
        view_clear_selection(view);
        view_show_alone(view, STR(""));
        view_set_filter(view, STR(""), NULL);
        for (size_t i = 0; i < MIN(verdict->count, (size_t)MAX_TOP); i++)
            view_mark(view, names_text(&scene->run->names, verdict->suspects[i].name),
                      MARK_SELECTED);
        view->fits_selection = true;
        view->max = (struct quantity){0};
    }
}
