#include "format/demangle.h"

#ifdef HAVE_LIBIBERTY

#include <setjmp.h>

/* Or libiberty.h declares it again. */
#define HAVE_DECL_BASENAME 1
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* A symbol refers back to its own parts, so a short one can stand for gigabytes. */
enum { LONGEST_NAME = 16 * 1024 };

struct demangling {
    struct buffer *name;
    jmp_buf escape;
};

typedef int demangler(const char *symbol, int options, demangle_callbackref take, void *context);

/* These demanglers can be left by a jump: they allocate only while they pass on a Unicode word. */
static void take_piece(const char *piece, size_t length, void *context)
{
    struct demangling *demangling = context;
    buffer_add(demangling->name, (struct str){piece, length});
    bool is_ascii = true;
    for (size_t i = 0; demangling->name->length > LONGEST_NAME && i < length; i++)
        is_ascii = is_ascii && (unsigned char)piece[i] < 0x80;
    if (demangling->name->length > LONGEST_NAME && is_ascii) {
        buffer_add(demangling->name, STR("..."));
        longjmp(demangling->escape, 1);
    }
}

static bool demangle_with(demangler *run, const char *symbol, struct buffer *name)
{
    const size_t start = name->length;
    struct demangling demangling = {.name = name};
    if (setjmp(demangling.escape) != 0)
        return true;
    if (run(symbol, DMGL_NO_OPTS, take_piece, &demangling))
        return true;
    buffer_truncate(name, start);
    return false;
}

bool demangle(const char *symbol, struct buffer *name)
{
    return demangle_with(cplus_demangle_v3_callback, symbol, name);
}

bool demangle_rust(const char *symbol, struct buffer *name)
{
    return demangle_with(rust_demangle_callback, symbol, name);
}

#else

bool demangle(const char *symbol, struct buffer *name)
{
    (void)symbol;
    (void)name;
    return false;
}

bool demangle_rust(const char *symbol, struct buffer *name)
{
    return demangle(symbol, name);
}

#endif
