#include "present/flame.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/caption.h"

/* In cells, of a name that is cut. */
/* A path of a running heap varies by this much from one snapshot to the next. */
static const double least_path_change = 0.02;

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

/* From -1 for a frame that is gone to 1 for a new one. */
static double change_of(const struct flame *flame, uint32_t node)
{
    if (!flame->earlier)
        return query_frame_change(flame->query, tree_name(flame->tree, node));
    struct frame_path path = {0};
    frame_path_set(&path, flame->tree, node);
    const uint32_t found = frame_path_follow(&path, flame->earlier);
    const double before = tree_depth(flame->earlier, found) == path.length
                              ? (double)flame->earlier->nodes[found].total
                              : 0;
    const double after = (double)flame->tree->nodes[node].total;
    const double change = (after - before) / MAX(MAX(before, after), 1);
    free(path.names);
    return fabs(change) < least_path_change ? 0 : change;
}

static bool is_new(const struct flame *flame, uint32_t node)
{
    return flame->has_baseline && !flame->tree->is_inverted && flame_is_frame(flame, node) &&
           change_of(flame, node) >= 1;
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

/* Of a frame that may be wide enough to draw. */
struct callees {
    double sum;
    uint32_t sizeable; /* how many of them may be wide enough too */
    /* The others, which become one block. */
    int64_t small_total;
    uint32_t small_count;
    uint32_t last_small;
    bool has_small_match;
};

struct survey {
    uint32_t *index_after; /* by node, into `callees`; zero if it is surely too narrow */
    struct callees *callees;
    size_t count;
    size_t capacity;
};

/* What is left over beside the wide frames is drawn down to this width. */
static double slimmest(double narrowest)
{
    return narrowest / 4;
}

static void add_sizeable(struct survey *survey, uint32_t node)
{
    RESERVE(survey->callees, survey->capacity, survey->count + 1);
    survey->callees[survey->count++] = (struct callees){0};
    survey->index_after[node] = (uint32_t)survey->count;
}

static void add_small(const struct flame *flame, struct callees *callees, uint32_t node)
{
    callees->small_total = add_saturating(callees->small_total, flame->tree->nodes[node].total);
    callees->small_count++;
    callees->last_small = node;
    callees->has_small_match = callees->has_small_match || is_match(flame, node);
}

/* Going through memory in order is far faster than going from sibling to sibling. */
static struct survey survey_callees(const struct flame *flame, double narrowest)
{
    const struct tree *tree = flame->tree;
    const double least = slimmest(narrowest) * (double)tree->nodes[flame->top].total;
    struct survey survey = {.index_after = xcalloc(tree->count, sizeof(uint32_t))};
    add_sizeable(&survey, flame->top);
    for (uint32_t at = flame->top + 1; at < tree->count; at++) {
        const struct node *node = &tree->nodes[at];
        if (survey.index_after[node->parent] == 0 || node->total <= 0)
            continue;
        struct callees *siblings = &survey.callees[survey.index_after[node->parent] - 1];
        siblings->sum += (double)node->total;
        if ((double)node->total < least) {
            add_small(flame, siblings, at);
        } else {
            siblings->sizeable++;
            add_sizeable(&survey, at);
        }
    }
    return survey;
}

/* The callees that are wide enough, and after them one block for all the others. */
static void add_callees(struct flame *flame, struct flame_box parent, const struct survey *survey,
                        double narrowest)
{
    const struct node *nodes = flame->tree->nodes;
    struct callees callees = survey->callees[survey->index_after[parent.node] - 1];
    /* Rounded figures can add up to more than their caller; they are squeezed into it. */
    const double scale =
        (parent.right - parent.left) / MAX(MAX(callees.sum, (double)parent.total), 1);
    const bool is_under_new = parent.is_under_new || is_new(flame, parent.node);
    double left = parent.left;
    for (uint32_t at = nodes[parent.node].first_child; callees.sizeable > 0;
         at = nodes[at].next_sibling) {
        if (survey->index_after[at] == 0)
            continue;
        callees.sizeable--;
        const double width = (double)nodes[at].total * scale;
        if (width < narrowest) {
            add_small(flame, &callees, at);
            continue;
        }
        add_box(flame, (struct flame_box){at, parent.row + 1, left, MIN(left + width, parent.right),
                                          nodes[at].total, is_match(flame, at),
                                          .is_under_new = is_under_new});
        left += width;
    }

    const double right = MIN(left + (double)callees.small_total * scale, parent.right);
    const bool is_block = callees.small_count > 1;
    if (callees.small_count > 0 && right - left >= slimmest(narrowest))
        add_box(flame,
                (struct flame_box){is_block ? parent.node : callees.last_small, parent.row + 1,
                                   left, right, callees.small_total, callees.has_small_match,
                                   is_block ? callees.small_count : 0, is_under_new});
}

struct flame flame_lay_out(struct query *query, const struct tree *tree,
                           const struct frame_path *zoom, double narrowest)
{
    struct flame flame = {
        .tree = tree,
        .query = query,
        .top = frame_path_follow(zoom, tree),
        .has_baseline = query_is_tree(query) ? query_comparison(query, NULL) != NULL
                                             : query_earlier_flame(query) != NULL,
        .earlier = query_earlier_flame(query),
        .matches = query_matches(query),
    };
    struct survey survey = survey_callees(&flame, narrowest);
    add_box(&flame, (struct flame_box){flame.top, 0, 0, 1, tree->nodes[flame.top].total,
                                       is_match(&flame, flame.top),
                                       .is_under_new = has_new_caller(&flame, flame.top)});
    for (size_t i = 0; i < flame.count; i++) {
        if (flame.boxes[i].small_count == 0 && survey.index_after[flame.boxes[i].node])
            add_callees(&flame, flame.boxes[i], &survey, narrowest);
    }
    free(survey.index_after);
    free(survey.callees);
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
    return box->is_under_new ? 1 : change_of(flame, box->node);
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
        const double change = change_of(flame, index);
        const char *how = flame->earlier ? "path" : "name";
        if (change >= 1 || has_new_caller(flame, index))
            buffer_printf(text, ", new since the baseline");
        else if (change == 0)
            buffer_printf(text, "; by %s, no real change on the baseline", how);
        else
            buffer_printf(text, "; by %s, %+.0f%% on the baseline", how,
                          100 * (change > 0 ? change / (1 - change) : change));
    }
}
