#include "ui/actions.h"

#include "panes/findings.h"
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
    return viewer->query.subject.place != NULL;
}

static bool has_other_processes(struct viewer *viewer)
{
    return viewer_tab(viewer)->has_other_processes;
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
    const struct finding *finding = findings_focused(viewer->pane, &viewer->query);
    return finding && finding->place.line > 0;
}

/* clang-format off */
const struct action actions[ACTION_COUNT] = {
    [ACTION_QUIT] = {"quit", "q", "quit", command_quit, .hint = "quit", .is_worth_a_hint = always},
    [ACTION_HELP] = {"help", "? F1", "this help",
        command_open_help, .hint = "help", .is_worth_a_hint = always},
    [ACTION_REPAINT] = {"repaint", "Ctrl-L", "repaint the screen", command_repaint},
    [ACTION_FREEZE] = {"freeze", "p", "freeze the display; reading goes on",
        command_freeze, .hint = "freeze"},
    [ACTION_NEXT_VIEW] = {"next-view", "Tab", "next view: graph, table, flame, ...",
        command_switch_view, 1, .hint = "view", .is_worth_a_hint = always},
    [ACTION_PREVIOUS_VIEW] = {"previous-view", "Shift-Tab", "previous view",
        command_switch_view, -1},
    [ACTION_PREVIOUS_RUN] = {"previous-run", "[", "previous run or input",
        command_switch_run, -1, .hint = "run", .hints_with_next = true,
        .is_worth_a_hint = has_other_runs},
    [ACTION_NEXT_RUN] = {"next-run", "]", "next run or input", command_switch_run, 1},
    [ACTION_NEXT_COLUMN] = {"next-column", "c", "next column",
        command_next_column, .hint = "column", .is_worth_a_hint = has_other_columns},
    [ACTION_PICK_COLUMNS] = {"pick-columns", "C", "pick several columns", command_pick_columns},
    [ACTION_UP] = {"up", "Up k", "previous band, or the calling frame",
        command_for_pane, -1, .hint = "move", .hints_with_next = true},
    [ACTION_DOWN] = {"down", "Down j", "next band, or the largest callee", command_for_pane, 1},
    [ACTION_PAGE_UP] = {"page-up", "PageUp", "a page up", command_for_pane, -1},
    [ACTION_PAGE_DOWN] = {"page-down", "PageDown", "a page down", command_for_pane, 1},
    [ACTION_SELECT] = {"select", "Space", "select the band",
        command_on_band, .needs_data = true, .hint = "select", .is_worth_a_hint = has_bands},
    [ACTION_HIDE] = {"hide", "x", "hide the band", command_on_band, .needs_data = true},
    [ACTION_OPEN] = {"open", "Enter", "open the band, frame or sample",
        command_on_band, .needs_data = true, .hint = "zoom"},
    [ACTION_BACK] = {"back", "Esc Backspace", "go back: undo zoom, filter, selection",
        command_back, .hint = "back"},
    [ACTION_DETAILS] = {"details", "d", "the whole name, and all notes", command_open_details},
    [ACTION_FILTER] = {"filter", "/", "filter or search by regular expression",
        command_filter, .hint = "search"},
    [ACTION_NEXT_MATCH] = {"next-match", "n", "next match",
        command_for_pane, 1, .needs_data = true},
    [ACTION_PREVIOUS_MATCH] = {"previous-match", "N", "previous match",
        command_for_pane, -1, .needs_data = true},
    [ACTION_LEFT] = {"left", "Left h", "time cursor, or frame, to the left",
        command_for_pane, -1, .needs_data = true, .hint = "time", .hints_with_next = true},
    [ACTION_RIGHT] = {"right", "Right l", "time cursor, or frame, to the right",
        command_for_pane, 1, .needs_data = true},
    [ACTION_START] = {"start", "Home", "go to the start", command_for_pane, -1},
    [ACTION_END] = {"end", "End", "back to live", command_go_live, 1},
    [ACTION_PEAK] = {"peak", "P", "go to the peak", command_go_to_peak, .needs_data = true},
    [ACTION_ZOOM_IN] = {"zoom-in", "+ =", "zoom time in",
        command_zoom, -1, .needs_data = true, .hint = "zoom", .hints_with_next = true},
    [ACTION_ZOOM_OUT] = {"zoom-out", "-", "zoom time out", command_zoom, 1, .needs_data = true},
    [ACTION_ZOOM_ALL] = {"zoom-all", "0", "the whole run", command_zoom_all},
    [ACTION_SCALE_HALVE] = {"scale-halve", "y", "halve the vertical scale",
        command_for_pane, -1, .needs_data = true},
    [ACTION_SCALE_DOUBLE] = {"scale-double", "Y", "double the vertical scale",
        command_for_pane, 1, .needs_data = true},
    [ACTION_SCALE_AUTO] = {"scale-auto", "a", "automatic vertical scale", command_scale_auto},
    [ACTION_LOG] = {"log", "L", "logarithmic scale", command_toggle, .hint = "log"},
    [ACTION_PERCENT] = {"percent", "%", "percent of the total", command_toggle},
    [ACTION_SORT] = {"sort", "s", "next order", command_for_pane, .hint = "sort"},
    [ACTION_GROUP] = {"group", "g", "next grouping", command_group, .hint = "group"},
    [ACTION_LINES] = {"lines", "m", "stacked areas or lines", command_toggle},
    [ACTION_INVERT] = {"invert", "i", "invert the flame graph", command_toggle, .hint = "invert"},
    [ACTION_FEWER] = {"fewer", "<", "fewer bands", command_for_pane, -1, .needs_data = true},
    [ACTION_MORE] = {"more", ">", "more bands", command_for_pane, 1, .needs_data = true},
    [ACTION_SUSPECTS] = {"suspects", "!", "select the leak suspects",
        command_select_suspects, .needs_data = true, .hint = "suspects",
        .is_worth_a_hint = has_suspects},
    [ACTION_FINDINGS] = {"findings", "f", "the findings, explained",
        command_findings, .needs_data = true, .hint = "findings", .is_worth_a_hint = has_findings},
    [ACTION_EDIT] = {"edit", "e", "open a finding's line in $EDITOR",
        command_edit, .needs_data = true, .hint = "edit", .is_worth_a_hint = has_line},
    [ACTION_BASELINE] = {"baseline", "b", "make this run the baseline",
        command_baseline, .needs_data = true},
    [ACTION_WRITE] = {"write", "w", "write this view to a file",
        command_write, .needs_data = true, .hint = "write"},
    [ACTION_RERUN] = {"rerun", "r", "run the program again",
        command_rerun, .hint = "rerun", .is_worth_a_hint = can_rerun},
    [ACTION_BREAKDOWN] = {"breakdown", "R", "run it again with another breakdown",
        command_choose_breakdown},
    [ACTION_NEXT_PROCESS] = {"next-process", "o", "take the census of another process",
        command_next_process, .hint = "process", .is_worth_a_hint = has_other_processes},
    [ACTION_TYPE] = {"type", "t", "type to the program, in the output view",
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
