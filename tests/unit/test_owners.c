/* What is made of a folded heap: its owners, its pruning, the keys of its paths, and its log. */
#include <stdlib.h>

#include "base/system.h"
#include "graph/owners.h"
#include "graph/path_keys.h"
#include "graph/prune.h"
#include "random.h"
#include "support.h"

enum { OWN_RECORD = STEP_IS_OWN | STEP_IS_RECORD, OBJECT_BYTES = 24 };

static struct owner_paths paths;
static struct snapshot snapshot;

static int set_up(void **state)
{
    (void)state;
    snapshot_free(&snapshot);
    owner_paths_free(&paths);
    owner_paths_init(&paths);
    return 0;
}

static name_id text(const char *name)
{
    return owner_paths_name(&paths, str_of(name));
}

static uint32_t add_step(uint32_t parent, enum step_kind kind, const char *name, uint32_t line)
{
    return owner_paths_add(&paths, (struct path_step){parent, kind, 0, text(name),
                                                      .place.line = line, .field = NO_FIELD});
}

static uint32_t add_objects(struct path_step step, int64_t count)
{
    step.kind = STEP_OBJECT;
    const uint32_t number = owner_paths_add(&paths, step);
    snapshot_add_holding(&snapshot, (struct holding){number, .own = {count * OBJECT_BYTES, count}});
    return number;
}

static uint32_t add_held(uint32_t parent, const char *name, uint32_t flags, int64_t count)
{
    return add_objects(
        (struct path_step){parent, .flags = flags, .name = text(name), .field = NO_FIELD}, count);
}

static uint32_t add_field(uint32_t record, uint32_t field, const char *field_name, const char *name,
                          uint32_t flags, int64_t count)
{
    return add_objects((struct path_step){record, .flags = flags, .name = text(name),
                                          .field = field, .field_name = text(field_name)},
                       count);
}

static void assign(void)
{
    snapshot_link(&snapshot, &paths);
    owners_assign(&snapshot, &paths);
}

/* As "name objects, name objects". */
static void check_owners(const char *expected)
{
    assign();
    size_t count;
    struct owner *owners = owners_list(&snapshot, &paths, &count);
    struct buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(owners[i].retained, owners[i].objects * OBJECT_BYTES);
        buffer_separate(&list, ", ");
        buffer_printf(&list, "%s %jd", owner_paths_text(&paths, owners[i].name).at,
                      (intmax_t)owners[i].objects);
    }
    assert_string_equal(buffer_text(&list), expected);
    buffer_free(&list);
    free(owners);
}

static uint32_t main_thread(void)
{
    return add_step(TOP_STEP, STEP_THREAD, "main", 0);
}

static void the_innermost_field_of_a_rare_record_is_the_owner(void **state)
{
    (void)state;
    const uint32_t app = add_held(main_thread(), "Shop.App", OWN_RECORD, 1);
    const uint32_t map = add_field(app, 0, "inflight", "Data.Map.Bin", 0, 1000);
    const uint32_t entries = add_held(map, "Shop.Entry", OWN_RECORD, 1000);
    add_field(entries, 0, "body", "ARR_WORDS", 0, 1000);
    const uint32_t cache = add_field(app, 1, "", "Shop.Cache", OWN_RECORD, 2);
    add_field(cache, 0, "", "Data.Map.Bin", STEP_IN_SOLE_FIELD, 500);
    check_owners("App.inflight 3000, Cache 500, App[1] 2, thread main 1");
}

static void a_rare_constructor_among_entries_owns_nothing(void **state)
{
    (void)state;
    const uint32_t table = add_step(TOP_STEP, STEP_TOP_LEVEL, "Main.table", 0);
    const uint32_t map = add_held(table, "Data.Map.Bin", 0, 1000);
    add_field(add_held(map, "Main.Entry", OWN_RECORD, 3), 0, "body", "ARR_WORDS", 0, 3);
    add_held(add_held(main_thread(), "Data.Map.Bin", 0, 100), "Main.Entry", OWN_RECORD, 100);
    check_owners("table 1006, thread main 200");
}

static void a_librarys_record_owns_only_what_the_program_has_no_part_in(void **state)
{
    (void)state;
    const uint32_t app = add_held(main_thread(), "Shop.App", OWN_RECORD, 1);
    const uint32_t pool = add_field(app, 0, "pool", "Data.Pool.Pool", STEP_IS_RECORD, 1);
    add_field(pool, 1, "", "MVAR", 0, 50);
    add_field(add_held(main_thread(), "Warp.Settings", STEP_IS_RECORD, 1), 4, "", "FUN", 0, 7);
    check_owners("App.pool 51, Settings[4] 7, thread main 2");
}

static void records_of_one_name_keep_their_modules(void **state)
{
    (void)state;
    add_field(add_held(main_thread(), "A.State", OWN_RECORD, 1), 0, "seen", "TVAR", 0, 20);
    add_field(add_held(main_thread(), "B.State", OWN_RECORD, 1), 0, "seen", "TVAR", 0, 10);
    const uint32_t stable = add_step(TOP_STEP, STEP_STABLE_POINTER, "stable pointers", 0);
    add_held(stable, "Post.Delivery", OWN_RECORD, 30);
    check_owners("stable pointers to Delivery 30, A.State.seen 20, B.State.seen 10, thread main 2");
}

static void a_key_outlasts_lines_frames_and_the_way_to_the_owner(void **state)
{
    struct names keys = {0};
    name_id maps[2][2];
    for (uint32_t build = 0; build < 2; build++) {
        set_up(state);
        uint32_t above =
            add_step(main_thread(), STEP_FRAME, build ? "Main.go" : "Main.serve", build);
        const uint32_t list = add_held(above, "GHC.Types.:", 0, 5);
        above = build ? add_held(above, "MUT_VAR", 0, 1) : above;
        const uint32_t app = add_held(above, "Shop.App", OWN_RECORD, 1);
        const uint32_t seen = add_field(app, build, "seen", "Data.Map.Bin", 0, 10);
        const uint32_t other = add_field(app, 2, "other", "Data.Map.Bin", 0, 10);
        assign();
        name_id *found = path_keys_of(&snapshot, &paths, &keys);
        maps[build][0] = found[snapshot_find(&snapshot, seen)];
        maps[build][1] = found[snapshot_find(&snapshot, list)];
        assert_int_not_equal(maps[build][0], found[snapshot_find(&snapshot, other)]);
        assert_int_not_equal(maps[build][0], maps[build][1]);
        free(found);
    }
    assert_memory_equal(maps[0], maps[1], sizeof maps[0]);
    names_free(&keys);
}

static void add_random_heap(struct random *random, size_t count)
{
    static const char *const roots[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        add_step(TOP_STEP, STEP_TOP_LEVEL, roots[i], 0);
    for (size_t i = 0; i < count; i++) {
        const uint32_t parent = 1 + (uint32_t)random_below(random, paths.count - 1);
        const struct label name = label_printf("Main.T%zu", random_below(random, 300));
        const uint32_t step = add_field(parent, (uint32_t)random_below(random, 3), "", name.text,
                                        OWN_RECORD, (int64_t)random_scale(random, 1, 1e6));
        snapshot.holdings[snapshot.holding_count - 1].own.slack = (int64_t)random_below(random, 99);
        snapshot_add_other(&snapshot, (struct other_path){step, parent, (int64_t)i << 20});
        snapshot_add_threads(&snapshot, (struct thread_group){1, step, parent, i % THREAD_STATES,
                                                              NO_TEXT, 1 + (int64_t)i, 7});
    }
    assign();
}

static void pruning_keeps_every_total(void **state)
{
    struct random random = {1};
    static const size_t counts[] = {10, MOST_HOLDINGS - 3, MOST_HOLDINGS,
                                    10 * (size_t)MOST_HOLDINGS};
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        set_up(state);
        add_random_heap(&random, counts[round]);
        struct snapshot whole = snapshot_copy(&paths, &snapshot, &paths);
        snapshot_prune(&snapshot, &paths);
        assert_in_range(snapshot.holding_count, MIN(counts[round], MOST_HOLDINGS) / 2,
                        2 * MOST_HOLDINGS);
        for (size_t i = 0; i < snapshot.holding_count; i++) {
            const struct holding *kept = &snapshot.holdings[i];
            const struct holding *before = &whole.holdings[snapshot_find(&whole, kept->step)];
            assert_true(i == 0 || kept->owner != NO_TEXT);
            if (paths.steps[kept->step].flags & STEP_IS_REST)
                continue;
            assert_int_equal(kept->retained, before->retained);
            assert_int_equal(kept->retained_objects, before->retained_objects);
            assert_int_equal(kept->retained_slack, before->retained_slack);
        }

        int64_t threads[THREAD_STATES] = {0};
        assert_true(snapshot.thread_count <= MOST_THREAD_GROUPS + THREAD_STATES);
        for (size_t i = 0; i < whole.thread_count; i++)
            threads[whole.threads[i].state] += whole.threads[i].count + whole.threads[i].retained;
        for (size_t i = 0; i < snapshot.thread_count; i++)
            threads[snapshot.threads[i].state] -=
                snapshot.threads[i].count + snapshot.threads[i].retained;
        assert_memory_equal(threads, (int64_t[THREAD_STATES]){0}, sizeof threads);

        assert_true(snapshot.other_count <= MOST_OTHER_PATHS);
        for (size_t i = 0; i < snapshot.other_count; i++)
            assert_int_not_equal(snapshot_find(&snapshot, snapshot.others[i].step), 0);
        snapshot_free(&whole);
    }
}

static void no_byte_is_in_two_owners(void **state)
{
    (void)state;
    add_random_heap(&(struct random){2}, 3000);
    size_t count;
    struct owner *owners = owners_list(&snapshot, &paths, &count);
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || owners[i].retained <= owners[i - 1].retained);
        assert_int_equal(snapshot.holdings[owner_innermost(&snapshot, &owners[i])].owner,
                         owners[i].name);
        bytes += owners[i].retained;
    }
    assert_true(count > 10);
    assert_int_equal(bytes, snapshot.holdings[0].retained);
    free(owners);
}

static void check_logged(const struct snapshot_log *log, size_t index)
{
    struct snapshot read = snapshot_log_read(log, index);
    assert_true(read.paused == snapshot.paused);
    assert_int_equal(read.unread, snapshot.unread);
    assert_memory_equal(read.account, snapshot.account, sizeof read.account);
    assert_int_equal(read.holding_count, snapshot.holding_count);
    for (size_t i = 0; i < read.holding_count; i++) {
        assert_int_equal(read.holdings[i].owner, snapshot.holdings[i].owner);
        assert_int_equal(read.holdings[i].retained, snapshot.holdings[i].retained);
        assert_memory_equal(&read.holdings[i].own, &snapshot.holdings[i].own,
                            sizeof(struct amounts));
    }
    assert_int_equal(read.thread_count, snapshot.thread_count);
    for (size_t i = 0; i < read.thread_count; i++) {
        assert_memory_equal(&read.threads[i], &snapshot.threads[i],
                            offsetof(struct thread_group, label) + sizeof(name_id));
        assert_int_equal(read.threads[i].count, snapshot.threads[i].count);
        assert_int_equal(read.threads[i].retained, snapshot.threads[i].retained);
    }
    assert_int_equal(read.other_count, snapshot.other_count);
    assert_memory_equal(read.others, snapshot.others, read.other_count * sizeof *read.others);
    snapshot_free(&read);
}

static void vary(size_t number)
{
    snapshot.time = (double)number;
    snapshot.paused = (double)number / 7;
    snapshot.unread = snapshot.account[number % ACCOUNT_PARTS] = (int64_t)number;
    snapshot.threads[0].count = (int64_t)number;
}

static void the_log_gives_each_snapshot_back(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    add_random_heap(&(struct random){3}, 1500);
    struct snapshot_log log = {paths};
    assert_int_equal(snapshot_log_until(&log, 1), NO_SNAPSHOT);
    for (size_t i = 0; i < COUNT; i++) {
        vary(i);
        snapshot_log_add(&log, &snapshot);
    }
    assert_true(log.spill.file_length > 0);
    memset(snapshot.account, 0, sizeof snapshot.account);
    for (size_t i = 0; i < COUNT; i++) {
        vary(i);
        check_logged(&log, i);
    }
    assert_int_equal(snapshot_log_until(&log, -1), NO_SNAPSHOT);
    assert_int_equal(snapshot_log_until(&log, 5), 5);
    assert_int_equal(snapshot_log_until(&log, 5.5), 5);
    assert_int_equal(snapshot_log_from(&log, 5), 5);
    assert_int_equal(snapshot_log_from(&log, 5.5), 6);
    assert_int_equal(snapshot_log_from(&log, COUNT), NO_SNAPSHOT);

    vary(3);
    snapshot_log_add(&log, &snapshot);
    assert_int_equal(snapshot_log_until(&log, COUNT - 1), COUNT);
    snapshot_log_clear(&log);
    assert_int_equal(snapshot_log_from(&log, 0), NO_SNAPSHOT);
}

static void a_log_that_cannot_be_written_keeps_the_latest(void **state)
{
    (void)state;
    add_random_heap(&(struct random){4}, 1500);
    struct snapshot_log log = {paths};
    char *usual = xstrdup(temporary_directory());
    setenv("TMPDIR", "/dev/null/none", 1);
    for (size_t i = 0; i < 100; i++) {
        vary(i);
        snapshot_log_add(&log, &snapshot);
        check_logged(&log, log.count - 1);
    }
    assert_true(log.is_full);
    assert_int_equal(log.count, 1);
    setenv("TMPDIR", usual, 1);
    free(usual);
    snapshot_log_clear(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_innermost_field_of_a_rare_record_is_the_owner, set_up),
        cmocka_unit_test_setup(a_rare_constructor_among_entries_owns_nothing, set_up),
        cmocka_unit_test_setup(a_librarys_record_owns_only_what_the_program_has_no_part_in, set_up),
        cmocka_unit_test_setup(records_of_one_name_keep_their_modules, set_up),
        cmocka_unit_test(a_key_outlasts_lines_frames_and_the_way_to_the_owner),
        cmocka_unit_test(pruning_keeps_every_total),
        cmocka_unit_test_setup(no_byte_is_in_two_owners, set_up),
        cmocka_unit_test_setup(the_log_gives_each_snapshot_back, set_up),
        cmocka_unit_test_setup(a_log_that_cannot_be_written_keeps_the_latest, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
