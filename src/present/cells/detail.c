#include "present/cells/detail.h"

#include "base/utf8.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/cells/spark.h"
#include "present/colours.h"

enum { QUOTE_INDENT = 2, LOWEST_CURVE = 3, SPARK_WIDTH = 12, SHORTEST_SPARK = 6 };

static const enum band_note by_importance[] = {
    BAND_NOTE_NAME,  BAND_NOTE_PLACE,   BAND_NOTE_FIGURES, BAND_NOTE_PATH,
    BAND_NOTE_QUOTE, BAND_NOTE_MEANING, BAND_NOTE_RISE,
};

static struct box box_of(enum band_note part, int y, int width, int rows)
{
    const int indent = part == BAND_NOTE_QUOTE ? QUOTE_INDENT : 0;
    return (struct box){indent, y, width - indent, rows};
}

static int rows_of(const struct band_notes *notes, enum band_note part, int width)
{
    return grid_paragraph(NULL, box_of(part, 0, width, 0), buffer_str(&notes->parts[part]),
                          (struct pen){0});
}

int detail_text_rows(const struct style *style, struct query *query, name_id band, int width)
{
    struct band_notes notes = band_notes_new(query, band, style->is_ascii);
    int rows = 0;
    for (enum band_note part = 0; part < BAND_NOTE_PARTS; part++)
        rows += rows_of(&notes, part, width);
    band_notes_free(&notes);
    return rows;
}

static void keep_sentences(struct band_notes *notes, int width, int rows)
{
    struct buffer *meaning = &notes->parts[BAND_NOTE_MEANING];
    while (rows_of(notes, BAND_NOTE_MEANING, width) > MAX(rows, 0)) {
        size_t end = meaning->length - 1;
        while (end > 0 && !str_starts(str_from(buffer_str(meaning), end - 1), ". "))
            end--;
        buffer_truncate(meaning, end);
    }
}

void fit_path(struct buffer *path, struct box box, const struct style *style)
{
    const struct str separator = str_of(style_text(style, " › ", " > "));
    const struct str gap = str_of(style_text(style, "…", "~"));
    struct buffer whole = *path;
    struct str rest = buffer_str(&whole);
    *path = (struct buffer){0};
    buffer_add(path, rest);
    for (const char *next;
         grid_paragraph(NULL, box, buffer_str(path), (struct pen){0}) > box.height &&
         (next = str_find(rest, separator));) {
        buffer_set(path, gap);
        buffer_add(path, str_between(next, str_end(rest)));
        rest = str_between(next + separator.length, str_end(rest));
    }
    buffer_free(&whole);
}

/* Returns the rows that are left. Only a name and a line of source are ever cut. */
static int share_rows(struct band_notes *notes, const struct grid *grid, int *rows)
{
    int left = grid->height;
    for (size_t i = 0; i < COUNT_OF(by_importance); i++) {
        const enum band_note part = by_importance[i];
        if (part == BAND_NOTE_MEANING)
            keep_sentences(notes, grid->width, left - (left > 2));
        if (part == BAND_NOTE_PATH)
            fit_path(&notes->parts[part], (struct box){0, 0, grid->width, left}, grid->style);
        const int wanted = rows_of(notes, part, grid->width);
        rows[part] = part == BAND_NOTE_NAME    ? MIN(wanted, MAX(left - 2, 1))
                     : part == BAND_NOTE_QUOTE ? MIN(wanted, left > 4 ? left - 2 : MIN(left, 1))
                     : wanted <= left ? wanted
                                               : 0;
        left -= rows[part];
    }
    return left;
}

static rgb colour_of(const struct style *style, const struct query *query, name_id band)
{
    size_t place;
    int slot;
    return colour_memory_recall(query->colours, names_text(&query->run->names, band), &place, &slot)
               ? style_paint(style, slot).colour
               : NO_COLOUR;
}

void draw_band_alone(struct grid *grid, struct query *query, name_id band)
{
    const struct series *series = query_main_series(query);
    if (series_band_of(series, band) == NO_BAND || grid->height < 2)
        return;
    const struct curve curve = curve_of_band(series, series_band_of(series, band), 2 * grid->width);
    /* A flow's height depends on the slices, which are not the graph's. */
    const struct label title =
        series->history.is_flow
            ? label_printf("its own curve")
            : label_printf("its own curve, up to %s",
                           format_amount(curve.high, query_spec(query)->unit).text);
    grid_say(grid, 0, 0, title.text, ROLE_FAINT);
    draw_curve(grid, (struct box){0, 1, grid->width, grid->height - 1}, &curve,
               colour_of(grid->style, query, band));
}

void draw_detail(struct grid *grid, struct query *query, name_id band)
{
    struct band_notes notes = band_notes_new(query, band, grid->style->is_ascii);
    const enum role roles[BAND_NOTE_PARTS] = {
        [BAND_NOTE_NAME] = ROLE_STRONG,   [BAND_NOTE_RISE] = notes.rise_role,
        [BAND_NOTE_PLACE] = ROLE_ACCENT,  [BAND_NOTE_QUOTE] = ROLE_STRONG,
        [BAND_NOTE_MEANING] = ROLE_FAINT,
    };
    int rows[BAND_NOTE_PARTS];
    const int left = share_rows(&notes, grid, rows);
    int y = 0;
    for (enum band_note part = 0; part < BAND_NOTE_PARTS; y += rows[part++])
        grid_paragraph(grid, box_of(part, y, grid->width, rows[part]),
                       buffer_str(&notes.parts[part]), style_pen(grid->style, roles[part]));

    const struct series *series = query_main_series(query);
    const int beside =
        grid->width - utf8_width(buffer_str(&notes.parts[BAND_NOTE_FIGURES]), grid->width) - 1;
    if (notes.band != NO_BAND && left >= LOWEST_CURVE) {
        const int gap = left > 2 * LOWEST_CURVE;
        struct grid rest = grid_window(grid, (struct box){0, y + gap, grid->width, left - gap});
        draw_band_alone(&rest, query, band);
    } else if (notes.band != NO_BAND && (left > 0 || beside >= SHORTEST_SPARK)) {
        const int width = left > 0 ? grid->width : MIN(beside, (int)SPARK_WIDTH);
        const struct curve curve = curve_of_band(series, notes.band, width);
        if (left > 0 || rows[BAND_NOTE_FIGURES] > 0)
            draw_sparkline(grid, grid->width - width, left > 0 ? y : rows[BAND_NOTE_NAME], &curve,
                           (struct pen){colour_of(grid->style, query, band), NO_COLOUR, 0});
    }
    band_notes_free(&notes);
}
