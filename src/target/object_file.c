#include "target/object_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"

#ifdef HAVE_ELFUTILS
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#endif

/* Names stay in the file: those of GHC's own library would take more memory than all else. */
struct entry {
    uint32_t position;
    uint32_t size;
    uint32_t name; /* an offset among the strings */
};

struct object_file {
    int fd;              /* of the debug file, if there is one */
    uint64_t code_start; /* the positions of the segments with code */
    uint64_t code_end;
    uint64_t bias; /* added to such a position, it gives the address that the linker used */

    struct entry *symbols; /* ascending */
    size_t count;
    size_t capacity;
    uint64_t strings; /* their position */

    struct Dwarf *dwarf; /* opened on demand */
    bool lacks_dwarf;
};

int open_regular_file(char *path)
{
    struct stat status;
    int fd = -1;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    free(path);
    return fd;
}

#ifdef HAVE_ELFUTILS

enum { MAX_SYMBOLS = 1 << 21, SYMBOLS_PER_READ = 1024, MAX_BUILD_ID_BYTES = 64 };

static bool find_code(struct object_file *file, Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
            continue;
        if (file->code_end == 0) {
            file->code_start = segment.p_offset;
            file->bias = segment.p_vaddr - segment.p_offset;
        }
        if (segment.p_vaddr - segment.p_offset == file->bias)
            file->code_end = MIN(segment.p_offset + segment.p_filesz, UINT32_MAX);
    }
    return file->code_start < file->code_end;
}

static bool find_section(Elf *elf, GElf_Word type, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return true;
    }
    return false;
}

static void add_symbol(struct object_file *file, const Elf64_Sym *symbol)
{
    const uint64_t position = symbol->st_value - file->bias;
    /* Local symbols come and go with -g, and the names of bands must not. */
    if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL || symbol->st_shndx == SHN_UNDEF ||
        position < file->code_start || position >= file->code_end || file->count == MAX_SYMBOLS)
        return;
    RESERVE(file->symbols, file->capacity, file->count + 1);
    file->symbols[file->count++] =
        (struct entry){(uint32_t)position, (uint32_t)symbol->st_size, symbol->st_name};
}

static int compare_symbols(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    return a->position != b->position ? ORDER(a->position, b->position) : ORDER(a->name, b->name);
}

/* In pieces, since libelf would hold the whole table in memory. */
static void read_symbols(struct object_file *file, Elf *elf)
{
    GElf_Shdr table;
    GElf_Shdr strings;
    if (!(find_section(elf, SHT_SYMTAB, &table) || find_section(elf, SHT_DYNSYM, &table)) ||
        !gelf_getshdr(elf_getscn(elf, table.sh_link), &strings))
        return;
    file->strings = strings.sh_offset;

    Elf64_Sym piece[SYMBOLS_PER_READ];
    const uint64_t total = table.sh_size / sizeof *piece;
    for (uint64_t done = 0; done < total; done += SYMBOLS_PER_READ) {
        const size_t count = (size_t)MIN(total - done, SYMBOLS_PER_READ);
        if (!read_all_at(file->fd, piece, count * sizeof *piece,
                         table.sh_offset + done * sizeof *piece))
            break;
        for (size_t i = 0; i < count; i++)
            add_symbol(file, &piece[i]);
    }
    sort_array(file->symbols, file->count, sizeof *file->symbols, compare_symbols);
}

/* -1 if there is none. */
static int open_debug_file(Elf *elf, const char *root)
{
    const void *id;
    const ssize_t length = dwelf_elf_gnu_build_id(elf, &id);
    if (length < 2 || length > MAX_BUILD_ID_BYTES)
        return -1;
    struct buffer path = {0};
    buffer_printf(&path, "%s/usr/lib/debug/.build-id/", root);
    for (ssize_t i = 0; i < length; i++)
        buffer_printf(&path, "%02x%s", ((const unsigned char *)id)[i], i == 0 ? "/" : "");
    buffer_add(&path, STR(".debug"));
    return open_regular_file(path.bytes);
}

static bool load(struct object_file *file, const char *root)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file->fd, ELF_C_READ, NULL);
    const bool usable = elf && gelf_getclass(elf) == ELFCLASS64 && find_code(file, elf);
    const int debug = usable ? open_debug_file(elf, root) : -1;
    if (debug >= 0) {
        elf_end(elf);
        close(file->fd);
        file->fd = debug;
        elf = elf_begin(debug, ELF_C_READ, NULL);
    }
    if (usable && elf)
        read_symbols(file, elf);
    elf_end(elf);
    return usable;
}

bool object_file_line(struct object_file *file, uint64_t position, struct source_line *line)
{
    if (!file->dwarf && !file->lacks_dwarf)
        file->dwarf = dwarf_begin(file->fd, DWARF_C_READ);
    file->lacks_dwarf = !file->dwarf;

    Dwarf_Die unit;
    if (!file->dwarf || !dwarf_addrdie(file->dwarf, position + file->bias, &unit))
        return false;
    Dwarf_Line *row = dwarf_getsrc_die(&unit, position + file->bias);
    int number;
    if (!row || dwarf_lineno(row, &number) != 0 || number <= 0)
        return false;
    Dwarf_Attribute attribute;
    *line = (struct source_line){
        .file = dwarf_linesrc(row, NULL, NULL),
        .directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute)),
        .line = (uint32_t)number,
    };
    return line->file != NULL;
}

void object_file_forget_lines(struct object_file *file)
{
    dwarf_end(file->dwarf);
    file->dwarf = NULL;
}

#else

static bool load(struct object_file *file, const char *root)
{
    (void)file;
    (void)root;
    return false;
}

bool object_file_line(struct object_file *file, uint64_t position, struct source_line *line)
{
    (void)file;
    (void)position;
    (void)line;
    return false;
}

void object_file_forget_lines(struct object_file *file)
{
    (void)file;
}

#endif

struct object_file *object_file_open(int fd, const char *root)
{
    struct object_file *file = xcalloc(1, sizeof *file);
    file->fd = fd;
    if (load(file, root))
        return file;
    object_file_close(file);
    return NULL;
}

void object_file_close(struct object_file *file)
{
    if (!file)
        return;
    object_file_forget_lines(file);
    close(file->fd);
    free(file->symbols);
    free(file);
}

bool object_file_symbol(const struct object_file *file, uint64_t position, int offset,
                        struct symbol *symbol)
{
    size_t low = 0;
    for (size_t high = file->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (file->symbols[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    /* An offset before the first symbol wraps round to a number past the last. */
    const size_t index = low + (size_t)offset;
    if (index >= file->count)
        return false;
    const off_t at = (off_t)(file->strings + file->symbols[index].name);
    const ssize_t got = pread(file->fd, symbol->name, sizeof symbol->name - 1, at);
    symbol->name[MAX(got, 0)] = '\0';
    symbol->address = file->symbols[index].position;
    symbol->size = file->symbols[index].size;
    return true;
}
