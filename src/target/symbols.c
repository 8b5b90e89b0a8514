#include "target/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/names.h"
#include "base/number.h"
#include "target/object_file.h"

enum {
    MAX_FILES = 512,
    MAX_PATH_BYTES = 4096,
    /* libdw keeps every line table that it has read, so it is started afresh now and then. */
    LINES_BEFORE_RESTART = 64,
};

struct known_file {
    uint64_t inode;
    uint64_t path_hash;
    struct object_file *file; /* NULL if it cannot be read */
};

struct symbols {
    struct label directory; /* "/proc/PID" */
    struct known_file files[MAX_FILES];
    size_t file_count;
    unsigned lines_found;
};

struct symbols *symbols_new(pid_t pid)
{
    struct symbols *symbols = xcalloc(1, sizeof *symbols);
    symbols->directory = label_printf("/proc/%ld", (long)pid);
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->file_count; i++)
        object_file_close(symbols->files[i].file);
    free(symbols);
}

static bool is_executable_of(const char *directory, struct str path)
{
    char target[MAX_PATH_BYTES];
    const ssize_t length = readlink(label_printf("%s/exe", directory).text, target, sizeof target);
    return length > 0 && str_equal(path, (struct str){target, (size_t)length});
}

/* The first two ways also reach a file that has been replaced. The second takes privileges. */
static int open_mapped(const char *directory, const struct mapping *code)
{
    if (is_executable_of(directory, code->path))
        return open_regular_file(xformat("%s/exe", directory));
    const int fd = open_regular_file(
        xformat("%s/map_files/%" PRIx64 "-%" PRIx64, directory, code->start, code->end));
    return fd >= 0 ? fd : open_regular_file(xformat("%s/root%.*s", directory, STR_ARG(code->path)));
}

static struct object_file *file_of(struct symbols *symbols, const struct mapping *code)
{
    struct str path = code->path;
    str_take_end(&path, " (deleted)");
    const uint64_t path_hash = hash_bytes(path);
    for (size_t i = 0; i < symbols->file_count; i++) {
        if (symbols->files[i].inode == code->inode && symbols->files[i].path_hash == path_hash)
            return symbols->files[i].file;
    }
    if (code->inode == 0 || symbols->file_count == MAX_FILES)
        return NULL;

    const char *directory = symbols->directory.text;
    const int fd = open_mapped(directory, code);
    struct object_file *file =
        fd >= 0 ? object_file_open(fd, label_printf("%s/root", directory).text) : NULL;
    symbols->files[symbols->file_count++] = (struct known_file){code->inode, path_hash, file};
    return file;
}

bool symbols_find(struct symbols *symbols, const struct mapping *code, uint64_t address, int offset,
                  struct symbol *symbol)
{
    const struct object_file *file = file_of(symbols, code);
    const uint64_t bias = code->start - code->offset;
    if (!file || !object_file_symbol(file, address - bias, offset, symbol))
        return false;
    symbol->address += bias;
    return true;
}

bool symbols_find_line(struct symbols *symbols, const struct mapping *code, uint64_t address,
                       struct source_line *line)
{
    if (symbols->lines_found == LINES_BEFORE_RESTART) {
        symbols->lines_found = 0;
        for (size_t i = 0; i < symbols->file_count; i++) {
            if (symbols->files[i].file)
                object_file_forget_lines(symbols->files[i].file);
        }
    }
    struct object_file *file = file_of(symbols, code);
    if (!file || !object_file_line(file, address - code->start + code->offset, line))
        return false;
    symbols->lines_found++;
    return true;
}
