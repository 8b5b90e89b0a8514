/* The names that GHC gives to symbols and constructors. */
#ifndef HEAPTOP_GHC_HASKELL_NAME_H
#define HEAPTOP_GHC_HASKELL_NAME_H

#include "target/target.h"

/* The symbol of some Haskell code, with its z-encoding undone. */
struct haskell_symbol {
    char unit[MAX_SYMBOL_BYTES]; /* "main" for a program's own modules */
    char module[MAX_SYMBOL_BYTES];
    char name[MAX_SYMBOL_BYTES]; /* without the marks of a worker or a specialisation */
    bool is_constructor;
};

/* "base_GHCziBase_map_info". False for the runtime's symbols, and for C's. */
bool haskell_symbol_parse(struct haskell_symbol *symbol, struct str text);
/* Whether the compiler made a function's name up, as it does "lvl12". */
bool haskell_name_is_made_up(struct str name);
/* Whether it is one of the runtime's thunks that apply a function or select a field. */
bool haskell_symbol_is_generic(struct str text);

/* "Data.Map" and "containers-0.6" of "containers-0.6:Data.Map.Bin". Empty if there is none. */
struct str haskell_constructor_module(struct str name, struct str *unit);
/* "warp" of "warp-3.3.21-511UoYUY". */
struct str haskell_unit_package(struct str unit);
bool haskell_unit_comes_with_ghc(struct str unit);
/* Whether a unit is part of the project that was built, as far as its name shows. */
bool haskell_unit_is_own(struct str unit);
/* Whether it is a package of containers and the like, whose types say nothing of their use. */
bool haskell_unit_is_generic(struct str unit);
/* Not empty, and without control characters. */
bool haskell_name_is_printable(struct str name);

#endif
