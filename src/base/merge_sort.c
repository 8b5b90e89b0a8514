#include "base/merge_sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { FIRST_RUN = 2048, COMPARISONS_IN_FIRST_RUN = 11, COMPARISON_COST = 3 };

static char *item(const struct merge_sort *sort, size_t index)
{
    return (char *)sort->items + index * sort->size;
}

static void make_runs(struct merge_sort *sort, struct quota *quota)
{
    const size_t item_cost = (size_t)COMPARISONS_IN_FIRST_RUN * COMPARISON_COST;
    const bool fits_quota = sort->done == 0 && quota->left / item_cost >= sort->count;
    const size_t length = fits_quota ? sort->count : FIRST_RUN;
    while (sort->done < sort->count && quota_take(quota, length * item_cost)) {
        const size_t count = MIN(length, sort->count - sort->done);
        qsort(item(sort, sort->done), count, sort->size, sort->compare);
        sort->done += count;
    }
    if (sort->done == sort->count) {
        sort->run_length = length;
        sort->done = 0;
    }
}

/* Goes on with the pair of runs that `done` is in. */
static void merge_pair(struct merge_sort *sort, struct quota *quota)
{
    const size_t start = sort->done - sort->done % (2 * sort->run_length);
    const size_t middle = MIN(start + sort->run_length, sort->count);
    const size_t end = MIN(middle + sort->run_length, sort->count);
    size_t left = start + sort->from_left;
    size_t right = middle + (sort->done - left);
    for (; sort->done < end && quota_take(quota, COMPARISON_COST); sort->done++) {
        const bool takes_left =
            right == end ||
            (left < middle && sort->compare(item(sort, left), item(sort, right)) <= 0);
        memcpy(sort->merged + sort->done * sort->size, item(sort, takes_left ? left++ : right++),
               sort->size);
    }
    sort->from_left = left - start;
    if (sort->done < end)
        return;

    memcpy(item(sort, start), sort->merged + start * sort->size, (end - start) * sort->size);
    sort->from_left = 0;
    if (end == sort->count) {
        sort->run_length *= 2;
        sort->done = 0;
    }
}

bool merge_sort_advance(struct merge_sort *sort, struct quota *quota)
{
    if (sort->run_length == 0)
        make_runs(sort, quota);
    while (sort->run_length > 0 && sort->run_length < sort->count && quota->left > 0) {
        if (!sort->merged)
            sort->merged = xresize(NULL, sort->count, sort->size);
        merge_pair(sort, quota);
    }
    if (sort->run_length < sort->count)
        return false;
    merge_sort_free(sort);
    return true;
}

void merge_sort_free(struct merge_sort *sort)
{
    free(sort->merged);
    sort->merged = NULL;
}
