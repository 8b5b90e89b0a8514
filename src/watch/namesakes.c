#include "watch/namesakes.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"
#include "watch/tree.h"

/* The kernel cuts a process's short name to this length. */
enum { SHORT_NAME_BYTES = 15 };

uid_t process_user(pid_t pid)
{
    struct stat status;
    return stat(label_printf("/proc/%jd", (intmax_t)pid).text, &status) == 0 ? status.st_uid
                                                                             : ANY_USER;
}

/* A script has its own short name, and its interpreter's file. */
static bool is_named(pid_t pid, const char *name)
{
    char path[PATH_MAX] = "";
    const bool has_path =
        readlink(label_printf("/proc/%jd/exe", (intmax_t)pid).text, path, sizeof path - 1) > 0;
    struct str whole = str_of(path);
    struct str file = path_base_name(path);
    str_take_end(&whole, " (deleted)");
    str_take_end(&file, " (deleted)");
    if (str_is(file, name) || str_is(whole, name))
        return true;
    const struct str wanted = str_head(str_of(name), SHORT_NAME_BYTES);
    if (has_path && str_equal(str_head(file, SHORT_NAME_BYTES), wanted))
        return false;
    struct buffer comm = {0};
    read_file(label_printf("/proc/%jd/comm", (intmax_t)pid).text, KIB, &comm);
    const bool matches = str_equal(str_trim(buffer_str(&comm)), wanted);
    buffer_free(&comm);
    return matches;
}

static int oldest_first(const void *left, const void *right)
{
    const struct namesake *a = left;
    const struct namesake *b = right;
    return a->birth != b->birth ? ORDER(a->birth, b->birth) : ORDER(a->pid, b->pid);
}

struct namesakes namesakes_find(const char *name, uid_t user)
{
    struct namesakes found = {0};
    size_t capacity = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        int64_t number;
        if (parse_count(str_of(entry->d_name), &number) != NUMBER_OK || number == getpid() ||
            !is_named((pid_t)number, name))
            continue;
        struct process_tree tree = {(pid_t)number, true};
        const uid_t owner = process_user(tree.root);
        process_tree_scan(&tree);
        if (tree.count > 0 && (user == ANY_USER || user == owner)) {
            RESERVE(found.items, capacity, found.count + 1);
            found.items[found.count++] = (struct namesake){tree.root, owner, tree.items[0].birth};
        }
        process_tree_free(&tree);
    }
    if (processes)
        closedir(processes);
    sort_array(found.items, found.count, sizeof *found.items, oldest_first);
    return found;
}
