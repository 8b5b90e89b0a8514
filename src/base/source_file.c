#include "base/source_file.h"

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
    const char *ending;
    size_t entries_left;
};

static void search_directory(struct search *search, const char *directory, struct words *matches)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return;
    struct buffer path = {0};
    for (const struct dirent *entry; search->entries_left > 0 && (entry = readdir(stream));) {
        search->entries_left--;
        struct stat status;
        buffer_set(&path, str_of(directory));
        buffer_add(&path, str_of(entry->d_name));
        if (entry->d_name[0] == '.' || str_starts(str_of(entry->d_name), "dist-") ||
            lstat(buffer_text(&path), &status) != 0)
            continue;
        if (S_ISREG(status.st_mode) && str_ends(buffer_str(&path), search->ending))
            words_add(matches, buffer_str(&path));
        buffer_add_char(&path, '/');
        if (S_ISDIR(status.st_mode))
            words_add(&search->directories, buffer_str(&path));
    }
    buffer_free(&path);
    closedir(stream);
}

static char *real_root(const char *directory)
{
    char *real = realpath(directory, NULL);
    char *root = real ? xformat("%s%s", real, str_ends(str_of(real), "/") ? "" : "/") : NULL;
    free(real);
    return root;
}

struct source_list source_list_search(const char *directory, const char *ending,
                                      size_t most_entries)
{
    struct source_list list = {.root = real_root(directory)};
    struct search search = {.ending = ending, .entries_left = most_entries};
    if (list.root)
        words_add(&search.directories, str_of(list.root));
    for (size_t i = 0; i < search.directories.count && search.entries_left > 0; i++)
        search_directory(&search, search.directories.items[i], &list.paths);
    list.is_complete = search.entries_left > 0;
    words_free(&search.directories);
    return list;
}

void source_list_free(struct source_list *list)
{
    free(list->root);
    words_free(&list->paths);
}

/* Massif gives only base names, and GHC gives paths within a package. */
static char *find_in_subdirectories(const char *root, const struct source_list *known,
                                    struct str name)
{
    char *ending = xformat("/%.*s", STR_ARG(name));
    struct source_list searched = {0};
    if (!known)
        searched = source_list_search(root, ending, MOST_SEARCHED_ENTRIES);
    const struct source_list *list = known ? known : &searched;
    const char *match = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < list->paths.count; i++) {
        if (str_ends(str_of(list->paths.items[i]), ending)) {
            match = list->paths.items[i];
            matches++;
        }
    }
    char *found = matches == 1 && list->is_complete ? resolve_under(root, str_of(match)) : NULL;
    source_list_free(&searched);
    free(ending);
    return found;
}

static char *find_under(const char *root, const struct source_list *known, struct str name)
{
    if (!root || name.length == 0 || memchr(name.at, '\0', name.length))
        return NULL;
    char *found = resolve_under(root, name);
    if (found)
        return found;
    str_take(&name, "./");
    return str_starts(name, "/") ? find_without_leading_directories(root, name)
                                 : find_in_subdirectories(root, known, name);
}

char *source_file_find(const char *directory, struct str name)
{
    char *root = real_root(directory);
    char *found = find_under(root, NULL, name);
    free(root);
    return found;
}

char *source_list_find(const struct source_list *list, struct str name)
{
    return find_under(list->root, list, name);
}

bool source_file_read(const char *path, size_t most, struct buffer *content)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    const bool is_read = fd >= 0 && read_to_end(fd, most, content);
    close_fd(&fd);
    return is_read;
}

bool source_file_line(const char *path, uint32_t line, struct buffer *text)
{
    struct buffer content = {0};
    const bool is_read = source_file_read(path, LARGEST_SOURCE, &content);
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
