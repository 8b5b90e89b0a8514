#include "chart/flame.h"

#include <math.h>
#include <stdlib.h>

static const rgb embers[] = {
    0xFF875F, 0xFFAF5F, 0xFFD75F, 0xD7875F, 0xFFAF87, 0xD7AF5F,
    0xFF8787, 0xFFAF00, 0xFFD787, 0xD7AF87, 0xFF8700,
};
/* From much less than the baseline to much more. */
static const rgb changes[] = {0x5F87FF, 0x87AFFF, 0xAFD7FF, 0xD0D0D0, 0xFFD7AF, 0xFFAF87, 0xFF5F5F};
static const rgb neutral = 0xBCBCBC;
static const rgb found = 0xD787FF;

uint32_t trail_follow(const struct trail *trail, const struct tree *tree)
{
    uint32_t node = TREE_ROOT;
    for (size_t i = 0; i < trail->length; i++) {
        uint32_t child = tree->nodes[node].first_child;
        while (child && tree->nodes[child].name != trail->names[i])
            child = tree->nodes[child].next_sibling;
        if (!child)
            break;
        node = child;
    }
    return node;
}

void trail_set(struct trail *trail, const struct tree *tree, uint32_t node)
{
    trail->length = tree_depth(tree, node);
    RESERVE(trail->names, trail->capacity, trail->length);
    for (size_t i = trail->length; i-- > 0; node = tree->nodes[node].parent)
        trail->names[i] = tree->nodes[node].name;
}

static void add_box(struct flame *flame, struct flame_box box)
{
    RESERVE(flame->boxes, flame->capacity, flame->count + 1);
    flame->boxes[flame->count++] = box;
    flame->rows = MAX(flame->rows, box.row + 1);
}

static double *relative_changes(struct scene *scene)
{
    struct buffer error = {0};
    const struct comparison *comparison =
        scene_is_tree(scene) ? scene_comparison(scene, &error) : NULL;
    buffer_free(&error);
    if (!comparison)
        return NULL;
    double *by_name = xcalloc(scene->run->names.count, sizeof *by_name);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        const name_id name = names_find(&scene->run->names, change->name);
        const double larger =
            MAX(decimal_value(change->before.whole), decimal_value(change->after.whole));
        if (name != NO_NAME && larger > 0)
            by_name[name] = decimal_value(change->difference.whole) / larger;
    }
    return by_name;
}

struct flame flame_lay_out(struct scene *scene, double narrowest)
{
    const struct tree *tree = scene_flame(scene);
    struct flame flame = {
        .tree = tree,
        .top = trail_follow(&scene->zoom, tree),
        .theme = &scene->style->theme,
        .changes = relative_changes(scene),
        .matches = scene_matches(scene),
    };
    add_box(&flame, (struct flame_box){flame.top, 0, 0, 1});
    for (size_t i = 0; i < flame.count; i++) {
        const struct flame_box parent = flame.boxes[i];
        const struct node *node = &tree->nodes[parent.node];
        /* Rounded figures can add up to more than their caller; they are squeezed into it. */
        double callees = 0;
        for (uint32_t at = node->first_child; at; at = tree->nodes[at].next_sibling)
            callees += (double)tree->nodes[at].total;
        const double scale =
            (parent.right - parent.left) / MAX(MAX(callees, (double)node->total), 1);
        double left = parent.left;
        for (uint32_t at = node->first_child; at; at = tree->nodes[at].next_sibling) {
            const double width = (double)tree->nodes[at].total * scale;
            if (width >= narrowest)
                add_box(&flame, (struct flame_box){at, parent.row + 1, left,
                                                   MIN(left + width, parent.right)});
            left += width;
        }
    }
    return flame;
}

void flame_free(struct flame *flame)
{
    free(flame->boxes);
    free(flame->changes);
    *flame = (struct flame){0};
}

static bool is_frame(const struct flame *flame, uint32_t node)
{
    return node != TREE_ROOT && !flame->tree->nodes[node].is_thread;
}

bool flame_is_match(const struct flame *flame, uint32_t node)
{
    return flame->matches && is_frame(flame, node) && flame->matches[flame->tree->nodes[node].name];
}

rgb flame_colour(const struct flame *flame, uint32_t node)
{
    if (flame_is_match(flame, node))
        return flame->theme->is_mono ? 0x121212 : found;
    if (!is_frame(flame, node))
        return neutral;
    if (flame->changes && !flame->theme->is_mono) {
        const double change = flame->changes[flame->tree->nodes[node].name];
        const int steps = (fabs(change) > 0.03) + (fabs(change) > 0.15) + (fabs(change) > 0.4);
        return changes[3 + (change < 0 ? -steps : steps)];
    }
    /* By the name alone, so that a frame looks the same in every run and at every zoom. */
    const uint64_t hash = hash_bytes(tree_name(flame->tree, node));
    if (flame->theme->colours_flames)
        return flame->theme->palette[hash % flame->theme->palette_size];
    return embers[hash % COUNT_OF(embers)];
}

void flame_describe(const struct flame *flame, uint32_t index, struct buffer *text)
{
    const struct tree *tree = flame->tree;
    const struct node *node = &tree->nodes[index];
    buffer_printf(text, "total %s (%s), self %s",
                  format_amount(tree_value(tree, node->total), tree->unit).text,
                  format_share((double)node->total, (double)tree->nodes[TREE_ROOT].total).text,
                  format_amount(tree_value(tree, node->self), tree->unit).text);
    if (tree->has_calls && is_frame(flame, index))
        buffer_printf(text, ", %s", format_plural(node->calls, "call").text);
    if (flame->changes && is_frame(flame, index)) {
        const double change = flame->changes[node->name];
        if (change >= 1)
            buffer_printf(text, ", new since the baseline");
        else
            buffer_printf(text, ", %+.0f%% on the baseline",
                          100 * (change > 0 ? change / (1 - change) : change));
    }
}
