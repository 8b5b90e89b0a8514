/* The bytes of a recording: heaptop's own copy, and the file that the user gets. */
#ifndef HEAPTOP_WATCH_MONITOR_RECORDING_FILE_H
#define HEAPTOP_WATCH_MONITOR_RECORDING_FILE_H
#include "base/buffer.h"
#include "base/spill.h"

/* Set `fd` to -1 and zero the rest. */
struct recording_file {
    struct spill_log copy;
    int fd;
    int error; /* the errno of the write after which the file was given up */
};

/* Takes the descriptor over, and writes what has come so far. */
void recording_file_begin(struct recording_file *file, int fd);
void recording_file_add(struct recording_file *file, struct str lines);
/* Whenever heaptop is killed, the file is either the old one or the new one, and whole. */
void recording_file_replace(struct recording_file *file, struct str lines);
/* Calls `take` for each piece of the copy. False if that could not be kept. */
bool recording_file_read(const struct recording_file *file, void (*take)(void *, struct str),
                         void *context);
/* For when there is no room for temporary files, without which it cannot be kept small. */
void recording_file_give_up(struct recording_file *file);
void recording_file_free(struct recording_file *file);

#endif
