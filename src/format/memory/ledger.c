#include "format/memory/ledger.h"

#include <stdlib.h>

#include "base/alloc.h"

uint32_t ledger_account_of(struct ledger *ledger, stack_id stack)
{
    RESERVE(ledger->account_after, ledger->stack_capacity, (size_t)stack + 1);
    if (ledger->account_after[stack] == 0) {
        RESERVE(ledger->accounts, ledger->capacity, ledger->count + 1);
        RESERVE(ledger->listed, ledger->listed_capacity, ledger->count + 1);
        ledger->accounts[ledger->count++].stack = stack;
        ledger->account_after[stack] = (uint32_t)ledger->count;
    }
    return ledger->account_after[stack] - 1;
}

static int64_t figure_of(const struct ledger *ledger, const struct ledger_account *account,
                         enum ledger_figure figure)
{
    if (figure == LEDGER_ALLOCATIONS)
        return account->allocations;
    if (figure == LEDGER_TEMPORARY)
        return account->temporary;
    return figure == LEDGER_AT_HIGH && account->era == ledger->era ? account->at_high
                                                                   : account->live;
}

void ledger_collect(const struct ledger *ledger, enum ledger_figure figure,
                    struct sample_builder *sample)
{
    for (size_t i = 0; i < ledger->listed_count; i++) {
        const struct ledger_account *account = &ledger->accounts[ledger->listed[i]];
        const int64_t value = figure_of(ledger, account, figure);
        if (value != 0)
            sample_builder_add(sample, account->stack, value);
    }
}

void ledger_next_period(struct ledger *ledger)
{
    size_t kept = 0;
    for (size_t i = 0; i < ledger->listed_count; i++) {
        struct ledger_account *account = &ledger->accounts[ledger->listed[i]];
        account->allocations = account->temporary = 0;
        account->is_listed = account->live != 0;
        if (account->is_listed)
            ledger->listed[kept++] = ledger->listed[i];
    }
    ledger->listed_count = kept;
    ledger->high = ledger->total;
    ledger->era++;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->accounts);
    free(ledger->listed);
    free(ledger->account_after);
    *ledger = (struct ledger){0};
}
