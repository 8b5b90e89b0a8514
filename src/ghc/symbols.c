#include "ghc/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "target/object_file.h"

enum {
    MAX_FILES = 512,
    MAX_PATH_BYTES = 4096,
    MAX_TEXT_BYTES = 8 * MIB,
    /* A symbol further from some code than this is not believed to be of the same module. */
    MAX_DISTANCE = MIB,
    NEIGHBOURS = 8,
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
    struct names texts;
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
    names_free(&symbols->texts);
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

static const char *keep_text(struct symbols *symbols, struct str text)
{
    if (symbols->texts.bytes > MAX_TEXT_BYTES || !haskell_name_is_printable(text))
        return NULL;
    return names_text(&symbols->texts, names_intern(&symbols->texts, text)).at;
}

static bool read_symbol(const struct object_file *file, size_t index, struct haskell_symbol *symbol)
{
    char room[MAX_SYMBOL_BYTES];
    return index < object_file_symbol_count(file) &&
           haskell_symbol_parse(symbol, object_file_symbol_name(file, index, room));
}

static bool same_module(const struct haskell_symbol *a, const struct haskell_symbol *b)
{
    return strcmp(a->module, b->module) == 0 && strcmp(a->unit, b->unit) == 0;
}

static struct str without_number(struct str name)
{
    while (name.length > 1 && is_digit(name.at[name.length - 1]))
        name.length--;
    return name;
}

/* GHC splits `f` into `f1`, `f2` and so on. A name such as `sha256` has no such neighbours. */
static struct str source_name(const struct object_file *file, size_t index,
                              const struct haskell_symbol *symbol)
{
    const struct str name = str_of(symbol->name);
    const struct str stem = without_number(name);
    struct haskell_symbol other;
    for (size_t i = 1; stem.length < name.length && i <= NEIGHBOURS; i++) {
        if (!read_symbol(file, index + i, &other) || !same_module(symbol, &other))
            break;
        if (!str_is(name, other.name) && str_equal(stem, without_number(str_of(other.name))))
            return stem;
    }
    return name;
}

/*
 * Local code has no symbols. It comes before the code that uses it, so the next symbol is of the
 * same module, and probably of the function. That guess is made only where no module may end in
 * between: the symbol before agrees, or is C's, or is a constructor's, which come last.
 */
static bool function_is_near(const struct object_file *file, size_t next,
                             const struct haskell_symbol *after)
{
    struct haskell_symbol before;
    return !after->is_constructor && (next == 0 || !read_symbol(file, next - 1, &before) ||
                                      before.is_constructor || same_module(&before, after));
}

struct origin symbols_find_origin(struct symbols *symbols, const struct mapping *code,
                                  uint64_t address)
{
    struct origin origin = {0};
    const struct object_file *file = file_of(symbols, code);
    const uint64_t position = address - code->start + code->offset;
    const size_t next = file ? object_file_symbol_from(file, position) : 0;
    if (!file || next == object_file_symbol_count(file))
        return origin;

    char room[MAX_SYMBOL_BYTES];
    const struct str text = object_file_symbol_name(file, next, room);
    const uint64_t distance = object_file_symbol_position(file, next) - position;
    struct haskell_symbol symbol;
    origin.generic = distance == 0 && haskell_symbol_is_generic(text);
    if (distance > MAX_DISTANCE || !haskell_symbol_parse(&symbol, text))
        return origin;

    origin.place.module = keep_text(symbols, str_of(symbol.module));
    origin.place.own = origin.place.module && haskell_unit_is_own(str_of(symbol.unit));
    origin.place.exact = distance == 0;
    if (origin.place.exact || function_is_near(file, next, &symbol))
        origin.place.function = keep_text(symbols, source_name(file, next, &symbol));
    return origin;
}

void symbols_find_line(struct symbols *symbols, const struct mapping *code, uint64_t address,
                       struct census_place *place)
{
    struct object_file *file = file_of(symbols, code);
    struct source_line line;
    if (!file || !object_file_line(file, address - code->start + code->offset, &line))
        return;

    /* libdw puts the directory and a slash before a relative name; GHC's ends in one already. */
    struct str name = str_of(line.file);
    if (line.directory) {
        struct str relative = name;
        if (str_take(&relative, line.directory) &&
            (str_take(&relative, "/") || str_ends(str_of(line.directory), "/")))
            name = relative;
        place->directory = keep_text(symbols, str_of(line.directory));
    }
    while (str_take(&name, "./"))
        continue;
    place->file = keep_text(symbols, name);
    place->line = place->file ? line.line : 0;

    if (++symbols->lines_found % LINES_BEFORE_RESTART == 0) {
        for (size_t i = 0; i < symbols->file_count; i++) {
            if (symbols->files[i].file)
                object_file_forget_lines(symbols->files[i].file);
        }
    }
}
