/*
 * The programs and libraries that a dumped process had mapped. A core leaves out their code, which
 * has to come from the very files that ran.
 */
#ifndef HEAPTOP_TARGET_CORE_FILES_H
#define HEAPTOP_TARGET_CORE_FILES_H
#include "input/core_bytes.h"
#include "target/elf_headers.h"
#include "target/target.h"

enum file_state {
    FILE_UNSOUGHT,
    FILE_FOUND,
    FILE_MISSING,
    FILE_DIFFERENT,
    FILE_CUT, /* the core ends before the file's data does */
    FILE_IS_DATA,
};

/* Where else files are sought. The texts are borrowed. */
struct core_places {
    const char *program; /* or NULL */
    bool has_no_other;   /* the program is sought nowhere else */
    const char *root;    /* or "" */
};

/* Set the first three members and zero the rest. */
struct core_file {
    struct str path;     /* as the process had it */
    uint64_t first_page; /* its position in the core, or 0 */
    int fd;              /* -1 unless it is found */

    bool is_program;
    enum file_state state;
    char *tried;                /* the path that was found, or else the one to tell of */
    int error;                  /* the errno, if it is missing */
    bool is_certain;            /* it has the build id of the file that ran */
    bool was_needed;            /* some of its code was asked for, in vain */
    struct elf_headers headers; /* as it ran; there may be none before it is found */
};

/* Takes the headers from the core's copy of the first page. False unless that shows it as ELF. */
bool core_file_begin(struct core_file *file, const struct core_bytes *core);
/* Looks for it once. Returns whether it is found. */
bool core_file_seek(struct core_file *file, const struct core_bytes *core,
                    struct core_places places);
/* Whether a mapping of it holds code. True if that cannot be known. */
bool core_file_has_code(const struct core_file *file, const struct mapping *mapping);
struct str core_file_name(const struct core_file *file);
void core_file_free(struct core_file *file);

#endif
