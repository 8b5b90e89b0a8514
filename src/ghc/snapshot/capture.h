/*
 * A capture is a GHC heap turned into a graph, with what is needed to find the graph's roots. It
 * is the only part of a snapshot that a major collection can spoil. docs/snapshots.md has the
 * method.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_CAPTURE_H
#define HEAPTOP_GHC_SNAPSHOT_CAPTURE_H
#include "ghc/heap.h"
#include "graph/graph.h"

/* Where the objects of a settled block are in the graph. */
struct block_cells {
    uint32_t first;  /* the cell of its first word, or 0 */
    uint16_t words;  /* an object that starts within this many has been, or will be, translated */
    bool is_compact; /* `first` is then its whole region */
    bool has_slots;  /* it is of a segment, so any object that comes to be in it stays there */
};

/* What a type of the graph stands for. */
struct object_type {
    struct kind *kind;
    struct kind *named; /* as the census counts it; see applied.h */
};

/* A pointer whose target has no cells yet. Its own cell is UNREAD, or 0 if it is a guess. */
struct loose_end {
    uint64_t pointer;
    uint32_t cell;
};

enum revisit_kind {
    REVISIT_THREAD,
    REVISIT_VARIABLE, /* that has been written lately */
    REVISIT_OBJECT,
    REVISIT_WORD,
    REVISIT_EDGE, /* the address is where it leads: to an object that has settled only lately */
};

/* Something that stays where it is, but must be read again together with what it points to. */
struct revisit {
    uint64_t address;
    uint32_t cell; /* of a word or an edge; 0 for an edge that is in place already */
    enum revisit_kind kind;
};

struct captured_thread {
    uint64_t id;
    uint32_t node; /* 0 once it has finished */
    name_id label; /* in the capture's texts, or NO_NAME */
    uint16_t why_blocked;
    bool is_bound; /* to a thread of the system, as the main thread is */
};

/* Cells that lie in a pinned group. */
struct pinned_cells {
    uint64_t group;
    uint32_t words; /* that the group has given out */
    uint32_t first;
    uint32_t count;
};

/* A group as it was when it got its cells; see sweeps.h. */
struct sweepable {
    uint64_t address;
    uint16_t slot_count; /* 0 unless it is a segment */
    uint16_t snapshot;
    uint8_t size_code;
};

/* A top-level value that has been evaluated, and may be dead. */
struct captured_caf {
    uint64_t address;
    uint64_t first_info; /* from before it was evaluated */
    uint32_t cell;       /* an edge to its value */
    bool is_kept;        /* the runtime never collects it, as in GHCi */
    bool is_root;
};

enum { WEAK_KEY = 2, WEAK_VALUE, WEAK_FINALIZER }; /* cells of a weak pointer */
enum { BYTES_SLACK = 2 }; /* the cell of a byte array for its share of a pinned block */
enum { THREAD_STACK = 1, THREAD_BLOCKER = 3 }; /* cells of a thread */
/* For a pointer to a static object that keeps nothing alive. */
#define EMPTY_NOTE CELL_NOTE

struct note_slot {
    uint64_t pointer;
    uint32_t note;
};

struct capture {
    struct ghc_heap *heap;
    struct object_graph graph;
    enum heap_status status; /* the first failure ends all work */
    bool is_still;           /* the program has been paused */
    struct extent reserved;  /* for the heap */

    struct block_cells *blocks; /* from the heap's start */
    size_t block_capacity;
    struct object_type *types; /* by the graph's numbers */
    size_t type_capacity;
    struct number_map type_numbers;
    uint64_t *statics; /* the address of each note */
    size_t static_count;
    size_t static_capacity;
    struct number_map static_numbers;
    struct note_slot recent_notes[1024];
    struct number_map compact_regions; /* their nodes, by the address of their record */

    struct loose_end *loose_ends;
    size_t loose_count;
    size_t loose_capacity;
    uint64_t *scratch; /* for an object that is read by itself */
    size_t scratch_capacity;
    struct revisit *revisits;
    size_t revisit_count;
    size_t revisit_capacity;

    struct captured_thread *threads;
    size_t thread_count;
    size_t thread_capacity;
    struct number_map thread_numbers; /* from 1, by id */
    struct number_map capabilities;   /* a set of addresses */
    uint32_t *requests;               /* cells that have been those of a request; see kinds.h */
    size_t request_count;
    size_t request_capacity;
    uint32_t *weak_pointers;
    size_t weak_count;
    size_t weak_capacity;
    struct pinned_cells *pinned;
    size_t pinned_count;
    size_t pinned_capacity;
    struct sweepable *sweepables;
    size_t sweepable_count;
    size_t sweepable_capacity;
    struct captured_caf *cafs;
    size_t caf_count;
    size_t caf_capacity;
    struct number_map caf_numbers; /* from 1, by address */
    uint32_t stable_cells;         /* an edge for each entry of the table of stable pointers */
    uint32_t stable_count;

    uint64_t settled_words; /* that the old blocks have given out, to the living and the dead */
    uint64_t nursery_words; /* of the objects that were found there */
    struct names texts;
};

/* Appends to one of the capture's arrays, or fails the capture. */
#define CAPTURE_APPEND(capture, array, count, capacity, item)                                      \
    (PAGES_RESERVE(array, capacity, (count) + 1) ? (void)((array)[(count)++] = (item))             \
                                                 : capture_fail(capture, HEAP_NO_ROOM))

/* The heap must have a survey, and outlive the capture. */
struct capture *capture_new(struct ghc_heap *heap, const atomic_bool *is_abandoned);
void capture_free(struct capture *capture);
void capture_fail(struct capture *capture, enum heap_status status);

/* These two give 0 or NULL, and fail the capture, if there is no room. */
uint32_t capture_add_cells(struct capture *capture, uint64_t count);
struct block_cells *capture_block(struct capture *capture, uint64_t address);

/* Whether the heap goes on for that far. A size that was read is asked about before it is used. */
bool capture_has_bytes(const struct capture *capture, uint64_t address, uint64_t bytes);

void capture_revisit(struct capture *capture, struct revisit revisit);
/* Turns each loose end into a revisit of its word. `cell` is that of the word at `address`. */
void capture_revisit_words(struct capture *capture, uint64_t address, uint32_t cell);
void capture_add_weak(struct capture *capture, uint32_t cell);
/* Notes that the cells are of a group, if that is pinned or has one large object. */
void capture_add_pinned(struct capture *capture, const struct descriptor *group, uint32_t first,
                        uint32_t count);
/* Notes a group of a compact region. The whole region is one object, as it is for the collector. */
void capture_add_compact(struct capture *capture, const struct descriptor *group);
/* The graph's type for such objects. */
uint32_t capture_type(struct capture *capture, struct kind *kind, struct kind *named,
                      bool is_live_thread);
/* The cell for any address in a segment that has cells; otherwise 0. */
uint32_t capture_slot_cell(const struct capture *capture, uint64_t address);
/* The slow part of capture_edge. */
uint32_t capture_edge_elsewhere(struct capture *capture, uint64_t pointer, uint32_t cell);

static inline struct note_slot *capture_note_slot(struct capture *capture, uint64_t pointer)
{
    return &capture->recent_notes[pointer / WORD_BYTES % COUNT_OF(capture->recent_notes)];
}

/* The cell of an object that has been, or will be, translated with its block; otherwise 0. */
static inline uint32_t capture_settled_cell(const struct capture *capture, uint64_t address)
{
    const uint64_t offset = address - capture->reserved.start;
    if (offset / BLOCK_BYTES >= capture->block_capacity)
        return 0;
    const struct block_cells block = capture->blocks[offset / BLOCK_BYTES];
    const uint32_t word = (uint32_t)(offset % BLOCK_BYTES / WORD_BYTES);
    return word < block.words ? block.first + word : 0;
}

/*
 * What to put into `cell` for a pointer. It is an edge only if the target's block was settled
 * before the pointer was read: a young object's address may since have come to mean another.
 */
static inline uint32_t capture_edge(struct capture *capture, uint64_t pointer, uint32_t cell)
{
    const uint32_t settled = capture_settled_cell(capture, pointer);
    if (settled != 0)
        return settled;
    const struct note_slot *slot = capture_note_slot(capture, pointer);
    return slot->pointer == pointer ? slot->note : capture_edge_elsewhere(capture, pointer, cell);
}

#endif
