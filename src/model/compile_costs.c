#include "model/compile_costs.h"

#include <stdlib.h>

#include "model/headers.h"

const char *const cost_topic_titles[TOPICS] = {
    [TOPIC_HEADERS] = "headers",
    [TOPIC_OWN_HEADERS] = "other own headers",
    [TOPIC_TEMPLATE_SETS] = "sets of templates",
    [TOPIC_FUNCTION_SETS] = "sets of functions to compile",
    [TOPIC_DECLARATIONS] = "declarations",
    [TOPIC_LEMMAS] = "lemmas",
    [TOPIC_FILES] = "files",
    [TOPIC_MEMORY] = "files by their compiler's peak memory",
    [TOPIC_COMMANDS] = "commands",
    [TOPIC_TEMPLATES] = "templates",
    [TOPIC_FUNCTIONS] = "functions to compile",
};

static struct compile_list first_of(const struct frames *frames, size_t most)
{
    struct compile_list list = {xcalloc(MIN(frames->count, most), sizeof *list.items),
                                MIN(frames->count, most), frames->count};
    for (size_t i = 0; i < list.count; i++)
        list.items[i].frame = frames->items[i];
    return list;
}

/* Takes the frames over. */
static struct compile_list costliest_of(struct frames frames, size_t most)
{
    frames_put_first(&frames, FRAMES_BY_TOTAL, most);
    const struct compile_list list =
        first_of(&frames, frames.count > 0 && frames.items[0].total > 0 ? most : 0);
    frames_free(&frames);
    return list;
}

static void describe_headers(const struct tree *tree, struct compile_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].is_system_header = header_is_system(list->items[i].frame.text);
        list->items[i].is_own_header = !list->items[i].is_system_header;
    }
    headers_find_chains(tree, list);
}

static void list_headers(struct compile_costs *costs, const struct tree *tree,
                         const struct frames *all, size_t most)
{
    struct frames frames = frames_of_kind(tree, all, FRAME_HEADER);
    frames_put_first(&frames, FRAMES_BY_TOTAL, most);
    costs->lists[TOPIC_HEADERS] = first_of(&frames, most);
    size_t own = 0;
    for (size_t i = most; i < frames.count; i++) {
        if (!header_is_system(frames.items[i].text))
            frames.items[own++] = frames.items[i];
    }
    frames.count = own;
    costs->lists[TOPIC_OWN_HEADERS] = costliest_of(frames, most);
    describe_headers(tree, &costs->lists[TOPIC_HEADERS]);
    describe_headers(tree, &costs->lists[TOPIC_OWN_HEADERS]);
}

static int by_peak(const void *left, const void *right)
{
    const struct compile_cost *a = left;
    const struct compile_cost *b = right;
    return a->peak_resident != b->peak_resident ? ORDER(b->peak_resident, a->peak_resident)
                                                : str_compare(a->frame.text, b->frame.text);
}

static void add_peaks(const struct tree *tree, struct compile_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct band_facts *facts = run_band_facts(tree->run, list->items[i].frame.name);
        list->items[i].peak_resident = facts ? facts->peak_resident : 0;
    }
}

static struct compile_list list_memory(const struct tree *tree, const struct frames *all,
                                       size_t most)
{
    struct frames files = frames_of_kind(tree, all, FRAME_FILE);
    struct compile_list list = first_of(&files, SIZE_MAX);
    frames_free(&files);
    add_peaks(tree, &list);
    sort_array(list.items, list.count, sizeof *list.items, by_peak);
    list.count = list.count > 0 && list.items[0].peak_resident > 0 ? MIN(list.count, most) : 0;
    return list;
}

struct compile_costs compile_costs_of(const struct tree *tree, const struct frames *all,
                                      size_t most)
{
    static const struct {
        enum cost_topic topic;
        enum frame_kind kind;
    } kinds[] = {
        {TOPIC_DECLARATIONS, FRAME_DECLARATION},
        {TOPIC_LEMMAS, FRAME_LEMMA},
        {TOPIC_FILES, FRAME_FILE},
        {TOPIC_COMMANDS, FRAME_COMMAND},
        {TOPIC_TEMPLATES, FRAME_TEMPLATE},
        {TOPIC_FUNCTIONS, FRAME_FUNCTION},
    };
    struct compile_costs costs = {.sets = {{tree->names}, {tree->names, .is_of_functions = true}}};
    struct compile_list *lists = costs.lists;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        lists[kinds[i].topic] = costliest_of(frames_of_kind(tree, all, kinds[i].kind), most);
    add_peaks(tree, &lists[TOPIC_FILES]);
    lists[TOPIC_MEMORY] = list_memory(tree, all, most);
    list_headers(&costs, tree, all, most);
    if (lists[TOPIC_TEMPLATES].count > 0)
        lists[TOPIC_TEMPLATE_SETS] =
            costliest_of(frames_by_template_set(tree, &costs.sets[0]), most);
    if (lists[TOPIC_FUNCTIONS].count > 0)
        lists[TOPIC_FUNCTION_SETS] =
            costliest_of(frames_by_template_set(tree, &costs.sets[1]), most);
    return costs;
}

void compile_costs_free(struct compile_costs *costs)
{
    for (struct compile_list *list = costs->lists; list < costs->lists + TOPICS; list++) {
        for (size_t i = 0; i < list->count; i++)
            free(list->items[i].chain);
        free(list->items);
    }
    for (size_t i = 0; i < COUNT_OF(costs->sets); i++)
        template_sets_free(&costs->sets[i]);
}
