/* Turns what a program writes to its terminal into plain lines for the output pane. */
#ifndef HEAPTOP_WATCH_FEED_OUTPUT_FEED_H
#define HEAPTOP_WATCH_FEED_OUTPUT_FEED_H

#include "model/profile.h"

/* `open_line` holds what has no newline yet; it is shown all the same, since it may be a prompt. */
void output_feed(struct profile *profile, struct buffer *open_line, struct str bytes, bool is_last);

#endif
