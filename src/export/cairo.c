/* The canvas as PNG and PDF, through cairo. */
#include "export/export.h"

#ifdef HAVE_CAIRO
#include <cairo-pdf.h>
#include <cairo.h>
#include <errno.h>

#include "base/utf8.h"

struct cairo_canvas {
    struct canvas canvas;
    cairo_t *context;
};

static cairo_t *coloured(struct canvas *canvas, rgb colour)
{
    cairo_t *context = ((struct cairo_canvas *)canvas)->context;
    cairo_set_source_rgb(context, (colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                         (colour & 0xFF) / 255.0);
    return context;
}

static void trace_path(cairo_t *context, const struct point *points, size_t count)
{
    cairo_new_path(context);
    for (size_t i = 0; i < count; i++)
        cairo_line_to(context, points[i].x, points[i].y);
}

static void fill(struct canvas *canvas, const struct point *corners, size_t count, rgb colour)
{
    cairo_t *context = coloured(canvas, colour);
    trace_path(context, corners, count);
    cairo_fill(context);
}

static void line(struct canvas *canvas, const struct point *points, size_t count,
                 struct stroke stroke)
{
    static const double dashes[] = {5, 3};
    cairo_t *context = coloured(canvas, stroke.colour);
    trace_path(context, points, count);
    cairo_set_line_width(context, stroke.width);
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(context, dashes, stroke.is_dashed ? (int)COUNT_OF(dashes) : 0, 0);
    cairo_stroke(context);
}

static void text(struct canvas *canvas, struct point at, struct str content, struct font font)
{
    cairo_t *context = coloured(canvas, font.colour);
    struct buffer safe = {0};
    /* cairo refuses Unicode's noncharacters, and with them the whole picture. */
    while (content.length > 0) {
        const uint32_t character = utf8_next_safe(&content);
        const bool is_refused =
            (character & 0xFFFE) == 0xFFFE || (character >= 0xFDD0 && character <= 0xFDEF);
        utf8_add(&safe, is_refused ? UTF8_REPLACEMENT : character);
    }
    cairo_text_extents_t extents;
    cairo_select_font_face(context, "monospace", CAIRO_FONT_SLANT_NORMAL,
                           font.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(context, font.size);
    cairo_text_extents(context, buffer_text(&safe), &extents);
    const double before = font.anchor == ANCHOR_START ? 0 : font.anchor == ANCHOR_MIDDLE ? 0.5 : 1;
    cairo_move_to(context, at.x - before * extents.x_advance, at.y);
    cairo_show_text(context, buffer_text(&safe));
    buffer_free(&safe);
}

static cairo_status_t collect(void *file, const unsigned char *bytes, unsigned length)
{
    buffer_add(&((struct outfile *)file)->text, (struct str){(const char *)bytes, length});
    outfile_flush_if_full(file);
    return CAIRO_STATUS_SUCCESS;
}

static void note_status(struct outfile *file, cairo_status_t status)
{
    if (status != CAIRO_STATUS_SUCCESS && !file->error)
        file->error = status == CAIRO_STATUS_NO_MEMORY ? ENOMEM : EINVAL;
}

static void draw(cairo_surface_t *surface, const struct export_job *job, struct size size)
{
    static const struct canvas_ops ops = {.fill = fill, .line = line, .text = text};
    struct cairo_canvas canvas = {{&ops, size.width, size.height}, cairo_create(surface)};
    /* Hinted advances would be wider than the layout expects. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas.context, options);
    cairo_font_options_destroy(options);
    picture_draw(&canvas.canvas, export_picture(job));
    note_status(job->file, cairo_status(canvas.context));
    cairo_destroy(canvas.context);
}

static void write_png(const struct export_job *job)
{
    const struct size size = export_picture_size(job);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height);
    draw(surface, job, size);
    note_status(job->file, cairo_surface_write_to_png_stream(surface, collect, job->file));
    cairo_surface_destroy(surface);
}

static void write_pdf(const struct export_job *job)
{
    const struct size size = export_picture_size(job);
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(collect, job->file, size.width, size.height);
    draw(surface, job, size);
    cairo_surface_finish(surface);
    note_status(job->file, cairo_surface_status(surface));
    cairo_surface_destroy(surface);
}

const struct exporter png_exporter = {.name = "png", .write = write_png, .is_picture = true};
const struct exporter pdf_exporter = {.name = "pdf", .write = write_pdf, .is_picture = true};
#else
const struct exporter png_exporter = {.name = "png", .is_picture = true};
const struct exporter pdf_exporter = {.name = "pdf", .is_picture = true};
#endif
