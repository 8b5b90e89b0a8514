/* Field names and top-level bindings, from Haskell source. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "ghc/source/declarations.h"
#include "random.h"
#include "support.h"

static char *scratch;
static struct words created;
static struct declarations *declarations;

static int set_up(void **state)
{
    (void)state;
    scratch = xformat("%s/heaptop-declarations.XXXXXX", temporary_directory());
    assert_non_null(mkdtemp(scratch));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    declarations_free(declarations);
    declarations = NULL;
    for (size_t i = created.count; i-- > 0;)
        remove(created.items[i]);
    words_free(&created);
    const int status = rmdir(scratch);
    free(scratch);
    return status;
}

/* The project is the directory "root" of the scratch directory. What was read is forgotten. */
static void write_bytes(const char *name, struct str bytes)
{
    char *path = xformat("%s/root/%s", scratch, name);
    for (char *slash = path + strlen(scratch); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0700) == 0)
            words_add(&created, str_of(path));
        *slash = '/';
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_true(fd >= 0 && write_all(fd, bytes));
    close_fd(&fd);
    words_add(&created, str_of(path));
    free(path);

    char *root = xformat("%s/root", scratch);
    declarations_free(declarations);
    declarations = declarations_new(root);
    free(root);
}

static void write_source(const char *name, const char *text)
{
    write_bytes(name, str_of(text));
}

static struct constructor_layout layout_of(const char *module, const char *name, uint32_t pointers,
                                           uint32_t non_pointers)
{
    return (struct constructor_layout){str_of(module), str_of(name), pointers, non_pointers};
}

/* `expected` has a word for each pointer, which is "-" for no name. */
static void check_names(const char *module, const char *name, uint32_t non_pointers,
                        const char *expected)
{
    struct constructor_layout layout = layout_of(module, name, 0, non_pointers);
    for (struct str rest = str_of(expected); str_word(&rest).length > 0;)
        layout.pointers++;
    struct buffer names = {0};
    for (uint32_t i = 0; i < layout.pointers; i++) {
        const struct declared_field field = declarations_field(declarations, layout, i);
        buffer_separate(&names, " ");
        buffer_add(&names, str_of(field.name ? field.name : "-"));
    }
    assert_that(str_is(buffer_str(&names), expected), "%s.%s has \"%s\", not \"%s\"", module, name,
                buffer_text(&names), expected);
    buffer_free(&names);
}

static void check_place(struct constructor_layout layout, uint32_t pointer, const char *file,
                        uint32_t line)
{
    const struct declared_field field = declarations_field(declarations, layout, pointer);
    assert_string_equal(field.file ? field.file : "-", file);
    assert_int_equal(field.line, line);
}

static void check_binding(const char *file, uint32_t line, const char *expected)
{
    const char *name = declarations_binding_at(declarations, str_of(file), line);
    assert_that(strcmp(name ? name : "-", expected) == 0, "line %u is in %s, not in %s", line,
                name ? name : "-", expected);
}

static void small_strict_fields_leave_the_pointers(void **state)
{
    (void)state;
    write_source("src/Shop/State.hs",
                 "module Shop.State where\n"
                 "import Data.IORef\n"
                 "import qualified Data.Map as M\n"
                 "import Data.Word\n"
                 "data App = App\n"
                 "  { edits :: !Int\n"
                 "  , carts, orders :: !(M.Map Int Int)\n"
                 "  , total :: Int\n"
                 "  , next :: !(IORef Int)\n"
                 "  }\n"
                 "data Flags = Flags { a, b :: !Word8, c :: !Bool, d :: !Word8 }\n"
                 "data Kept = Kept { e :: {-# NOUNPACK #-} !Int, f :: !Int }\n"
                 "data Plain = Plain !Int\n"
                 "  String\n");
    check_names("Shop.State", "App", 1, "carts orders total next");
    check_names("Shop.State", "App", 0, "edits carts orders total next"); /* -O0 */
    check_names("Shop.State", "App", 2, "carts orders next");             /* StrictData */
    check_names("Shop.State", "Flags", 3, "c");
    check_names("Shop.State", "Flags", 1, "c"); /* packed, from 9.2 */
    check_names("Shop.State", "Kept", 1, "e");

    const char *file = "src/Shop/State.hs";
    check_place(layout_of("Shop.State", "App", 4, 1), 2, file, 8);
    check_place(layout_of("Shop.State", "App", 4, 1), 4, file, 5);
    check_names("Shop.State", "Plain", 1, "-");
    check_place(layout_of("Shop.State", "Plain", 1, 1), 0, file, 14);

    /* These counts are of another version of the source. */
    check_names("Shop.State", "App", 1, "- - - - -");
    check_place(layout_of("Shop.State", "App", 5, 1), 0, file, 5);
    check_place(layout_of("Shop.State", "Absent", 1, 0), 0, "-", 0);
    check_place(layout_of("Other.State", "App", 4, 1), 0, "-", 0);
}

static void unpacked_fields_take_several_words(void **state)
{
    (void)state;
    write_source("A.hs",
                 "module A where\n"
                 "import Data.ByteString (ByteString)\n"
                 "import qualified Data.ByteString.Lazy as L\n"
                 "import Data.Text (Text)\n"
                 "data Two = Two String !Int String\n"
                 "data U = U { t :: {-# UNPACK #-} !Text, p :: {-# unpack #-}!Two, z :: [Int] }\n"
                 "data B = B { b :: {-# UNPACK #-} !ByteString, y :: Int }\n"
                 "data L = L { l :: {-# UNPACK #-} !L.ByteString, x :: (Int, Int) }\n"
                 "data S = S { m :: {-# UNPACK #-} !(Maybe Int), w :: String }\n"
                 "data All = All { two :: !Two, v :: !Text }\n");
    check_names("A", "U", 3, "t p p z");
    check_names("A", "U", 0, "t p z");
    check_names("A", "B", 3, "b y");
    check_names("A", "B", 2, "b y");
    check_names("A", "L", 0, "l x");
    check_names("A", "L", 3, "l - x");
    check_names("A", "S", 1, "m w");
    check_names("A", "All", 3, "two two v"); /* -funbox-strict-fields */
}

static void types_are_followed_through_imports(void **state)
{
    (void)state;
    write_source("Keys.hs", "module Keys (Key (..), Name, Count (..)) where\n"
                            "newtype Key = Key { number :: Count }\n"
                            "data Count = Count !Int\n"
                            "type Name = String\n"
                            "newtype Text = Text Int\n");
    write_source("Kinds.hs", "module Kinds where\ndata Key = Left' | Right'\n");
    write_source("Both.hs", "module Both (module Keys) where\nimport Keys\n");
    write_source("A.hs", "module A where\n"
                         "import Both\n"
                         "import Data.Text (Text)\n"
                         "import Kinds hiding (Key)\n"
                         "import qualified Kinds as K\n"
                         "data R = R { a :: !K.Key, b :: !Key, c :: !Name, d :: !Text }\n");
    check_names("A", "R", 1, "a c d");
}

static void unknown_types_leave_doubt_only_where_it_matters(void **state)
{
    (void)state;
    write_source("A.hs", "module A where\n"
                         "import Library\n"
                         "data One = One { a :: !Mystery, b :: [Int] }\n"
                         "data Two = Two { c :: [Int], d :: !Mystery, e :: !Riddle, f :: [Int] }\n"
                         "data Lazy = Lazy { g :: !Mystery, h :: Int }\n"
                         "data Wide = Wide { i :: {-# UNPACK #-} !Pair, j :: !Riddle }\n");
    check_names("A", "One", 1, "b");
    check_names("A", "Two", 0, "c d e f");
    check_names("A", "Two", 2, "c f");
    check_names("A", "Two", 1, "c - f");
    check_place(layout_of("A", "Two", 3, 1), 1, "A.hs", 4);
    /* A cabal file may have set StrictData, or -funbox-strict-fields. */
    check_names("A", "Lazy", 1, "-");
    check_names("A", "Wide", 0, "- - -");
}

static void pragmas_of_the_file_count(void **state)
{
    (void)state;
    write_source("A.hs", "{-# LANGUAGE MagicHash,\n  StrictData #-}\n"
                         "module A where\n"
                         "import GHC.Exts\n"
                         "data R = R { a :: Int, b :: ~Int, c :: Int#, d :: ByteArray# }\n");
    check_names("A", "R", 2, "b d");
    check_names("A", "R", 1, "a b d");
    write_source("B.hs", "{-# OPTIONS_GHC -Wall -funbox-strict-fields #-}\n"
                         "module B where\n"
                         "data R = R { a :: !(Int, Int), b :: [Int] }\n");
    check_names("B", "R", 0, "a a b");
}

static void a_build_file_may_raise_doubt(void **state)
{
    (void)state;
    write_source("shop/src/A.hs", "module A where\n"
                                  "data R = R { a :: !Mystery, b :: !(), c :: [Int], d :: Int }\n"
                                  "data S = S { e :: !Mystery, f :: [Int] }\n");
    write_source("other/other.cabal", "ghc-options: -funbox-strict-fields\n");
    check_names("A", "R", 0, "a b c d");
    write_source("shop/shop.cabal", "ghc-options: -funbox-strict-fields\n");
    check_names("A", "R", 0, "a - c d");
    check_names("A", "S", 0, "e f");
}

static void every_style_of_declaration_is_read(void **state)
{
    (void)state;
    write_source("A.hs",
                 "\xEF\xBB\xBF{-# LANGUAGE GADTs, UnicodeSyntax, QuasiQuotes #-}\r\n"
                 "-- | module B where\r\n"
                 "module A\r\n"
                 "  ( module A ) where\r\n"
                 "quote = ('\"', \"{- \\\" \\\r\n"
                 "  \\\", '{')\r\n"
                 "a --> b = a {- {- nested -}\r\n"
                 "data Sum = Dog { no :: Int } -}\r\n"
                 "data Sum a\r\n"
                 "\t= Cat { lives :: !Int -- ^ nine, } or so\r\n"
                 "\t      , name' :: String }\r\n"
                 "\t| Dog { (<+>) :: a -> a, größe ∷ Maybe (a, a) }\r\n"
                 "\t| !Int :+ a\r\n"
                 "\tderiving ()\r\n"
                 "data Flush = Flush {\r\n"
                 "left :: Int,\r\n"
                 "right :: Int\r\n"
                 "}\r\n"
                 "data Some = forall a. (Show a, Eq a) => Some { it :: a, count :: !Int }\r\n"
                 "data G a where\r\n"
                 "  G1, G2 :: Show a => { size :: !Int,\r\n"
                 "                        item :: a } -> G a\r\n"
                 "  G3 :: { other :: String } -> G Int\r\n"
                 "data P = P { p :: Int }; data Q = Q { q :: Int }\r\n"
                 "newtype N = N { n :: Int }\r\n"
                 "text = [raw|\r\n"
                 "data Flush = Flush { up, down :: Int } \"\r\n"
                 "|]\r\n");
    check_names("A", "Cat", 1, "name'");
    check_names("A", "Dog", 0, "<+> größe");
    check_place(layout_of("A", ":+", 1, 1), 0, "A.hs", 13);
    check_names("A", "Flush", 0, "left right");
    check_names("A", "Some", 1, "- - it");
    check_names("A", "G2", 1, "- item");
    check_names("A", "G3", 0, "other");
    check_names("A", "Q", 0, "q");
    check_names("A", "N", 0, "-");
}

static void conditionals_are_refused(void **state)
{
    (void)state;
    write_source("A.hs", "{-# LANGUAGE CPP #-}\n"
                         "module A where\n"
                         "data R = R { a :: Int\n"
                         "#if NEW\n"
                         "  , b :: Int\n"
                         "#endif\n"
                         "  }\n"
                         "#if NEW\n"
                         "data S = S { c, d, e :: Int }\n"
                         "#else\n"
                         "data S = S { c, e, d :: Int }\n"
                         "#endif\n"
                         "data T = T { f :: Int }\n"
                         "#if NEW\n"
                         "  deriving Show\n"
                         "#endif\n");
    check_names("A", "R", 0, "- -");
    check_place(layout_of("A", "R", 2, 0), 0, "A.hs", 3);
    check_names("A", "S", 0, "c - -");
    check_names("A", "T", 0, "f");
}

static void main_may_be_any_file(void **state)
{
    (void)state;
    write_source("Big.hs", "#!/usr/bin/env runghc\ndata Env = Env { hot, cold :: [Int] }\n");
    write_source("app/Tool.hs", "module Main (main) where\n"
                                "  data Env = Env { only :: [Int] }\n"
                                "  main = pure ()\n");
    write_source("src/Env.hs", "module Env where\ndata Env = Env { x, y :: [Int] }\n");
    check_names("Main", "Env", 0, "hot cold");
    check_place(layout_of("Main", "Env", 2, 0), 0, "Big.hs", 2);
    check_names("Main", "Env", 0, "only");

    write_source("test/Spec.hs", "data Env = Env { hot, warm :: [Int] }\n");
    check_names("Main", "Env", 0, "hot -");
    check_place(layout_of("Main", "Env", 2, 0), 0, "-", 0);
}

static void nothing_outside_the_directory_is_read(void **state)
{
    (void)state;
    write_source("../Out.hs", "module Out where\ndata R = R { a :: Int }\nsecret = 1\n");
    char *link = xformat("%s/root/Out.hs", scratch);
    assert_int_equal(symlink("../Out.hs", link), 0);
    words_add(&created, str_of(link));
    free(link);
    check_names("Out", "R", 0, "-");
    check_binding("Out.hs", 3, "-");
    check_binding("../Out.hs", 3, "-");
}

static void lines_belong_to_their_bindings(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"module A where", "-"},
        {"import Data.List", "-"},
        {"table :: [Int]", "table"},
        {"-- A comment.", "table"},
        {"table = go 0", "table"},
        {"  where", "table"},
        {"    go n = n : go (n + 1)", "table"},
        {"", "-"},
        {"step !n all@(x : _) ~(a, b)", "step"},
        {"  | n > 0 = x", "step"},
        {"(<+>) :: Int -> Int -> Int", "<+>"},
        {"a <+> b = a", "<+>"},
        {"a ! b = a", "!"},
        {"a `plus` b = a", "plus"},
        {"one, two :: Int", "-"},
        {"(one, two) = (1, 2)", "-"},
        {"first : rest = table", "-"},
        {"instance Show T where", "-"},
        {"  show _ = \"\"", "-"},
        {"makeLenses ''T", "-"},
        {"main = do", "main"},
        {"  print 1", "main"},
    };
    struct buffer source = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buffer_printf(&source, "%s\n", lines[i][0]);
    write_bytes("pkg/src/A.hs", buffer_str(&source));
    buffer_free(&source);
    for (uint32_t i = 0; i < COUNT_OF(lines); i++)
        check_binding("src/A.hs", i + 1, lines[i][1]);
    check_binding("src/A.hs", 0, "-");
    check_binding("src/A.hs", 23, "-");
    check_binding("/built/elsewhere/pkg/src/A.hs", 3, "table");
    check_binding("src/B.hs", 3, "-");
}

static void repeat(struct buffer *source, const char *text, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add(source, str_of(text));
}

static void endless_types_have_an_end(void **state)
{
    (void)state;
    struct buffer source = {0};
    buffer_add(&source, STR("module A where\n"
                            "import A\n"
                            "type Loop = Loop\n"
                            "data Knot = Knot { a :: !Loop, b :: !Knot, c :: !T0 }\n"));
    for (int i = 0; i < 40; i++)
        buffer_printf(&source, "data T%d = T%d { l%d, m%d, r%d :: !T%d }\n", i, i, i, i, i, i + 1);
    buffer_add(&source, STR("data Deep = Deep { d :: "));
    repeat(&source, "(", 100000);
    buffer_add(&source, STR("\ndata Last = Last { e :: [Int] }\n"));
    repeat(&source, "[x|{-", 100000);
    write_bytes("A.hs", buffer_str(&source));
    buffer_free(&source);
    check_names("A", "Knot", 0, "a b c");
    check_names("A", "Deep", 0, "-");
    check_names("A", "Last", 0, "e");
    check_place(layout_of("A", "Last", UINT32_MAX, UINT32_MAX), 7, "A.hs", 46);
}

static void wide_records_are_named_unless_all_is_open(void **state)
{
    (void)state;
    struct buffer source = {0};
    buffer_add(&source, STR("data Wide = Wide { "));
    repeat(&source, "n :: !Int, m :: !Mystery, ", 200);
    buffer_add(&source, STR("final :: [Int] }\ndata Open = Open { "));
    repeat(&source, "u :: {-# UNPACK #-} !Mystery, ", 500);
    buffer_add(&source, STR("end :: [Int] }\n"));
    write_bytes("A.hs", buffer_str(&source));
    buffer_free(&source);
    const struct constructor_layout wide = layout_of("Main", "Wide", 201, 200);
    assert_string_equal(declarations_field(declarations, wide, 200).name, "final");
    assert_null(declarations_field(declarations, layout_of("Main", "Open", 512, 400), 511).name);
}

static void any_text_leaves_earlier_declarations_whole(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "\ndata R = R ",
        "\ndata T where ",
        "\nnewtype T = ",
        "\ntype T = ",
        "\nimport ",
        "\n#if\n",
        "\n",
        "\n ",
        "R ",
        "T ",
        "M.T ",
        "a ",
        "Int ",
        "{ a :: ",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ", ",
        ";",
        "`",
        "! ",
        "~ ",
        ":: ",
        "= ",
        "| ",
        "-> ",
        "=> ",
        ":+ ",
        "forall ",
        ". ",
        "#",
        "'",
        "\"",
        "\\",
        "{-# UNPACK #-}",
        "\xE2\x88",
        "deriving ",
    };
    struct random random = {1};
    for (int round = 0; round < 300; round++) {
        struct buffer source = {0};
        buffer_add(&source, STR("data Whole = Whole { x :: [T], y :: !T }\nmain = "));
        for (int i = 0; i < 120; i++)
            buffer_add(&source, str_of(pieces[random_below(&random, COUNT_OF(pieces))]));
        write_bytes("A.hs", buffer_str(&source));
        buffer_free(&source);
        const struct declared_field first =
            declarations_field(declarations, layout_of("Main", "Whole", 2, 0), 0);
        assert_int_equal(first.line, 1);
        assert_true(!first.name || strcmp(first.name, "x") == 0);
        const struct declared_field other =
            declarations_field(declarations, layout_of("Main", "R", 1, 0), 0);
        assert_true(!other.file || other.line > 2);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void packages_are_known_by_their_build_files(void **state)
{
    (void)state;
    write_source("api/shop-api.cabal", "name: shop-api\n");
    write_source("core/package.yaml", "flags:\r\n  name: debug\r\nname: \"shop-core\"\r\n");
    write_source("dist-newstyle/src/warp/warp.cabal", "name: warp\n");
    assert_true(declarations_has_package(declarations, STR("shop-api")));
    assert_true(declarations_has_package(declarations, STR("shop-core")));
    assert_false(declarations_has_package(declarations, STR("debug")));
    assert_false(declarations_has_package(declarations, STR("warp")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(packages_are_known_by_their_build_files),
        TEST(small_strict_fields_leave_the_pointers),
        TEST(unpacked_fields_take_several_words),
        TEST(types_are_followed_through_imports),
        TEST(unknown_types_leave_doubt_only_where_it_matters),
        TEST(pragmas_of_the_file_count),
        TEST(a_build_file_may_raise_doubt),
        TEST(every_style_of_declaration_is_read),
        TEST(conditionals_are_refused),
        TEST(main_may_be_any_file),
        TEST(nothing_outside_the_directory_is_read),
        TEST(lines_belong_to_their_bindings),
        TEST(endless_types_have_an_end),
        TEST(wide_records_are_named_unless_all_is_open),
        TEST(any_text_leaves_earlier_declarations_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
