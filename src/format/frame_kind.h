/* What sort of thing a compiler's frame is named after, as its class tells. */
#ifndef HEAPTOP_FORMAT_FRAME_KIND_H
#define HEAPTOP_FORMAT_FRAME_KIND_H

#include "base/names.h"

/* The classes that heaptop gives, or shares with Coq. */
#define FILE_CLASS "file"
#define COMMAND_CLASS "command"
#define DECLARATION_CLASS "declaration"
#define LEMMA_CLASS "lemma"

enum frame_kind {
    FRAME_OTHER,
    FRAME_FILE,
    FRAME_COMMAND,     /* Coq's */
    FRAME_DECLARATION, /* Lean's */
    FRAME_LEMMA,       /* Coq's, with its proof */
    /* clang's */
    FRAME_HEADER,
    FRAME_PARSED, /* a class, template or function whose text is parsed */
    FRAME_TEMPLATE,
    FRAME_FUNCTION, /* for which code is made or optimised */
    FRAME_PASS,
    FRAME_KINDS
};

extern const char *const frame_kind_names[FRAME_KINDS];

/* Whether a budget's word means the kind. */
bool frame_kind_is_called(enum frame_kind kind, const char *word);
enum frame_kind frame_kind_of_class(struct str class);
/* FRAME_OTHER for a frame that has no class, or is only called by it. */
enum frame_kind frame_kind_of(const struct names *names, name_id name, name_id class);

#endif
