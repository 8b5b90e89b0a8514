/* Runs a program so that it can do nothing but print. */
#ifndef HEAPTOP_WATCH_SANDBOX_H
#define HEAPTOP_WATCH_SANDBOX_H

#include "base/buffer.h"

enum sandbox_result { SANDBOX_SUCCEEDED, SANDBOX_FAILED, SANDBOX_TIMED_OUT };

/*
 * The kernel lets it load its libraries, use memory and write to `output`, and refuses every other
 * system call. Where that cannot be arranged the program is not started, which counts as failure.
 */
enum sandbox_result sandbox_run(const char *path, char *const *arguments, struct buffer *output);

#endif
