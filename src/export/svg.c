/* The canvas as SVG: real text and tooltips, no script and nothing from the network. */
#include <math.h>

#include "base/utf8.h"
#include "export/export.h"
#include "present/caption.h"

struct svg {
    struct canvas canvas;
    struct outfile *file;
};

static struct buffer *output(struct canvas *canvas)
{
    struct outfile *file = ((struct svg *)canvas)->file;
    outfile_flush_if_full(file);
    return &file->text;
}

static void add_escaped(struct buffer *out, struct str text)
{
    while (text.length > 0) {
        const uint32_t character = utf8_next_safe(&text);
        const char *entity = character == '<'   ? "&lt;"
                             : character == '>' ? "&gt;"
                             : character == '&' ? "&amp;"
                                                : NULL;
        if (entity)
            buffer_add(out, str_of(entity));
        else
            utf8_add(out, character);
    }
}

static struct label coordinate(double value)
{
    return format_decimal((struct decimal){round_saturating(value * 10), 1});
}

static void begin_path(struct buffer *out, const struct point *points, size_t count)
{
    buffer_add(out, STR("<path d=\""));
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s,%s", i == 0 ? "M" : " ", coordinate(points[i].x).text,
                      coordinate(points[i].y).text);
}

static void fill(struct canvas *canvas, const struct point *corners, size_t count, rgb colour)
{
    struct buffer *out = output(canvas);
    begin_path(out, corners, count);
    buffer_printf(out, "z\" fill=\"#%06x\"/>\n", colour);
}

static void line(struct canvas *canvas, const struct point *points, size_t count,
                 struct stroke stroke)
{
    struct buffer *out = output(canvas);
    begin_path(out, points, count);
    buffer_printf(out, "\" fill=\"none\" stroke=\"#%06x\" stroke-width=\"%s\"%s/>\n", stroke.colour,
                  coordinate(stroke.width).text,
                  stroke.is_dashed ? " stroke-dasharray=\"5 3\"" : "");
}

static void text(struct canvas *canvas, struct point at, struct str content, struct font font)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    struct buffer *out = output(canvas);
    buffer_printf(out, "<text x=\"%s\" y=\"%s\" font-size=\"%s\" fill=\"#%06x\"%s%s>",
                  coordinate(at.x).text, coordinate(at.y).text, coordinate(font.size).text,
                  font.colour, anchors[font.anchor], font.is_bold ? " font-weight=\"bold\"" : "");
    add_escaped(out, content);
    buffer_add(out, STR("</text>\n"));
}

static void add_title(struct buffer *out, struct str title)
{
    buffer_add(out, STR("<title>"));
    add_escaped(out, title);
    buffer_add(out, STR("</title>\n"));
}

static void begin_tip(struct canvas *canvas, struct str tip)
{
    buffer_add(output(canvas), STR("<g>"));
    add_title(output(canvas), tip);
}

static void end_tip(struct canvas *canvas)
{
    buffer_add(output(canvas), STR("</g>\n"));
}

static void write_svg(const struct export_job *job)
{
    static const struct canvas_ops ops = {fill, line, text, begin_tip, end_tip};
    const struct size size = export_picture_size(job);
    struct svg svg = {{&ops, size.width, size.height}, job->file};
    buffer_printf(&job->file->text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" "
                  "font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" "
                  "stroke-linejoin=\"round\">\n",
                  size.width, size.height, size.width, size.height);
    add_title(&job->file->text, utf8_head(caption_title(job->query), KIB));
    picture_draw(&svg.canvas, export_picture(job));
    buffer_add(&job->file->text, STR("</svg>\n"));
}

const struct exporter svg_exporter = {.name = "svg", .write = write_svg, .is_picture = true};
