/* The commands that act on suspects and findings. */
#include "ui/commands.h"

static void show_suspects(struct view *view, const struct query *query,
                          const struct verdict *verdict)
{
    const struct column_spec *judged = &query->run->columns[verdict->column]->spec;
    if (verdict->column != query->columns[0] || !spec_has_bands(judged))
        view_choose_column(view, judged->name);
    view_clear_selection(view);
    view_reset_scale(view);
    if (!spec_has_bands(judged))
        return;
    for (size_t i = 0; i < MIN(verdict->count, (size_t)MAX_TOP); i++)
        view_mark(view, names_text(&query->run->names, verdict->suspects[i].name), MARK_SELECTED);
    view_fit_to_selection(view);
}

void command_select_suspects(struct viewer *viewer, struct command command)
{
    struct query *query = &viewer->query;
    struct view *view = viewer->view;
    viewer_update(viewer, true);
    const struct verdict *verdict = query_verdict(query);
    (void)command;
    if (view->kind == VIEW_FINDINGS && verdict->count > 0)
        view->kind = VIEW_GRAPH;
    if (verdict->why_not) {
        message_say(&viewer->message, ROLE_WARNING, "Cannot look for leaks: %s.", verdict->why_not);
    } else if (verdict->count == 0) {
        message_say(&viewer->message, ROLE_GOOD,
                    "No leak suspects: no floor keeps rising up to the end.");
    } else {
        show_suspects(view, query, verdict);
    }
}

void command_findings(struct viewer *viewer, struct command command)
{
    (void)command;
    if (!findings_pane.available(&viewer->query))
        message_say(&viewer->message, ROLE_FAINT, "A call profile has no findings.");
    else
        viewer->view->kind = viewer->pane->ops == &findings_pane ? VIEW_DEFAULT : VIEW_FINDINGS;
}

void command_edit(struct viewer *viewer, struct command command)
{
    (void)command;
    const struct source_place place = viewer_place(viewer);
    if (place.line == 0) {
        message_say(&viewer->message, ROLE_FAINT, "No line of source is known here.");
        return;
    }
    const struct quote *quote = query_quote(&viewer->query, &place);
    if (!quote->path) {
        message_say(&viewer->message, ROLE_WARNING,
                    "%.*s is not under %s; --source says where to look.", STR_ARG(quote->file),
                    viewer->view->source ? viewer->view->source : "the current directory");
        return;
    }
    viewer->to_edit = quote;
    viewer->request = REQUEST_EDIT;
}
