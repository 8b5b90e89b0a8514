#include "ui/hints.h"

#include "base/utf8.h"
#include "ui/actions.h"

enum { HINT_GAP = 2 };

void hint_add_key(const struct viewer *viewer, enum action_id action, struct buffer *text)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    const key_code *keys = viewer->keys->keys[action];
    const bool is_arrow = keys[0] >= PRESS_UP && keys[0] <= PRESS_RIGHT;
    if (is_arrow && !viewer->style->is_ascii)
        buffer_add(text, str_of(arrows[keys[0] - PRESS_UP]));
    else if (keys[0] != PRESS_NONE)
        buffer_printf(text, "%s%s", text->length > 0 ? "/" : "",
                      key_label(is_arrow && keys[1] ? keys[1] : keys[0]).text);
}

/* As many of them as fit. Returns the x after the last. */
static int draw_hints(struct viewer *viewer, struct grid *grid, int x, const enum action_id *ids)
{
    struct buffer keys = {0};
    for (; *ids != ACTION_COUNT; ids++) {
        const struct action *action = &actions[*ids];
        const char *const *words = viewer->pane->ops->hint_words;
        const char *word = words && words[*ids] ? words[*ids] : action->hint;
        buffer_truncate(&keys, 0);
        hint_add_key(viewer, *ids, &keys);
        if (action->hints_with_next)
            hint_add_key(viewer, *ids + 1, &keys);
        const int width = utf8_width(buffer_str(&keys), grid->width) + 1 + (int)strlen(word);
        if (keys.length == 0 || x + width >= grid->width ||
            !(action->is_worth_a_hint ? action->is_worth_a_hint(viewer)
                                      : query_has_data(&viewer->query)))
            continue;
        x = grid_say(grid, x, grid->height - 1, buffer_text(&keys), ROLE_ACCENT);
        x = grid_say(grid, x + 1, grid->height - 1, word, ROLE_FAINT) + HINT_GAP;
    }
    buffer_free(&keys);
    return x;
}

void draw_hint_line(struct viewer *viewer, struct grid *grid, int x)
{
    static const enum action_id common[] = {
        ACTION_QUIT,  ACTION_HELP,         ACTION_NEXT_VIEW,    ACTION_FINDINGS, ACTION_SUSPECTS,
        ACTION_RERUN, ACTION_PREVIOUS_RUN, ACTION_NEXT_PROCESS, ACTION_UP,       ACTION_COUNT,
    };
    draw_hints(viewer, grid, draw_hints(viewer, grid, x, common), viewer->pane->ops->hints);
}
