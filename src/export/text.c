/* The view once, as on the screen. */
#include "export/export.h"

enum { DEFAULT_WIDTH = 100, DEFAULT_HEIGHT = 32 };

static void write_text(const struct export_job *job)
{
    const struct size size =
        job->size.width > 0 ? job->size : (struct size){DEFAULT_WIDTH, DEFAULT_HEIGHT};
    struct grid grid = grid_new(size.width, size.height, job->style);
    panes_draw_page(&grid, job->query, job->pane);
    if (!job->is_first)
        buffer_add_char(&job->file->text, '\n');
    grid_write(&grid, &job->file->text);
    grid_free(&grid);
}

const struct exporter text_exporter = {
    .name = "text",
    .extension = ".txt",
    .write = write_text,
    .joins_inputs = true,
};
