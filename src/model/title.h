/* What a run is called. A command's arguments can hold passwords, so no title has them. */
#ifndef HEAPTOP_MODEL_TITLE_H
#define HEAPTOP_MODEL_TITLE_H
#include "base/buffer.h"

/* Appends the program of a command line, and its options for GHC's runtime. */
void title_of_command(struct str command, struct buffer *title);
/* Appends a text that may or may not be a command line, up to its first option. */
void title_of_text(struct str text, struct buffer *title);

#endif
