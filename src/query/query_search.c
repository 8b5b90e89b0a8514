/* The frames that the filter, or else the words of the command line, match. */
#include <stdlib.h>

#include "model/match.h"
#include "query/cache.h"

/* Matching a name takes this many steps, and one more for every BYTES_PER_STEP. */
enum { MATCH_STEPS = 6, BYTES_PER_STEP = 5 };

struct search {
    struct matches matches;
    const struct names *names;
    const struct pattern *filter; /* the view's; another filter is another request */
    size_t done;
};

static void match_words(struct search *search, const struct words *words)
{
    const size_t count = search->matches.count;
    for (size_t i = 0; i < words->count; i++)
        match_names(words->items[i], search->names, NULL, count, search->matches.marks);
    search->done = count;
}

static void *begin_search(struct query *query, const void *frame_names)
{
    const struct names *names = frame_names;
    struct search *search = xcalloc(1, sizeof *search);
    *search = (struct search){
        {xcalloc(names->count, sizeof(bool)), names->count}, names, &query->view->filter};
    if (!search->filter->source)
        match_words(search, &query->view->selected);
    return search;
}

static bool match_filter(void *work)
{
    struct search *search = work;
    for (; search->done < search->matches.count; search->done++) {
        const struct str name = names_text(search->names, (name_id)search->done);
        if (!worker_continues(MATCH_STEPS + name.length / BYTES_PER_STEP))
            return false;
        search->matches.marks[search->done] = pattern_match(search->filter, name, NULL, 0);
    }
    return true;
}

static void free_search(void *search)
{
    free(((struct search *)search)->matches.marks);
    free(search);
}

const struct matches *query_matches(struct query *query)
{
    static const struct recipe recipe = {{match_filter, free_search}, begin_search};
    const struct view *view = query->view;
    if (!view->filter.source &&
        (view->selected.count == 0 || str_all_digits(str_of(view->selected.items[0]))))
        return NULL;
    const bool is_tree = query_is_tree(query);
    const struct names *names = is_tree ? &query->run->names : &query->run->stacks.frames;
    const struct job_key key = {JOB_HASH(view->pins.revision, is_tree), names->count};
    const struct search *search = cache_get(query, &query->cache->matches, &recipe, key, names);
    return search ? &search->matches : NULL;
}
