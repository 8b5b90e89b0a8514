#include "input/search.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>

#include "base/names.h"
#include "base/system.h"

struct str unpacked_name(struct str path)
{
    if (!str_take_end(&path, ".gz") && !str_take_end(&path, ".xz"))
        str_take_end(&path, ".zst");
    return path;
}

/* A source may quote a profile, so it is not even opened. */
static bool is_source_or_object(struct str name)
{
    static const char endings[] =
        "c cc cpp cxx c++ h hh hpp hxx inc ipp i ii m mm s S hs lhs lean v ml mli rs go py js ts "
        "sh "
        "pl rb md rst html svg tex cmake make mk ninja d yaml yml toml "
        "o a so bc ll pch gch hi olean ilean vo vok vos glob aux cmi cmo cmx cmt cmti cma cmxa";
    const char *dot = str_find_last(name, '.');
    for (struct str rest = str_of(endings); dot && rest.length > 0;) {
        if (str_equal(str_word(&rest), str_between(dot + 1, str_end(name))))
            return true;
    }
    return false;
}

void found_files_add(struct found_files *files, const char *path, struct str label, bool is_named)
{
    RESERVE(files->items, files->capacity, files->count + 1);
    files->items[files->count++] = (struct found_file){xstrdup(path), str_copy(label), is_named};
}

/* Without "./" or doubled slashes, so that two spellings of a path compare equal. */
static char *plain_path(const char *path)
{
    struct buffer plain = {0};
    buffer_add(&plain, *path == '/' ? STR("/") : STR(""));
    for (struct str rest = str_of(path); rest.length > 0;) {
        const struct str part = str_cut(&rest, '/');
        if (part.length > 0 && !str_is(part, "."))
            buffer_printf(&plain, "%.*s/", STR_ARG(part));
    }
    char *copy = xstrdup(buffer_text(&plain));
    buffer_free(&plain);
    return copy;
}

/* Its length in a plain path, with the last slash. */
static size_t common_directory(char *const *operands, size_t count)
{
    char *first = plain_path(operands[0]);
    size_t length = strlen(first);
    for (size_t i = 0; i < count; i++) {
        char *plain = plain_path(operands[i]);
        const size_t most = strlen(plain) - (*plain && !is_directory(operands[i]));
        size_t same = 0;
        while (same < MIN(length, most) && plain[same] == first[same])
            same++;
        while (same > 0 && first[same - 1] != '/')
            same--;
        length = same;
        free(plain);
    }
    free(first);
    return length;
}

struct search {
    struct found_files files;
    size_t common;
    struct names paths; /* plain, after the common directory */
    struct names labels;
};

static void add_file(struct search *search, const char *path, bool is_named, int error)
{
    char *plain = plain_path(path);
    struct str own = str_from(str_of(plain), search->common);
    str_take_end(&own, "/");
    own = strcmp(path, "-") == 0 ? STR("standard input") : own.length > 0 ? own : str_of(path);
    if (names_find(&search->paths, own) == NO_NAME) {
        const bool is_taken = names_find(&search->labels, unpacked_name(own)) != NO_NAME;
        const struct str label = is_taken ? own : unpacked_name(own);
        names_intern(&search->paths, own);
        names_intern(&search->labels, label);
        found_files_add(&search->files, path, label, is_named);
        search->files.items[search->files.count - 1].error = error;
    }
    free(plain);
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* A link to a file is followed, and one to a directory is not. */
static void take_entry(struct search *search, FTS *walk, FTSENT *entry)
{
    const int kind = entry->fts_info;
    if (kind == FTS_D || kind == FTS_DP || kind == FTS_DC) {
        if (kind == FTS_D && entry->fts_level > 0 && strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
    } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
        add_file(search, entry->fts_path, false, entry->fts_errno);
    } else if (!is_source_or_object(str_of(entry->fts_name)) &&
               (kind == FTS_F || is_regular_file(entry->fts_path))) {
        add_file(search, entry->fts_path, false, 0);
    } else {
        search->files.passed_over++;
    }
}

static void search_directory(struct search *search, char *path)
{
    char *const roots[] = {path, NULL};
    FTS *walk = must_have(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    for (FTSENT *entry; (entry = fts_read(walk));)
        take_entry(search, walk, entry);
    if (errno != 0)
        add_file(search, path, false, errno);
    fts_close(walk);
}

struct found_files search_files(char *const *operands, size_t count)
{
    struct search search = {.common = common_directory(operands, count)};
    for (size_t i = 0; i < count; i++) {
        if (is_directory(operands[i]))
            search_directory(&search, operands[i]);
        else
            add_file(&search, operands[i], true, 0);
    }
    names_free(&search.paths);
    names_free(&search.labels);
    return search.files;
}

void found_files_free(struct found_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].label);
    }
    free(files->items);
    *files = (struct found_files){0};
}
