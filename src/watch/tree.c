#include "watch/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* A profile is opened early, so it has a low descriptor; a server may have thousands more. */
enum { DESCRIPTORS_SEARCHED = 64 };
/* Of /proc/PID/stat, counted from the state, which follows the name. */
enum {
    STAT_PARENT = 1,
    STAT_USER_TIME = 11,
    STAT_SYSTEM_TIME = 12,
    STAT_THREADS = 17,
    STAT_START = 19
};

static struct label proc_path(pid_t pid, const char *entry)
{
    return label_printf("/proc/%jd/%s", (intmax_t)pid, entry);
}

static char *read_link(const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0)
        return NULL;
    struct str name = {target, (size_t)length};
    str_take_end(&name, " (deleted)");
    return str_copy(name);
}

struct stat_line {
    struct str name;
    int64_t fields[STAT_START + 1];
};

/* False for one that has ended, even if nobody has collected it yet. */
static bool read_stat_line(pid_t pid, struct buffer *text, struct stat_line *line)
{
    if (!read_file(proc_path(pid, "stat").text, (size_t)4 * KIB, text))
        return false;
    const char *open = memchr(buffer_text(text), '(', text->length);
    const char *close = str_find_last(buffer_str(text), ')');
    if (!open || !close || close < open)
        return false;
    struct str rest = str_between(close + 1, str_end(buffer_str(text)));
    const struct str state = str_word(&rest);
    *line = (struct stat_line){str_between(open + 1, close)};
    for (size_t i = 1; i < COUNT_OF(line->fields); i++)
        parse_count(str_word(&rest), &line->fields[i]);
    return !(str_is(state, "Z") || str_is(state, "X")) || line->fields[STAT_THREADS] > 1;
}

static bool read_stat(struct process *process, struct buffer *text)
{
    struct stat_line line;
    if (!read_stat_line(process->pid, text, &line))
        return false;
    const int64_t *fields = line.fields;
    process->birth = (uint64_t)fields[STAT_START];
    process->cpu_seconds =
        (double)(fields[STAT_USER_TIME] + fields[STAT_SYSTEM_TIME]) / (double)sysconf(_SC_CLK_TCK);
    process->program = read_link(proc_path(process->pid, "exe").text);
    if (!process->program)
        process->program = str_copy(line.name);
    return true;
}

static int64_t status_bytes(struct str status, const char *key)
{
    const char *at = str_find(status, str_of(key));
    struct str rest = at ? str_between(at + strlen(key), str_end(status)) : STR("");
    int64_t kibibytes;
    return parse_count(str_word(&rest), &kibibytes) == NUMBER_OK ? kibibytes * KIB : 0;
}

static void read_memory(struct process *process, struct buffer *text)
{
    if (!read_file(proc_path(process->pid, "status").text, MIB, text))
        return;
    process->resident = status_bytes(buffer_str(text), "\nVmRSS:");
    process->peak = status_bytes(buffer_str(text), "\nVmHWM:");
}

struct process *process_tree_find(const struct process_tree *tree, pid_t pid)
{
    for (size_t i = 0; i < tree->count; i++) {
        if (tree->items[i].pid == pid)
            return &tree->items[i];
    }
    return NULL;
}

struct kinship {
    pid_t child;
    pid_t parent;
};

/* One scan, which builds a new list from the old one. */
struct scan {
    const struct process_tree *old;
    struct process_tree next;
    struct buffer text;
    double now;
    bool lists_children;      /* the kernel has CONFIG_PROC_CHILDREN */
    struct kinship *kinships; /* of all processes, if it has not */
    size_t kinship_count;
    size_t kinship_capacity;
};

/* With `must_be_known`, a new process that has an old one's pid stays out. */
static void add_process(struct scan *scan, pid_t pid, bool must_be_known)
{
    struct process process = {.pid = pid, .seen_since = scan->now};
    if (process_tree_find(&scan->next, pid) || !read_stat(&process, &scan->text))
        return;
    const struct process *old = process_tree_find(scan->old, pid);
    const bool is_known = old && old->birth == process.birth;
    if (must_be_known && !is_known) {
        free(process.program);
        return;
    }
    read_memory(&process, &scan->text);
    /* What a process had reached before anyone watched it is no part of the run. */
    const bool was_watched = scan->old->was_scanned || !scan->old->has_root;
    process.peak_is_new = is_known ? process.peak > old->peak : was_watched;
    if (is_known && strcmp(old->program, process.program) == 0) {
        process.seen_since = old->seen_since;
        process.is_ghc = old->is_ghc;
        process.next_look = old->next_look;
    }
    RESERVE(scan->next.items, scan->next.capacity, scan->next.count + 1);
    scan->next.items[scan->next.count++] = process;
}

static void ask_every_process(struct scan *scan)
{
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        int64_t pid;
        struct stat_line line;
        if (parse_count(str_of(entry->d_name), &pid) != NUMBER_OK ||
            !read_stat_line((pid_t)pid, &scan->text, &line))
            continue;
        RESERVE(scan->kinships, scan->kinship_capacity, scan->kinship_count + 1);
        scan->kinships[scan->kinship_count++] =
            (struct kinship){(pid_t)pid, (pid_t)line.fields[STAT_PARENT]};
    }
    if (all)
        closedir(all);
}

/* Each thread lists the children that it started. */
static void add_children(struct scan *scan, pid_t parent)
{
    for (size_t i = 0; i < scan->kinship_count; i++) {
        if (scan->kinships[i].parent == parent)
            add_process(scan, scan->kinships[i].child, false);
    }
    DIR *threads = scan->lists_children ? opendir(proc_path(parent, "task").text) : NULL;
    if (!threads)
        return;
    struct buffer children = {0};
    for (const struct dirent *thread; (thread = readdir(threads));) {
        const struct label entry = label_printf("task/%.10s/children", thread->d_name);
        if (!is_digit(thread->d_name[0]) ||
            !read_file(proc_path(parent, entry.text).text, MIB, &children))
            continue;
        int64_t child;
        for (struct str rest = buffer_str(&children);
             parse_count(str_word(&rest), &child) == NUMBER_OK;)
            add_process(scan, (pid_t)child, false);
    }
    buffer_free(&children);
    closedir(threads);
}

void process_tree_scan(struct process_tree *tree)
{
    struct scan scan = {
        .old = tree,
        .next = {.root = tree->root, .has_root = tree->has_root, .was_scanned = true},
        .now = clock_now(),
        .lists_children = access("/proc/thread-self/children", F_OK) == 0,
    };
    if (!scan.lists_children)
        ask_every_process(&scan);
    if (!tree->has_root)
        add_children(&scan, tree->root);
    else if (!tree->was_scanned)
        add_process(&scan, tree->root, false);
    for (size_t i = 0; tree->has_root && i < tree->count; i++)
        add_process(&scan, tree->items[i].pid, true);
    for (size_t i = 0; i < scan.next.count; i++) {
        /* heaptop itself may be a descendant of what it watches. */
        if (scan.next.items[i].pid != getpid())
            add_children(&scan, scan.next.items[i].pid);
    }
    free(scan.kinships);
    buffer_free(&scan.text);
    process_tree_free(tree);
    *tree = scan.next;
}

void process_tree_free(struct process_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        free(tree->items[i].program);
    free(tree->items);
    tree->items = NULL;
    tree->count = tree->capacity = 0;
}

void process_command_line(pid_t pid, struct buffer *text)
{
    read_file(proc_path(pid, "cmdline").text, (size_t)16 * KIB, text);
    for (size_t i = 0; i < text->length; i++)
        text->bytes[i] = text->bytes[i] ? text->bytes[i] : ' ';
    buffer_truncate(text, text->length - (text->length > 0));
}

int process_open_written_file(pid_t pid, bool (*is_wanted)(struct str name), struct buffer *name)
{
    for (int fd = 0; fd < DESCRIPTORS_SEARCHED; fd++) {
        const struct label link = proc_path(pid, label_printf("fd/%d", fd).text);
        struct stat status;
        /* The link's own permissions say how the file was opened. */
        if (lstat(link.text, &status) != 0 || !(status.st_mode & S_IWUSR))
            continue;
        char *path = read_link(link.text);
        buffer_set(name, path ? str_of(path) : STR(""));
        free(path);
        if (is_wanted(path_base_name(buffer_text(name))) && stat(link.text, &status) == 0 &&
            S_ISREG(status.st_mode))
            return open(link.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
    return -1;
}
