#include "target/process.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"
#include "ghc/symbols.h"

#if defined(__linux__) && defined(__x86_64__) && !defined(__ILP32__)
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
    struct process *process = context;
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

static bool read_proc_file(struct process *process, const char *name, size_t most,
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

static struct origin find_origin(void *context, const struct mapping *code, uint64_t address)
{
    const struct process *process = context;
    return symbols_find_origin(process->symbols, code, address);
}

static void find_line(void *context, const struct mapping *code, uint64_t address,
                      struct census_place *place)
{
    const struct process *process = context;
    if (!atomic_load(&process->abandoned))
        symbols_find_line(process->symbols, code, address, place);
}

struct target process_target(struct process *process)
{
    if (!process->symbols)
        return (struct target){process, read_spans, read_maps};
    return (struct target){process, read_spans, read_maps, find_origin, find_line};
}

enum heap_status process_failure(const struct process *process)
{
    switch (process->error) {
    case ESRCH:
    case ENOENT:
        return HEAP_EXITED;
    case EPERM:
    case EACCES:
        return HEAP_NOT_PERMITTED;
    case ENOSYS:
        return HEAP_NOT_ON_THIS_SYSTEM;
    default:
        return HEAP_NOT_GHC;
    }
}

/* Only a hash is kept, because the C library makes its stack guard from those bytes. */
static bool hash_random_bytes(struct process *process, uint64_t *hash)
{
    char bytes[RANDOM_BYTES];
    const struct span span = {process->random_address, sizeof bytes, bytes};
    if (read_spans(process, &span, 1) != 1)
        return false;
    *hash = hash_bytes((struct str){bytes, sizeof bytes});
    return true;
}

enum heap_status process_identify(struct process *process)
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
    if (!hash_random_bytes(process, &process->random_hash) || !listed)
        return process_failure(process);
    if (!process->symbols)
        process->symbols = symbols_new(process->pid);
    return HEAP_OK;
}

enum heap_status process_check(struct process *process)
{
    uint64_t hash;
    if (hash_random_bytes(process, &hash))
        return hash == process->random_hash ? HEAP_OK : HEAP_REPLACED;
    const enum heap_status status = process_failure(process);
    return status == HEAP_NOT_GHC ? HEAP_REPLACED : status;
}

void process_free(struct process *process)
{
    symbols_free(process->symbols);
    process->symbols = NULL;
}
