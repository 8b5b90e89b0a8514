/* Puts a heap's code and objects into words, as steps of owner paths that have no parent yet. */
#ifndef HEAPTOP_GHC_SNAPSHOT_NAMING_H
#define HEAPTOP_GHC_SNAPSHOT_NAMING_H
#include "ghc/snapshot/capture.h"
#include "ghc/source/declarations.h"
#include "graph/owner_paths.h"

/* Set the first three members and zero the rest. */
struct namer {
    struct ghc_heap *heap;
    struct declarations *declarations;
    struct owner_paths *paths;

    struct path_step *frames; /* by number; the kind is STEP_FRAME once it has been named */
    size_t frame_capacity;
    unsigned lines_sought;
    struct buffer text;
};

/* Its name is NO_TEXT if the code has no symbols, or is the runtime's. */
struct path_step name_frame(struct namer *namer, uint32_t frame);
/* For code without symbols: "code at 0x4a3f10", with its position in its file. */
struct path_step name_address(struct namer *namer, enum step_kind kind, uint64_t address);
struct path_step name_top_level(struct namer *namer, const struct captured_caf *caf);
struct path_step name_object(struct namer *namer, struct kind *kind, bool wants_line);
/* Fills in by which of a constructor's pointers the step is reached, unless it is a container's. */
void name_field(struct namer *namer, const struct kind *record, uint32_t field,
                struct path_step *step);
void namer_free(struct namer *namer);

#endif
