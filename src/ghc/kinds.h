/* A kind is the objects of one info table: what is known of them, and their count so far. */
#ifndef HEAPTOP_GHC_KINDS_H
#define HEAPTOP_GHC_KINDS_H

#include "ghc/closure.h"
#include "ghc/origin.h"
#include "ghc/runtime.h"

enum { MAX_KINDS = 1 << 16 };

/* What one census has found of a kind. */
struct tally {
    uint64_t objects;
    uint64_t words;
};

/* For objects that are named after a function that they hold. */
struct naming {
    uint8_t function_fields; /* a bit for each of the first pointers that can be a function */
    uint8_t probes_left;     /* objects still to be examined for such pointers */
    struct kind *last;       /* what the last object was counted as */
};

/* The records in which the threaded runtime's managers keep what threads are waiting for. */
enum awaited { AWAITS_NOTHING, AWAITS_TIMER, AWAITS_FILE };

struct kind {
    struct tally tally;
    struct naming naming;
    uint32_t number; /* its place among the kinds */
    struct info_table table;
    struct shape shape;
    const char *type_name; /* as -hT has it */
    uint64_t code;         /* the address that the origin describes */
    struct origin origin;
    enum awaited request;
    /*
     * With -fdistinct-constructor-tables a library's container is made of dozens of tables. Each
     * such kind points to the first of its name, so that a snapshot can take them as one.
     */
    struct kind *first_alike;
};

struct kind_slot {
    uint64_t info;
    struct kind *kind; /* NULL if `info` is not an info pointer */
};

struct kinds {
    const struct target *target;
    const struct runtime *runtime;
    const struct maps *maps;

    struct origins origins;
    struct names keys;
    struct kind **items; /* by the id of their key; a kind never moves */
    size_t count;
    size_t capacity;
    struct names texts;
    struct number_map constructors; /* numbers from 1, by the address of their name in `texts` */
    struct kind_slot cache[4096];
};

/* It must not move afterwards. The source may be NULL. */
void kinds_init(struct kinds *kinds, const struct target *target, const struct runtime *runtime,
                const struct maps *maps, struct declarations *source);
/* NULL if the word is not an info pointer. */
struct kind *kinds_find(struct kinds *kinds, uint64_t word);
/*
 * A kind with no info table: the objects of a type that are named after `function`, or, if that is
 * NULL, whole blocks that count as the type. NULL if there are too many kinds.
 */
struct kind *kinds_derive(struct kinds *kinds, enum closure_type type, const struct kind *function);
/* Replaces the buffer with the name of the kind's band: "THUNK_2_0 (Svc.Metrics.recordHit)". */
void kind_write_name(const struct kind *kind, struct buffer *name);
/*
 * A ByteString or a Text is a slice of a byte array, and its last word is its length. This gives
 * the bytes in one unit of that length, or 0 for any other kind.
 */
unsigned kind_slice_unit(const struct kind *kind);
/* Adds the source line to the origin of a thunk or a function, if it can be found. */
void kinds_add_line(struct kinds *kinds, struct kind *kind);
/* Then no further info pointer is recognised. */
bool kinds_are_full(const struct kinds *kinds);
void kinds_clear_tallies(struct kinds *kinds);
/* Leaves it empty and ready for use. */
void kinds_clear(struct kinds *kinds);

#endif
