#include "model/journal.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bounds.h"

enum { BOOKMARK_BYTES = 128 * KIB, BRACKET = -1 };

void journal_add(struct journal *journal, const struct sample *sample)
{
    struct tape *tape = &journal->tape;
    const uint64_t offset = tape_length(tape);
    journal->has_stopped = offset >= journal->budget || tape->error;
    if (journal->has_stopped)
        return;

    const size_t count = journal->bookmark_count;
    if (count == 0 || offset - journal->bookmarks[count - 1].offset > BOOKMARK_BYTES) {
        RESERVE(journal->bookmarks, journal->bookmark_capacity, count + 1);
        journal->bookmarks[journal->bookmark_count++] = (struct bookmark){sample->time, offset};
    }
    journal->end = sample->time;
    tape_write(tape, &sample->time, sizeof sample->time);
    tape_write_number(tape, sample->is_bracket ? BRACKET : sample->places);
    tape_write_number(tape, (int64_t)sample->count);
    int64_t previous = 0;
    for (size_t i = 0; i < sample->count; i++) {
        tape_write_number(tape, sample->names[i] - previous);
        tape_write_number(tape, sample->values[i]);
        previous = sample->names[i];
    }
}

void journal_free(struct journal *journal)
{
    tape_free(&journal->tape);
    free(journal->bookmarks);
    *journal = (struct journal){.budget = journal->budget};
}

bool journal_covers(const struct journal *journal, double time)
{
    return journal->budget > 0 && !journal->tape.error &&
           (!journal->has_stopped || time < journal->end);
}

struct journal_cursor journal_seek(const struct journal *journal, double time)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < journal->bookmark_count && journal->bookmarks[i].time < time; i++)
        offset = journal->bookmarks[i].offset;
    return (struct journal_cursor){.reader = tape_reader_at(&journal->tape, offset), .time = NAN};
}

double journal_peek(struct journal_cursor *cursor)
{
    if (isnan(cursor->time) && !tape_reader_done(&cursor->reader))
        tape_read(&cursor->reader, &cursor->time, sizeof cursor->time);
    return isnan(cursor->time) ? INFINITY : cursor->time;
}

bool journal_next(struct journal_cursor *cursor, struct sample *sample)
{
    struct tape_reader *reader = &cursor->reader;
    *sample = (struct sample){.time = journal_peek(cursor)};
    if (isnan(cursor->time))
        return false;
    cursor->time = NAN;

    const int64_t places = tape_read_number(reader);
    sample->is_bracket = places == BRACKET;
    sample->places = (int)MAX(places, 0);
    sample->count = (size_t)tape_read_number(reader);
    if (sample->count > cursor->capacity) {
        RESERVE(cursor->names, cursor->capacity, sample->count);
        cursor->values = xresize(cursor->values, cursor->capacity, sizeof *cursor->values);
    }
    int64_t name = 0;
    uint64_t total = 0; /* it fitted when the sample was made, though a part of it may not */
    for (size_t i = 0; i < sample->count; i++) {
        name += tape_read_number(reader);
        cursor->names[i] = (name_id)name;
        cursor->values[i] = tape_read_number(reader);
        total += (uint64_t)cursor->values[i];
    }
    sample->total = (int64_t)total;
    sample->names = cursor->names;
    sample->values = cursor->values;
    return true;
}

void journal_cursor_free(struct journal_cursor *cursor)
{
    tape_reader_free(&cursor->reader);
    free(cursor->names);
    free(cursor->values);
    *cursor = (struct journal_cursor){0};
}
