#include "present/cells/title.h"

#include "base/utf8.h"
#include "present/caption.h"
#include "present/cells/spark.h"
#include "present/meters.h"

enum { GAP = 2, SHORTEST_TITLE = 10, METER_GAP = 3, SHORTEST_TREND = 5, LONGEST_TREND = 32 };
enum { NARROW_FIGURES = 32 };
/* The heights of a page from which the meters have one row, may have two, and are all shown. */
enum { METERS_FROM = 16, TWO_ROWS_FROM = 24, ROOMY_FROM = 30 };

static int figure_width(const struct figure *figure)
{
    return GAP + (int)(strlen(figure->before) + strlen(figure->value.text) + strlen(figure->after));
}

/* Drops the least important figures until the rest fit, and returns their width. */
static int fit_figures(struct figure *figures, size_t count, int room)
{
    for (int dropped = 0;; dropped++) {
        int width = 0;
        for (size_t i = 0; i < count; i++) {
            figures[i].importance = figures[i].importance > dropped ? figures[i].importance : 0;
            width += figures[i].importance > 0 ? figure_width(&figures[i]) : 0;
        }
        if (width <= MAX(room, 0))
            return width;
    }
}

/* Each after a gap. Returns the x after the last. */
static int draw_figures(struct grid *grid, int x, const struct figure *figures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (figures[i].importance == 0)
            continue;
        x = grid_say(grid, x + GAP, 0, figures[i].before, ROLE_FAINT);
        x = grid_say(grid, x, 0, figures[i].value.text, ROLE_STRONG);
        x = grid_say(grid, x, 0, figures[i].after, ROLE_FAINT);
    }
    return x;
}

static struct label state_of(const struct style *style, const struct query *query)
{
    const struct subject *subject = &query->subject;
    if (query->is_working && !subject->is_live)
        return label_printf("working");
    return label_printf("%s%s",
                        subject->state && subject->is_live ? style_text(style, "● ", "") : "",
                        subject->state ? subject->state : "");
}

static int piece_width(const char *text)
{
    return text && *text ? GAP + utf8_width(str_of(text), 200) : 0;
}

/* What follows the title, if there is room. */
struct process_facts {
    struct label pid;
    struct label elapsed;
};

static struct process_facts facts_of(struct query *query)
{
    return (struct process_facts){
        query->subject.pid > 0 ? label_printf("pid %jd", query->subject.pid) : (struct label){""},
        meters_elapsed(query)};
}

int title_width(const struct style *style, struct query *query)
{
    const struct process_facts facts = facts_of(query);
    return 1 + MIN(utf8_width(caption_title(query), SHORTEST_TITLE), SHORTEST_TITLE) +
           piece_width(query->subject.place) + piece_width(state_of(style, query).text) +
           (query->subject.is_live ? piece_width(facts.pid.text) + piece_width(facts.elapsed.text)
                                   : 0);
}

static int draw_piece(struct grid *grid, int x, const char *text, enum role role)
{
    return text && *text ? grid_say(grid, x + GAP, 0, text, role) : x;
}

void draw_title(struct grid *grid, struct query *query, bool has_figures)
{
    const struct str title = caption_title(query);
    const struct label state = state_of(grid->style, query);
    const int margin = grid->width >= 40 && !(has_figures && grid->width < 60);
    const int shortest = MIN(utf8_width(title, SHORTEST_TITLE), SHORTEST_TITLE);
    int room = grid->width - margin - piece_width(state.text) - piece_width(query->subject.place);

    struct figure figures[MAX_FIGURES];
    const size_t count = has_figures ? caption_figures(query, figures) : 0;
    const int figures_width = fit_figures(figures, count, room - margin - shortest);
    room -= figures_width + (has_figures ? margin : 0);
    struct process_facts facts = facts_of(query);
    struct label *const optional[] = {&facts.elapsed, &facts.pid};
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        if (room - piece_width(optional[i]->text) < shortest)
            *optional[i] = (struct label){""};
        room -= piece_width(optional[i]->text);
    }

    int x = grid_text(grid, margin, 0, room, title, style_pen(grid->style, ROLE_STRONG));
    x = draw_piece(grid, x, facts.pid.text, ROLE_FAINT);
    x = draw_piece(grid, x, query->subject.place, ROLE_ACCENT);
    x = draw_piece(grid, x, state.text,
                   query->subject.is_live       ? ROLE_GOOD
                   : query->subject.has_crashed ? ROLE_WARNING
                                                : ROLE_ACCENT);
    x = draw_piece(grid, x, facts.elapsed.text, ROLE_PLAIN);
    draw_figures(grid, MAX(grid->width - margin - figures_width, x), figures, count);
}

/* A value is given the room of the widest of its kind, so that the row keeps still. */
static int value_width(const struct meter *meter)
{
    const char *text = meter->value.text;
    const int usual = strstr(text, "B/s") ? 10 : strchr(text, 'B') ? 8 : 4;
    return MAX((int)strlen(text), usual);
}

static int meter_width(const struct meter *meter, int trend)
{
    return METER_GAP + (int)strlen(meter->name.text) + 1 + value_width(meter) + 1 + trend;
}

struct header {
    struct figure figures[MAX_FIGURES];
    size_t figure_count;
    int figures_width;
    struct meter meters[MAX_METERS];
    size_t meter_count;
};

/* The figures leave room for meters, and take theirs in steps, for the same reason. */
static struct header header_of(struct query *query, int width, int rows)
{
    struct header header;
    header.figure_count = caption_figures(query, header.figures);
    header.meter_count = meters_gather(query, header.meters);
    int room = width;
    for (size_t i = 0; i < header.meter_count && rows == 1; i++)
        room -= meter_width(&header.meters[i], SHORTEST_TREND);
    room = MIN(MAX(room, NARROW_FIGURES), width);
    header.figures_width = (fit_figures(header.figures, header.figure_count, room) + 1) / 4 * 4 + 1;
    return header;
}

/* How many of the meters from `first` fit in a row, and how long their trends can then be. */
static size_t fit_meters(const struct header *header, size_t first, int room, int *trend)
{
    size_t count = 0;
    for (; first + count < header->meter_count; count++) {
        const int width = meter_width(&header->meters[first + count], SHORTEST_TREND);
        if (width > room)
            break;
        room -= width;
    }
    *trend = count > 0 ? MIN(SHORTEST_TREND + room / (int)count, LONGEST_TREND) : 0;
    return count;
}

int meter_rows(struct query *query, struct box page)
{
    const struct header header = header_of(query, page.width, 1);
    if (page.height < METERS_FROM || header.meter_count == 0)
        return 0;
    int trend;
    const size_t left_out =
        header.meter_count - fit_meters(&header, 0, page.width - 1 - header.figures_width, &trend);
    return 1 + (page.height >= ROOMY_FROM ? left_out > 0
                                          : page.height >= TWO_ROWS_FROM && left_out > 1);
}

void draw_meters(struct grid *grid, struct query *query)
{
    const struct header header = header_of(query, grid->width, grid->height);
    const int margin = grid->width >= 40;
    const int own_room = grid->width - margin + METER_GAP - 1;
    int trend;
    draw_figures(grid, margin - GAP, header.figures, header.figure_count);
    /* With a row of their own, they stay together if they can. */
    const bool go_below =
        grid->height > 1 && fit_meters(&header, 0, own_room, &trend) == header.meter_count;
    size_t next = 0;
    for (int y = go_below; y < grid->height; y++) {
        int x = y == 0 ? header.figures_width : margin - METER_GAP;
        for (size_t left = fit_meters(&header, next, grid->width - 1 - x, &trend); left > 0;
             left--) {
            const struct meter *meter = &header.meters[next++];
            const struct curve curve = meter_trend(meter, trend);
            const int end = grid_say(grid, x + METER_GAP, y, meter->name.text, ROLE_FAINT) + 1;
            grid_text_right(grid, end + value_width(meter), y, str_of(meter->value.text),
                            style_pen(grid->style, ROLE_STRONG));
            x += meter_width(meter, trend);
            struct pen pen = style_pen(grid->style, ROLE_ACCENT);
            pen.effects = 0;
            draw_sparkline(grid, x - trend, y, &curve, pen);
        }
    }
}
