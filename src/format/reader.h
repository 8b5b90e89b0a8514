/* Finds the format of some bytes and drives its parser. */
#ifndef HEAPTOP_FORMAT_READER_H
#define HEAPTOP_FORMAT_READER_H

#include "format/format.h"
#include "format/sink.h"

struct reader;

struct reader_options {
    const char *format; /* a built-in or custom name, or NULL to detect it */
    const struct custom_format *customs;
    size_t custom_count;
    double slice;
    struct table_options table;
    const char *path;  /* of the profile or of its source, for finding the source; or NULL */
    bool may_be_empty; /* recognising nothing is no failure */
    bool is_monitored; /* heaptop runs the program, and gives the run its title and its rss */
};

struct reader *reader_new(const struct reader_options *options, struct sink *sink);
void reader_free(struct reader *reader);

/* `now` is any clock in seconds; it dates rows that carry no time. */
void reader_feed(struct reader *reader, struct str bytes, double now);
/* Nothing has come for the moment. `is_live` if the writer is on a pipe and took its time. */
void reader_flush(struct reader *reader, bool is_live);
void reader_resync(struct reader *reader, const char *cause);
void reader_finish(struct reader *reader);

/* After finish: whether these bytes of a FIFO's next writer may go to the same reader. */
bool reader_resumes_with(const struct reader *reader, struct str bytes);
/* Whether finishing could show more than is shown. */
bool reader_holds_back(const struct reader *reader);
bool reader_has_format(const struct reader *reader);
/* Whether the format was named or claimed, rather than guessed. */
bool reader_has_proof(const struct reader *reader);
bool reader_failed(const struct reader *reader);

#endif
