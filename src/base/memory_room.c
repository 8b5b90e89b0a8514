#include "base/memory_room.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* The names in one version of control groups. */
struct hierarchy {
    const char *controller; /* as /proc/self/cgroup lists it */
    const char *mount;
    const char *limits[2];
    const char *usage;
    const char *idle_cache; /* a line of memory.stat: cached files that the kernel drops first */
};

static const struct hierarchy hierarchies[] = {
    {"", "/sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", "inactive_file"},
    {"memory",
     "/sys/fs/cgroup/memory",
     {"memory.limit_in_bytes"},
     "memory.usage_in_bytes",
     "total_inactive_file"},
};

/* The number after the word that starts a line, or the file's first word if `key` is NULL. */
static uint64_t read_number(const char *directory, const char *name, const char *key,
                            uint64_t otherwise)
{
    char *path = xformat("%s/%s", directory, name);
    struct buffer text = {0};
    read_file(path, MIB, &text);
    uint64_t result = otherwise;
    for (struct str rest = buffer_str(&text); rest.length > 0;) {
        struct str line = str_cut(&rest, '\n');
        int64_t number;
        if ((!key || str_is(str_word(&line), key)) &&
            parse_count(str_word(&line), &number) == NUMBER_OK)
            result = (uint64_t)number;
    }
    buffer_free(&text);
    free(path);
    return result;
}

static uint64_t room_in_group(const struct hierarchy *hierarchy, const char *directory)
{
    uint64_t limit = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(hierarchy->limits) && hierarchy->limits[i]; i++) {
        const uint64_t stated = read_number(directory, hierarchy->limits[i], NULL, UINT64_MAX);
        limit = MIN(limit, stated);
    }
    if (limit == UINT64_MAX)
        return limit;
    const uint64_t used = read_number(directory, hierarchy->usage, NULL, 0);
    const uint64_t idle = read_number(directory, "memory.stat", hierarchy->idle_cache, 0);
    return limit - MIN(limit, used - MIN(used, idle));
}

/* A container may have its own group at the mount, whatever the path says. The walk ends there. */
static uint64_t room_along(const struct hierarchy *hierarchy, const char *root, struct str path)
{
    uint64_t room = UINT64_MAX;
    for (;;) {
        char *directory = xformat("%s%s%.*s", root, hierarchy->mount, STR_ARG(path));
        const uint64_t here = room_in_group(hierarchy, directory);
        room = MIN(room, here);
        free(directory);
        const char *slash = str_find_last(path, '/');
        if (!slash)
            return room;
        path = str_between(path.at, slash);
    }
}

/* Several controllers may share a hierarchy. The second version's list is empty. */
static bool lists(struct str controllers, const char *wanted)
{
    do {
        if (str_is(str_cut(&controllers, ','), wanted))
            return true;
    } while (controllers.length > 0);
    return false;
}

uint64_t memory_room(const char *root)
{
    uint64_t room = read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX / KIB) * KIB;
    char *path = xformat("%s/proc/self/cgroup", root);
    struct buffer groups = {0};
    read_file(path, MIB, &groups);
    for (struct str rest = buffer_str(&groups); rest.length > 0;) {
        struct str line = str_cut(&rest, '\n');
        str_cut(&line, ':');
        const struct str controllers = str_cut(&line, ':');
        for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
            const uint64_t here = lists(controllers, hierarchies[i].controller)
                                      ? room_along(&hierarchies[i], root, line)
                                      : UINT64_MAX;
            room = MIN(room, here);
        }
    }
    buffer_free(&groups);
    free(path);
    return room;
}
