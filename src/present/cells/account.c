#include "present/cells/account.h"

enum { ACCOUNT_FROM = 20 /* rows */, NARROWEST_ACCOUNT = 40, SHORTEST_BARS = 8, LONGEST_BARS = 48 };
enum { MOST_TERMS = ACCOUNT_RSS + 1 };

/* A part is left out unless it is this share of the whole. */
#define LEAST_SHARE 0.01

struct term {
    enum account_part part; /* ACCOUNT_RSS for several that did not fit */
    const char *name;
    double bytes;
};

struct sum {
    struct term terms[MOST_TERMS];
    size_t count;
    double whole;
    struct label total;
};

/* In the unit of the total, which is written once. */
static struct label figure_of(const struct sum *sum, const struct term *term)
{
    const double value = term->bytes / unit_multiple(UNIT_BYTES, sum->whole).size;
    return label_printf("%.*f", value >= 99.95 ? 0 : value >= 0.995 ? 1 : 2, value);
}

static int text_width(const struct sum *sum)
{
    size_t width = strlen("rss ") + strlen(sum->total.text);
    for (size_t i = 0; i < sum->count; i++)
        width += strlen(" + ") + strlen(sum->terms[i].name) + 1 +
                 strlen(figure_of(sum, &sum->terms[i]).text);
    return (int)width;
}

/* The smallest part after the live data joins the last term, which is made for that. */
static void merge_smallest(struct sum *sum)
{
    if (sum->terms[sum->count - 1].part != ACCOUNT_RSS)
        sum->terms[sum->count++] = (struct term){ACCOUNT_RSS, "other", 0};
    size_t smallest = 1;
    for (size_t i = 2; i + 1 < sum->count; i++)
        smallest = sum->terms[i].bytes < sum->terms[smallest].bytes ? i : smallest;
    sum->terms[sum->count - 1].bytes += sum->terms[smallest].bytes;
    memmove(&sum->terms[smallest], &sum->terms[smallest + 1],
            (--sum->count - smallest) * sizeof *sum->terms);
}

static struct sum sum_of(const struct snapshot *snapshot, int width)
{
    struct sum sum = {.whole = (double)snapshot->account[ACCOUNT_RSS]};
    sum.total = format_amount(sum.whole, UNIT_BYTES);
    for (enum account_part part = 0; part < ACCOUNT_RSS; part++) {
        const double bytes = (double)snapshot->account[part];
        if (part == ACCOUNT_LIVE || bytes >= LEAST_SHARE * sum.whole)
            sum.terms[sum.count++] = (struct term){part, account_part_words[part], bytes};
    }
    if (text_width(&sum) + (int)sum.count + SHORTEST_BARS > width &&
        sum.terms[sum.count - 1].part == ACCOUNT_OUTSIDE_HEAP)
        sum.terms[sum.count - 1].name = "outside";
    while (text_width(&sum) > width && sum.count > 2)
        merge_smallest(&sum);
    return sum;
}

/* Garbage and slack look as they do in the graph. */
static struct paint paint_of(const struct style *style, enum account_part part)
{
    if (part == ACCOUNT_LIVE)
        return (struct paint){style_pen(style, ROLE_ACCENT).ink, style_glyph(style, U'■', '#')};
    if (part == ACCOUNT_GARBAGE || part == ACCOUNT_PINNED_SLACK)
        return style_paint(style, part == ACCOUNT_GARBAGE ? SLOT_GARBAGE : SLOT_SLACK);
    return (struct paint){style_pen(style, ROLE_GRID).ink,
                          part == ACCOUNT_NURSERY || part == ACCOUNT_FREE
                              ? style_glyph(style, U'─', '-')
                              : style_glyph(style, U'·', '.')};
}

int account_rows(const struct query *query, struct box page)
{
    return page.height >= ACCOUNT_FROM && page.width >= NARROWEST_ACCOUNT &&
           query_has_snapshots(query);
}

void draw_account(struct grid *grid, int y, struct query *query)
{
    const struct snapshot *snapshot = query_snapshot(query);
    if (!snapshot || snapshot->account[ACCOUNT_RSS] == 0)
        return;
    const struct sum sum = sum_of(snapshot, grid->width - 2);
    const int room = MIN(grid->width - 2 - text_width(&sum) - (int)sum.count, LONGEST_BARS);
    double parts = 0;
    for (size_t i = 0; i < sum.count; i++)
        parts += sum.terms[i].bytes;
    int x =
        grid_say(grid, grid_say(grid, 1, y, "rss ", ROLE_FAINT), y, sum.total.text, ROLE_STRONG);
    for (const struct term *term = sum.terms; term < sum.terms + sum.count; term++) {
        x = grid_say(grid, x, y, term == sum.terms ? " = " : " + ", ROLE_FAINT);
        x = grid_say(grid, x, y, term->name, ROLE_FAINT);
        x = grid_say(grid, x + 1, y, figure_of(&sum, term).text, ROLE_STRONG);
        const int length = room >= SHORTEST_BARS ? (int)(room * term->bytes / MAX(parts, 1)) : 0;
        const struct paint paint = paint_of(grid->style, term->part);
        grid_fill(grid, (struct box){x + 1, y, length, 1}, paint.texture,
                  (struct pen){paint.colour, NO_COLOUR, 0});
        x += length + (length > 0);
    }
}
