#include "ui/actions.h"

#include "ui/commands.h"

static bool always(struct viewer *viewer)
{
    (void)viewer;
    return true;
}

static bool can_rerun(struct viewer *viewer)
{
    return viewer_tab(viewer)->is_program && !viewer_tab(viewer)->is_running;
}

static bool has_other_runs(struct viewer *viewer)
{
    return viewer->tab_count > 1 || profile_run(viewer_tab(viewer)->profile)->number > 1;
}

static bool has_other_processes(struct viewer *viewer)
{
    return viewer_has_lanes(viewer);
}

static bool takes_typing(struct viewer *viewer)
{
    return viewer_tab(viewer)->takes_typing;
}

static bool has_other_columns(struct viewer *viewer)
{
    return query_has_data(&viewer->query) && viewer->query.run->column_count > 1;
}

static bool has_bands(struct viewer *viewer)
{
    const struct query *query = &viewer->query;
    return query_has_data(query) && (query_has_bands(query) || query_is_tree(query));
}

static bool has_suspects(struct viewer *viewer)
{
    return viewer->pane->ops->focuses_names && has_bands(viewer) &&
           query_verdict(&viewer->query)->count > 0;
}

static bool has_findings(struct viewer *viewer)
{
    return viewer->pane->ops != &findings_pane && query_findings(&viewer->query)->count > 0;
}

static bool has_line(struct viewer *viewer)
{
    return viewer_place(viewer).line > 0;
}

static bool has_other_snapshots(struct viewer *viewer)
{
    return viewer->query.run->snapshots.count > 1;
}

/* clang-format off */
const struct action actions[ACTION_COUNT] = {
    [ACTION_QUIT] = {"quit", "q", command_quit, .hint = "quit", .is_worth_a_hint = always},
    [ACTION_HELP] = {"help", "? F1", command_open_help, .hint = "help", .is_worth_a_hint = always},
    [ACTION_REPAINT] = {"repaint", "Ctrl-L", command_repaint},
    [ACTION_FREEZE] = {"freeze", "p", command_freeze, .hint = "freeze"},
    [ACTION_NEXT_VIEW] = {"next-view", "Tab",
        command_switch_view, 1, .hint = "view", .is_worth_a_hint = always},
    [ACTION_PREVIOUS_VIEW] = {"previous-view", "Shift-Tab", command_switch_view, -1},
    [ACTION_VIEW_1] = {"view-1", "1", command_go_to_view, 0},
    [ACTION_VIEW_2] = {"view-2", "2", command_go_to_view, 1},
    [ACTION_VIEW_3] = {"view-3", "3", command_go_to_view, 2},
    [ACTION_VIEW_4] = {"view-4", "4", command_go_to_view, 3},
    [ACTION_VIEW_5] = {"view-5", "5", command_go_to_view, 4},
    [ACTION_VIEW_6] = {"view-6", "6", command_go_to_view, 5},
    [ACTION_PREVIOUS_RUN] = {"previous-run", "[",
        command_switch_run, -1, .hint = "run", .hints_with_next = true,
        .is_worth_a_hint = has_other_runs},
    [ACTION_NEXT_RUN] = {"next-run", "]", command_switch_run, 1},
    [ACTION_NEXT_COLUMN] = {"next-column", "c",
        command_next_column, .hint = "column", .is_worth_a_hint = has_other_columns},
    [ACTION_PICK_COLUMNS] = {"pick-columns", "C", command_pick_columns},
    [ACTION_UP] = {"up", "Up k", command_for_pane, -1, .hint = "move", .hints_with_next = true},
    [ACTION_DOWN] = {"down", "Down j", command_for_pane, 1},
    [ACTION_PAGE_UP] = {"page-up", "PageUp", command_for_pane, -1},
    [ACTION_PAGE_DOWN] = {"page-down", "PageDown", command_for_pane, 1},
    [ACTION_SELECT] = {"select", "Space",
        command_on_band, .needs_data = true, .hint = "select", .is_worth_a_hint = has_bands},
    [ACTION_HIDE] = {"hide", "x", command_on_band, .needs_data = true},
    [ACTION_OPEN] = {"open", "Enter", command_on_band, .needs_data = true, .hint = "zoom"},
    [ACTION_BACK] = {"back", "Esc Backspace", command_back, .hint = "back"},
    [ACTION_DETAILS] = {"details", "d", command_open_details},
    [ACTION_FILTER] = {"filter", "/", command_filter, .hint = "search"},
    [ACTION_NEXT_MATCH] = {"next-match", "n", command_for_pane, 1, .needs_data = true},
    [ACTION_PREVIOUS_MATCH] = {"previous-match", "N", command_for_pane, -1, .needs_data = true},
    [ACTION_LEFT] = {"left", "Left h",
        command_for_pane, -1, .needs_data = true, .hint = "time", .hints_with_next = true},
    [ACTION_RIGHT] = {"right", "Right l", command_for_pane, 1, .needs_data = true},
    [ACTION_START] = {"start", "Home", command_for_pane, -1},
    [ACTION_END] = {"end", "End", command_go_live, 1},
    [ACTION_PEAK] = {"peak", "P", command_go_to_peak, .needs_data = true},
    [ACTION_EARLIER] = {"earlier-snapshot", ",",
        command_step_snapshot, -1, .needs_data = true, .hint = "time", .hints_with_next = true,
        .is_worth_a_hint = has_other_snapshots},
    [ACTION_LATER] = {"later-snapshot", ".", command_step_snapshot, 1, .needs_data = true},
    [ACTION_ZOOM_IN] = {"zoom-in", "+ =",
        command_zoom, -1, .needs_data = true, .hint = "zoom", .hints_with_next = true},
    [ACTION_ZOOM_OUT] = {"zoom-out", "-", command_zoom, 1, .needs_data = true},
    [ACTION_ZOOM_ALL] = {"zoom-all", "0", command_zoom_all},
    [ACTION_CLOCK] = {"clock", "T", command_clock, .needs_data = true},
    [ACTION_SCALE_HALVE] = {"scale-halve", "y", command_for_pane, -1, .needs_data = true},
    [ACTION_SCALE_DOUBLE] = {"scale-double", "Y", command_for_pane, 1, .needs_data = true},
    [ACTION_SCALE_AUTO] = {"scale-auto", "a", command_scale_auto},
    [ACTION_LOG] = {"log", "L", command_toggle, .hint = "log"},
    [ACTION_PERCENT] = {"percent", "%", command_toggle},
    [ACTION_SORT] = {"sort", "s", command_for_pane, .hint = "sort"},
    [ACTION_GROUP] = {"group", "g", command_group, .hint = "group"},
    [ACTION_LINES] = {"lines", "m", command_toggle},
    [ACTION_INVERT] = {"invert", "i", command_toggle, .hint = "invert"},
    [ACTION_COLLAPSE] = {"collapse", "z", command_toggle, .hint = "recursion"},
    [ACTION_WHOLE_NAMES] = {"whole-names", "v", command_toggle},
    [ACTION_FEWER] = {"fewer", "<", command_for_pane, -1, .needs_data = true},
    [ACTION_MORE] = {"more", ">", command_for_pane, 1, .needs_data = true},
    [ACTION_SUSPECTS] = {"suspects", "!",
        command_select_suspects, .needs_data = true, .hint = "suspects",
        .is_worth_a_hint = has_suspects},
    [ACTION_FINDINGS] = {"findings", "f",
        command_findings, .needs_data = true, .hint = "findings", .is_worth_a_hint = has_findings},
    [ACTION_EDIT] = {"edit", "e",
        command_edit, .needs_data = true, .hint = "edit", .is_worth_a_hint = has_line},
    [ACTION_BASELINE] = {"baseline", "b", command_baseline, .needs_data = true},
    [ACTION_WRITE] = {"write", "w", command_write, .needs_data = true, .hint = "write"},
    [ACTION_RERUN] = {"rerun", "r", command_rerun, .hint = "rerun", .is_worth_a_hint = can_rerun},
    [ACTION_BREAKDOWN] = {"breakdown", "R", command_choose_breakdown},
    [ACTION_NEXT_PROCESS] = {"next-process", "o",
        command_next_process, .hint = "process", .is_worth_a_hint = has_other_processes},
    [ACTION_TYPE] = {"type", "t",
        command_type, .hint = "type to the program", .is_worth_a_hint = takes_typing},
};
/* clang-format on */

struct key_map key_map_default(void)
{
    struct key_map map = {{{PRESS_NONE}}};
    for (enum action_id id = 0; id < ACTION_COUNT; id++) {
        for (struct str names = str_of(actions[id].keys); names.length > 0;)
            key_map_bind(&map, id, key_named(str_word(&names)));
    }
    return map;
}
