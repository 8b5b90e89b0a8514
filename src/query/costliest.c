#include "query/costliest.h"

static void insert_by_total(struct costliest *costliest, const struct frame *frame, size_t most)
{
    size_t at = costliest->total_count;
    costliest->total_count = MIN(at + 1, most);
    for (; at > 0 && costliest->by_total[at - 1]->total < frame->total; at--) {
        if (at < most)
            costliest->by_total[at] = costliest->by_total[at - 1];
    }
    if (at < most)
        costliest->by_total[at] = frame;
}

struct costliest costliest_frames(struct query *query, size_t most)
{
    const struct frame_table *table = query_frames(query, FRAMES_BY_SELF);
    const struct matches *matches = query_matches(query);
    struct costliest costliest = {0};
    if (!table || table->order != FRAMES_BY_SELF)
        return costliest;
    costliest.tree = table->tree;
    most = MIN(most, (size_t)MOST_COSTLIEST);
    for (size_t i = 0; i < table->frames.count; i++) {
        const struct frame *frame = &table->frames.items[i];
        if (frame->total == 0 || (matches && !matches_have(matches, frame->name)))
            continue;
        if (frame->self > 0 && costliest.self_count < most)
            costliest.by_self[costliest.self_count++] = frame;
        insert_by_total(&costliest, frame, most);
    }
    return costliest;
}
