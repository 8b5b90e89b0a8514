/* Thin helpers over POSIX. */
#ifndef HEAPTOP_BASE_SYSTEM_H
#define HEAPTOP_BASE_SYSTEM_H

#include <pthread.h>
#include <stdint.h>

#include "base/buffer.h"

/* Seconds on a clock that never goes back. */
double clock_now(void);
/* Seconds of processor time that the calling thread has used. */
double thread_time(void);
void sleep_seconds(double seconds);

/* The thread leaves every signal to the main one. Failure is fatal. */
pthread_t spawn_thread(void *(*run)(void *argument), void *argument);

const char *temporary_directory(void);
/* An unlinked file that is closed on exec, or -1. */
int temporary_file(void);
/* Appends the directory, what the errno `cause` means, and the remedy. */
void describe_temporary_failure(int cause, struct buffer *text);
/* These two follow symbolic links. */
bool is_directory(const char *path);
bool is_regular_file(const char *path);
/* Whether the file, or the symbolic link to it, belongs to neither this user nor root. */
bool is_another_users(const char *path);

/* These retry short transfers and leave the cause of a failure in errno. */
bool write_all(int fd, struct str bytes);
bool write_all_at(int fd, struct str bytes, uint64_t offset);
bool read_all_at(int fd, void *bytes, size_t length, uint64_t offset);
/* Reads to the end; fails with EFBIG past `most` bytes. */
bool read_to_end(int fd, size_t most, struct buffer *content);
bool read_file(const char *path, size_t most, struct buffer *content);

/*
 * Makes way for a new file. A regular file such as svc.hp, or a symbolic link in the current
 * directory, gets the first free name of svc.1.hp, svc.2.hp and so on.
 */
void move_aside(const char *path);

void set_nonblocking(int fd);
/* Both ends are closed on exec. Failure is fatal. */
void open_pipe(int ends[2]);
/* Closes the descriptor unless it is -1, and sets it to -1. */
void close_fd(int *fd);

/* For a forked process: closes all others, and points the standard three at /dev/null. */
void close_all_but(const int *kept, size_t kept_count);
/* What ps shows. Under another name than heaptop's, a process is spared by `killall heaptop`. */
void set_process_name(const char *name);

/*
 * Starts a helper that outlives heaptop and that no key of the terminal can stop. It keeps only
 * the listed descriptors, which must be above 2. True in the helper, false in the caller.
 */
bool fork_helper(const char *name, const int *kept, size_t kept_count);

struct str path_base_name(const char *path);

#endif
