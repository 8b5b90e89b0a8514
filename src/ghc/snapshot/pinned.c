#include "ghc/snapshot/pinned.h"

static int by_group(const void *left, const void *right)
{
    const struct pinned_cells *a = left;
    const struct pinned_cells *b = right;
    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->first, b->first);
}

/* The live arrays of one group, as far as they have been gathered. */
struct survivors {
    uint32_t nodes[BLOCK_WORDS]; /* those with a cell for their slack */
    size_t count;
    uint64_t words;
};

static void gather(const struct object_graph *graph, struct pinned_cells cells,
                   struct survivors *survivors)
{
    for (uint32_t node = cells.first; node < cells.first + cells.count; node++) {
        if (!graph_has_object(graph, node) || !(graph->cells[node] & HEADER_LIVE))
            continue;
        const struct node_type *type = graph_type(graph, node);
        const uint32_t words = graph_words(graph, node, type);
        survivors->words += words;
        if (type->measure == BYTES_SLACK && MIN(words, graph->cell_count - node) > BYTES_SLACK &&
            survivors->count < COUNT_OF(survivors->nodes))
            survivors->nodes[survivors->count++] = node;
    }
}

void pinned_share_slack(struct capture *capture)
{
    const struct pinned_cells *pinned = capture->pinned;
    struct survivors survivors;
    sort_array(capture->pinned, capture->pinned_count, sizeof *pinned, by_group);
    for (size_t i = 0; i < capture->pinned_count;) {
        uint64_t words = 0;
        survivors.count = survivors.words = 0;
        for (const uint64_t group = pinned[i].group;
             i < capture->pinned_count && pinned[i].group == group; i++) {
            gather(&capture->graph, pinned[i], &survivors);
            words = MAX(words, pinned[i].words);
        }
        const uint64_t slack = words - MIN(words, survivors.words);
        for (size_t at = 0; at < survivors.count; at++)
            capture->graph.cells[survivors.nodes[at] + BYTES_SLACK] =
                (uint32_t)((slack + at) / survivors.count);
    }
}
