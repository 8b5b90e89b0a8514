#include "target/core.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "base/units.h"
#include "target/symbols.h"

enum {
    MAX_NOTE_BYTES = 256 * MIB,
    MAX_FILE_MAPPINGS = 1 << 18,
    /* In bytes, within the notes of either machine. */
    PROCESS_ID_OFFSET = 24,
    REGISTERS_OFFSET = 112,
    X86_64_REGISTERS = 15,
};

#define MAX_CORE_BYTES (UINT64_C(1) << 48)

static bool fail_damaged(struct buffer *error, const char *what)
{
    return fail(error, "the core is damaged: %s", what);
}

bool core_tell_of_cut(const struct core *core, struct buffer *text)
{
    return fail(text, "the core is cut short: it has %s of its %s bytes",
                format_grouped(core->bytes.size).text, format_grouped(core->full_size).text);
}

static void add_region(struct core *core, struct core_region region)
{
    RESERVE(core->regions, core->region_capacity, core->region_count + 1);
    core->regions[core->region_count++] = region;
}

/* No byte of the core may serve twice, or a small one could claim any amount of work. */
static bool add_segments(struct core *core, const struct elf_headers *headers, struct buffer *error)
{
    uint64_t used = 0;
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *segment = &headers->segments[i];
        const uint64_t end = segment->p_offset + segment->p_filesz;
        if (segment->p_offset > MAX_CORE_BYTES || segment->p_filesz > MAX_CORE_BYTES)
            return fail_damaged(error, "a segment lies beyond any file's end");
        if (segment->p_filesz > 0)
            core->full_size = MAX(core->full_size, end);
        if (segment->p_type != PT_LOAD)
            continue;
        if (segment->p_filesz > segment->p_memsz ||
            (segment->p_filesz > 0 && segment->p_offset < used))
            return fail_damaged(error, "its segments overlap");
        used = segment->p_filesz > 0 ? end : used;
        const struct mapping mapping = {segment->p_vaddr, segment->p_vaddr + segment->p_memsz,
                                        .writable = segment->p_flags & PF_W,
                                        .executable = segment->p_flags & PF_X, .path = STR("")};
        add_region(core, (struct core_region){mapping, true, segment->p_offset, segment->p_filesz});
    }
    return true;
}

static bool read_notes(struct core *core, const struct elf_headers *headers, struct buffer *error)
{
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *segment = &headers->segments[i];
        if (segment->p_type != PT_NOTE)
            continue;
        if (segment->p_filesz > MAX_NOTE_BYTES)
            return fail_damaged(error, "its notes are too long");
        /* gcore writes them last. */
        if (segment->p_offset + segment->p_filesz > core->bytes.size) {
            core_tell_of_cut(core, error);
            return fail(error, "%s, and lacks the list of its files", buffer_text(error));
        }
        core->notes = (struct buffer){xcalloc(segment->p_filesz + 1, 1), segment->p_filesz,
                                      segment->p_filesz + 1};
        if (read_all_at(core->bytes.fd, core->notes.bytes, core->notes.length, segment->p_offset))
            return true;
        break;
    }
    return fail_damaged(error, "it has no notes");
}

/* 0 past the end. */
static uint64_t take_word(struct str *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes->at, MIN(bytes->length, sizeof word));
    *bytes = str_from(*bytes, sizeof word);
    return word;
}

/* A count, the unit of offsets, three words for each mapping, and then their paths. */
static void add_files(struct core *core, struct str list)
{
    const uint64_t count = take_word(&list);
    const uint64_t unit = take_word(&list);
    if (count > MAX_FILE_MAPPINGS)
        return;
    struct str paths = str_from(list, count * 3 * sizeof(uint64_t));
    for (uint64_t i = 0; i < count && paths.length > 0; i++) {
        struct mapping mapping = {.start = take_word(&list)};
        mapping.end = take_word(&list);
        mapping.offset = take_word(&list) * unit;
        mapping.path = str_cut(&paths, '\0');
        str_take_end(&mapping.path, " (deleted)");
        if (i == 0 || !str_equal(mapping.path, core->files[core->file_count - 1].path)) {
            RESERVE(core->files, core->file_capacity, core->file_count + 1);
            core->files[core->file_count++] = (struct core_file){mapping.path, 0, -1};
        }
        mapping.inode = core->file_count;
        add_region(core, (struct core_region){mapping});
    }
}

static void add_thread(struct core *core, enum machine machine, struct str status)
{
    struct registers registers = {machine};
    status = str_from(status, REGISTERS_OFFSET);
    for (size_t i = 0; i < (machine == MACHINE_X86_64 ? X86_64_REGISTERS : MAX_REGISTERS); i++)
        registers.values[i] = take_word(&status);
    RESERVE(core->threads, core->thread_capacity, core->thread_count + 1);
    core->threads[core->thread_count++] = registers;
}

static uint64_t find_entry(struct str vector)
{
    while (vector.length > 0) {
        const uint64_t type = take_word(&vector);
        const uint64_t value = take_word(&vector);
        if (type == AT_ENTRY)
            return value;
    }
    return 0;
}

/* Returns the address at which the program started. Its arguments are never looked at. */
static uint64_t take_notes(struct core *core, enum machine machine)
{
    uint64_t entry = 0;
    struct str notes = buffer_str(&core->notes);
    for (struct elf_note note; elf_take_note(&notes, &note);) {
        if (!str_is(note.owner, "CORE"))
            continue;
        if (note.type == NT_PRSTATUS && core->thread_count < MAX_THREADS)
            add_thread(core, machine, note.content);
        else if (note.type == NT_PRPSINFO &&
                 note.content.length > PROCESS_ID_OFFSET + sizeof core->pid)
            memcpy(&core->pid, note.content.at + PROCESS_ID_OFFSET, sizeof core->pid);
        else if (note.type == NT_AUXV)
            entry = find_entry(note.content);
        else if (note.type == NT_FILE && core->file_count == 0)
            add_files(core, note.content);
    }
    return entry;
}

static int compare_regions(const void *left, const void *right)
{
    const struct core_region *a = left;
    const struct core_region *b = right;
    return a->mapping.start != b->mapping.start ? ORDER(a->mapping.start, b->mapping.start)
                                                : ORDER(b->has_segment, a->has_segment);
}

/* A file's mapping is listed twice if it has a segment. */
static bool join_regions(struct core *core, struct buffer *error)
{
    sort_array(core->regions, core->region_count, sizeof *core->regions, compare_regions);
    size_t kept = 0;
    for (size_t i = 0; i < core->region_count; i++) {
        const struct mapping *next = &core->regions[i].mapping;
        struct mapping *last = kept > 0 ? &core->regions[kept - 1].mapping : NULL;
        if (last && last->start == next->start && last->end == next->end && next->inode != 0) {
            last->offset = next->offset;
            last->inode = next->inode;
            last->path = next->path;
        } else if (next->start > next->end || (last && next->start < last->end)) {
            return fail_damaged(error, "its mappings overlap");
        } else if (next->start < next->end) {
            core->regions[kept++] = core->regions[i];
        }
    }
    core->region_count = kept;
    return true;
}

static bool region_is_cut(const struct core *core, const struct core_region *region)
{
    return region->stored > 0 && region->position + region->stored > core->bytes.size;
}

static void describe_files(struct core *core)
{
    for (size_t i = 0; i < core->region_count; i++) {
        const struct core_region *region = &core->regions[i];
        struct core_file *file = core_file_of(core, &region->mapping);
        if (file && region_is_cut(core, region))
            file->state = FILE_CUT;
        else if (file && region->mapping.offset == 0 && region->stored > 0 && file->first_page == 0)
            file->first_page = region->position;
    }
    core->program->is_program = true;
    /* A core has the first page of every ELF file, or of none. */
    const bool has_first_pages = core_file_begin(core->program, &core->bytes);
    for (struct core_file *file = core->files; file < core->files + core->file_count; file++) {
        if (!file->is_program && !core_file_begin(file, &core->bytes) && has_first_pages &&
            file->state == FILE_UNSOUGHT)
            file->state = FILE_IS_DATA;
    }
    for (size_t i = 0; i < core->region_count; i++) {
        struct mapping *mapping = &core->regions[i].mapping;
        struct core_file *file = core_file_of(core, mapping);
        if (!file || core->regions[i].has_segment)
            continue;
        if (file->first_page == 0)
            core_has_file(core, file);
        mapping->executable = core_file_has_code(file, mapping);
    }
}

static bool read_headers(struct core *core, struct elf_headers *headers, struct buffer *error)
{
    const bool is_read = elf_headers_read(headers, core->bytes.fd, 0, core->bytes.size);
    const Elf64_Ehdr *file = &headers->file;
    if (core->bytes.size < sizeof *file)
        return fail(error, "%s",
                    core->bytes.size == 0 ? "it is empty" : "the core is cut short in its headers");
    if (file->e_ident[EI_DATA] == ELFDATA2LSB && file->e_type != ET_CORE)
        return fail(error, "it is not a core file");
    if (file->e_ident[EI_CLASS] != ELFCLASS64 ||
        (file->e_machine != EM_X86_64 && file->e_machine != EM_AARCH64))
        return fail(error, "it is the core of a program for neither x86-64 nor aarch64");
    return is_read || fail(error, "the core is cut short or damaged in its headers");
}

bool core_load(struct core *core, struct buffer *error)
{
    struct elf_headers headers;
    const bool is_read = read_headers(core, &headers, error) &&
                         add_segments(core, &headers, error) && read_notes(core, &headers, error);
    elf_headers_free(&headers);
    if (!is_read)
        return false;
    const uint64_t entry =
        take_notes(core, headers.file.e_machine == EM_X86_64 ? MACHINE_X86_64 : MACHINE_AARCH64);
    if (!join_regions(core, error))
        return false;
    const struct core_region *start = core_find_region(core, entry);
    core->program = start ? core_file_of(core, &start->mapping) : NULL;
    if (!core->program)
        return fail(error, "the core does not list the program's files, as those of Linux and of "
                           "gcore do");
    describe_files(core);
    return true;
}

void core_free(struct core *core)
{
    symbols_free(core->symbols);
    for (size_t i = 0; i < core->file_count; i++)
        core_file_free(&core->files[i]);
    free(core->files);
    free(core->regions);
    free(core->threads);
    buffer_free(&core->notes);
    close_fd(&core->bytes.fd);
}

static int compare_with_region(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = &((const struct core_region *)item)->mapping;
    return (address >= mapping->end) - (address < mapping->start);
}

const struct core_region *core_find_region(const struct core *core, uint64_t address)
{
    if (core->region_count == 0)
        return NULL;
    return bsearch(&address, core->regions, core->region_count, sizeof *core->regions,
                   compare_with_region);
}

struct core_file *core_file_of(const struct core *core, const struct mapping *mapping)
{
    return mapping->inode != 0 ? &core->files[mapping->inode - 1] : NULL;
}

bool core_has_file(const struct core *core, struct core_file *file)
{
    return core_file_seek(file, &core->bytes, core->places);
}

bool core_is_cut_in(const struct core *core, struct extent extent)
{
    for (size_t i = 0; i < core->region_count; i++) {
        const struct core_region *region = &core->regions[i];
        if (region->mapping.start < extent.end && region->mapping.end > extent.start &&
            region_is_cut(core, region))
            return true;
    }
    return false;
}
