#include "target/core_files.h"

#include <errno.h>
#include <stdlib.h>

#include "base/system.h"
#include "target/object_file.h"

/* The part of each ELF file that a core holds in any case. */
enum { PAGE_BYTES = 4096 };

bool core_file_begin(struct core_file *file, const struct core_bytes *core)
{
    if (file->first_page != 0 &&
        !elf_headers_read(&file->headers, core->fd, file->first_page, PAGE_BYTES))
        file->first_page = 0;
    return memcmp(file->headers.file.e_ident, ELFMAG, SELFMAG) == 0;
}

static bool has_segment(const struct elf_headers *headers, const Elf64_Phdr *wanted)
{
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *segment = &headers->segments[i];
        if (segment->p_type == wanted->p_type && segment->p_offset == wanted->p_offset &&
            segment->p_vaddr == wanted->p_vaddr && segment->p_filesz == wanted->p_filesz)
            return true;
    }
    return false;
}

static bool has_build_id(const struct elf_headers *headers, struct str page)
{
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *segment = &headers->segments[i];
        struct str notes = str_head(str_from(page, segment->p_offset), segment->p_filesz);
        for (struct elf_note note; segment->p_type == PT_NOTE && elf_take_note(&notes, &note);) {
            if (note.type == NT_GNU_BUILD_ID && str_is(note.owner, "GNU"))
                return true;
        }
    }
    return false;
}

/*
 * Stripping changes the headers, but neither where the code lies nor what is loaded after them.
 * That starts with the build id, or else with the table of dynamic symbols.
 */
static bool is_same(struct core_file *file, const struct core_bytes *core, int fd,
                    const struct elf_headers *found)
{
    const struct elf_headers *ran = &file->headers;
    size_t end = 0;
    for (size_t i = 0; i < ran->count; i++) {
        const Elf64_Phdr *segment = &ran->segments[i];
        if (segment->p_type != PT_LOAD || segment->p_flags & PF_W)
            continue;
        if (!has_segment(found, segment))
            return false;
        if (segment->p_offset == 0)
            end = MIN(segment->p_filesz, PAGE_BYTES);
    }
    char pages[2][PAGE_BYTES];
    const size_t start = MIN(ran->file.e_phoff + ran->count * sizeof *ran->segments, end);
    if (found->file.e_entry != ran->file.e_entry ||
        !read_all_at(core->fd, pages[0], end, file->first_page) ||
        !read_all_at(fd, pages[1], end, 0) ||
        memcmp(pages[0] + start, pages[1] + start, end - start) != 0)
        return false;
    file->is_certain = has_build_id(ran, (struct str){pages[0], end});
    return true;
}

/* A copy that broke off has the right headers too. */
static bool is_whole(int fd, const struct elf_headers *headers)
{
    char last;
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *segment = &headers->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_filesz > 0 &&
            !read_all_at(fd, &last, 1, segment->p_offset + segment->p_filesz - 1))
            return false;
    }
    return true;
}

static enum file_state judge(struct core_file *file, const struct core_bytes *core, int fd)
{
    struct elf_headers found;
    const bool fits = elf_headers_read(&found, fd, 0, UINT32_MAX) && is_whole(fd, &found) &&
                      (file->first_page == 0 || is_same(file, core, fd, &found));
    if (fits && file->first_page == 0)
        file->headers = found;
    else
        elf_headers_free(&found);
    return fits ? FILE_FOUND : FILE_DIFFERENT;
}

/* Frees the path. A file that differs is more worth telling of than one that is missing. */
static bool try_path(struct core_file *file, const struct core_bytes *core, char *path)
{
    errno = EINVAL; /* if it is no regular file */
    int fd = open_regular_file(xstrdup(path));
    const int error = errno;
    const enum file_state state = fd < 0 ? FILE_MISSING : judge(file, core, fd);
    if (state == FILE_FOUND || !file->tried ||
        (state == FILE_DIFFERENT && file->state == FILE_MISSING)) {
        free(file->tried);
        file->tried = xstrdup(path);
        file->state = state;
        file->error = error;
    }
    free(path);
    if (state != FILE_FOUND)
        close_fd(&fd);
    file->fd = fd;
    return state == FILE_FOUND;
}

bool core_file_seek(struct core_file *file, const struct core_bytes *core,
                    struct core_places places)
{
    if (file->state != FILE_UNSOUGHT)
        return file->state == FILE_FOUND;
    if (file->is_program && places.program &&
        (try_path(file, core, xstrdup(places.program)) || places.has_no_other))
        return file->state == FILE_FOUND;
    const char *root = places.root;
    const struct str name = core_file_name(file);
    return try_path(file, core, xformat("%s%.*s", root, STR_ARG(file->path))) ||
           (*root && (try_path(file, core, xformat("%s/%.*s", root, STR_ARG(name))) ||
                      /* This machine's own file serves only if it can be seen to be the same. */
                      (file->first_page != 0 && try_path(file, core, str_copy(file->path)))));
}

bool core_file_has_code(const struct core_file *file, const struct mapping *mapping)
{
    /* Neighbouring segments can share a page of the file, so only the middle is asked about. */
    const uint64_t middle = mapping->offset + (mapping->end - mapping->start) / 2;
    for (size_t i = 0; i < file->headers.count; i++) {
        const Elf64_Phdr *segment = &file->headers.segments[i];
        const uint64_t lead = segment->p_offset % PAGE_BYTES;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            middle - (segment->p_offset - lead) < MAX(lead + segment->p_filesz, PAGE_BYTES))
            return true;
    }
    return file->headers.count == 0 && file->state != FILE_IS_DATA;
}

struct str core_file_name(const struct core_file *file)
{
    const char *slash = str_find_last(file->path, '/');
    return slash ? str_between(slash + 1, str_end(file->path)) : file->path;
}

void core_file_free(struct core_file *file)
{
    close_fd(&file->fd);
    free(file->tried);
    elf_headers_free(&file->headers);
}
