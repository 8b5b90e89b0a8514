#include "target/process.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/names.h"
#include "base/number.h"
#include "base/system.h"
#include "target/object_file.h"
#include "target/page_map.h"
#include "target/symbols.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__AARCH64EL__)) && !defined(__ILP32__)
#define CAN_READ_PROCESSES 1
#include <sys/uio.h>
#else
#define CAN_READ_PROCESSES 0
#endif

enum { MAX_MAPS_BYTES = 8 * MIB, AUXV_RANDOM = 25, RANDOM_BYTES = 16 };

/* The number of bytes read, or -1. */
static ssize_t read_remote(pid_t pid, const struct span *spans, size_t count)
{
#if CAN_READ_PROCESSES
    struct iovec local[MAX_SPANS];
    struct iovec remote[MAX_SPANS];
    for (size_t i = 0; i < count; i++) {
        local[i] = (struct iovec){spans[i].into, spans[i].length};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it */
        remote[i] = (struct iovec){(void *)spans[i].address, spans[i].length};
    }
    return process_vm_readv(pid, local, count, remote, count, 0);
#else
    (void)pid;
    (void)spans;
    (void)count;
    errno = ENOSYS;
    return -1;
#endif
}

static size_t read_spans(void *context, const struct span *spans, size_t count)
{
    struct target_process *process = context;
    if (count == 0 || atomic_load(&process->abandoned))
        return 0;
    const ssize_t got = read_remote(process->pid, spans, count);
    size_t whole = 0;
    for (size_t left = (size_t)MAX(got, 0); whole < count && spans[whole].length <= left; whole++)
        left -= spans[whole].length;
    if (whole < count)
        process->error = got < 0 ? errno : EFAULT;
    return whole;
}

static bool read_proc_file(struct target_process *process, const char *name, size_t most,
                           struct buffer *content)
{
    errno = ENOSYS;
    if (CAN_READ_PROCESSES &&
        read_file(label_printf("/proc/%ld/%s", (long)process->pid, name).text, most, content))
        return true;
    process->error = errno;
    return false;
}

static bool read_maps(void *context, struct maps *maps)
{
    if (!read_proc_file(context, "maps", MAX_MAPS_BYTES, &maps->text))
        return false;
    maps_parse(maps);
    return true;
}

static bool is_executable_of(const char *directory, struct str path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(label_printf("%s/exe", directory).text, target, sizeof target);
    return length > 0 && str_equal(path, (struct str){target, (size_t)length});
}

/* The first two ways also reach a file that has been replaced. The second takes privileges. */
static int open_mapped(void *context, const struct mapping *code)
{
    const struct label name =
        label_printf("/proc/%ld", (long)((struct target_process *)context)->pid);
    const char *directory = name.text;
    if (is_executable_of(directory, code->path))
        return open_regular_file(xformat("%s/exe", directory));
    const int fd = open_regular_file(
        xformat("%s/map_files/%" PRIx64 "-%" PRIx64, directory, code->start, code->end));
    return fd >= 0 ? fd : open_regular_file(xformat("%s/root%.*s", directory, STR_ARG(code->path)));
}

static struct symbols *symbols_of(struct target_process *process)
{
    if (!process->symbols)
        process->symbols = symbols_new(label_printf("/proc/%ld/root", (long)process->pid).text,
                                       open_mapped, process);
    return process->symbols;
}

static bool find_symbol(void *context, const struct mapping *code, uint64_t address, int offset,
                        struct symbol *symbol)
{
    return symbols_find(symbols_of(context), code, address, offset, symbol);
}

static bool find_line(void *context, const struct mapping *code, uint64_t address,
                      struct source_line *line)
{
    struct target_process *process = context;
    return !atomic_load(&process->abandoned) &&
           symbols_find_line(symbols_of(process), code, address, line);
}

static bool measure_residence(void *context, struct extent extent, struct residence *residence)
{
    struct target_process *process = context;
    struct maps maps = {0};
    const bool is_read =
        read_maps(process, &maps) && page_map_measure(process->pid, &maps, extent, residence);
    maps_free(&maps);
    return is_read;
}

static bool visit_written(void *context, struct extent extent,
                          void (*visit)(void *visitor, struct extent written), void *visitor)
{
    return page_map_visit_written(((struct target_process *)context)->pid, extent, visit, visitor);
}

static bool pause_process(void *context)
{
    struct target_process *process = context;
    return pause_begin(&process->pause, process->pid);
}

static void resume_process(void *context)
{
    pause_end(&((struct target_process *)context)->pause);
}

struct target process_target(struct target_process *process)
{
    static const struct target_ops ops = {read_spans,    read_maps,         find_symbol,
                                          find_line,     measure_residence, visit_written,
                                          pause_process, resume_process};
    return (struct target){&ops, process};
}

/* Only a hash is kept, because the C library makes its stack guard from those bytes. */
static bool hash_random_bytes(struct target_process *process, uint64_t *hash)
{
    char bytes[RANDOM_BYTES];
    const struct span span = {process->random_address, sizeof bytes, bytes};
    if (read_spans(process, &span, 1) != 1)
        return false;
    *hash = hash_bytes((struct str){bytes, sizeof bytes});
    return true;
}

bool process_identify(struct target_process *process)
{
    struct buffer auxv = {0};
    const bool listed = read_proc_file(process, "auxv", 4 * (size_t)KIB, &auxv);
    uint64_t entry[2];
    process->random_address = 0;
    for (size_t at = 0; at + sizeof entry <= auxv.length; at += sizeof entry) {
        memcpy(entry, auxv.bytes + at, sizeof entry);
        if (entry[0] == AUXV_RANDOM)
            process->random_address = entry[1];
    }
    buffer_free(&auxv);
    /* Tried in any case: it tells a zombie, whose files belong to root, from a refusal. */
    return hash_random_bytes(process, &process->random_hash) && listed;
}

bool process_is_unchanged(struct target_process *process)
{
    uint64_t hash;
    const bool is_read = hash_random_bytes(process, &hash);
    if (is_read && hash == process->random_hash)
        return true;
    if (is_read || process->error == EFAULT)
        process->error = ENOEXEC;
    return false;
}

void process_free(struct target_process *process)
{
    symbols_free(process->symbols);
    process->symbols = NULL;
}
