#include "query/flame.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const rgb warm_colours[] = {
    0xFF875F, 0xFFAF5F, 0xFFD75F, 0xD7875F, 0xFFAF87, 0xD7AF5F,
    0xFF8787, 0xFFAF00, 0xFFD787, 0xD7AF87, 0xFF8700,
};
/* From much less than the baseline to much more. */
static const rgb changes[] = {0x5F87FF, 0x87AFFF, 0xAFD7FF, 0xD0D0D0, 0xFFD7AF, 0xFFAF87, 0xFF5F5F};
static const rgb neutral = 0xBCBCBC;
static const rgb found = 0xD787FF;

uint32_t frame_path_follow(const struct frame_path *path, const struct tree *tree)
{
    uint32_t node = TREE_ROOT;
    for (size_t i = 0; i < path->length; i++) {
        uint32_t child = tree->nodes[node].first_child;
        while (child && tree->nodes[child].name != path->names[i])
            child = tree->nodes[child].next_sibling;
        if (!child)
            break;
        node = child;
    }
    return node;
}

void frame_path_set(struct frame_path *path, const struct tree *tree, uint32_t node)
{
    path->length = tree_depth(tree, node);
    RESERVE(path->names, path->capacity, path->length);
    for (size_t i = path->length; i-- > 0; node = tree->nodes[node].parent)
        path->names[i] = tree->nodes[node].name;
}

static void add_box(struct flame *flame, struct flame_box box)
{
    RESERVE(flame->boxes, flame->capacity, flame->count + 1);
    flame->boxes[flame->count++] = box;
    flame->rows = MAX(flame->rows, box.row + 1);
}

struct callees {
    double sum;
    int64_t largest;
};

/* By node. Going through memory in order is far faster than going from sibling to sibling. */
static struct callees *measure_callees(const struct tree *tree)
{
    struct callees *callees = xcalloc(tree->count, sizeof *callees);
    for (const struct node *node = tree->nodes + 1; node < tree->nodes + tree->count; node++) {
        callees[node->parent].sum += (double)node->total;
        callees[node->parent].largest = MAX(callees[node->parent].largest, node->total);
    }
    return callees;
}

struct flame flame_lay_out(struct query *query, const struct tree *tree,
                           const struct frame_path *zoom, double narrowest)
{
    struct flame flame = {
        .tree = tree,
        .query = query,
        .top = frame_path_follow(zoom, tree),
        .has_baseline = query_is_tree(query) && query_comparison(query, NULL),
        .matches = query_matches(query),
    };
    struct callees *callees = measure_callees(tree);
    add_box(&flame, (struct flame_box){flame.top, 0, 0, 1});
    for (size_t i = 0; i < flame.count; i++) {
        const struct flame_box parent = flame.boxes[i];
        const struct node *node = &tree->nodes[parent.node];
        /* Rounded figures can add up to more than their caller; they are squeezed into it. */
        const double scale = (parent.right - parent.left) /
                             MAX(MAX(callees[parent.node].sum, (double)node->total), 1);
        if ((double)callees[parent.node].largest * scale < narrowest)
            continue;
        double left = parent.left;
        for (uint32_t at = node->first_child; at; at = tree->nodes[at].next_sibling) {
            const double width = (double)tree->nodes[at].total * scale;
            if (width >= narrowest)
                add_box(&flame, (struct flame_box){at, parent.row + 1, left,
                                                   MIN(left + width, parent.right)});
            left += width;
        }
    }
    free(callees);
    return flame;
}

void flame_free(struct flame *flame)
{
    free(flame->boxes);
    *flame = (struct flame){0};
}

static bool is_frame(const struct flame *flame, uint32_t node)
{
    return node != TREE_ROOT && !flame->tree->nodes[node].is_thread;
}

bool flame_is_match(const struct flame *flame, uint32_t node)
{
    return is_frame(flame, node) && matches_have(flame->matches, flame->tree->nodes[node].name);
}

rgb flame_colour(const struct flame *flame, const struct theme *theme, uint32_t node)
{
    if (flame_is_match(flame, node))
        return theme->is_mono ? 0x121212 : found;
    if (!is_frame(flame, node))
        return neutral;
    if (flame->has_baseline && !theme->is_mono) {
        const double change = query_frame_change(flame->query, tree_name(flame->tree, node));
        const int steps = (fabs(change) > 0.03) + (fabs(change) > 0.15) + (fabs(change) > 0.4);
        return changes[3 + (change < 0 ? -steps : steps)];
    }
    /* By the name alone, so that a frame looks the same in every run and at every zoom. */
    const uint64_t hash = hash_bytes(tree_name(flame->tree, node));
    if (theme->colours_flames)
        return theme->palette[hash % theme->palette_size];
    return warm_colours[hash % COUNT_OF(warm_colours)];
}

void flame_describe(const struct flame *flame, uint32_t index, struct buffer *text)
{
    const struct tree *tree = flame->tree;
    const struct node *node = &tree->nodes[index];
    buffer_printf(text, "total %s (%s), self %s", tree_amount(tree, node->total).text,
                  format_share((double)node->total, (double)tree->nodes[TREE_ROOT].total).text,
                  tree_amount(tree, node->self).text);
    if (tree->has_calls && is_frame(flame, index))
        buffer_printf(text, ", %s", format_plural(node->calls, "call").text);
    const struct source_place *place = is_frame(flame, index) ? tree_place(tree, node->name) : NULL;
    if (place)
        buffer_printf(text, ", at %.*s:%" PRIu32, STR_ARG(place->file), place->line);
    if (flame->has_baseline && is_frame(flame, index)) {
        const double change = query_frame_change(flame->query, tree_name(tree, index));
        if (change >= 1)
            buffer_printf(text, ", new since the baseline");
        else if (change == 0)
            buffer_printf(text, ", no real change on the baseline");
        else
            buffer_printf(text, ", %+.0f%% on the baseline",
                          100 * (change > 0 ? change / (1 - change) : change));
    }
}
