/* How much memory is left, under made-up copies of /proc and /sys, and the arrays that ask. */
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory_room.h"
#include "base/pages.h"
#include "base/system.h"
#include "support.h"

#define V1 "sys/fs/cgroup/memory"
#define V2 "sys/fs/cgroup"

enum { AVAILABLE = 1000 * KIB };

static char *root;

static void put(const char *name, const char *content)
{
    char *path = xformat("%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_true(write_all(fd, str_of(content)));
    close_fd(&fd);
    free(path);
}

static int set_up(void **state)
{
    (void)state;
    root = xformat("%s/heaptop-room.XXXXXX", temporary_directory());
    assert_non_null(mkdtemp(root));
    put("proc/meminfo", "MemTotal:    4000 kB\nMemFree:  10 kB\nMemAvailable:    1000 kB\n");
    return 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static int tear_down(void **state)
{
    (void)state;
    const int result = nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(root);
    return result;
}

static void without_a_limit_the_machine_decides(void **state)
{
    (void)state;
    assert_int_equal(memory_room(root), AVAILABLE);
    put("proc/self/cgroup", "4:memory:/a\n0::/a\n");
    put(V2 "/a/memory.max", "max\n");
    put(V2 "/a/memory.current", "5000\n");
    put(V1 "/a/memory.limit_in_bytes", "9223372036854771712\n");
    put(V1 "/a/memory.usage_in_bytes", "5000\n");
    assert_int_equal(memory_room(root), AVAILABLE);
    put("proc/meminfo", "");
    assert_true(memory_room(root) > UINT64_C(1) << 60);
}

static void the_second_version_has_two_limits(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/a/b\n");
    put(V2 "/a/b/memory.max", "9000\n");
    put(V2 "/a/b/memory.high", "max\n");
    put(V2 "/a/b/memory.current", "5000\n");
    assert_int_equal(memory_room(root), 4000);
    put(V2 "/a/b/memory.stat", "anon 3000\nactive_file 900\ninactive_file 300\n");
    assert_int_equal(memory_room(root), 4300);
    put(V2 "/a/b/memory.high", "6000\n");
    assert_int_equal(memory_room(root), 1300);
    put(V2 "/a/b/memory.current", "7000\n");
    assert_int_equal(memory_room(root), 0);
}

static void the_first_version_may_share_its_hierarchy(void **state)
{
    (void)state;
    put(V1 "/a:b/memory.limit_in_bytes", "9000\n");
    put(V1 "/a:b/memory.usage_in_bytes", "5000\n");
    put(V1 "/a:b/memory.stat", "inactive_file 1\ntotal_inactive_file 300\n");
    put("proc/self/cgroup", "5:cpu,cpuacct:/a:b\n1:name=memory:/a:b\n");
    assert_int_equal(memory_room(root), AVAILABLE);
    put("proc/self/cgroup", "5:cpu,cpuacct:/\n4:memory:/a:b\n0::/\n");
    assert_int_equal(memory_room(root), 4300);
    put("proc/self/cgroup", "4:cpu,memory,pids:/a:b\n");
    assert_int_equal(memory_room(root), 4300);
}

static void the_tightest_of_nested_groups_decides(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/a/b/c\n");
    put(V2 "/a/b/c/memory.max", "5000\n");
    put(V2 "/a/b/c/memory.current", "1000\n");
    put(V2 "/a/memory.max", "20000\n");
    put(V2 "/a/memory.current", "19000\n");
    assert_int_equal(memory_room(root), 1000);
    put(V2 "/a/memory.current", "2000\n");
    assert_int_equal(memory_room(root), 4000);
}

static void a_container_has_its_group_at_the_mount(void **state)
{
    (void)state;
    put(V1 "/memory.limit_in_bytes", "9000\n");
    put(V1 "/memory.usage_in_bytes", "2000\n");
    put("proc/self/cgroup", "4:memory:/docker/0123abcd\n");
    assert_int_equal(memory_room(root), 7000);
    put(V2 "/memory.max", "500\n");
    put("proc/self/cgroup", "0::/\n");
    assert_int_equal(memory_room(root), 500);
}

static void an_array_that_cannot_grow_stays_as_it_was(void **state)
{
    (void)state;
    uint32_t *array = NULL;
    size_t capacity = 0;
    for (uint32_t i = 0; i < 3 * MIB; i += 1000) {
        assert_true(PAGES_RESERVE(array, capacity, i + 1));
        assert_int_equal(array[i], 0);
        array[i] = i;
    }
    assert_false(pages_would_fit(UINT64_C(1) << 46));
    assert_false(PAGES_RESERVE(array, capacity, UINT64_C(1) << 44));
    for (uint32_t i = 0; i < 3 * MIB; i += 1000)
        assert_int_equal(array[i], i);
    PAGES_FREE(array, capacity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(without_a_limit_the_machine_decides, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_second_version_has_two_limits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_first_version_may_share_its_hierarchy, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_tightest_of_nested_groups_decides, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_container_has_its_group_at_the_mount, set_up, tear_down),
        cmocka_unit_test(an_array_that_cannot_grow_stays_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
