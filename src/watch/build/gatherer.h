/* Adds the profile of each file of a running build to one run, as its compiler ends. */
#ifndef HEAPTOP_WATCH_BUILD_GATHERER_H
#define HEAPTOP_WATCH_BUILD_GATHERER_H
#include "watch/build/journal.h"
#include "watch/feed/merge_part.h"

/* It must not move once it is in use. */
struct gatherer {
    const char *directory; /* the build's; borrowed */
    struct build_journal_reader journal;
    struct merge merge;
    bool is_busy; /* there is more to read at once */

    struct build_entry entry; /* whose profile is being read */
    struct found_file file;
    struct merge_part part;

    struct names files;
    struct buffer first_failure; /* the label of the first file whose compiler failed */
    size_t failures;
    size_t unprofiled; /* files whose compiler was refused the flag for a profile */
};

struct gatherer gatherer_new(const char *directory, struct profile *profile);
/* Reads until nothing is left or the clock passes the deadline. */
void gatherer_pump(struct gatherer *gatherer, double deadline);
/* Whether any compiler has started. */
bool gatherer_has_begun(const struct gatherer *gatherer);
/* `status` is the build's exit status. */
void gatherer_finish(struct gatherer *gatherer, int status, bool was_stopped);
void gatherer_free(struct gatherer *gatherer);

#endif
