#include "present/cells/strata.h"

#include <math.h>
#include <stdlib.h>

/* A layer at one x, before it is fitted. In eighths. */
struct span {
    double bottom;
    double top;
    bool is_shown;
};

static double thickness(const struct span *span)
{
    return span->top - span->bottom;
}

/* Boundaries are rounded, never heights, so that errors do not add up. */
static void measure(struct span *spans, const struct panel *panel, const struct view *view, int x,
                    int rows)
{
    double sum = 0;
    double reached = 0;
    for (size_t i = panel->layer_count; i-- > 0;) {
        const double height =
            layer_is_stacked(&panel->layers[i]) ? plot_height(panel, view, i, x) : 0;
        spans[i] = (struct span){reached, reached, false};
        if (!(height > 0))
            continue;
        sum += height;
        reached = CLAMP(axis_position(&panel->axis, sum), 0, 1) * rows * EIGHTHS;
        spans[i].top = reached;
    }
}

/*
 * A layer is shown from where it becomes `thin` to where it stops being so, if it is `thick`
 * somewhere between. With one threshold, a layer that hovers about it would break into specks.
 */
static void show_runs(struct span *first, size_t stride, int width, double thin, double thick)
{
    for (int start = 0, end; start < width; start = end + 1) {
        bool gets_thick = false;
        for (end = start; end < width && thickness(&first[(size_t)end * stride]) > thin; end++)
            gets_thick = gets_thick || thickness(&first[(size_t)end * stride]) >= thick;
        for (int x = start; x < end; x++)
            first[(size_t)x * stride].is_shown = gets_thick;
    }
}

/* What is not shown goes to the layer above it, unless it comes to a whole cell. */
static size_t gather(struct stratum *strata, const struct span *spans, size_t layers)
{
    size_t count = 0;
    size_t thickest = 0;
    double reached = 0;
    for (size_t i = layers; i-- > 0;) {
        thickest = thickness(&spans[i]) > thickness(&spans[thickest]) ? i : thickest;
        if (!spans[i].is_shown)
            continue;
        if (spans[i].bottom - reached >= EIGHTHS)
            strata[count++] = (struct stratum){THIN_LAYERS, (int)lround(spans[i].bottom)};
        reached = spans[i].top;
        strata[count++] = (struct stratum){(uint16_t)i, (int)lround(reached)};
    }
    const double top = spans[0].top;
    if (top - reached >= EIGHTHS)
        strata[count++].layer = THIN_LAYERS;
    else if (count == 0 && top > 0)
        strata[count++].layer = (uint16_t)thickest;
    /* Something is never drawn as nothing. */
    if (count > 0)
        strata[count - 1].top = MAX((int)lround(top), 1);
    return count;
}

/* The nearest heights at which a boundary can be drawn beside one at `other`. */
static int first_above(int other, bool splits_cells)
{
    return splits_cells && other % EIGHTHS == 0 ? other + 1 : (other / EIGHTHS + 1) * EIGHTHS;
}

static int first_below(int other, bool splits_cells)
{
    return splits_cells && other % EIGHTHS == 0 ? other - 1 : (other - 1) / EIGHTHS * EIGHTHS;
}

/* Of two boundaries in one cell, the one that is nearer to an edge moves there. */
static size_t spread_upwards(struct stratum *strata, size_t count, bool splits_cells)
{
    size_t kept = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const int wanted = strata[i].top;
        const int top = splits_cells ? wanted : (wanted + EIGHTHS / 2) / EIGHTHS * EIGHTHS;
        const int below = kept > 0 ? strata[kept - 1].top : 0;
        const int edge = below / EIGHTHS * EIGHTHS;
        int least = first_above(below, splits_cells);
        if (top < least && top > edge && below - edge < least - top &&
            edge > (kept > 1 ? strata[kept - 2].top : 0)) {
            strata[kept - 1].top = edge;
            least = first_above(edge, splits_cells);
        }
        if (least - wanted <= EIGHTHS)
            strata[kept++] = (struct stratum){strata[i].layer, MAX(top, least)};
    }
    strata[kept] = strata[count - 1];
    return kept + 1;
}

static size_t fit(struct stratum *strata, size_t count, bool splits_cells)
{
    if (count == 0)
        return 0;
    count = spread_upwards(strata, count, splits_cells);
    size_t first = count - 1;
    for (; first > 0 && first_below(strata[first].top, splits_cells) > 0; first--)
        strata[first - 1].top =
            MIN(strata[first - 1].top, first_below(strata[first].top, splits_cells));
    memmove(strata, strata + first, (count - first) * sizeof *strata);
    return count - first;
}

struct strata strata_new(const struct panel *panel, const struct view *view, int width, int rows,
                         bool splits_cells)
{
    const size_t layers = panel->layer_count;
    const struct strata strata = {width, 2 * layers + 1,
                                  xcalloc((size_t)width * (2 * layers + 1), sizeof *strata.items),
                                  xcalloc((size_t)width, sizeof *strata.counts)};
    struct span *spans = xcalloc((size_t)width * layers, sizeof *spans);
    for (int x = 0; x < width; x++)
        measure(&spans[(size_t)x * layers], panel, view, x, rows);
    for (size_t i = 0; i < layers; i++) {
        /* The lowest layer stands on a cell's edge, where any thickness can be drawn. */
        const bool is_lowest = i + 1 == panel->band_layer_count && splits_cells;
        const double thin = is_lowest ? 0.5 : splits_cells ? 2 : 4;
        /* Several thin ones would each take a cell, from the bands that really fill it. */
        const bool is_alone = i == 0 || !panel->layers[i - 1].is_selected;
        if (panel->layers[i].is_selected && i + 1 == panel->band_layer_count && is_alone)
            show_runs(&spans[i], layers, width, 0, 0);
        else
            show_runs(&spans[i], layers, width, thin, is_lowest ? 1.5 : 2 * thin);
    }
    for (int x = 0; x < width && layers > 0; x++)
        strata.counts[x] =
            fit(strata_at(&strata, x),
                gather(strata_at(&strata, x), &spans[(size_t)x * layers], layers), splits_cells);
    free(spans);
    return strata;
}

void strata_free(struct strata *strata)
{
    free(strata->items);
    free(strata->counts);
    *strata = (struct strata){0};
}

size_t strata_layer_at(const struct strata *strata, int x, int height)
{
    const struct stratum *stack = strata_at(strata, x);
    for (size_t i = 0; i < strata->counts[x]; i++) {
        if (height < stack[i].top)
            return stack[i].layer;
    }
    return NOT_DRAWN;
}
