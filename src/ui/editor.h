/* Starts the user's editor on a line of a file. */
#ifndef HEAPTOP_UI_EDITOR_H
#define HEAPTOP_UI_EDITOR_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

/*
 * The editor gets the terminal, which the caller must have left. The path must be absolute, so that
 * it cannot pass for an option. Returns the process, for the caller to wait for, or else zero.
 */
pid_t editor_start(const char *path, uint32_t line, struct buffer *error);

#endif
