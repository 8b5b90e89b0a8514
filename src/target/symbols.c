#include "target/symbols.h"

#include <stdlib.h>

#include "base/names.h"
#include "target/object_file.h"

enum {
    MAX_FILES = 512,
    /* libdw keeps every line table that it has read, so it is started afresh now and then. */
    LINES_BEFORE_RESTART = 64,
};

struct known_file {
    uint64_t inode;
    uint64_t path_hash;
    struct object_file *file; /* NULL if it cannot be read */
};

struct symbols {
    char *root;
    mapping_opener *open;
    void *context;
    struct known_file files[MAX_FILES];
    size_t file_count;
    unsigned lines_found;
};

struct symbols *symbols_new(const char *root, mapping_opener *open, void *context)
{
    struct symbols *symbols = xcalloc(1, sizeof *symbols);
    symbols->root = xstrdup(root);
    symbols->open = open;
    symbols->context = context;
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->file_count; i++)
        object_file_close(symbols->files[i].file);
    free(symbols->root);
    free(symbols);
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

    const int fd = symbols->open(symbols->context, code);
    struct object_file *file = fd >= 0 ? object_file_open(fd, symbols->root) : NULL;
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
