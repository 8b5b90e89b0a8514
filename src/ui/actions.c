#include "ui/actions.h"

#include "ui/commands.h"

const struct action actions[] = {
    {"quit", "q", "quit", command_quit, 0, false},
    {"help", "? F1", "this help", command_open_help, 0, false},
    {"repaint", "Ctrl-L", "repaint the screen", command_repaint, 0, false},
    {"freeze", "p", "freeze the display; reading goes on", command_freeze, 0, false},
    {"next-view", "Tab", "next view: graph, table, flame, output", command_switch_view, 1, false},
    {"previous-view", "Shift-Tab", "previous view", command_switch_view, -1, false},
    {"previous-run", "[", "previous run or input", command_switch_run, -1, false},
    {"next-run", "]", "next run or input", command_switch_run, 1, false},
    {"next-column", "c", "next column", command_next_column, 0, false},
    {"pick-columns", "C", "pick several columns", command_pick_columns, 0, false},
    {"up", "Up k", "previous band, or the calling frame", command_move, -1, false},
    {"down", "Down j", "next band, or the largest callee", command_move, 1, false},
    {"page-up", "PageUp", "a page up", command_move_page, -1, false},
    {"page-down", "PageDown", "a page down", command_move_page, 1, false},
    {"select", "Space", "select the band", command_select, 0, true},
    {"hide", "x", "hide the band", command_hide, 0, true},
    {"open", "Enter", "open the band, frame or sample", command_open, 0, true},
    {"back", "Esc Backspace", "go back: undo zoom, filter, selection", command_back, 0, false},
    {"details", "d", "the whole name, and all notes", command_open_details, 0, false},
    {"filter", "/", "filter or search by regular expression", command_filter, 0, false},
    {"next-match", "n", "next match", command_next_match, 1, true},
    {"previous-match", "N", "previous match", command_next_match, -1, true},
    {"left", "Left h", "time cursor, or frame, to the left", command_step, -1, true},
    {"right", "Right l", "time cursor, or frame, to the right", command_step, 1, true},
    {"start", "Home", "go to the start", command_go_to_edge, -1, false},
    {"end", "End", "back to live", command_go_to_edge, 1, false},
    {"peak", "P", "go to the peak", command_go_to_peak, 0, true},
    {"zoom-in", "+ =", "zoom time in", command_zoom, -1, true},
    {"zoom-out", "-", "zoom time out", command_zoom, 1, true},
    {"zoom-all", "0", "the whole run", command_zoom_all, 0, false},
    {"scale-halve", "y", "halve the vertical scale", command_scale, -1, true},
    {"scale-double", "Y", "double the vertical scale", command_scale, 1, true},
    {"scale-auto", "a", "automatic vertical scale", command_scale, 0, false},
    {"log", "L", "logarithmic scale", command_toggle, TOGGLE_LOG, false},
    {"percent", "%", "percent of the total", command_toggle, TOGGLE_PERCENT, false},
    {"sort", "s", "next order", command_sort, 0, false},
    {"group", "g", "next grouping", command_group, 0, false},
    {"lines", "m", "stacked areas or lines", command_toggle, TOGGLE_LINES, false},
    {"invert", "i", "invert the flame graph", command_toggle, TOGGLE_INVERTED, false},
    {"fewer", "<", "fewer bands", command_change_top, -1, true},
    {"more", ">", "more bands", command_change_top, 1, true},
    {"suspects", "!", "select the leak suspects", command_select_suspects, 0, true},
    {"baseline", "b", "make this run the baseline", command_baseline, 0, true},
    {"write", "w", "write this view to a file", command_write, 0, true},
    {"rerun", "r", "run the program again", command_rerun, 0, false},
};

const size_t action_count = COUNT_OF(actions);
_Static_assert(COUNT_OF(actions) <= MAX_ACTIONS, "the key map has a row for each action");

struct key_map key_map_default(void)
{
    struct key_map map = {{{PRESS_NONE}}};
    for (size_t i = 0; i < action_count; i++) {
        for (struct str names = str_of(actions[i].keys); names.length > 0;)
            key_map_bind(&map, &actions[i], key_named(str_word(&names)));
    }
    return map;
}

const struct action *action_named(struct str name)
{
    for (size_t i = 0; i < action_count; i++) {
        if (str_is(name, actions[i].name))
            return &actions[i];
    }
    return NULL;
}

const struct action *key_map_action(const struct key_map *map, key_code key)
{
    for (size_t i = 0; i < action_count; i++) {
        for (size_t j = 0; j < KEYS_PER_ACTION && map->keys[i][j] != PRESS_NONE; j++) {
            if (map->keys[i][j] == key)
                return &actions[i];
        }
    }
    return NULL;
}

void key_map_clear(struct key_map *map, const struct action *action)
{
    memset(map->keys[action - actions], 0, sizeof map->keys[0]);
}

bool key_map_bind(struct key_map *map, const struct action *action, key_code key)
{
    const struct action *owner = key_map_action(map, key);
    if (owner) {
        key_code *keys = map->keys[owner - actions];
        size_t at = 0;
        while (keys[at] != key)
            at++;
        memmove(keys + at, keys + at + 1, (KEYS_PER_ACTION - 1 - at) * sizeof *keys);
        keys[KEYS_PER_ACTION - 1] = PRESS_NONE;
    }
    for (size_t i = 0; i < KEYS_PER_ACTION; i++) {
        if (map->keys[action - actions][i] == PRESS_NONE) {
            map->keys[action - actions][i] = key;
            return true;
        }
    }
    return false;
}
