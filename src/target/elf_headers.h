/*
 * The program headers and notes of 64-bit ELF. They are read without libelf, which is optional, and
 * which wants a whole file: a core may be cut, and holds only the first page of each program.
 */
#ifndef HEAPTOP_TARGET_ELF_HEADERS_H
#define HEAPTOP_TARGET_ELF_HEADERS_H
#include <elf.h>

#include "base/str.h"

/* A zeroed one has no segments. */
struct elf_headers {
    Elf64_Ehdr file;
    Elf64_Phdr *segments;
    size_t count;
};

/* Of the ELF file at `start` in `fd`. False unless they are valid, and lie within `size` bytes. */
bool elf_headers_read(struct elf_headers *headers, int fd, uint64_t start, uint64_t size);
void elf_headers_free(struct elf_headers *headers);

struct elf_note {
    uint32_t type;
    struct str owner; /* without its NUL */
    struct str content;
};

/* Takes the first of the notes. False if there is no whole one. */
bool elf_take_note(struct str *notes, struct elf_note *note);

#endif
