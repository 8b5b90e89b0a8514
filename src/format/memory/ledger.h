/*
 * Live bytes and counts by stack, from single allocations and releases. An event costs the same
 * however many stacks there are, and so does remembering the highest moment.
 */
#ifndef HEAPTOP_FORMAT_MEMORY_LEDGER_H
#define HEAPTOP_FORMAT_MEMORY_LEDGER_H

#include "format/sample.h"
#include "format/stacks.h"

enum ledger_figure { LEDGER_LIVE, LEDGER_AT_HIGH, LEDGER_ALLOCATIONS, LEDGER_TEMPORARY };

struct ledger_account {
    int64_t live;
    int64_t at_high; /* if `era` is the ledger's; otherwise `live` has not changed since */
    uint64_t era;
    int64_t allocations; /* these two are of the present period */
    int64_t temporary;
    stack_id stack;
    bool is_listed;
};

/* A zeroed one is empty. */
struct ledger {
    struct ledger_account *accounts;
    size_t count;
    size_t capacity;
    uint32_t *listed; /* those that hold something, or did in the present period */
    size_t listed_count;
    size_t listed_capacity;
    uint32_t *account_after; /* by stack: its account plus one */
    size_t stack_capacity;

    int64_t total;
    int64_t high; /* of the present period */
    uint64_t era; /* counts the highs */
};

uint32_t ledger_account_of(struct ledger *ledger, stack_id stack);
void ledger_collect(const struct ledger *ledger, enum ledger_figure figure,
                    struct sample_builder *sample);
void ledger_next_period(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

static inline void ledger_change(struct ledger *ledger, uint32_t index, int64_t bytes)
{
    struct ledger_account *account = &ledger->accounts[index];
    if (!account->is_listed) {
        account->is_listed = true;
        ledger->listed[ledger->listed_count++] = index;
    }
    account->at_high = account->era == ledger->era ? account->at_high : account->live;
    account->era = ledger->era;
    account->live += bytes;
    ledger->total += bytes;
}

/* The total must have room for it. */
static inline void ledger_allocate(struct ledger *ledger, uint32_t index, int64_t bytes)
{
    ledger_change(ledger, index, bytes);
    ledger->accounts[index].allocations++;
    if (ledger->total > ledger->high) {
        ledger->high = ledger->total;
        ledger->era++;
    }
}

/* Only of what was allocated. */
static inline void ledger_release(struct ledger *ledger, uint32_t index, int64_t bytes,
                                  bool is_temporary)
{
    ledger_change(ledger, index, -bytes);
    ledger->accounts[index].temporary += is_temporary;
}

#endif
