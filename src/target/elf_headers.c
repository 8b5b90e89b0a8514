#include "target/elf_headers.h"

#include <stdlib.h>

#include "base/system.h"

enum { MAX_SEGMENTS = 1 << 20, NOTE_ALIGNMENT = 4 };

/* A count that does not fit into the file's header is in the first section's. */
static uint64_t count_segments(const Elf64_Ehdr *file, int fd, uint64_t start)
{
    Elf64_Shdr section;
    if (file->e_phnum != PN_XNUM)
        return file->e_phnum;
    return read_all_at(fd, &section, sizeof section, start + file->e_shoff) ? section.sh_info : 0;
}

bool elf_headers_read(struct elf_headers *headers, int fd, uint64_t start, uint64_t size)
{
    const Elf64_Ehdr *file = &headers->file;
    *headers = (struct elf_headers){0};
    if (!read_all_at(fd, &headers->file, sizeof *file, start) ||
        memcmp(file->e_ident, ELFMAG, SELFMAG) != 0 || file->e_ident[EI_CLASS] != ELFCLASS64 ||
        file->e_ident[EI_DATA] != ELFDATA2LSB || file->e_phentsize != sizeof(Elf64_Phdr))
        return false;
    const uint64_t count = count_segments(file, fd, start);
    const uint64_t bytes = count * sizeof(Elf64_Phdr);
    if (count == 0 || count > MAX_SEGMENTS || file->e_phoff > size || bytes > size - file->e_phoff)
        return false;
    headers->segments = xcalloc(count, sizeof(Elf64_Phdr));
    headers->count = count;
    if (read_all_at(fd, headers->segments, bytes, start + file->e_phoff))
        return true;
    elf_headers_free(headers);
    return false;
}

void elf_headers_free(struct elf_headers *headers)
{
    free(headers->segments);
    headers->segments = NULL;
    headers->count = 0;
}

static size_t padded(size_t length)
{
    return (length + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
}

bool elf_take_note(struct str *notes, struct elf_note *note)
{
    Elf64_Nhdr header;
    if (notes->length < sizeof header)
        return false;
    memcpy(&header, notes->at, sizeof header);
    const struct str owner = str_from(*notes, sizeof header);
    const struct str content = str_from(owner, padded(header.n_namesz));
    if (owner.length < header.n_namesz || content.length < header.n_descsz)
        return false;
    *note = (struct elf_note){header.n_type, str_head(owner, strnlen(owner.at, header.n_namesz)),
                              str_head(content, header.n_descsz)};
    *notes = str_from(content, padded(header.n_descsz));
    return true;
}
