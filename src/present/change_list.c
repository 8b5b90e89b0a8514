#include "present/change_list.h"

#include <stdlib.h>

enum direction { EITHER, UP, DOWN, NEITHER };

static const char *const plurals[FRAME_KINDS] = {
    [FRAME_FILE] = "files",
    [FRAME_COMMAND] = "commands",
    [FRAME_DECLARATION] = "declarations",
    [FRAME_LEMMA] = "lemmas",
    [FRAME_HEADER] = "headers",
    [FRAME_TEMPLATE] = "templates",
    [FRAME_FUNCTION] = "functions",
};

struct section {
    enum frame_kind kind;
    enum direction direction;
    struct label title; /* may be empty */
    size_t most;
};

static void add_row(struct change_list *list, struct change_row row)
{
    RESERVE(list->rows, list->capacity, list->count + 1);
    list->rows[list->count++] = row;
}

static bool belongs(const struct change *change, const struct section *section)
{
    if (section->direction == NEITHER || !change_is_real(change))
        return section->direction == NEITHER && !change_is_real(change);
    return (plurals[change->kind] ? change->kind : FRAME_OTHER) == section->kind &&
           section->direction != (change->difference.whole.digits > 0 ? DOWN : UP);
}

static void add_section(struct change_list *list, const struct comparison *comparison,
                        const struct pattern *filter, struct section section)
{
    const size_t heading = list->count;
    const bool has_heading = *section.title.text != '\0';
    size_t found = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (!belongs(change, &section) ||
            (filter && filter->source && !pattern_match(filter, change->name, NULL, 0)))
            continue;
        if (found == 0 && has_heading)
            add_row(list, (struct change_row){.heading = section.title});
        if (found++ < section.most)
            add_row(list, (struct change_row){change});
    }
    if (has_heading && found > section.most)
        list->rows[heading].heading = label_printf("%s (%zu of %s)", section.title.text,
                                                   section.most, format_grouped(found).text);
}

struct change_list change_list_of(const struct comparison *comparison, struct change_wishes wishes)
{
    struct change_list list = {0};
    const bool is_time = wishes.unit == UNIT_MICROSECONDS;
    for (enum frame_kind kind = 0; kind < FRAME_KINDS; kind++) {
        for (enum direction direction = UP; plurals[kind] && direction <= DOWN; direction++) {
            const char *way = direction == UP ? (is_time ? "Slower" : "Costlier")
                                              : (is_time ? "Faster" : "Cheaper");
            add_section(&list, comparison, wishes.filter,
                        (struct section){kind, direction, label_printf("%s %s", way, plurals[kind]),
                                         wishes.most});
        }
    }
    add_section(&list, comparison, wishes.filter,
                (struct section){FRAME_OTHER, EITHER,
                                 label_printf("%s", list.count > 0 ? "Other frames" : ""),
                                 wishes.lists_all ? SIZE_MAX : wishes.most});
    if (wishes.lists_all)
        add_section(
            &list, comparison, wishes.filter,
            (struct section){FRAME_OTHER, NEITHER,
                             label_printf("%s", comparison->has_noise ? "Within the noise" : ""),
                             SIZE_MAX});
    return list;
}

void change_list_free(struct change_list *list)
{
    free(list->rows);
    *list = (struct change_list){0};
}
