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

/* This form of the demangler allocates nothing, so it can be left by a jump. */
static void take_piece(const char *piece, size_t length, void *context)
{
    struct demangling *demangling = context;
    buffer_add(demangling->name, (struct str){piece, length});
    if (demangling->name->length > LONGEST_NAME) {
        buffer_add(demangling->name, STR("..."));
        longjmp(demangling->escape, 1);
    }
}

bool demangle(const char *symbol, struct buffer *name)
{
    struct demangling demangling = {.name = name};
    if (setjmp(demangling.escape) != 0)
        return true;
    return cplus_demangle_v3_callback(symbol, DMGL_NO_OPTS, take_piece, &demangling) != 0;
}

#else

bool demangle(const char *symbol, struct buffer *name)
{
    (void)symbol;
    (void)name;
    return false;
}

#endif
