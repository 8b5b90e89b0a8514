/* Kernels that lack a feature. The linker puts these functions in the place of the real ones. */
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "ghc/probe.h"
#include "support.h"
#include "watch/tree.h"

static bool lacks_children_files;

static bool is_absent(const char *path)
{
    errno = ENOENT;
    return lacks_children_files && str_ends(str_of(path), "/children");
}

int real_access(const char *path, int mode) __asm__("__real_access");
int try_access(const char *path, int mode) __asm__("__wrap_access");
bool real_read(const char *path, size_t most, struct buffer *content) __asm__("__real_read_file");
bool try_read(const char *path, size_t most, struct buffer *content) __asm__("__wrap_read_file");
ssize_t refuse_reading(void) __asm__("__wrap_process_vm_readv");

int try_access(const char *path, int mode)
{
    return is_absent(path) ? -1 : real_access(path, mode);
}

bool try_read(const char *path, size_t most, struct buffer *content)
{
    return !is_absent(path) && real_read(path, most, content);
}

ssize_t refuse_reading(void)
{
    errno = ENOSYS;
    return -1;
}

/* A child and a grandchild, which live until the pipe is closed. */
static void descendants_are_found_where_the_kernel_lists_no_children(void **state)
{
    (void)state;
    int hold[2];
    int news[2];
    open_pipe(hold);
    open_pipe(news);
    const pid_t child = fork();
    if (child == 0) {
        pid_t forked = fork();
        close(hold[1]);
        if (forked > 0)
            write_all(news[1], (struct str){(const char *)&forked, sizeof forked});
        _exit(read(hold[0], &forked, 1) != 0);
    }
    pid_t grandchild;
    assert_int_equal(read(news[0], &grandchild, sizeof grandchild), sizeof grandchild);
    for (int asks = 0; asks <= 1; asks++) {
        struct process_tree tree = {getpid()};
        lacks_children_files = asks;
        process_tree_scan(&tree);
        assert_int_equal(tree.count, 2);
        assert_non_null(process_tree_find(&tree, child));
        assert_non_null(process_tree_find(&tree, grandchild));
        process_tree_free(&tree);
    }
    for (size_t end = 0; end < 2; end++) {
        close(hold[end]);
        close(news[end]);
    }
    waitpid(child, NULL, 0);
}

static void a_missing_system_call_is_named(void **state)
{
    (void)state;
    assert_non_null(strstr(heap_status_message(heap_probe(getpid())), "process_vm_readv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descendants_are_found_where_the_kernel_lists_no_children),
        cmocka_unit_test(a_missing_system_call_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
