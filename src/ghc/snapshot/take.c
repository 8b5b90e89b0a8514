#include "ghc/snapshot/take.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/snapshot/holdings.h"
#include "ghc/snapshot/pinned.h"
#include "ghc/snapshot/program_data.h"
#include "ghc/snapshot/revisit.h"
#include "ghc/snapshot/settled.h"
#include "ghc/snapshot/sweeps.h"
#include "ghc/snapshot/trace.h"
#include "graph/fold.h"
#include "graph/owners.h"
#include "graph/prune.h"

enum { PAUSE_ATTEMPTS = 256, CONFIRMATIONS = 3, LOOKS_FOR_A_RUNNER = 5 };
/* In seconds: how long the program runs between two attempts to stop it at a good moment. */
#define PAUSE_INTERVAL 0.0002

/* A running thread keeps the top of its stack in registers, so it is stopped between turns. */
static enum heap_status pause_program(struct ghc_heap *heap, double *paused)
{
    const struct target *target = heap->target;
    for (int attempt = 1;; attempt++) {
        const double start = clock_now();
        if (!target->ops->pause || !target->ops->pause(target->context))
            return HEAP_CANNOT_PAUSE;
        if (attempt == PAUSE_ATTEMPTS || no_thread_runs(heap)) {
            *paused -= start;
            return HEAP_OK;
        }
        target->ops->resume(target->context);
        *paused += clock_now() - start;
        sleep_seconds(PAUSE_INTERVAL);
    }
}

/*
 * Threads that hand work to each other can each be read while it waits. What they hand over is then
 * on no stack. It shows in a program that is busy, though none of its threads was found running.
 */
static bool has_missed_runner(const struct capture *capture)
{
    for (size_t i = 0; i < capture->thread_count; i++) {
        if (capture->threads[i].node != 0 && capture->threads[i].why_blocked == NOT_BLOCKED)
            return false;
    }
    int busy = 0;
    for (int look = 0; look < LOOKS_FOR_A_RUNNER; look++) {
        busy += !no_thread_runs(capture->heap);
        if (!capture->is_still)
            sleep_seconds(PAUSE_INTERVAL);
    }
    return busy > 1;
}

static void fill_capture(struct snapshot_taker *taker, struct capture *capture)
{
    const struct target *target = taker->heap->target;
    settled_translate(capture);
    if (capture->status != HEAP_OK)
        return;
    const uint64_t table = program_data_add_roots(capture, &taker->stable_variable);
    revisit_all(capture);
    capture->graph.unread += capture->status == HEAP_OK && has_missed_runner(capture);
    sweeps_check(capture, SIZE_MAX);
    uint64_t table_now;
    if (!target_read(target, taker->stable_variable, &table_now, sizeof table_now) ||
        table_now != table || !survey_holds(&taker->heap->survey, OLD))
        capture_fail(capture, HEAP_DISTURBED);
    /* What is of a kind past the limit would pass for slop. */
    if (kinds_are_full(&taker->heap->kinds))
        capture_fail(capture, HEAP_UNKNOWN_LAYOUT);
}

/* NULL unless the status is HEAP_OK. */
static struct capture *take_capture(struct snapshot_taker *taker, struct snapshot *snapshot,
                                    enum heap_status *status)
{
    struct ghc_heap *heap = taker->heap;
    *status = ghc_heap_survey(heap);
    if (*status == HEAP_OK && !pages_would_fit(settled_bytes_needed(heap)))
        *status = HEAP_NO_ROOM;
    if (*status == HEAP_OK && taker->may_pause)
        *status = pause_program(heap, &snapshot->paused);
    if (*status != HEAP_OK)
        return NULL;

    struct capture *capture = NULL;
    if (!taker->may_pause || (*status = ghc_heap_survey(heap)) == HEAP_OK) {
        capture = capture_new(heap, taker->is_abandoned);
        capture->is_still = taker->may_pause;
        fill_capture(taker, capture);
    }
    snapshot->time = clock_now();
    if (taker->may_pause) {
        heap->target->ops->resume(heap->target->context);
        snapshot->paused += snapshot->time;
    }
    return capture;
}

static int64_t take_from(int64_t *left, int64_t wanted)
{
    const int64_t taken = CLAMP(wanted, 0, MAX(*left, 0));
    *left -= taken;
    return taken;
}

/* A nursery that has not been filled yet is not resident, and nor are most free blocks. */
static void fill_account(struct snapshot *snapshot, const struct capture *capture,
                         struct residence residence)
{
    const struct survey *survey = &capture->heap->survey;
    const struct census_blocks *young = &survey->blocks[YOUNG];
    const int64_t newborn = (int64_t)capture->nursery_words * WORD_BYTES;
    const int64_t used = (int64_t)(capture->settled_words * WORD_BYTES + young->small +
                                   young->large + young->pinned);
    int64_t *account = snapshot->account;
    account[ACCOUNT_LIVE] = snapshot->holdings[0].retained;
    account[ACCOUNT_PINNED_SLACK] = snapshot->holdings[0].retained_slack;
    const int64_t kept = account[ACCOUNT_LIVE] + account[ACCOUNT_PINNED_SLACK];
    int64_t left = (int64_t)residence.within - kept;
    account[ACCOUNT_GARBAGE] = take_from(&left, used + newborn - kept);
    account[ACCOUNT_NURSERY] = take_from(&left, (int64_t)survey->blocks[OLD].nursery - newborn);
    account[ACCOUNT_FREE] = MAX(left, 0);
    account[ACCOUNT_OUTSIDE_HEAP] = (int64_t)(residence.total - residence.within);
    account[ACCOUNT_RSS] = (int64_t)residence.total;
}

/* From here on the program may do as it likes: only its code is read. */
static void analyse(struct snapshot_taker *taker, struct capture *capture,
                    struct taken_snapshot *draft)
{
    const struct target *target = taker->heap->target;
    struct snapshot *snapshot = &draft->snapshot;
    struct namer namer = {taker->heap, taker->declarations, &draft->paths};
    struct roots roots = {capture, &namer, snapshot};
    struct steps steps = {0};
    struct residence residence = {0};
    if (target->ops->measure_residence)
        target->ops->measure_residence(target->context, capture->reserved, &residence);
    trace(capture, &roots);
    pinned_share_slack(capture);
    if (capture->status == HEAP_OK && !graph_fold(&capture->graph, &steps))
        capture_fail(capture, HEAP_NO_ROOM);
    if (capture->status == HEAP_OK) {
        holdings_add(&roots, &steps);
        snapshot_link(snapshot, &draft->paths);
        owners_assign(snapshot, &draft->paths);
        snapshot_prune(snapshot, &draft->paths);
        fill_account(snapshot, capture, residence);
        snapshot->unread = (int64_t)capture->graph.unread;
    }
    /* If the program has ended meanwhile, the top-level values that its code uses are missing. */
    uint64_t table;
    if (!target_read(target, taker->stable_variable, &table, sizeof table))
        capture_fail(capture, HEAP_DISTURBED);
    steps_free(&steps);
    roots_free(&roots);
    namer_free(&namer);
}

static enum heap_status take_once(struct snapshot_taker *taker, struct taken_snapshot **taken)
{
    struct taken_snapshot draft = {0};
    enum heap_status status;
    struct capture *capture = take_capture(taker, &draft.snapshot, &status);
    if (!capture)
        return status;
    owner_paths_init(&draft.paths);
    if (capture->status == HEAP_OK)
        analyse(taker, capture, &draft);
    status = capture->status;
    capture_free(capture);
    /* The copy leaves behind the steps that were pruned. */
    if (status == HEAP_OK) {
        *taken = xcalloc(1, sizeof **taken);
        owner_paths_init(&(*taken)->paths);
        (*taken)->snapshot = snapshot_copy(&(*taken)->paths, &draft.snapshot, &draft.paths);
    }
    snapshot_free(&draft.snapshot);
    owner_paths_free(&draft.paths);
    return status;
}

/* The limit of the old generation is twice what its last collection left, unless -F changes that.
 */
static int64_t expected_live(const struct snapshot_taker *taker)
{
    const struct ghc_heap *heap = taker->heap;
    const struct generation *oldest =
        &heap->survey.generations[heap->runtime.generation_count - 1].before;
    return taker->last_live > 0
               ? taker->last_live
               : (int64_t)(MIN(oldest->max_blocks / 2, oldest->n_blocks) * BLOCK_BYTES);
}

/*
 * Threads are read one after another, so data that they pass around can be missed by all. That
 * takes a program with several threads that has run meanwhile.
 */
static bool may_have_lost_data(const struct snapshot_taker *taker, const struct snapshot *snapshot)
{
    const struct ghc_heap *heap = taker->heap;
    const int64_t missing = expected_live(taker) - snapshot->account[ACCOUNT_LIVE] -
                            (taker->last_live > 0 ? 0 : snapshot->account[ACCOUNT_PINNED_SLACK]);
    const bool is_alone = snapshot->thread_count == 1 && snapshot->threads->count == 1 &&
                          snapshot->threads->state == THREAD_RUNNING;
    uint32_t collections;
    return snapshot->paused == 0 && !is_alone && missing > MAX(expected_live(taker) / 4, MIB) &&
           runtime_count_collections(&heap->runtime, heap->target, 0, &collections) &&
           collections != heap->survey.generations[0].before.collections;
}

/* A sudden fall is believed only if further snapshots show it too, and none has unread objects. */
enum heap_status snapshot_take(struct snapshot_taker *taker, struct taken_snapshot **taken)
{
    const enum heap_status status = take_once(taker, taken);
    if (status != HEAP_OK)
        return status;
    int64_t unread = 0;
    for (int again = 0; may_have_lost_data(taker, &(*taken)->snapshot); again++) {
        struct taken_snapshot *other;
        unread = MAX(unread, (*taken)->snapshot.unread);
        if (again == CONFIRMATIONS || take_once(taker, &other) != HEAP_OK) {
            (*taken)->snapshot.unread = unread;
            break;
        }
        taken_snapshot_free(*taken);
        *taken = other;
    }
    if ((*taken)->snapshot.unread == 0)
        taker->last_live = (*taken)->snapshot.account[ACCOUNT_LIVE];
    return HEAP_OK;
}

void taken_snapshot_free(struct taken_snapshot *taken)
{
    if (!taken)
        return;
    snapshot_free(&taken->snapshot);
    owner_paths_free(&taken->paths);
    free(taken);
}
