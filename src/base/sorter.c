#include "base/sorter.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { BATCH_RECORDS = 1 << 16 };

/* A position in one sorted batch. The last batch is in memory, the others in the spill log. */
struct cursor {
    struct spill_reader reader;
    const char *in_memory;
    size_t left;
    char *record;
};

static void sort_batch(const struct sorter *sorter)
{
    const size_t size = sorter->record_size;
    for (size_t i = 1; i < sorter->batch_count; i++) {
        if (sorter->compare(sorter->batch + (i - 1) * size, sorter->batch + i * size) > 0) {
            sort_array(sorter->batch, sorter->batch_count, size, sorter->compare);
            return;
        }
    }
}

void sorter_add(struct sorter *sorter, const void *record)
{
    const size_t size = sorter->record_size;
    if (sorter->batch_count == BATCH_RECORDS) {
        sort_batch(sorter);
        spill_write(&sorter->spill, sorter->batch, BATCH_RECORDS * size);
        sorter->batch_count = 0;
    }
    RESERVE(sorter->batch, sorter->batch_capacity, (sorter->batch_count + 1) * size);
    memcpy(sorter->batch + sorter->batch_count++ * size, record, size);
    sorter->count++;
}

static bool advance(struct cursor *cursor, size_t size)
{
    if (cursor->left == 0)
        return false;
    cursor->left--;
    if (cursor->in_memory) {
        memcpy(cursor->record, cursor->in_memory, size);
        cursor->in_memory += size;
    } else {
        spill_read(&cursor->reader, cursor->record, size);
    }
    return true;
}

static void sift_down(const struct sorter *sorter, struct cursor *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && sorter->compare(heap[child + 1].record, heap[child].record) < 0)
            child++;
        if (sorter->compare(heap[at].record, heap[child].record) <= 0)
            return;
        const struct cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

void sorter_visit(struct sorter *sorter, void (*visit)(void *context, const void *record),
                  void *context)
{
    if (sorter->count == 0)
        return;
    spill_require_whole(&sorter->spill);
    sort_batch(sorter);

    const size_t size = sorter->record_size;
    size_t count = (size_t)((sorter->count - sorter->batch_count) / BATCH_RECORDS) + 1;
    struct cursor *heap = xcalloc(count, sizeof *heap);
    char *records = xcalloc(count, size);
    for (size_t i = 0; i < count; i++) {
        const bool last = i + 1 == count;
        heap[i] = (struct cursor){
            .reader = spill_reader_at(&sorter->spill, (uint64_t)i * BATCH_RECORDS * size),
            .in_memory = last ? sorter->batch : NULL,
            .left = last ? sorter->batch_count : BATCH_RECORDS,
            .record = records + i * size,
        };
        advance(&heap[i], size);
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(sorter, heap, count, i);

    while (count > 0) {
        visit(context, heap[0].record);
        if (!advance(&heap[0], size)) {
            spill_reader_free(&heap[0].reader);
            heap[0] = heap[--count];
        }
        sift_down(sorter, heap, count, 0);
    }
    free(records);
    free(heap);
}

void sorter_clear(struct sorter *sorter)
{
    free(sorter->batch);
    spill_free(&sorter->spill);
    *sorter = (struct sorter){.record_size = sorter->record_size, .compare = sorter->compare};
}
