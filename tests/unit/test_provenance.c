/* Where code comes from: tables of provenance in made-up programs, and whose code it is. */
#include <stdlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "ghc/haskell_name.h"
#include "ghc/heap.h"
#include "heap_image.h"
#include "random.h"
#include "support.h"

enum { TEXTS_OFFSET = MEGABLOCK_BYTES / 2, NODE_OFFSET = MEGABLOCK_BYTES + 3000 };
enum packing { PLAIN, COMPRESSED, AFTER_MAGIC };

static struct image image;
static struct ghc_heap *heap;
static uint64_t thunk;
static uint64_t next_text;

static void build(void)
{
    if (heap)
        ghc_heap_free(heap);
    free(image.bytes);
    image_build(&image, xcalloc(IMAGE_BYTES, 1), UINT64_C(0x4200000000), false);
    heap = ghc_heap_new(&image.target);
    thunk = image_add_table(&image, (struct info_table){2, 0, THUNK_2_0}, NULL);
    next_text = image.base + TEXTS_OFFSET;
}

static const struct kind *kind_of(uint64_t info)
{
    assert_true(target_read_maps(&image.target, &heap->maps));
    const struct kind *kind = kinds_find(&heap->kinds, info);
    assert_non_null(kind);
    return kind;
}

static uint64_t add_bytes(const void *bytes, size_t length, enum packing packing)
{
    const uint64_t address = next_text;
    if (packing == AFTER_MAGIC) {
        memcpy(image_at(&image, next_text), "\0EPI\0EPI", WORD_BYTES);
        next_text += WORD_BYTES;
    }
    memcpy(image_at(&image, next_text), bytes, length);
#ifdef HAVE_ZSTD
    if (packing == COMPRESSED)
        length = ZSTD_compress(image_at(&image, next_text), BLOCK_BYTES, bytes, length, 3);
#endif
    next_text += length;
    return address;
}

static uint32_t add_string(struct buffer *strings, const char *text)
{
    const size_t offset = strings->length;
    buffer_add(strings, (struct str){text, strlen(text) + 1});
    return (uint32_t)offset;
}

/* The form of GHC 9.10 and later, with one entry. */
static void add_module(uint64_t info, const char *unit, const char *label, const char *type,
                       enum packing packing)
{
    struct buffer strings = {0};
    uint64_t names = add_string(&strings, unit);
    names |= (uint64_t)add_string(&strings, "Shop.Cart") << 32;
    uint32_t entry[6] = {add_string(&strings, "$wtotal_info"), THUNK_2_0};
    entry[2] = add_string(&strings, type);
    entry[3] = add_string(&strings, label);
    entry[4] = add_string(&strings, "./src/Shop/Cart.hs");
    entry[5] = add_string(&strings, label[0] ? "(23,5)-(25,9)" : "");
    uint64_t *node = image_at(&image, image.base + NODE_OFFSET);
    node[0] = packing == COMPRESSED;
    node[1] = 1;
    node[2] = add_bytes(&info, sizeof info, PLAIN);
    node[3] = add_bytes(entry, sizeof entry, packing);
    node[4] = sizeof entry;
    node[5] = add_bytes(strings.bytes, strings.length, packing);
    node[6] = strings.length;
    node[7] = names;
    buffer_free(&strings);
}

static void check_thunk(enum packing packing)
{
    build();
    add_module(thunk, "shop-0.1-inplace", "add", "Map Int\n  (Maybe Item)", packing);
    const struct origin origin = kind_of(thunk)->origin;
    assert_string_equal(origin.place.module, "Shop.Cart");
    assert_string_equal(origin.place.function, "add");
    assert_string_equal(origin.place.file, "src/Shop/Cart.hs");
    assert_int_equal(origin.place.line, 23);
    assert_string_equal(origin.span, "(23,5)-(25,9)");
    assert_string_equal(origin.type, "Map Int (Maybe Item)");
    assert_true(origin.place.exact && origin.place.own);
}

static void an_entry_is_read_however_it_is_packed(void **state)
{
    (void)state;
    check_thunk(PLAIN);
    check_thunk(AFTER_MAGIC);
#ifdef HAVE_ZSTD
    check_thunk(COMPRESSED);
#endif
}

static void the_record_of_9_2_has_file_and_span_in_one_text(void **state)
{
    (void)state;
    static const char *const places[][3] = {
        {"a:b/Cart.hs:23:47-57", "a:b/Cart.hs", "23:47-57"},
        {"Cart.hs:(23,1)-(24,2)", "Cart.hs", "(23,1)-(24,2)"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        build();
        const char *texts[] = {"sat_s1_info", "18", "Int", "add", "Main", places[i][0]};
        uint64_t *record = image_at(&image, image.base + NODE_OFFSET);
        record[0] = thunk;
        for (size_t at = 0; at < COUNT_OF(texts); at++)
            record[1 + at] = add_bytes(texts[at], strlen(texts[at]) + 1, PLAIN);
        const struct origin origin = kind_of(thunk)->origin;
        assert_string_equal(origin.place.file, places[i][1]);
        assert_string_equal(origin.span, places[i][2]);
        assert_int_equal(origin.place.line, 23);
    }
}

static void code_without_a_place_is_named_after_its_table(void **state)
{
    (void)state;
    build();
    add_module(thunk, "warp-3.3-Kx9", "", "Int", PLAIN);
    const struct origin origin = kind_of(thunk)->origin;
    assert_string_equal(origin.place.function, "total");
    assert_true(!origin.place.own && !origin.place.file && !origin.span);
}

static void a_long_type_is_cut_between_words(void **state)
{
    (void)state;
    build();
    add_module(thunk, "main", "add",
               "ReaderT Environment (StateT Statistics (ExceptT ServiceError IO)) Response", PLAIN);
    assert_string_equal(kind_of(thunk)->origin.type,
                        "ReaderT Environment (StateT Statistics (ExceptT ...");
}

static void only_own_code_has_constructors_of_its_own(void **state)
{
    (void)state;
    for (int is_own = 0; is_own <= 1; is_own++) {
        build();
        const struct info_table table = {2, 0, CONSTR_2_0};
        const uint64_t first = image_add_table(&image, table, "ghc-prim:GHC.Types.:");
        const uint64_t second = image_add_table(&image, table, "ghc-prim:GHC.Types.:");
        add_module(second, is_own ? "main" : "warp-3.3-Kx9", "add", "List", PLAIN);
        const struct kind *plain = kind_of(first);
        assert_ptr_equal(kind_of(second)->first_alike, is_own ? NULL : plain);
        assert_int_equal(kind_of(second)->origin.place.line, is_own ? 23 : 0);
        assert_false(kind_of(second)->origin.place.own);
    }
}

static void damage_gives_printable_names_or_none(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct random random = {seed};
        build();
        add_module(thunk, "main", "add", "Int", (enum packing)(seed % 3));
        const uint64_t texts = image.base + TEXTS_OFFSET;
        const uint64_t at = seed % 2 ? texts + random_below(&random, next_text - texts)
                                     : image.base + NODE_OFFSET + random_below(&random, 64);
        *(uint8_t *)image_at(&image, at) = (uint8_t)random_bits(&random);
        const struct origin origin = kind_of(thunk)->origin;
        const char *names[] = {origin.place.module, origin.place.function, origin.place.file,
                               origin.span, origin.type};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            assert_true(!names[i] || haskell_name_is_printable(str_of(names[i])));
    }
}

static void the_package_that_holds_main_is_own(void **state)
{
    (void)state;
    static const struct {
        const char *symbol;
        bool is_own;
    } rows[] = {
        {"svczm0zi1zmKx9zmsvc_SvcziState_open_info", true},
        {"svczm0zi1zmKx9zmsvc_Main_main_info", true},
        {"svczm0zi1zmAb3_SvcziLibrary_serve_info", true},
        {"svczmclientzm0zi1zmAb3_Client_call_info", false},
    };
    build();
    uint64_t infos[COUNT_OF(rows)];
    image.table_count = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        infos[i] = image_add_code(&image, (struct info_table){0, 0, FUN_STATIC}, rows[i].symbol);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(kind_of(infos[i])->origin.place.own, rows[i].is_own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_is_read_however_it_is_packed),
        cmocka_unit_test(the_record_of_9_2_has_file_and_span_in_one_text),
        cmocka_unit_test(code_without_a_place_is_named_after_its_table),
        cmocka_unit_test(a_long_type_is_cut_between_words),
        cmocka_unit_test(only_own_code_has_constructors_of_its_own),
        cmocka_unit_test(damage_gives_printable_names_or_none),
        cmocka_unit_test(the_package_that_holds_main_is_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
