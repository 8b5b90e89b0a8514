/* Finds the line and the lemma of each sentence that Coq has timed, in the source. */
#ifndef HEAPTOP_FORMAT_COMPILERS_COQ_SOURCE_H
#define HEAPTOP_FORMAT_COMPILERS_COQ_SOURCE_H
#include "format/parser.h"

/* A zeroed one has not yet looked for its source. */
struct coq_source {
    bool has_looked;
    bool is_usable; /* it was found, and every sentence so far is where Coq says */
    struct buffer text;
    struct buffer file; /* its base name */
    size_t *line_starts;
    size_t line_count;
    size_t line_capacity;
    name_id lemma_after; /* the one that is being proved, plus one */
    struct buffer label;
};

struct coq_sentence {
    size_t line;   /* zero if it is not known */
    name_id lemma; /* a frame such as "Lemma plus_comm (A.v:20)", or NO_NAME */
    bool starts_lemma;
};

/* `place` starts as "Chars 875 - 879". Sentences must come in the order of their running. */
struct coq_sentence coq_source_find(struct coq_source *source, struct parser *parser,
                                    struct str place);
/* The frame that stands above the sentence's, for one that has a lemma. */
struct detail_frame coq_lemma_frame(struct parser *parser, struct coq_sentence sentence);
void coq_source_free(struct coq_source *source);

#endif
