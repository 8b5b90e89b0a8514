#include "ui/dialog.h"

#include <sys/stat.h>

#include "base/utf8.h"
#include "export/export.h"

enum { LONGEST_TYPED = 1000 };

static bool has_whole_journals(const struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        const struct column *column = run->columns[i];
        if (column->series && !journal_covers(&column->journal, column->series->step_time))
            return false;
    }
    return true;
}

static void write_view(struct viewer *viewer, struct destination destination)
{
    struct style style = *viewer->style;
    style.colours = destination.kind->is_picture ? 256 : 0;
    style.is_ascii = style.is_ascii && !destination.kind->is_picture;
    viewer_update(viewer, true);

    struct buffer error = {0};
    const struct export_job job = {
        outfile_open(destination.path),          &viewer->query,  &style, viewer->pane,
        .run_number = viewer->query.run->number, .is_first = true};
    destination.kind->write(&job);
    if (outfile_close(job.file, &error))
        message_say(&viewer->message, ROLE_GOOD, "Wrote %s.", destination.path);
    else
        message_say(&viewer->message, ROLE_ALARM, "%s", buffer_text(&error));
    buffer_free(&error);
}

static bool can_write(struct viewer *viewer, struct destination destination, struct buffer *error)
{
    if (!destination.kind || strcmp(destination.path, "-") == 0) {
        fail(error, "End the name in .svg, .png, .pdf or .txt, or write KIND:FILE with one of ");
        exporters_list(error, &viewer->query);
        return false;
    }
    if (viewer->is_input(viewer->context, destination.path))
        return fail(error, "%s is an input, which writing would destroy.", destination.path);
    if (destination.kind->needs_journal && !has_whole_journals(viewer->query.run))
        return fail(
            error,
            "Not every sample of this run is kept any more; --record keeps all of the next.");
    return exporter_accepts(destination.kind, &viewer->query, error) &&
           outfile_check(destination.path, error);
}

static void accept_file_name(struct viewer *viewer, bool may_overwrite)
{
    if (viewer->typed.length == 0)
        buffer_set(&viewer->typed, buffer_str(&viewer->typed_before));
    const struct destination destination = destination_of(buffer_text(&viewer->typed));
    struct buffer error = {0};
    struct stat status;
    if (!query_has_data(&viewer->query) || !can_write(viewer, destination, &error))
        message_say(&viewer->message, ROLE_ALARM, "%s", buffer_text(&error));
    else if (!may_overwrite && stat(destination.path, &status) == 0)
        viewer->dialog = DIALOG_OVERWRITE;
    else
        write_view(viewer, destination);
    buffer_free(&error);
}

static void edit(struct buffer *text, key_code key)
{
    if (key == PRESS_BACKSPACE)
        buffer_truncate(text, text->length -
                                  MAX(utf8_tail(buffer_str(text), 1).length, MIN(text->length, 1)));
    else if (key == CONTROL('U'))
        buffer_truncate(text, 0);
    else if (key >= ' ' && key < PRESS_UP && text->length < LONGEST_TYPED)
        utf8_add(text, key);
}

/* The filter follows the typing; Esc brings the old one back. */
static void take_filter_key(struct viewer *viewer, key_code key)
{
    struct buffer error = {0};
    edit(&viewer->typed, key);
    const struct buffer *expression = key == PRESS_ESCAPE ? &viewer->typed_before : &viewer->typed;
    const bool is_valid = view_set_filter(viewer->view, buffer_str(expression), &error);
    if (key == PRESS_ENTER && !is_valid) {
        view_set_filter(viewer->view, buffer_str(&viewer->typed_before), &error);
        message_say(&viewer->message, ROLE_ALARM, "%s", buffer_text(&error));
    }
    if (key != PRESS_ENTER && key != PRESS_ESCAPE)
        viewer->dialog = DIALOG_FILTER;
    buffer_free(&error);
}

/* The line stays open for the next, as at a prompt. */
static void take_typing_key(struct viewer *viewer, key_code key)
{
    edit(&viewer->typed, key);
    if (key == PRESS_ENTER || key == CONTROL('D')) {
        buffer_set(&viewer->request_text, buffer_str(&viewer->typed));
        buffer_add_char(&viewer->request_text, key == PRESS_ENTER ? '\n' : CONTROL('D'));
        buffer_truncate(&viewer->typed, 0);
        viewer->request = REQUEST_TYPE;
    }
    if (key != PRESS_ESCAPE && key != CONTROL('D') && viewer_tab(viewer)->takes_typing)
        viewer->dialog = DIALOG_TYPE;
}

static void take_breakdown_key(struct viewer *viewer, key_code key)
{
    if (key >= 0x80 || !(key == OUTSIDE_BREAKDOWN || strchr("Tcyrb", (int)key)))
        return;
    fail(&viewer->request_text, "%c", (char)key);
    viewer->request = REQUEST_BREAKDOWN;
}

static void toggle_column(struct viewer *viewer, size_t column)
{
    const struct query *query = &viewer->query;
    struct words *chosen = &viewer->view->columns;
    words_free(chosen);
    for (size_t i = 0; i < query->column_count; i++) {
        if (query->columns[i] != column)
            words_add(chosen, str_of(query->run->columns[query->columns[i]]->spec.name));
    }
    if (chosen->count == query->column_count)
        words_add(chosen, str_of(query->run->columns[column]->spec.name));
    if (!run_has_bands(query->run) && !query->run->calls)
        view_clear_selection(viewer->view);
}

/* True if the overlay stays open. */
static bool take_overlay_key(struct viewer *viewer, enum dialog dialog, key_code key)
{
    const struct run *run = viewer->query.run;
    const enum action_id action = key_map_action(viewer->keys, key);
    const bool goes_up = action == ACTION_UP || action == ACTION_PAGE_UP;
    const bool moves = goes_up || action == ACTION_DOWN || action == ACTION_PAGE_DOWN;
    if (moves && dialog == DIALOG_COLUMNS) {
        size_t row = viewer->dialog_row;
        do
            row = goes_up ? row - 1 : row + 1;
        while (row < run->column_count && run->columns[row]->spec.hidden);
        viewer->dialog_row = row < run->column_count ? row : viewer->dialog_row;
    } else if (moves) {
        const size_t rows =
            action == ACTION_UP || action == ACTION_DOWN ? 1 : (size_t)viewer->pane->page;
        viewer->dialog_row = !goes_up ? viewer->dialog_row + rows
                                      : viewer->dialog_row - MIN(rows, viewer->dialog_row);
    } else if (dialog == DIALOG_COLUMNS && key == ' ' && viewer->dialog_row < run->column_count) {
        toggle_column(viewer, viewer->dialog_row);
        return true;
    }
    return moves;
}

void dialog_take_key(struct viewer *viewer, key_code key)
{
    const enum dialog dialog = viewer->dialog;
    const bool is_yes = key == 'y' || key == 'Y';
    viewer->dialog = DIALOG_NONE;
    switch (dialog) {
    case DIALOG_FILTER:
        take_filter_key(viewer, key);
        break;
    case DIALOG_FILE_NAME:
        edit(&viewer->typed, key);
        if (key == PRESS_ENTER)
            accept_file_name(viewer, false);
        else if (key != PRESS_ESCAPE)
            viewer->dialog = dialog;
        break;
    case DIALOG_OVERWRITE:
        if (is_yes)
            accept_file_name(viewer, true);
        break;
    case DIALOG_QUIT_PIPE:
        viewer->request = key == 'c'                           ? REQUEST_QUIT_CUTTING_OFF
                          : key == 'd' || key == 'q' || is_yes ? REQUEST_QUIT
                                                               : REQUEST_NONE;
        break;
    case DIALOG_QUIT_PROGRAM:
        viewer->request = is_yes       ? REQUEST_QUIT_ENDING_PROGRAM
                          : key == 'l' ? REQUEST_QUIT
                                       : REQUEST_NONE;
        break;
    case DIALOG_RERUN:
        viewer->request = is_yes ? REQUEST_RERUN : REQUEST_NONE;
        break;
    case DIALOG_BREAKDOWN:
        take_breakdown_key(viewer, key);
        break;
    case DIALOG_TYPE:
        take_typing_key(viewer, key);
        break;
    default:
        viewer->dialog = take_overlay_key(viewer, dialog, key) ? dialog : DIALOG_NONE;
        break;
    }
}

bool dialog_prompt(const struct viewer *viewer, int width, struct buffer *text)
{
    const bool is_wide = width >= 76;
    const char *cursor = style_text(viewer->style, "▏", "_");
    switch (viewer->dialog) {
    case DIALOG_FILTER:
        buffer_printf(text, "/%s%s", buffer_text(&viewer->typed), cursor);
        break;
    case DIALOG_FILE_NAME:
        buffer_printf(text, "Write to file [%s]: %s%s", buffer_text(&viewer->typed_before),
                      buffer_text(&viewer->typed), cursor);
        break;
    case DIALOG_OVERWRITE:
        buffer_printf(text, "%s exists. Overwrite? y/n",
                      destination_of(buffer_text(&viewer->typed)).path);
        break;
    case DIALOG_QUIT_PIPE:
        buffer_printf(
            text, "%s",
            is_wide
                ? "Still writing. d drain until it ends, c close the pipe (may kill it), n stay?"
                : "Writer is on: d drain, c close, n stay?");
        break;
    case DIALOG_QUIT_PROGRAM:
        buffer_printf(
            text, "%s",
            is_wide ? "The program is still running. End it? y yes, l leave it running, n stay"
                    : "End the program? y yes, l leave, n stay");
        break;
    case DIALOG_RERUN:
        buffer_printf(text, "%s",
                      is_wide ? "The program is still running. End it and run it again? y/n"
                              : "End it and run it again? y/n");
        break;
    case DIALOG_BREAKDOWN:
        buffer_printf(
            text, "%s",
            !viewer_tab(viewer)->is_profiled ? "Run again: o from outside, T -hT, Esc stay"
            : is_wide
                ? "Run again: o outside, T closures, c costs, y types, r retainers, b biography"
                : "Run again: o outside, or -h T c y r b");
        break;
    case DIALOG_TYPE:
        buffer_printf(text, "%s> %s%s", is_wide ? "Esc leaves, Ctrl-D ends its input " : "",
                      buffer_text(&viewer->typed), cursor);
        break;
    default:
        return false;
    }
    return true;
}
