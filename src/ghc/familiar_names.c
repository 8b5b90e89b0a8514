#include "ghc/familiar_names.h"

#include "graph/owner_paths.h"

/* A name fits if it has `module` in it, and its last part is `constructor` or that is NULL. */
static const struct {
    const char *module;
    const char *constructor;
    struct familiar_type type;
} known[] = {
    {"", "TVAR", {"TVar", TYPE_VARIABLE}},
    {"", "MVAR", {"MVar", TYPE_VARIABLE}},
    {"", "MUT_VAR", {"IORef", TYPE_VARIABLE}},
    {"GHC.", "TVar", {"TVar", TYPE_VARIABLE}},
    {"GHC.", "MVar", {"MVar", TYPE_VARIABLE}},
    {"GHC.", "STRef", {"IORef", TYPE_VARIABLE}},
    {"", "ARR_WORDS", {"bytes", TYPE_BYTES}},
    {".ForeignPtr.", NULL, {"bytes", TYPE_BYTES}},
    {"", "STACK", {"stack"}},
    {"", "TSO", {"thread record"}},
    {"", "COMPACT_NFDATA", {"compact region"}},
    {"MUT_ARR_PTRS", NULL, {"array", TYPE_ARRAY}},
    {"GHC.", "Array", {"array", TYPE_ARRAY}},
    {"GHC.", "STArray", {"array", TYPE_ARRAY}},
    {"Data.Vector.", NULL, {"Vector", TYPE_ARRAY}},
    {"GHC.", ":", {"list", TYPE_LIST, true}},
    {"GHC.", "I#", {"Int"}},
    {"GHC.", "D#", {"Double"}},
    {"GHC.", "C#", {"Char"}},
    {"GHC.", "W#", {"Word"}},
    {"GHC.", "IS", {"Integer"}},
    {".Tuple.", NULL, {"tuple"}},
    {"Data.Map.Internal.", "Bin", {"Map", TYPE_TABLE, true}},
    {"Data.Set.Internal.", "Bin", {"Set", TYPE_TABLE, true}},
    {"Data.IntMap.Internal.", "Tip", {"IntMap", TYPE_TABLE, true}},
    {"Data.IntMap.Internal.", "Bin", {"IntMap", TYPE_TABLE}},
    {"Data.IntSet.Internal.", NULL, {"IntSet", TYPE_TABLE}},
    {"Data.HashMap.", "Leaf", {"HashMap", TYPE_TABLE, true}},
    {"Data.HashMap.", NULL, {"HashMap", TYPE_TABLE}},
    {"Data.Sequence.Internal.", NULL, {"Seq", TYPE_TABLE}},
    {"PSQ.", NULL, {"priority queue", TYPE_TABLE}},
    {"Control.Concurrent.Chan.", "ChItem", {"Chan", TYPE_QUEUE, true}},
    {"Control.Concurrent.Chan.", NULL, {"Chan", TYPE_QUEUE}},
    {".STM.TChan.", "TCons", {"TChan", TYPE_QUEUE, true}},
    {".STM.TChan.", NULL, {"TChan", TYPE_QUEUE}},
    {".STM.TQueue.", NULL, {"TQueue", TYPE_QUEUE}},
    {".STM.TBQueue.", NULL, {"TBQueue", TYPE_QUEUE}},
    {"Data.Text.Internal.", "Text", {"Text", TYPE_SLICE}},
    {"Data.ByteString.Internal.", "PS", {"ByteString", TYPE_SLICE}},
    {"Data.ByteString.Internal.", "BS", {"ByteString", TYPE_SLICE}},
    {"Data.ByteString.Short.", NULL, {"ShortByteString", TYPE_BYTES}},
};

const struct familiar_type *familiar_type(struct str name)
{
    const struct str constructor = unqualified_name(name);
    for (size_t i = 0; i < COUNT_OF(known) && !str_has(name, " "); i++) {
        if (str_has(name, known[i].module) &&
            (!known[i].constructor || str_is(constructor, known[i].constructor)))
            return &known[i].type;
    }
    return NULL;
}

bool familiar_is_inside(const struct familiar_type *type, const struct familiar_type *outer)
{
    if (!type || !outer)
        return false;
    switch (outer->role) {
    case TYPE_QUEUE:
        if (type->role == TYPE_VARIABLE || type->role == TYPE_LIST)
            return true;
        break;
    case TYPE_TABLE:
    case TYPE_ARRAY:
        if (type->role == TYPE_ARRAY &&
            (outer->role == TYPE_ARRAY || strcmp(outer->name, "HashMap") == 0))
            return true;
        break;
    case TYPE_SLICE:
    case TYPE_BYTES:
        return type->role == TYPE_BYTES;
    default:
        break;
    }
    return strcmp(type->name, outer->name) == 0;
}
