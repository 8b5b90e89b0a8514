/* The bytes of one input, whether a file, a FIFO, a pipe or a socket. Reading never blocks. */
#ifndef HEAPTOP_INPUT_SOURCE_H
#define HEAPTOP_INPUT_SOURCE_H

#include "base/buffer.h"

struct source;

enum source_kind { SOURCE_ABSENT, SOURCE_FILE, SOURCE_FIFO, SOURCE_PIPE, SOURCE_SOCKET };

enum source_event {
    SOURCE_DATA,
    SOURCE_QUIET,       /* nothing to read for now */
    SOURCE_WRITER_LEFT, /* a FIFO may get another */
    SOURCE_RESTARTED,   /* the file was emptied or replaced */
    SOURCE_GAP,         /* the spool overflowed and bytes are missing */
    SOURCE_WARNING,
    SOURCE_RECORD_FAILED, /* reading goes on */
    SOURCE_FAILED,
};

struct source_options {
    bool waits;      /* for a path that does not exist yet */
    bool only_fresh; /* a file counts as absent until it changes */
    bool keeps_file; /* stays with the file that it first opens */
    bool makes_fifo;
    int record; /* borrowed, or -1 */
};

/* "-" is standard input. NULL on failure. */
struct source *source_open(const char *path, struct source_options options, struct buffer *error);
/* Takes the descriptor over: a pipe, a pseudo-terminal or a regular file. */
struct source *source_from_descriptor(int fd, int record);
/* A pipe's writer is drained afterwards, unless it is cut off. */
void source_close(struct source *source, bool cut_off);

/* `bytes` stays valid until the next call. The last four events set `error`. */
enum source_event source_read(struct source *source, struct str *bytes, struct buffer *error);
/* Reads a regular file again from its start. */
void source_rewind(struct source *source);

enum source_kind source_kind(const struct source *source);
/* What to poll, or -1 for a source that is looked at on a timer or is exhausted. */
int source_descriptor(const struct source *source);
/* How much of a regular file has been read, from 0 to 1. */
double source_progress(const struct source *source);
/* Whole seconds since a regular file was last written. */
double source_age(const struct source *source);

#endif
