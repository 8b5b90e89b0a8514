/* One line on standard error, if that is a terminal, once work has gone on for a while. */
#ifndef HEAPTOP_BASE_PROGRESS_H
#define HEAPTOP_BASE_PROGRESS_H

#include <stdbool.h>

/* Off until this is called, since the screen has no use for it. */
void progress_enable(void);
/* "reading", "big.hp", "42%". Cheap enough to call for every piece of work. */
void progress_show(const char *doing, const char *name, const char *amount);
void progress_clear(void);

#endif
