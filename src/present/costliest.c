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
    struct cost_list by_self = {{"costliest by themselves"}, true};
    struct cost_list by_total = {{"costliest with their callees"}, false};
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

static void add_topic(struct costliest *costliest, const struct compile_costs *costs,
                      enum cost_topic topic, size_t most)
{
    const struct compile_list *from = &costs->lists[topic];
    if (from->count == 0 || costliest->list_count == MOST_COST_LISTS)
        return;
    struct cost_list *list = &costliest->lists[costliest->list_count++];
    *list = (struct cost_list){label_printf("costliest %s", cost_topic_titles[topic]),
                               .count = MIN(from->count, most), .details = from->items};
    for (size_t i = 0; i < list->count; i++)
        list->frames[i] = from->items[i].frame;
}

/* What a compiler worked on tells more than its own passes do. */
static struct costliest lead_with_subjects(const struct costliest *general,
                                           const struct compile_costs *costs, size_t most)
{
    static const enum cost_topic topics[] = {TOPIC_HEADERS,      TOPIC_TEMPLATE_SETS,
                                             TOPIC_DECLARATIONS, TOPIC_LEMMAS,
                                             TOPIC_FILES,        TOPIC_FUNCTION_SETS};
    struct costliest costliest = {general->tree};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        add_topic(&costliest, costs, topics[i], most);
    if (costliest.list_count == 0 || general->list_count == 0)
        return *general;
    if (costliest.list_count % 2 == 1)
        costliest.lists[costliest.list_count++] = general->lists[0];
    return costliest;
}

void cost_list_remark(const struct cost_list *list, size_t index, struct buffer *text)
{
    const struct compile_cost *cost = list->details ? &list->details[index] : NULL;
    if (cost && cost->chain)
        buffer_printf(text, " from %s", cost->chain);
    if (cost && cost->peak_resident > 0)
        buffer_printf(text, "  peak %s",
                      format_amount((double)cost->peak_resident, UNIT_BYTES).text);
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
    if (!table)
        return (struct costliest){0};
    const struct costliest general = choose(flame, table->tree, &table->frames, most);
    return flame->matches ? general : lead_with_subjects(&general, &table->compile_costs, most);
}
