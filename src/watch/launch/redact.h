/* Takes a launched program's arguments out of the copy of the profile that it wrote. */
#ifndef HEAPTOP_WATCH_LAUNCH_REDACT_H
#define HEAPTOP_WATCH_LAUNCH_REDACT_H
#include "base/str.h"

/*
 * Finds the command in the regular file, however its words are quoted and separated there, and
 * overwrites with blanks those that the title lacks. The file keeps its length and its format.
 */
void redact_command(int record, struct str command, struct str title);

#endif
