#include "ghc/haskell_name.h"

#include "base/alloc.h"

/* With -fllvm, each symbol has a twin at the same address, whose name ends so. */
#define LLVM_TWIN "$def"

/* What follows a 'z' or a 'Z' in an escape, or 0. Tuples and Unicode stay as they are written. */
static char unescape(char mark, char code)
{
    const char *codes = mark == 'z' ? "abcdeghilmnpqrstuvz" : "CLMNRZ";
    const char *meanings = mark == 'z' ? "&|^$=>#.<-!+'\\/*_%z" : ":([])Z";
    const char *found = strchr(codes, code);
    return found ? meanings[found - codes] : '\0';
}

/* The result is never longer than the text. */
static void z_decode(char *out, struct str text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.at[i];
        if ((c == 'z' || c == 'Z') && i + 1 < text.length && unescape(c, text.at[i + 1]))
            c = unescape(c, text.at[++i]);
        *out++ = c;
    }
    *out = '\0';
}

bool haskell_symbol_parse(struct haskell_symbol *symbol, struct str text)
{
    if (text.length >= MAX_SYMBOL_BYTES || !haskell_name_is_printable(text) ||
        str_starts(text, "stg_"))
        return false;
    str_take_end(&text, LLVM_TWIN);
    symbol->is_constructor = str_take_end(&text, "_con_info");
    if (!symbol->is_constructor && !str_take_end(&text, "_info") && !str_take_end(&text, "_slow"))
        return false;

    struct str unit = STR("main");
    struct str module = str_cut(&text, '_');
    struct str name = str_cut(&text, '_');
    if (text.length > 0) {
        unit = module;
        module = name;
        name = str_cut(&text, '_');
    }
    str_take(&module, "ZC"); /* :Main, which calls Main */
    while (name.length > 3 && (str_take(&name, "zdw") || str_take(&name, "zds")))
        continue;
    if (text.length > 0 || name.length == 0 || module.length == 0 || !is_upper(module.at[0]))
        return false;

    z_decode(symbol->unit, unit);
    z_decode(symbol->module, module);
    z_decode(symbol->name, name);
    return true;
}

bool haskell_name_is_made_up(struct str name)
{
    while (name.length > 0 && is_digit(name.at[name.length - 1]))
        name.length--;
    str_take(&name, "poly_");
    return str_is(name, "lvl") || str_is(name, "sat") || str_is(name, "ds") ||
           str_is(name, "eta") || str_is(name, "go") || str_starts(name, "$tr") ||
           str_starts(name, "$tc") || str_starts(name, "$W");
}

bool haskell_symbol_is_generic(struct str text)
{
    str_take_end(&text, LLVM_TWIN);
    return (str_starts(text, "stg_ap_") || str_starts(text, "stg_sel_")) &&
           str_ends(text, "upd_info");
}

struct str haskell_constructor_module(struct str name, struct str *unit)
{
    *unit = str_cut(&name, ':');
    size_t length = 0;
    for (struct str rest = name; rest.length > 0 && is_upper(rest.at[0]);) {
        const struct str part = str_cut(&rest, '.');
        if (rest.length > 0)
            length = (size_t)(str_end(part) - name.at);
    }
    return str_head(name, length);
}

/* Every part of a package's name has a letter, and the version after it has none. */
struct str haskell_unit_package(struct str unit)
{
    for (struct str rest = unit; rest.length > 0;) {
        const char *start = rest.at;
        struct str part = str_cut(&rest, '-');
        if (start > unit.at && str_all_digits(str_cut(&part, '.')))
            return str_between(unit.at, start - 1);
    }
    return unit;
}

static bool unit_is_among(struct str unit, const char *packages)
{
    const struct str package = haskell_unit_package(unit);
    for (struct str all = str_of(packages); all.length > 0;) {
        if (str_equal(str_word(&all), package))
            return true;
    }
    return false;
}

bool haskell_unit_comes_with_ghc(struct str unit)
{
    static const char with_ghc[] =
        "Cabal Cabal-syntax array base binary bytestring containers deepseq directory exceptions "
        "file-io filepath ghc ghc-bignum ghc-boot ghc-boot-th ghc-compact ghc-experimental "
        "ghc-heap ghc-internal ghc-platform ghc-prim ghci haskeline hpc mtl os-string parsec "
        "pretty process semaphore-compat stm template-haskell terminfo text time transformers "
        "unix xhtml";
    return unit_is_among(unit, with_ghc);
}

/* GHC's own build may have left "inplace" in the names of its packages. */
bool haskell_unit_is_own(struct str unit)
{
    return str_is(unit, "main") ||
           (str_has(unit, "-inplace") && !haskell_unit_comes_with_ghc(unit));
}

bool haskell_unit_is_generic(struct str unit)
{
    return unit_is_among(unit, "array async base bytestring containers ghc-bignum ghc-internal "
                               "ghc-prim hashtables integer-gmp integer-wired-in primitive "
                               "psqueues stm strict text transformers unordered-containers vector");
}

bool haskell_name_is_printable(struct str name)
{
    for (size_t i = 0; i < name.length; i++) {
        if ((unsigned char)name.at[i] < ' ' || name.at[i] == '\x7F')
            return false;
    }
    return name.length > 0;
}
