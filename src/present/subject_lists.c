#include "present/subject_lists.h"

static void add_list(struct subject_lists *lists, struct subject_list list)
{
    frames_sort(&list.frames, FRAMES_BY_TOTAL);
    if (list.frames.count > 0 && list.frames.items[0].total > 0)
        lists->items[lists->count++] = list;
    else
        frames_free(&list.frames);
}

void subject_lists_gather(struct subject_lists *lists, const struct tree *tree,
                          const struct frames *all)
{
    static const struct {
        enum frame_kind kind;
        const char *title;
        bool is_counted;
    } kinds[MAX_SUBJECT_LISTS - 1] = {
        {FRAME_FILE, "files", false},        {FRAME_DECLARATION, "declarations", false},
        {FRAME_COMMAND, "commands", false},  {FRAME_HEADER, "headers", true},
        {FRAME_TEMPLATE, "templates", true}, {FRAME_FUNCTION, "functions to compile", false},
    };
    *lists = (struct subject_lists){.sets.frames = tree->names};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct frames frames = frames_of_kind(tree, all, kinds[i].kind);
        const bool has_sets = kinds[i].kind == FRAME_TEMPLATE && frames.count > 0;
        frames.count = frames.count < all->count ? frames.count : 0;
        add_list(lists, (struct subject_list){kinds[i].title, kinds[i].is_counted, frames});
        if (has_sets)
            add_list(lists, (struct subject_list){"sets of templates", true,
                                                  frames_by_template_set(tree, &lists->sets)});
    }
}

void subject_lists_free(struct subject_lists *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        frames_free(&lists->items[i].frames);
    template_sets_free(&lists->sets);
}
