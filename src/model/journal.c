#include "model/journal.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bounds.h"

enum { BOOKMARK_BYTES = 128 * KIB, BOOKMARK_BYTES_PER_KEY = 32, BRACKET = -1, CHANGES = -2 };

static void write_changes(struct spill_log *spill, const struct sample *sample)
{
    spill_write_number(spill, CHANGES);
    spill_write_number(spill, (int64_t)sample->count);
    spill_write_number(spill, sample->total);
    spill_write_number(spill, (int64_t)sample->changes->count);
    for (size_t i = 0; i < sample->changes->count; i++) {
        const uint32_t place = sample->changes->places[i];
        spill_write_number(spill, place);
        spill_write_number(spill, sample->keys[place]);
        spill_write_number(spill, sample->values[place]);
    }
}

void journal_add(struct journal *journal, const struct sample *sample)
{
    struct spill_log *spill = &journal->spill;
    const uint64_t offset = spill_length(spill);
    if (sample->has_callers)
        landmarks_add(&journal->landmarks, sample);
    journal->has_stopped = offset >= journal->budget || spill->error;
    if (journal->has_stopped)
        return;

    const size_t count = journal->bookmark_count;
    /* Reading starts at a bookmark, so a whole sample stands there; changes must outweigh it. */
    const size_t spacing =
        BOOKMARK_BYTES + (sample->changes ? sample->count * BOOKMARK_BYTES_PER_KEY : 0);
    const bool is_bookmarked =
        count == 0 || offset - journal->bookmarks[count - 1].offset > spacing;
    if (is_bookmarked) {
        RESERVE(journal->bookmarks, journal->bookmark_capacity, count + 1);
        journal->bookmarks[journal->bookmark_count++] = (struct bookmark){sample->time, offset};
    }
    journal->end = sample->time;
    spill_write(spill, &sample->time, sizeof sample->time);
    if (sample->changes && !is_bookmarked) {
        write_changes(spill, sample);
        return;
    }
    spill_write_number(spill, sample->is_bracket ? BRACKET : sample->places);
    spill_write_number(spill, (int64_t)sample->count);
    int64_t previous = 0;
    for (size_t i = 0; i < sample->count; i++) {
        spill_write_number(spill, sample->keys[i] - previous);
        spill_write_number(spill, sample->values[i]);
        previous = sample->keys[i];
    }
}

void journal_free(struct journal *journal)
{
    spill_free(&journal->spill);
    free(journal->bookmarks);
    landmarks_free(&journal->landmarks);
    *journal = (struct journal){.budget = journal->budget};
}

bool journal_covers(const struct journal *journal, double time)
{
    return journal->budget > 0 && !journal->spill.error &&
           (!journal->has_stopped || time < journal->end);
}

struct journal_cursor journal_seek(const struct journal *journal, double time)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < journal->bookmark_count && journal->bookmarks[i].time < time; i++)
        offset = journal->bookmarks[i].offset;
    return (struct journal_cursor){.reader = spill_reader_at(&journal->spill, offset), .time = NAN};
}

double journal_peek(struct journal_cursor *cursor)
{
    if (isnan(cursor->time) && !spill_reader_done(&cursor->reader))
        spill_read(&cursor->reader, &cursor->time, sizeof cursor->time);
    return isnan(cursor->time) ? INFINITY : cursor->time;
}

static void read_changes(struct journal_cursor *cursor, struct sample *sample)
{
    struct spill_reader *reader = &cursor->reader;
    sample->places = cursor->places;
    sample->total = spill_read_number(reader);
    for (int64_t left = spill_read_number(reader); left > 0; left--) {
        const size_t place = (size_t)spill_read_number(reader);
        cursor->keys[place] = (uint32_t)spill_read_number(reader);
        cursor->values[place] = spill_read_number(reader);
    }
}

bool journal_next(struct journal_cursor *cursor, struct sample *sample)
{
    struct spill_reader *reader = &cursor->reader;
    *sample = (struct sample){.time = journal_peek(cursor)};
    if (isnan(cursor->time))
        return false;
    cursor->time = NAN;

    const int64_t places = spill_read_number(reader);
    sample->is_bracket = places == BRACKET;
    sample->places = (int)MAX(places, 0);
    sample->count = (size_t)spill_read_number(reader);
    if (sample->count > cursor->capacity) {
        RESERVE(cursor->keys, cursor->capacity, sample->count);
        cursor->values = xresize(cursor->values, cursor->capacity, sizeof *cursor->values);
    }
    sample->keys = cursor->keys;
    sample->values = cursor->values;
    if (places == CHANGES) {
        read_changes(cursor, sample);
        return true;
    }
    cursor->places = sample->places;
    int64_t key = 0;
    uint64_t total = 0; /* it fitted when the sample was made, though a part of it may not */
    for (size_t i = 0; i < sample->count; i++) {
        key += spill_read_number(reader);
        cursor->keys[i] = (uint32_t)key;
        cursor->values[i] = spill_read_number(reader);
        total += (uint64_t)cursor->values[i];
    }
    sample->total = (int64_t)total;
    return true;
}

void journal_cursor_free(struct journal_cursor *cursor)
{
    spill_reader_free(&cursor->reader);
    free(cursor->keys);
    free(cursor->values);
    *cursor = (struct journal_cursor){0};
}
