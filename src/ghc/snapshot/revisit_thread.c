#include "ghc/snapshot/revisit_thread.h"

#include "base/system.h"
#include "ghc/snapshot/running.h"

/* In seconds. A collection can be over in ten microseconds, so the first wait is a busy one. */
#define SPIN_TIME 0.002
#define POLL_INTERVAL 0.00005
#define LONGEST_WAIT 0.4

enum { MAX_WRONG_GUESSES = 16, MAX_CHUNK_WORDS = 1 << 27 };

enum whereabouts {
    THREAD_RUNS,
    THREAD_WAITS,
    THREAD_BETWEEN_TURNS, /* it could run, and nothing does: probably a collection is under way */
    THREAD_MOVED,         /* it has another stack or capability than was guessed */
    THREAD_GONE,
};

/* All must be read at once, so the places are guessed from the read before. */
struct guess {
    uint64_t capability;
    uint64_t stack;
    uint64_t stack_words;
};

void thread_reader_free(struct thread_reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(reader->copies); i++)
        PAGES_FREE(reader->copies[i].stack, reader->copies[i].stack_capacity);
    number_map_free(&reader->stacks);
}

static struct guess guess_from(struct capture *capture, const uint64_t *fields)
{
    struct guess guess = {fields[capture->heap->runtime.layout->capability], fields[TSO_STACK]};
    uint64_t words[PREFIX_WORDS];
    struct object stack;
    if (extent_has(capture->reserved, guess.stack) &&
        target_read(capture->heap->target, guess.stack, words, sizeof words) &&
        object_measure(capture, &stack, guess.stack, words, PREFIX_WORDS, MAX_CHUNK_WORDS))
        guess.stack_words = stack.layout.words;
    return guess;
}

static bool is_in_foreign_call(const struct runtime *runtime, const uint64_t *fields)
{
    const uint16_t why = thread_why_blocked(runtime, fields);
    return why == BLOCKED_ON_FOREIGN_CALL || why == BLOCKED_ON_INTERRUPTIBLE_CALL;
}

/* The stack is read between two readings of the thread, and of whose turn it is. */
static enum whereabouts copy_thread(struct chase *chase, const struct object *thread,
                                    struct guess *guess, struct thread_copy *copy)
{
    struct capture *capture = chase->capture;
    const struct runtime *runtime = &capture->heap->runtime;
    const uint64_t words = thread->layout.words;
    const uint32_t epoch = chase->glimpses.epoch;
    uint64_t again[MAX_TSO_WORDS];
    uint64_t running[2] = {0};
    if (!PAGES_RESERVE(copy->stack, copy->stack_capacity, guess->stack_words + PREFIX_WORDS))
        return THREAD_GONE;
    const struct span spans[] = {
        {thread->address, words * WORD_BYTES, copy->tso},
        {guess->capability + CURRENT_TSO_OFFSET, WORD_BYTES, &running[0]},
        {guess->stack, guess->stack_words * WORD_BYTES, copy->stack},
        {guess->capability + CURRENT_TSO_OFFSET, WORD_BYTES, &running[1]},
        {thread->address, words * WORD_BYTES, again},
    };
    const size_t count = guess->stack_words > 0 ? COUNT_OF(spans) : 1;
    memset(again, 0, sizeof again);
    copy->tso[0] = 0;
    const bool is_read = glimpses_read(&chase->glimpses, spans, count);
    copy->known_at = chase->glimpses.epoch == epoch ? chase->glimpses.reads : BEFORE_EPOCH;
    if (!object_measure(capture, &copy->tso_object, thread->address, copy->tso, words, words) ||
        copy->tso_object.kind != thread->kind)
        return THREAD_GONE;

    const uint64_t *fields = thread_fields(&copy->tso_object);
    if (count == 1 || (!is_read && again[0] == 0) || fields[TSO_STACK] != guess->stack ||
        fields[runtime->layout->capability] != guess->capability ||
        !object_measure(capture, &copy->stack_object, guess->stack, copy->stack, guess->stack_words,
                        guess->stack_words)) {
        *guess = guess_from(capture, fields);
        return THREAD_MOVED;
    }
    /* During a foreign call, a capability goes on naming the thread that made it. */
    const bool is_away = is_in_foreign_call(runtime, fields) &&
                         is_in_foreign_call(runtime, again + thread->kind->shape.header_words);
    if (!thread_is_alive(fields))
        return THREAD_WAITS;
    if ((!is_away && (running[0] == thread->address || running[1] == thread->address)) ||
        !stack_is_whole(capture, &copy->stack_object))
        return THREAD_RUNS;
    return thread_why_blocked(runtime, fields) == NOT_BLOCKED && running[1] == 0
               ? THREAD_BETWEEN_TURNS
               : THREAD_WAITS;
}

/*
 * A copy from the very end of a collection is the best, since a whole epoch is left for the chase.
 * NULL if there is none to be had. `is_true` is cleared for one that was made while the thread ran.
 */
static struct thread_copy *await_copy(struct thread_reader *reader, const struct sighting *thread,
                                      bool *is_true)
{
    struct chase *chase = reader->chase;
    const double start = clock_now();
    struct guess guess = {0};
    bool is_active = false;
    double best_since = 0;
    /* A program that has to share a core with heaptop gets no further while that waits. */
    const bool takes_first = !reader->is_patient;
    struct thread_copy *best = NULL;
    struct thread_copy *fresh = &reader->copies[0];
    for (int wrong_guesses = 0; wrong_guesses < MAX_WRONG_GUESSES;) {
        const uint32_t epoch = chase->glimpses.epoch;
        const enum whereabouts found = copy_thread(chase, &thread->object, &guess, fresh);
        const uint32_t collections = chase->glimpses.epoch - epoch;
        is_active = is_active || found == THREAD_RUNS || found == THREAD_BETWEEN_TURNS;
        fresh->is_active = is_active;
        if (found == THREAD_GONE || (collections > 0 && !thread->is_settled) ||
            chase->capture->status != HEAP_OK)
            return NULL;
        if (best && collections > 0 && (collections > 1 || best->known_at == BEFORE_EPOCH))
            best = NULL;
        if (best && collections > 0)
            best->known_at = BEFORE_EPOCH;

        const double waited = clock_now() - start;
        const bool is_late =
            chase->capture->is_still || waited > LONGEST_WAIT || start + waited > reader->deadline;
        if (found == THREAD_WAITS || found == THREAD_BETWEEN_TURNS) {
            const bool has_just_ended = best && best->known_at == BEFORE_EPOCH;
            best_since = best && !has_just_ended ? best_since : waited;
            const bool is_stuck = takes_first && waited - best_since > SPIN_TIME;
            if (collections == 0 &&
                (found == THREAD_WAITS || has_just_ended || is_late || is_stuck))
                return fresh;
            best = collections <= 1 ? fresh : NULL;
            fresh = &reader->copies[fresh == &reader->copies[0]];
        } else if (best) {
            return best;
        } else if (found == THREAD_RUNS && is_late && collections == 0) {
            *is_true = false;
            return fresh;
        }
        wrong_guesses = found == THREAD_MOVED ? wrong_guesses + 1 : 0;
        if (found != THREAD_MOVED && waited > SPIN_TIME &&
            !(best && (takes_first || collections > 0)))
            sleep_seconds(POLL_INTERVAL);
    }
    return NULL;
}

static void add_companions(struct thread_reader *reader)
{
    struct chase *chase = reader->chase;
    const uint32_t now = chase->glimpses.reads;
    struct sighting variable;
    reader->companion_attempts++;
    for (size_t i = 0; i < reader->companion_count; i++) {
        if (chase_sight(chase, reader->companions[i], now, &variable) && variable.is_settled)
            chase_object(chase, &variable);
    }
}

static uint32_t add_copy(struct chase *chase, const struct object *copy, uint32_t known_at)
{
    struct sighting sighting;
    if (!chase_sight(chase, copy->address, known_at, &sighting) ||
        sighting.object.address != copy->address) {
        chase->is_spoilt = true;
        return 0;
    }
    sighting.object = *copy;
    sighting.seen_at = known_at;
    chase_object(chase, &sighting);
    return chase_find(chase, copy->address);
}

/* A young thread that is blocked needs no care, and there may be very many of them. */
static bool add_as_sighted(struct chase *chase, const struct sighting *thread)
{
    uint64_t words[MAX_TSO_WORDS];
    struct object object = thread->object;
    object.words = memcpy(words, object.words, object.layout.words * WORD_BYTES);
    const uint32_t cell = chase_object(chase, thread);
    if (!chase_end(chase) || cell == 0)
        return false;
    capture_add_thread(chase->capture, &object, cell);
    return true;
}

bool revisit_thread(struct thread_reader *reader, const struct sighting *thread)
{
    struct chase *chase = reader->chase;
    struct capture *capture = chase->capture;
    if (!thread->is_settled && thread->object.copied >= thread->object.layout.words &&
        thread_why_blocked(&capture->heap->runtime, thread_fields(&thread->object)) != NOT_BLOCKED)
        return add_as_sighted(chase, thread);

    bool is_true = true;
    struct thread_copy *copy = await_copy(reader, thread, &is_true);
    if (!copy)
        return false;
    const struct registers *registers = is_true ? NULL : running_find_top(capture, copy);
    chase_begin(chase);
    const uint32_t stack = add_copy(chase, &copy->stack_object, copy->known_at);
    const uint32_t cell = add_copy(chase, &copy->tso_object, copy->known_at);
    if (registers && stack != 0)
        running_add_values(chase, registers, copy, stack);
    const bool takes_companions = copy->is_active && !reader->has_read_companions &&
                                  reader->companion_attempts < COMPANION_ATTEMPTS;
    if (takes_companions)
        add_companions(reader);
    const bool is_whole = chase_end(chase) && stack != 0 && cell != 0;
    reader->is_patient = !is_whole && !reader->is_patient;
    if (!is_whole)
        return false;
    reader->has_read_companions = reader->has_read_companions || takes_companions;
    if (copy->is_active && !reader->has_read_companions && reader->companion_count > 0)
        reader->has_parted_companions = true;
    /* Frames that a running thread has left behind can look whole. This cell has no other use. */
    if (!is_true && !registers && stack + 2 < capture->graph.cell_count)
        capture->graph.cells[stack + 2] = UNREAD;
    number_map_set(&reader->stacks, copy->stack_object.address, stack);
    capture_add_thread(capture, &copy->tso_object, cell);
    return true;
}
