#include "query/flame.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "query/caption.h"

/* In cells, of a name that is cut. */
enum { SHORTEST_NAME = 3, SHORTEST_BESIDE_AMOUNT = 16 };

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

static bool is_match(const struct flame *flame, uint32_t node)
{
    return flame_is_frame(flame, node) &&
           matches_have(flame->matches, flame->tree->nodes[node].name);
}

static bool is_new(const struct flame *flame, uint32_t node)
{
    return flame->has_baseline && !flame->tree->is_inverted && flame_is_frame(flame, node) &&
           query_frame_change(flame->query, tree_name(flame->tree, node)) >= 1;
}

static bool has_new_caller(const struct flame *flame, uint32_t node)
{
    while (node != TREE_ROOT) {
        node = flame->tree->nodes[node].parent;
        if (is_new(flame, node))
            return true;
    }
    return false;
}

struct callees {
    double sum;
    int64_t largest;
    uint32_t count;
    bool has_match;
};

/* By node. Going through memory in order is far faster than going from sibling to sibling. */
static struct callees *measure_callees(const struct flame *flame)
{
    const struct tree *tree = flame->tree;
    struct callees *callees = xcalloc(tree->count, sizeof *callees);
    for (const struct node *node = tree->nodes + 1; node < tree->nodes + tree->count; node++) {
        callees[node->parent].sum += (double)node->total;
        callees[node->parent].largest = MAX(callees[node->parent].largest, node->total);
        callees[node->parent].count += node->total > 0;
        if (flame->matches && is_match(flame, (uint32_t)(node - tree->nodes)))
            callees[node->parent].has_match = true;
    }
    return callees;
}

/* The callees that are wide enough, and after them one block for all the others. */
static void add_callees(struct flame *flame, struct flame_box parent, struct callees callees,
                        double narrowest)
{
    const struct node *nodes = flame->tree->nodes;
    /* Rounded figures can add up to more than their caller; they are squeezed into it. */
    const double scale =
        (parent.right - parent.left) / MAX(MAX(callees.sum, (double)parent.total), 1);
    const bool are_all_small = (double)callees.largest * scale < narrowest && callees.count > 1;
    struct flame_box block = {.node = parent.node,
                              .row = parent.row + 1,
                              .left = parent.left,
                              .is_under_new = parent.is_under_new || is_new(flame, parent.node)};
    uint32_t last_small = TREE_ROOT;
    if (are_all_small) {
        block.small_count = callees.count;
        block.total = round_saturating(callees.sum);
        block.is_match = callees.has_match;
    }
    for (uint32_t at = nodes[parent.node].first_child; at && !are_all_small;
         at = nodes[at].next_sibling) {
        const double width = (double)nodes[at].total * scale;
        if (width >= narrowest) {
            add_box(flame,
                    (struct flame_box){at, block.row, block.left,
                                       MIN(block.left + width, parent.right), nodes[at].total,
                                       is_match(flame, at), .is_under_new = block.is_under_new});
            block.left += width;
        } else if (nodes[at].total > 0) {
            block.small_count++;
            block.total = add_saturating(block.total, nodes[at].total);
            block.is_match = block.is_match || is_match(flame, at);
            last_small = at;
        }
    }
    block.right = MIN(block.left + (double)block.total * scale, parent.right);
    if (block.small_count == 1) {
        block.node = last_small;
        block.small_count = 0;
    }
    if (block.right - block.left >= narrowest / 4 && block.total > 0)
        add_box(flame, block);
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
    struct callees *callees = measure_callees(&flame);
    add_box(&flame, (struct flame_box){flame.top, 0, 0, 1, tree->nodes[flame.top].total,
                                       is_match(&flame, flame.top),
                                       .is_under_new = has_new_caller(&flame, flame.top)});
    for (size_t i = 0; i < flame.count; i++) {
        if (flame.boxes[i].small_count == 0)
            add_callees(&flame, flame.boxes[i], callees[flame.boxes[i].node], narrowest);
    }
    free(callees);
    return flame;
}

void flame_free(struct flame *flame)
{
    free(flame->boxes);
    *flame = (struct flame){0};
}

bool flame_is_frame(const struct flame *flame, uint32_t node)
{
    return node != TREE_ROOT && !flame->tree->nodes[node].is_thread;
}

double flame_change(const struct flame *flame, const struct flame_box *box)
{
    if (!flame->has_baseline || box->small_count > 0 || !flame_is_frame(flame, box->node))
        return 0;
    return box->is_under_new ? 1
                             : query_frame_change(flame->query, tree_name(flame->tree, box->node));
}

void flame_label(const struct flame *flame, const struct flame_box *box, int width,
                 const char *ellipsis, struct flame_label *label)
{
    const struct label count = label_printf("+%s", format_grouped(box->small_count).text);
    const struct label smaller = label_printf("%s smaller", count.text + strlen("+"));
    const struct str name =
        box->small_count > 0 ? str_of(smaller.text) : tree_name(flame->tree, box->node);
    const double change = flame_change(flame, box);
    label->amount = tree_amount(flame->tree, box->total);
    /* Only a mark: a figure would be that of all the frames of this name. */
    if (change != 0)
        label->amount = label_printf("%s (%s)", label->amount.text,
                                     change >= 1  ? "new"
                                     : change > 0 ? "+"
                                                  : "-");
    const int beside = width - 1 - (int)strlen(label->amount.text);
    if (beside < MIN(utf8_width(name, width), SHORTEST_BESIDE_AMOUNT))
        label->amount = (struct label){""};
    buffer_truncate(&label->name, 0);
    if (box->small_count > 0 && (int)name.length > width)
        buffer_add(&label->name, str_of((int)strlen(count.text) <= width ? count.text : ""));
    else if (width >= SHORTEST_NAME || utf8_width(name, width) <= width)
        caption_shorten(name, *label->amount.text ? beside : width, ellipsis, &label->name);
}

void flame_describe(const struct flame *flame, uint32_t index, struct buffer *text)
{
    const struct tree *tree = flame->tree;
    const struct node *node = &tree->nodes[index];
    buffer_printf(text, "total %s (%s), self %s", tree_amount(tree, node->total).text,
                  format_share((double)node->total, (double)tree->nodes[TREE_ROOT].total).text,
                  tree_amount(tree, node->self).text);
    if (tree->has_calls && flame_is_frame(flame, index))
        buffer_printf(text, ", %s", format_plural(node->calls, "call").text);
    const struct source_place *place =
        flame_is_frame(flame, index) ? tree_place(tree, node->name) : NULL;
    if (place)
        buffer_printf(text, ", at %.*s:%" PRIu32, STR_ARG(place->file), place->line);
    if (flame->has_baseline && flame_is_frame(flame, index)) {
        const double change = query_frame_change(flame->query, tree_name(tree, index));
        if (change >= 1 || has_new_caller(flame, index))
            buffer_printf(text, ", new since the baseline");
        else if (change == 0)
            buffer_printf(text, "; by name, no real change on the baseline");
        else
            buffer_printf(text, "; by name, %+.0f%% on the baseline",
                          100 * (change > 0 ? change / (1 - change) : change));
    }
}
