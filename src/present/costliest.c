#include "present/costliest.h"

static void insert(struct cost_list *list, const struct frame *frame, size_t most)
{
    const int64_t cost = list->is_by_self ? frame->self : frame->total;
    if (cost <= 0)
        return;
    size_t at = list->count;
    list->count = MIN(at + 1, most);
    for (; at > 0 && cost_list_cost(list, at - 1) < cost; at--) {
        if (at < most)
            list->frames[at] = list->frames[at - 1];
    }
    if (at < most)
        list->frames[at] = *frame;
}

static struct costliest choose(const struct flame *flame, const struct tree *tree,
                               const struct frames *frames, size_t most)
{
    struct cost_list by_self = {"costliest by themselves", true};
    struct cost_list by_total = {"costliest with their callees", false};
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        if (flame->matches && !matches_have(flame->matches, frame->name))
            continue;
        insert(&by_self, frame, most);
        insert(&by_total, frame, most);
    }
    bool differ = false;
    for (size_t i = 0; i < by_total.count; i++)
        differ = differ || by_total.frames[i].self != by_total.frames[i].total;
    /* Where one frame does all the work, only its callers tell anything. */
    if (by_self.count <= 1 && most > 1 && differ)
        return (struct costliest){tree, {by_total}, 1};
    return (struct costliest){
        tree, {by_self, by_total}, by_self.count == 0 ? 0 : 1 + (size_t)differ};
}

struct costliest costliest_frames(const struct flame *flame, size_t most)
{
    most = MIN(most, (size_t)MOST_COSTLIEST);
    /* Under a frame of an inverted tree are its callers, whose own costs are elsewhere. */
    if (flame->top != TREE_ROOT && !flame->tree->is_inverted) {
        const struct frames *frames = query_frames_under(flame->query, flame->tree, flame->top);
        return frames ? choose(flame, flame->tree, frames, most) : (struct costliest){0};
    }
    const struct frame_table *table = query_frames(flame->query, FRAMES_BY_SELF);
    return table ? choose(flame, table->tree, &table->frames, most) : (struct costliest){0};
}
