/* Inputs that heaptop does not read: what they seem to be, and what to do. */
#ifndef HEAPTOP_FORMAT_FOREIGN_H
#define HEAPTOP_FORMAT_FOREIGN_H

#include "base/str.h"

/* Each of these returns the advice, or NULL. */

/* A tool's report, which has numbers but is no table. A profile may still follow it. */
const char *foreign_report(struct str start);
/* Those of them that go on for ever, so that waiting for a profile is futile. */
const char *foreign_monitor(struct str start);

#endif
