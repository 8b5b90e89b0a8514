/*
 * Where an output goes. A regular file is written under a temporary name and renamed when whole, so
 * no failure leaves half of one or destroys the old one. A name that ends in .gz is gzipped.
 */
#ifndef HEAPTOP_EXPORT_OUTFILE_H
#define HEAPTOP_EXPORT_OUTFILE_H

#include "base/buffer.h"

#define STANDARD_ERROR_PATH "/dev/stderr"

struct outfile {
    struct buffer text; /* append here, and call outfile_flush_if_full now and then */

    char *name;
    char *target; /* what the temporary file will be renamed to, or NULL */
    char *temporary;
    int fd;
    struct gzFile_s *gzip;
    unsigned long long written;
    int error; /* the errno of the first failure */
    struct outfile *next;
};

/* Whether opening is likely to work, without touching anything. */
bool outfile_check(const char *path, struct buffer *error);
/* Whether it is a regular file or will be one, so that writing it again replaces it. */
bool outfile_is_replaceable(const char *path);
/* NULL or "-" is standard output. A failure shows when the file is closed. */
struct outfile *outfile_open(const char *path);
void outfile_flush_if_full(struct outfile *file);
/* Both free the file. */
bool outfile_close(struct outfile *file, struct buffer *error);
void outfile_discard(struct outfile *file);
/* Removes every temporary file. Safe in a signal handler. */
void outfile_discard_all(void);

#endif
