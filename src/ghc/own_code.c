#include "ghc/own_code.h"

#include <stdio.h>

#include "ghc/haskell_name.h"

enum { MOST_SYMBOLS = 1 << 17, MOST_OTHER_SYMBOLS = 1 << 10 };

/* A program lies below its libraries. NULL if no file has code. */
static const struct mapping *program_code(const struct maps *maps)
{
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->items[i].executable && maps->items[i].inode != 0)
            return &maps->items[i];
    }
    return NULL;
}

/* The unit that holds Main is linked before any other. */
static void seek_main(struct own_code *own)
{
    const struct target *target = own->target;
    const struct mapping *code = target->ops->find_symbol ? program_code(own->maps) : NULL;
    struct haskell_symbol first = {0};
    struct haskell_symbol parsed;
    struct symbol symbol;
    for (int i = 0; code && i < (first.unit[0] ? MOST_SYMBOLS : MOST_OTHER_SYMBOLS) &&
                    target->ops->find_symbol(target->context, code, code->start, i, &symbol);
         i++) {
        if (!haskell_symbol_parse(&parsed, str_of(symbol.name)))
            continue;
        first = first.unit[0] ? first : parsed;
        if (strcmp(parsed.unit, "main") == 0 || strcmp(parsed.unit, first.unit) != 0)
            return;
        if (strcmp(parsed.module, "Main") == 0) {
            const struct str package = haskell_unit_package(str_of(parsed.unit));
            snprintf(own->main_package, sizeof own->main_package, "%.*s", STR_ARG(package));
            return;
        }
    }
}

bool own_code_has(struct own_code *own, struct str unit, struct str module)
{
    if (str_is(module, "Main") || haskell_unit_is_own(unit))
        return true;
    if (unit.length == 0)
        return own->source && declarations_has_module(own->source, module);
    if (haskell_unit_comes_with_ghc(unit))
        return false;
    if (!own->has_sought_main)
        seek_main(own);
    own->has_sought_main = true;
    const struct str package = haskell_unit_package(unit);
    return str_is(package, own->main_package) ||
           (own->source && declarations_has_package(own->source, package));
}
