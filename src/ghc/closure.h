/* The layout of heap objects (rts/storage/ClosureTypes.h, InfoTables.h and Closures.h). */
#ifndef HEAPTOP_GHC_CLOSURE_H
#define HEAPTOP_GHC_CLOSURE_H

#include "ghc/runtime.h"

enum closure_type {
    CONSTR = 1,
    CONSTR_1_0,
    CONSTR_0_1,
    CONSTR_2_0,
    CONSTR_1_1,
    CONSTR_0_2,
    CONSTR_NOCAF,
    FUN,
    FUN_1_0,
    FUN_0_1,
    FUN_2_0,
    FUN_1_1,
    FUN_0_2,
    FUN_STATIC,
    THUNK,
    THUNK_1_0,
    THUNK_0_1,
    THUNK_2_0,
    THUNK_1_1,
    THUNK_0_2,
    THUNK_STATIC,
    THUNK_SELECTOR,
    BCO,
    AP,
    PAP,
    AP_STACK,
    IND,
    IND_STATIC,
    RET_BCO,
    RET_SMALL,
    RET_BIG,
    RET_FUN,
    UPDATE_FRAME,
    CATCH_FRAME,
    UNDERFLOW_FRAME,
    STOP_FRAME,
    BLOCKING_QUEUE,
    BLACKHOLE,
    MVAR_CLEAN,
    MVAR_DIRTY,
    TVAR,
    ARR_WORDS,
    MUT_ARR_PTRS_CLEAN,
    MUT_ARR_PTRS_DIRTY,
    MUT_ARR_PTRS_FROZEN_DIRTY,
    MUT_ARR_PTRS_FROZEN_CLEAN,
    MUT_VAR_CLEAN,
    MUT_VAR_DIRTY,
    WEAK,
    PRIM,
    MUT_PRIM,
    TSO,
    STACK,
    TREC_CHUNK,
    ATOMICALLY_FRAME,
    CATCH_RETRY_FRAME,
    CATCH_STM_FRAME,
    WHITEHOLE,
    SMALL_MUT_ARR_PTRS_CLEAN,
    SMALL_MUT_ARR_PTRS_DIRTY,
    SMALL_MUT_ARR_PTRS_FROZEN_DIRTY,
    SMALL_MUT_ARR_PTRS_FROZEN_CLEAN,
    COMPACT_NFDATA,
    CONTINUATION,
    ANN_FRAME,
    CLOSURE_TYPES,
};

enum {
    /* Enough of an object to measure it, and to see its first pointers. */
    PREFIX_WORDS = 10,

    /* How far before an info pointer there is a 32-bit offset from it to a text. */
    TYPE_TEXT_FIELD = 32, /* only if profiled */
    CONSTRUCTOR_FIELD = 24,
    PROFILED_CONSTRUCTOR_FIELD = 40,

    /* On Arm, up to GHC 9.2, a table's `srt` is only this flag, and the offset is a field before
       it. */
    HAS_SRT_FIELD = 1,
};

/* An object's first word, its info pointer, points just past this. */
struct info_table {
    uint32_t pointers;
    uint32_t non_pointers;
    uint32_t type;
    int32_t srt; /* of code: 0, or the distance from the info pointer to the statics that it uses */
};

/* An object's size, and the words of it that may point to objects that it keeps alive. */
struct layout {
    uint64_t words;
    uint64_t first_pointer;
    uint64_t pointers;
};

/* What an info table says of all its objects. */
struct shape {
    enum closure_type type;
    uint32_t header_words;
    struct layout least;
    bool varies;      /* each object gives its own size */
    bool leaves_slop; /* it may have been larger, and be followed by words of no meaning */
    bool is_static;   /* it is never in the heap */
};

/* False if it is not the table of a closure. */
bool shape_from_table(struct shape *shape, struct info_table table, const struct runtime *runtime);
/* Reads no more than the least size. The pointers lie within the size, which may be absurd. */
struct layout shape_measure(const struct shape *shape, const uint64_t *object, uint64_t address);
/* The name of a type's band under -hT. */
const char *closure_type_name(enum closure_type type);

static inline bool is_constructor(enum closure_type type)
{
    return type >= CONSTR && type <= CONSTR_NOCAF;
}

static inline bool is_function(enum closure_type type)
{
    return type >= FUN && type <= FUN_STATIC;
}

static inline bool is_thunk(enum closure_type type)
{
    return type >= THUNK && type <= THUNK_SELECTOR;
}

static inline bool is_frame(enum closure_type type)
{
    return (type >= RET_BCO && type <= STOP_FRAME) ||
           (type >= ATOMICALLY_FRAME && type <= CATCH_STM_FRAME) || type == ANN_FRAME;
}

static inline bool is_array(enum closure_type type)
{
    return type >= MUT_ARR_PTRS_CLEAN && type <= MUT_ARR_PTRS_FROZEN_CLEAN;
}

static inline bool is_small_array(enum closure_type type)
{
    return type >= SMALL_MUT_ARR_PTRS_CLEAN && type <= SMALL_MUT_ARR_PTRS_FROZEN_CLEAN;
}

static inline bool is_indirection(enum closure_type type)
{
    return type == IND || type == IND_STATIC || type == BLACKHOLE;
}

static inline bool is_variable(enum closure_type type)
{
    return type == MUT_VAR_CLEAN || type == MUT_VAR_DIRTY || type == MVAR_CLEAN ||
           type == MVAR_DIRTY || type == TVAR;
}

static inline uint64_t untagged(uint64_t pointer)
{
    return pointer & ~UINT64_C(7);
}

#endif
