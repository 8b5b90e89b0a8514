/* The types that a Haskell programmer knows, for the constructors and objects that make them up. */
#ifndef HEAPTOP_GHC_FAMILIAR_NAMES_H
#define HEAPTOP_GHC_FAMILIAR_NAMES_H
#include "base/str.h"

enum type_role {
    TYPE_OTHER,
    TYPE_VARIABLE,
    TYPE_TABLE, /* it has entries, which stay until they are deleted */
    TYPE_LIST,
    TYPE_QUEUE,
    TYPE_ARRAY,
    TYPE_SLICE, /* of a byte array */
    TYPE_BYTES,
};

struct familiar_type {
    const char *name; /* "Map" */
    enum type_role role;
    bool is_entry; /* there is one such object for each entry */
};

/* For the name of a step, such as "Data.Map.Internal.Bin" or "TVAR". NULL if it is not known. */
const struct familiar_type *familiar_type(struct str name);
/* Whether an object of one type is only a part of the one before it. Either may be NULL. */
bool familiar_is_inside(const struct familiar_type *type, const struct familiar_type *outer);

#endif
