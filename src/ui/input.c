#include "ui/input.h"

#include "ui/actions.h"
#include "ui/commands.h"
#include "ui/dialog.h"

static void take_pointer(struct viewer *viewer, struct pointer_event event)
{
    const size_t tab = hit_boxes_at(&viewer->view_tabs, event.x, event.y);
    if (viewer->dialog == DIALOG_NONE && event.kind == POINTER_PRESS &&
        tab < viewer->view_tabs.count)
        viewer->view->kind = (enum view_kind)viewer->view_tabs.items[tab].id;
    else if (viewer->dialog == DIALOG_NONE)
        pane_point(viewer->pane, viewer_controls(viewer), event);
    else if (event.kind == POINTER_WHEEL && viewer->dialog <= DIALOG_COLUMNS)
        dialog_take_key(viewer, event.by < 0 ? PRESS_UP : PRESS_DOWN);
}

void viewer_take(struct viewer *viewer, const struct input_event *event)
{
    viewer_update(viewer, false);
    if (event->key == PRESS_NONE) {
        take_pointer(viewer, event->pointer);
        return;
    }
    buffer_truncate(&viewer->message.text, 0);
    const enum action_id id = key_map_action(viewer->keys, event->key);
    if (viewer->dialog != DIALOG_NONE)
        dialog_take_key(viewer, event->key);
    else if (id != ACTION_COUNT && (!actions[id].needs_data || query_has_data(&viewer->query)))
        actions[id].perform(viewer, (struct command){id, actions[id].by});
}

void viewer_interrupt(struct viewer *viewer)
{
    if (viewer->dialog == DIALOG_QUIT_PROGRAM)
        viewer->request = REQUEST_QUIT_ENDING_PROGRAM;
    else if (viewer->tabs[0].is_running)
        command_quit(viewer, (struct command){ACTION_QUIT});
    else
        viewer->request = REQUEST_QUIT;
}
