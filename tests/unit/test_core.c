/*
 * The stored core of an Arm program: its layout, on any machine, and what damage does to it.
 * CORE_DAMAGE_ROUNDS asks for more damage than CI has time for.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/system.h"
#include "random.h"
#include "support.h"
#include "watch/core/examine.h"

enum {
    RUNTIMES_COUNT = 1171800, /* of live bytes, as the program printed it */
    USUAL_ROUNDS = 40,
    MOST_CHANGES = 8,
};

/* A file in memory. */
struct stored {
    struct buffer bytes;
    int fd;
    struct label path;
};

static struct stored core;
static struct stored program;

static struct stored load(const char *name)
{
    char *path = source_path(name);
    struct stored file = {file_bytes(path), memfd_create("stored", MFD_CLOEXEC)};
    assert_true(write_all(file.fd, buffer_str(&file.bytes)));
    file.path = label_printf("/proc/self/fd/%d", file.fd);
    free(path);
    return file;
}

static int set_up(void **state)
{
    (void)state;
    core = load("tests/cores/arm.core.xz");
    program = load("tests/cores/arm-program.xz");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    buffer_free(&core.bytes);
    buffer_free(&program.bytes);
    return close(core.fd) | close(program.fd);
}

static struct core_result examine(void)
{
    static const atomic_bool never;
    struct core_result result = {0};
    core_examine((struct core_request){core.path.text, {program.path.text, true, ""}, "/dev/null"},
                 &never, &result);
    return result;
}

static int64_t objects_of(const struct taken_snapshot *taken, const char *constructor)
{
    int64_t objects = 0;
    for (size_t i = 0; i < taken->snapshot.kind_count; i++) {
        const struct kind_total *kind = &taken->snapshot.kinds[i];
        if (str_ends(owner_paths_text(&taken->paths, kind->name), constructor))
            objects += kind->objects;
    }
    return objects;
}

static void an_arm_core_has_the_bytes_that_the_runtime_counts(void **state)
{
    (void)state;
    struct core_result result = examine();
    assert_that(result.taken, "%s", buffer_text(&result.error));
    const int64_t *account = result.taken->snapshot.account;
    assert_near((double)(account[ACCOUNT_LIVE] + account[ACCOUNT_PINNED_SLACK]), RUNTIMES_COUNT,
                RUNTIMES_COUNT / 1000.0);
    assert_int_equal(result.warnings.count, 0);
    assert_int_equal(objects_of(result.taken, "Main.Queued"), 40000);
    assert_int_equal(objects_of(result.taken, "Main.InThread"), 1500);
    assert_int_equal(objects_of(result.taken, "Main.ByFrame"), 1000);
    assert_int_equal(objects_of(result.taken, "Main.ByThunk"), 2000);
    assert_int_equal(objects_of(result.taken, "Main.ByFunction"), 3000);
    assert_int_equal(objects_of(result.taken, "Main.Forgotten"), 0);
    core_result_free(&result);
}

static void restore(const struct stored *file, size_t from, size_t length)
{
    assert_true(
        write_all_at(file->fd, str_head(str_from(buffer_str(&file->bytes), from), length), from));
}

static void a_core_that_is_cut_anywhere_is_right_or_refused(void **state)
{
    (void)state;
    struct core_result whole = examine();
    size_t snapshots = 0;
    for (size_t size = core.bytes.length - 1, step = 4096; size > 0; step += step / 2) {
        assert_int_equal(ftruncate(core.fd, (off_t)size), 0);
        struct core_result cut = examine();
        assert_contains(cut.taken ? cut.warnings.items[0] : buffer_text(&cut.error), "cut short");
        if (cut.taken)
            assert_int_equal(cut.taken->snapshot.account[ACCOUNT_LIVE],
                             whole.taken->snapshot.account[ACCOUNT_LIVE]);
        snapshots += cut.taken != NULL;
        core_result_free(&cut);
        size = MAX(size - MIN(step, size), size / 2);
    }
    assert_true(snapshots > 0);
    restore(&core, 0, core.bytes.length);
    core_result_free(&whole);
}

static uint64_t word_at(const struct stored *file, size_t at)
{
    uint64_t word;
    memcpy(&word, file->bytes.bytes + at, sizeof word);
    return word;
}

/* Of a word that is not zero, if one is soon found. */
static size_t choose_place(struct random *random, const struct stored *file, size_t end)
{
    size_t at = 0;
    for (int tries = 0; tries < 64 && (tries == 0 || word_at(file, at) == 0); tries++)
        at = random_below(random, end / sizeof(uint64_t)) * sizeof(uint64_t);
    return at;
}

static uint64_t choose_word(struct random *random, const struct stored *file, size_t at, size_t end)
{
    const uint64_t choices[] = {
        0,
        UINT64_MAX - random_below(random, 4096),
        random_bits(random) >> random_below(random, 64),
        word_at(file, at) ^ UINT64_C(1) << random_below(random, 64),
        word_at(file, choose_place(random, file, end)),
    };
    return choices[random_below(random, COUNT_OF(choices))];
}

static void damage_gives_a_snapshot_or_a_reason(void **state)
{
    (void)state;
    const char *asked = getenv("CORE_DAMAGE_ROUNDS");
    const long rounds = asked ? strtol(asked, NULL, 10) : USUAL_ROUNDS;
    /* The headers, the notes, the program's data, and everything. */
    const size_t ends[] = {2048, 16384, 131072, SIZE_MAX};
    long refusals = 0;
    for (long round = 0; round < rounds; round++) {
        struct random random = {(uint64_t)round};
        const struct stored *file = round % 5 == 4 ? &program : &core;
        const size_t end = MIN(ends[round % (long)COUNT_OF(ends)], file->bytes.length);
        const size_t count = 1 + random_below(&random, MOST_CHANGES);
        size_t places[MOST_CHANGES];
        for (size_t i = 0; i < count; i++) {
            places[i] = choose_place(&random, file, end);
            const uint64_t word = choose_word(&random, file, places[i], end);
            write_all_at(file->fd, (struct str){(const char *)&word, sizeof word}, places[i]);
        }
        struct core_result result = examine();
        assert_that((result.taken != NULL) != (result.error.length > 0), "round %ld", round);
        refusals += !result.taken;
        core_result_free(&result);
        for (size_t i = 0; i < count; i++)
            restore(file, places[i], sizeof(uint64_t));
    }
    assert_in_range(refusals, 1, rounds - 1);
}

int main(void)
{
#ifndef HAVE_LZMA
    puts("SKIP: built without liblzma");
    return 77;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arm_core_has_the_bytes_that_the_runtime_counts),
        cmocka_unit_test(a_core_that_is_cut_anywhere_is_right_or_refused),
        cmocka_unit_test(damage_gives_a_snapshot_or_a_reason),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
