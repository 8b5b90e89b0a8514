/* Every sample of a column, exact and compact, in a spill log: for zooming and conversions. */
#ifndef HEAPTOP_MODEL_JOURNAL_H
#define HEAPTOP_MODEL_JOURNAL_H

#include "base/spill.h"
#include "model/landmarks.h"

struct bookmark {
    double time;
    uint64_t offset;
};

/* Set `budget` and zero the rest. */
struct journal {
    uint64_t budget; /* bytes; zero keeps no journal */
    struct spill_log spill;
    bool has_stopped; /* at the budget */
    double end;       /* the time of the last sample kept */
    struct bookmark *bookmarks;
    size_t bookmark_count;
    size_t bookmark_capacity;
    struct landmarks landmarks; /* of samples that have callers, whatever the budget */
};

struct journal_cursor {
    struct spill_reader reader;
    double time; /* of a sample that has been peeked at, or NaN */
    uint32_t *keys;
    int64_t *values;
    size_t capacity;
    int places; /* of the last sample, which a record of changes builds on */
};

void journal_add(struct journal *journal, const struct sample *sample);
void journal_free(struct journal *journal);
/* Whether it has every sample up to the time. */
bool journal_covers(const struct journal *journal, double time);

/* Starts somewhat before the time: at least one sample, if there is one. */
struct journal_cursor journal_seek(const struct journal *journal, double time);
/* The sample is valid until the next call. */
bool journal_next(struct journal_cursor *cursor, struct sample *sample);
/* The next sample's time, without taking it; infinity at the end. */
double journal_peek(struct journal_cursor *cursor);
void journal_cursor_free(struct journal_cursor *cursor);

#endif
