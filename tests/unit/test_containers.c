/* What holds data in memory or spills it to disk gives it back unchanged. */
#include "base/number_map.h"
#include "base/quickselect.h"
#include "base/sorter.h"
#include "input/spool.h"
#include "random.h"
#include "support.h"

static int compare_numbers(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void expect_next(void *context, const void *record)
{
    uint64_t *next = context;
    assert_int_equal(*(const uint64_t *)record, (*next)++);
}

static void the_sorter_merges_its_batches(void **state)
{
    (void)state;
    static const uint64_t counts[] = {0, 1, 65536, 65537, 300000};
    const uint64_t prime = 1000003;
    struct sorter sorter = {.record_size = sizeof(uint64_t), .compare = compare_numbers};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (uint64_t j = 0; j < counts[i]; j++)
            sorter_add(&sorter, &(uint64_t){j * prime % counts[i]});
        for (int visit = 0; visit < 2; visit++) {
            uint64_t next = 0;
            sorter_visit(&sorter, expect_next, &next);
            assert_int_equal(next, counts[i]);
        }
        sorter_clear(&sorter);
    }
}

static int64_t any_number(struct random *random)
{
    const unsigned shift = (unsigned)random_below(random, 64);
    return (int64_t)(random_bits(random) >> shift);
}

static void a_spill_log_can_be_read_while_it_grows(void **state)
{
    (void)state;
    struct spill_log spill = {0};
    struct spill_reader reader = spill_reader_at(&spill, 0);
    struct random written = {1};
    struct random expected = written;
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 100000; i++)
            spill_write_number(&spill, any_number(&written));
        while (!spill_reader_done(&reader))
            assert_int_equal(spill_read_number(&reader), any_number(&expected));
        assert_int_equal(expected.state, written.state);
    }
    assert_true(spill.file_length > 0);
    spill_reader_free(&reader);
    spill_free(&spill);
}

static char byte_at(uint64_t offset)
{
    return (char)(offset % 251);
}

static void take_some(struct spool *spool, size_t most, uint64_t *taken)
{
    const struct str bytes = str_head(spool_peek(spool), most);
    size_t same = 0;
    while (same < bytes.length && bytes.at[same] == byte_at(*taken + same))
        same++;
    assert_int_equal(same, bytes.length);
    spool_take(spool, bytes.length);
    *taken += bytes.length;
}

static void the_spool_keeps_order_as_its_ring_wraps_and_fills(void **state)
{
    (void)state;
    static char piece[60000];
    struct spool spool = spool_new(1000003);
    struct random random = {1};
    uint64_t pushed = 0;
    uint64_t taken = 0;
    size_t refusals = 0;
    for (int i = 0; i < 800; i++) {
        const struct str bytes = {piece, 1 + random_below(&random, sizeof piece)};
        for (size_t j = 0; j < bytes.length; j++)
            piece[j] = byte_at(pushed + j);
        if (spool_push(&spool, str_head(bytes, 5), str_from(bytes, 5)))
            pushed += bytes.length;
        else
            refusals++;
        take_some(&spool, random_below(&random, sizeof piece / 2), &taken);
        assert_int_equal(spool_length(&spool), pushed - taken);
    }
    assert_true(refusals > 0 && spool.write_at > 2 * spool.capacity);
    while (spool_peek(&spool).length > 0)
        take_some(&spool, SIZE_MAX, &taken);
    assert_int_equal(taken, pushed);
    spool_free(&spool);
}

static void names_are_dense_and_found_again(void **state)
{
    (void)state;
    enum { COUNT = 50000 };
    struct names names = {0};
    for (unsigned i = 0; i < 2 * COUNT; i++) {
        const struct label text = label_printf("name %u", i % COUNT);
        assert_int_equal(names_intern(&names, str_of(text.text)), i % COUNT);
        assert_text(names_text(&names, i % COUNT), text.text);
    }
    assert_int_equal(names_find(&names, STR("name")), NO_NAME);
    assert_int_equal(names_intern(&names, STR("name 1\0")), COUNT);
    names_free(&names);
}

/* Keys are addresses, or pairs of numbers, so they may differ only in their high bits. */
static void a_number_map_keeps_the_last_value_of_each_key(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    for (unsigned shift = 0; shift <= 48; shift += 12) {
        struct number_map map = {0};
        assert_int_equal(number_map_get(&map, 1), 0);
        for (uint32_t i = 0; i < 2 * COUNT; i++)
            number_map_set(&map, (uint64_t)(1 + i % COUNT) << shift, 1 + i);
        assert_int_equal(map.count, COUNT);
        for (uint32_t i = 0; i < 2 * COUNT; i++)
            assert_int_equal(number_map_get(&map, (uint64_t)(1 + i) << shift),
                             i < COUNT ? 1 + COUNT + i : 0);
        assert_int_equal(number_map_get(&map, 0), 0);
        number_map_free(&map);
    }
}

static void selection_agrees_with_counting(void **state)
{
    (void)state;
    struct random random = {1};
    double values[200];
    for (size_t count = 1; count <= COUNT_OF(values); count++) {
        for (size_t i = 0; i < count; i++)
            values[i] = (double)random_below(&random, 30);
        const size_t rank = random_below(&random, count);
        const double chosen = quickselect_descending(values, count, rank);
        size_t above = 0;
        size_t equal = 0;
        for (size_t i = 0; i < count; i++) {
            above += values[i] > chosen;
            equal += values[i] == chosen;
        }
        assert_true(above <= rank && rank < above + equal);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sorter_merges_its_batches),
        cmocka_unit_test(a_spill_log_can_be_read_while_it_grows),
        cmocka_unit_test(the_spool_keeps_order_as_its_ring_wraps_and_fills),
        cmocka_unit_test(names_are_dense_and_found_again),
        cmocka_unit_test(a_number_map_keeps_the_last_value_of_each_key),
        cmocka_unit_test(selection_agrees_with_counting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
