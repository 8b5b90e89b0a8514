/*
 * Names from a program's Haskell source. A field's name is given only if every way of compiling
 * the declaration that fits the info table puts that field at that pointer.
 */
#ifndef HEAPTOP_GHC_SOURCE_DECLARATIONS_H
#define HEAPTOP_GHC_SOURCE_DECLARATIONS_H
#include <stdint.h>

#include "base/str.h"

/* What an info table says of a constructor. */
struct constructor_layout {
    struct str module; /* "Shop.State" */
    struct str name;   /* "App" */
    uint32_t pointers;
    uint32_t non_pointers; /* words */
};

/* Texts live as long as the declarations. */
struct declared_field {
    const char *name; /* NULL if it is not certain, or the field has none */
    /* Relative to the directory. NULL if no declaration was found, or several, even with a name. */
    const char *file;
    uint32_t line; /* of the field if it is certain, else of the constructor */
};

/* Reads nothing yet. */
struct declarations *declarations_new(const char *directory);
void declarations_free(struct declarations *declarations);

/* `pointer` counts the object's pointers from 0. Answers are cached. */
struct declared_field declarations_field(struct declarations *declarations,
                                         struct constructor_layout layout, uint32_t pointer);
/* The top-level binding whose text covers that line of that file (as DWARF names it), or NULL. */
const char *declarations_binding_at(struct declarations *declarations, struct str file,
                                    uint32_t line);
/* Whether a .cabal file or a package.yaml under the directory defines it. */
bool declarations_has_package(struct declarations *declarations, struct str name);
bool declarations_has_module(struct declarations *declarations, struct str name);

#endif
