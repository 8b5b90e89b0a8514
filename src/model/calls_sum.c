/* Adds up the costs of a call profile from the callees to the root. */
#include "model/calls.h"

void calls_sum_up(const struct calls *calls, size_t column, int64_t *selves, int64_t *totals)
{
    const struct stack_costs *costs = &calls->costs[column];
    memset(totals, 0, calls->stacks.count * sizeof *totals);
    for (size_t stack = calls->stacks.count; stack-- > 0;) {
        const int64_t recorded = costs->by_stack ? costs->by_stack[stack] : 0;
        const int64_t callees = totals[stack];
        if (costs->kind == COLUMN_TOTAL_COST) {
            totals[stack] = recorded > 0 ? recorded : callees;
            selves[stack] = MAX(totals[stack] - callees, 0);
        } else {
            totals[stack] = add_saturating(callees, recorded);
            selves[stack] = recorded;
        }
        if (stack > 0) {
            int64_t *caller = &totals[calls->stacks.items[stack].parent];
            *caller = add_saturating(*caller, totals[stack]);
        }
    }
}

int64_t calls_leave_out(const struct calls *calls, name_id name, int64_t *selves, int64_t *totals)
{
    const struct path *paths = calls->stacks.items;
    int64_t sum = 0;
    for (uint32_t stack = 1; stack < calls->stacks.count && name != NO_NAME; stack++) {
        if (paths[stack].name != name || paths[stack].class == THREAD_CLASS)
            continue;
        for (uint32_t at = stack; at != NO_PATH; at = paths[at].parent)
            totals[at] = MAX(totals[at] - selves[stack], 0);
        sum = add_saturating(sum, selves[stack]);
        selves[stack] = 0;
    }
    return sum;
}
