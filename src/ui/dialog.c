/* Questions and text entry on the bottom line, and the keys of the panels. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/system.h"
#include "base/utf8.h"
#include "export/export.h"
#include "ui/commands.h"

enum { LONGEST_TYPED = 1000 };

static void open_dialog(struct viewer *viewer, enum dialog dialog)
{
    viewer->dialog = dialog;
    viewer->dialog_row = 0;
    buffer_truncate(&viewer->typed, 0);
}

void command_quit(struct viewer *viewer, int by)
{
    (void)by;
    for (size_t i = 0; i < viewer->tab_count; i++) {
        if (viewer->tabs[i].is_running || viewer->tabs[i].has_pipe_writer) {
            open_dialog(viewer,
                        viewer->tabs[i].is_running ? DIALOG_QUIT_PROGRAM : DIALOG_QUIT_PIPE);
            return;
        }
    }
    viewer->request = REQUEST_QUIT;
}

void command_rerun(struct viewer *viewer, int by)
{
    (void)by;
    if (!viewer->tabs[0].is_program)
        viewer_say(viewer, ROLE_FAINT,
                   "Only a program that was started as heaptop -- PROGRAM can be run again.");
    else if (viewer->tabs[0].is_running)
        open_dialog(viewer, DIALOG_RERUN);
    else
        viewer->request = REQUEST_RERUN;
}

void command_open_help(struct viewer *viewer, int by)
{
    (void)by;
    open_dialog(viewer, DIALOG_HELP);
}

void command_open_details(struct viewer *viewer, int by)
{
    (void)by;
    open_dialog(viewer, DIALOG_DETAILS);
}

void command_pick_columns(struct viewer *viewer, int by)
{
    (void)by;
    if (viewer->scene.column_count == 0)
        return;
    open_dialog(viewer, DIALOG_COLUMNS);
    viewer->dialog_row = viewer->scene.columns[0];
}

void command_filter(struct viewer *viewer, int by)
{
    const char *present = viewer->view->filter.source;
    (void)by;
    open_dialog(viewer, DIALOG_FILTER);
    buffer_set(&viewer->typed_before, str_of(present ? present : ""));
}

void command_write(struct viewer *viewer, int by)
{
    struct str stem = path_base_name(viewer->tabs[viewer->tab].name);
    (void)by;
    stem = str_cut(&stem, '.');
    open_dialog(viewer, DIALOG_FILE_NAME);
    fail(&viewer->typed_before, "%.*s.svg",
         STR_ARG(stem.length == 0 || str_has(stem, " ") ? STR("heaptop") : stem));
}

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
    viewer_aim(viewer, true);
    viewer->scene.style = &style;

    struct buffer error = {0};
    const struct export_job job = {outfile_open(destination.path), &viewer->scene,
                                   .run_number = viewer->scene.run->number, .is_first = true};
    destination.kind->write(&job);
    viewer->scene.style = viewer->style;
    if (outfile_close(job.file, &error))
        viewer_say(viewer, ROLE_GOOD, "Wrote %s.", destination.path);
    else
        viewer_say(viewer, ROLE_ALARM, "%s", buffer_text(&error));
    buffer_free(&error);
}

static bool can_write(struct viewer *viewer, struct destination destination, struct buffer *error)
{
    if (!destination.kind || strcmp(destination.path, "-") == 0) {
        fail(error, "End the name in .svg, .png, .pdf or .txt, or write KIND:FILE with one of ");
        exporters_list(error, &viewer->scene);
        return false;
    }
    if (viewer->is_input(viewer->context, destination.path))
        return fail(error, "%s is an input, which writing would destroy.", destination.path);
    if (destination.kind->needs_journal && !has_whole_journals(viewer->scene.run))
        return fail(
            error,
            "Not every sample of this run is kept any more; --record keeps all of the next.");
    return exporter_accepts(destination.kind, &viewer->scene, error) &&
           outfile_check(destination.path, error);
}

static void accept_file_name(struct viewer *viewer, bool may_overwrite)
{
    if (viewer->typed.length == 0)
        buffer_set(&viewer->typed, buffer_str(&viewer->typed_before));
    const struct destination destination = destination_of(buffer_text(&viewer->typed));
    struct buffer error = {0};
    struct stat status;
    if (!scene_has_data(&viewer->scene) || !can_write(viewer, destination, &error))
        viewer_say(viewer, ROLE_ALARM, "%s", buffer_text(&error));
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
        viewer_say(viewer, ROLE_ALARM, "%s", buffer_text(&error));
    }
    if (key != PRESS_ENTER && key != PRESS_ESCAPE)
        viewer->dialog = DIALOG_FILTER;
    buffer_free(&error);
}

static void toggle_column(struct viewer *viewer, size_t column)
{
    const struct scene *scene = &viewer->scene;
    struct words *chosen = &viewer->view->columns;
    words_free(chosen);
    for (size_t i = 0; i < scene->column_count; i++) {
        if (scene->columns[i] != column)
            words_add(chosen, str_of(scene->run->columns[scene->columns[i]]->spec.name));
    }
    if (chosen->count == scene->column_count)
        words_add(chosen, str_of(scene->run->columns[column]->spec.name));
    if (!run_has_bands(scene->run) && !scene->run->calls)
        view_clear_selection(viewer->view);
}

/* True if the panel stays open. */
static bool take_panel_key(struct viewer *viewer, enum dialog dialog, key_code key)
{
    const struct run *run = viewer->scene.run;
    const struct action *action = key_map_action(viewer->keys, key);
    const bool moves =
        action && (action->perform == command_move || action->perform == command_move_page);
    if (moves && dialog == DIALOG_COLUMNS) {
        size_t row = viewer->dialog_row;
        do
            row = action->argument < 0 ? row - 1 : row + 1;
        while (row < run->column_count && run->columns[row]->spec.hidden);
        viewer->dialog_row = row < run->column_count ? row : viewer->dialog_row;
    } else if (moves) {
        const size_t rows = action->perform == command_move ? 1 : (size_t)viewer->page;
        viewer->dialog_row = action->argument > 0
                                 ? viewer->dialog_row + rows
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
    default:
        viewer->dialog = take_panel_key(viewer, dialog, key) ? dialog : DIALOG_NONE;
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
    default:
        return false;
    }
    return true;
}
