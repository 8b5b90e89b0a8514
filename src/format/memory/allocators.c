#include "format/memory/allocators.h"

#include "base/alloc.h"

/* What these libraries allocate, as in fopen or strdup, is their caller's to release. */
static const char *const runtimes[] = {
    "libc.so",   "libc-2.",  "libstdc++.", "libc++.",       "libc++abi.",
    "libgcc_s.", "ld-linux", "ld-2.",      "libpthread.so", "libheaptrack_",
};

/* Inlined code has the program for its module, and often a name without its namespace. */
static const char *const directories[] = {"/include/c++/",     "library/alloc/src/",
                                          "library/core/src/", "library/std/src/",
                                          "/rust/deps/",       "/hashbrown-"};

/* Of Rust's library, Massif may give only the last part of both an inlined name and its file. */
static const char *const rust_files[] = {
    "alloc.rs", "boxed.rs",  "mod.rs",  "raw_vec.rs", "raw.rs",  "rc.rs",  "slice.rs",
    "str.rs",   "string.rs", "sync.rs", "unix.rs",    "node.rs", "map.rs",
};

static const char *const prefixes[] = {
    "std::",          "__gnu_cxx::",    "operator new",  "alloc::",       "core::ops::",
    "core::iter::",   "core::fmt::",    "core::clone::", "core::alloc::", "core::convert::",
    "core::option::", "core::result::", "core::panic::", "__rustc::",     "__rg_",
    "__rust_",        "__rdl_",         "hashbrown::",   "CRYPTO_zalloc",
};

static const char *const names[] = {
    "malloc",         "calloc",         "realloc",        "reallocarray",    "aligned_alloc",
    "posix_memalign", "strdup",         "strndup",        "xmalloc",         "xcalloc",
    "xrealloc",       "xreallocarray",  "xzalloc",        "xmemdup",         "xstrdup",
    "xstrndup",       "g_malloc",       "g_malloc0",      "g_malloc_n",      "g_malloc0_n",
    "g_realloc",      "g_realloc_n",    "g_strdup",       "g_strndup",       "g_slice_alloc",
    "getdelim",       "getline",        "asprintf",       "vasprintf",       "CRYPTO_malloc",
    "CRYPTO_realloc", "stgMallocBytes", "stgCallocBytes", "stgReallocBytes",
};

/* Of Rust's "<Type as Trait>::method", the type; or the trait, if the type belongs to no crate. */
static struct str without_trait(struct str name)
{
    if (!str_take(&name, "<"))
        return name;
    const char *as = str_find(name, STR(" as "));
    if (as && !str_has(str_between(name.at, as), "::"))
        return str_between(as + strlen(" as "), str_end(name));
    while (str_take(&name, "&") || str_take(&name, "mut ") || str_take(&name, "dyn "))
        continue;
    return name;
}

/* Without its parameters, and without the return type that a template's name starts with. */
static struct str bare_name(struct str function)
{
    size_t start = 0;
    size_t depth = 0;
    size_t end = 0;
    for (; end < function.length && (depth > 0 || function.at[end] != '('); end++) {
        const char c = function.at[end];
        if (depth == 0 && str_starts(str_from(function, end), "operator"))
            return str_from(function, start);
        if (c == '<')
            depth++;
        else if (c == '>' && depth > 0)
            depth--;
        else if (c == ' ' && depth == 0)
            start = end + 1;
    }
    return str_from(str_head(function, end), start);
}

static bool matches_any(struct str text, bool (*matches)(struct str text, const char *word),
                        const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (matches(text, words[i]))
            return true;
    }
    return false;
}

bool is_allocator_frame(struct str module, struct str function, struct str file)
{
    const struct str name = without_trait(bare_name(function));
    struct str start = name;
    if (!str_has(str_cut(&start, '<'), "::") &&
        matches_any(file, str_is, rust_files, COUNT_OF(rust_files)))
        return true;
    return matches_any(module, str_starts, runtimes, COUNT_OF(runtimes)) ||
           matches_any(file, str_has, directories, COUNT_OF(directories)) ||
           matches_any(name, str_starts, prefixes, COUNT_OF(prefixes)) ||
           matches_any(name, str_is, names, COUNT_OF(names));
}
