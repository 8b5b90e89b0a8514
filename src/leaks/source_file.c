#include "leaks/source_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/bounds.h"
#include "base/system.h"

/* The directory may be a home or the root, so the search has an end. */
enum { MOST_SEARCHED_ENTRIES = 4000, LARGEST_SOURCE = 8 * MIB, LONGEST_QUOTE = 400 };

/* `root` is a real path that ends in a slash. Links and ".." are resolved before the check. */
static char *resolve_under(const char *root, struct str name)
{
    char *joined = xformat("%s%.*s", str_starts(name, "/") ? "" : root, STR_ARG(name));
    char *real = realpath(joined, NULL);
    free(joined);
    struct stat status;
    if (real && str_starts(str_of(real), root) && stat(real, &status) == 0 &&
        S_ISREG(status.st_mode))
        return real;
    free(real);
    return NULL;
}

/* A bare file name is too little to go on: a library's List.hs is not the program's. */
static char *find_without_leading_directories(const char *root, struct str name)
{
    char *found = NULL;
    for (str_cut(&name, '/'); !found && str_has(name, "/"); str_cut(&name, '/'))
        found = resolve_under(root, name);
    return found;
}

struct search {
    struct words directories; /* each ends in a slash */
    struct words matches;
    size_t entries;
};

static void search_directory(struct search *search, const char *directory, const char *ending)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return;
    struct buffer path = {0};
    for (const struct dirent *entry;
         search->entries++ < MOST_SEARCHED_ENTRIES && (entry = readdir(stream));) {
        struct stat status;
        buffer_set(&path, str_of(directory));
        buffer_add(&path, str_of(entry->d_name));
        if (entry->d_name[0] == '.' || str_starts(str_of(entry->d_name), "dist-") ||
            lstat(buffer_text(&path), &status) != 0)
            continue;
        if (S_ISREG(status.st_mode) && str_ends(buffer_str(&path), ending))
            words_add(&search->matches, buffer_str(&path));
        buffer_add_char(&path, '/');
        if (S_ISDIR(status.st_mode))
            words_add(&search->directories, buffer_str(&path));
    }
    buffer_free(&path);
    closedir(stream);
}

/* Massif gives only base names, and GHC gives paths within a package. */
static char *find_in_subdirectories(const char *root, struct str name)
{
    char *ending = xformat("/%.*s", STR_ARG(name));
    struct search search = {0};
    words_add(&search.directories, str_of(root));
    for (size_t i = 0; i < search.directories.count && search.entries < MOST_SEARCHED_ENTRIES; i++)
        search_directory(&search, search.directories.items[i], ending);
    const bool is_unique = search.matches.count == 1 && search.entries < MOST_SEARCHED_ENTRIES;
    char *found = is_unique ? resolve_under(root, str_of(search.matches.items[0])) : NULL;
    words_free(&search.directories);
    words_free(&search.matches);
    free(ending);
    return found;
}

char *source_file_find(const char *directory, struct str name)
{
    if (name.length == 0 || memchr(name.at, '\0', name.length))
        return NULL;
    char *real = realpath(directory, NULL);
    if (!real)
        return NULL;
    char *root = xformat("%s%s", real, str_ends(str_of(real), "/") ? "" : "/");
    char *found = resolve_under(root, name);
    str_take(&name, "./");
    if (!found)
        found = str_starts(name, "/") ? find_without_leading_directories(root, name)
                                      : find_in_subdirectories(root, name);
    free(root);
    free(real);
    return found;
}

bool source_file_line(const char *path, uint32_t line, struct buffer *text)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    struct buffer content = {0};
    const bool is_read = fd >= 0 && read_to_end(fd, LARGEST_SOURCE, &content);
    close_fd(&fd);
    struct str rest = buffer_str(&content);
    for (uint32_t i = 1; i < line && rest.length > 0; i++)
        str_cut(&rest, '\n');
    const bool has_line = is_read && line > 0 && rest.length > 0;
    struct str quoted = str_cut(&rest, '\n');
    str_take_end(&quoted, "\r");
    if (has_line)
        buffer_add(text, str_head(str_trim(quoted), LONGEST_QUOTE));
    buffer_free(&content);
    return has_line;
}
