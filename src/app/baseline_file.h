/* Reads what --baseline names: a profile of any format, a saved summary, or a build's directory. */
#ifndef HEAPTOP_APP_BASELINE_FILE_H
#define HEAPTOP_APP_BASELINE_FILE_H

#include "app/settings.h"
#include "compare/baseline.h"

/* A profile's faults are left in its run's notes. */
bool baseline_load(struct baseline *baseline, const struct settings *settings,
                   struct profile_options recording, struct buffer *error);
/* Whether the baseline is a directory, and the path one of its profiles. */
bool baseline_directory_holds(const struct settings *settings, const char *path);

#endif
