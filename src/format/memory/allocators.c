#include "format/memory/allocators.h"

#include "base/alloc.h"

/* What these libraries allocate, as in fopen or strdup, is their caller's to release. */
static const char *const runtimes[] = {
    "libc.so",   "libc-2.",  "libstdc++.", "libc++.",       "libc++abi.",
    "libgcc_s.", "ld-linux", "ld-2.",      "libpthread.so", "libheaptrack_",
};

/* Inlined code has the program for its module, and often a name without its namespace. */
static const char *const directories[] = {"/include/c++/", "/library/alloc/", "/library/core/",
                                          "/library/std/"};

static const char *const prefixes[] = {
    "std::",       "__gnu_cxx::", "operator new", "alloc::",     "<alloc::",
    "core::ops::", "__rust_",     "__rdl_",       "hashbrown::", "CRYPTO_zalloc",
};

static const char *const names[] = {
    "malloc",         "calloc",         "realloc",        "reallocarray",   "aligned_alloc",
    "posix_memalign", "strdup",         "strndup",        "xmalloc",        "xcalloc",
    "xrealloc",       "xreallocarray",  "xzalloc",        "xmemdup",        "xstrdup",
    "xstrndup",       "g_malloc",       "g_malloc0",      "g_malloc_n",     "g_malloc0_n",
    "g_realloc",      "g_realloc_n",    "g_strdup",       "g_strndup",      "g_slice_alloc",
    "CRYPTO_malloc",  "CRYPTO_realloc", "stgMallocBytes", "stgCallocBytes", "stgReallocBytes",
};

/* Without its parameters, and without the return type that a template's name starts with. */
static struct str bare_name(struct str function)
{
    size_t start = 0;
    size_t depth = 0;
    size_t end = 0;
    for (; end < function.length && (depth > 0 || function.at[end] != '('); end++) {
        const char c = function.at[end];
        if (str_starts(str_from(function, end), "operator"))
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
    const struct str name = bare_name(function);
    return matches_any(module, str_starts, runtimes, COUNT_OF(runtimes)) ||
           matches_any(file, str_has, directories, COUNT_OF(directories)) ||
           matches_any(name, str_starts, prefixes, COUNT_OF(prefixes)) ||
           matches_any(name, str_is, names, COUNT_OF(names));
}
