/*
 * Reads a thread that may be running. Its stack is true only while it is off its capability, which
 * it leaves at every collection, if not before.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_REVISIT_THREAD_H
#define HEAPTOP_GHC_SNAPSHOT_REVISIT_THREAD_H
#include "ghc/snapshot/chase.h"

enum { MAX_TSO_WORDS = 1 + PROFILING_WORDS + MAX_TSO_FIELDS + 1, MAX_COMPANIONS = 32 };

/* The last few attempts at a thread go without its companions. */
enum { REVISIT_ATTEMPTS = 64, COMPANION_ATTEMPTS = REVISIT_ATTEMPTS - 8 };

struct thread_copy {
    uint64_t tso[MAX_TSO_WORDS];
    uint64_t *stack; /* its top chunk */
    size_t stack_capacity;
    struct object tso_object;
    struct object stack_object;
    uint32_t known_at;
    bool is_active; /* the thread was not merely waiting */
};

/* Set the first two members and zero the rest. */
struct thread_reader {
    struct chase *chase;
    double deadline; /* after which a thread that runs is no longer waited for */
    struct thread_copy copies[2];
    bool is_patient; /* every other attempt waits for the end of a collection, however long */
    /*
     * Variables to read along with the next thread that runs. Read later, they would show a newer
     * version of what it is changing, and both versions would be counted.
     */
    uint64_t companions[MAX_COMPANIONS];
    size_t companion_count;
    unsigned companion_attempts;
    bool has_read_companions;
    bool has_parted_companions; /* the attempts ran out, and the thread was read without them */
    struct number_map stacks;   /* the cells of the chunks that have been read, by address */
};

/* One attempt. False if it failed, and another could succeed. */
bool revisit_thread(struct thread_reader *reader, const struct sighting *thread);
void thread_reader_free(struct thread_reader *reader);

#endif
