/* What a core file of Linux says of its process. The kernel and gcore write the same format. */
#ifndef HEAPTOP_TARGET_CORE_H
#define HEAPTOP_TARGET_CORE_H
#include "target/core_files.h"

/* Where the bytes of a mapping are. */
struct core_region {
    struct mapping mapping; /* its inode is its file's number, from 1 */
    bool has_segment;       /* gcore writes none for what it leaves out */
    uint64_t position;      /* in the core */
    uint64_t stored;        /* this many of its first bytes are there, unless the core is cut */
};

/* Set the first three members and zero the rest. */
struct core {
    struct core_bytes bytes;
    struct core_places places;
    const atomic_bool *is_abandoned;

    uint64_t full_size; /* more than its size, if it is cut */
    int32_t pid;
    struct buffer notes;
    struct core_region *regions; /* ascending, and not overlapping */
    size_t region_count;
    size_t region_capacity;
    struct core_file *files;
    size_t file_count;
    size_t file_capacity;
    struct core_file *program; /* among the files */
    struct registers *threads;
    size_t thread_count;
    size_t thread_capacity;
    struct symbols *symbols;
};

/* Reads the headers and the notes. It must be freed even if that fails. */
bool core_load(struct core *core, struct buffer *error);
void core_free(struct core *core);

/* NULL if the address was not mapped. */
const struct core_region *core_find_region(const struct core *core, uint64_t address);
/* NULL for anonymous memory. */
struct core_file *core_file_of(const struct core *core, const struct mapping *mapping);
/* Whether the file is at hand. It is sought when it is first asked for. */
bool core_has_file(const struct core *core, struct core_file *file);
/* Whether the core ends before all that was dumped of these addresses. */
bool core_is_cut_in(const struct core *core, struct extent extent);
/* Replaces the text with how much of the core there is. Returns false. */
bool core_tell_of_cut(const struct core *core, struct buffer *text);

#endif
