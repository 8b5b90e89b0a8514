/* heaptrack's numbered strings, instructions and traces, as a run's stacks and call sites. */
#ifndef HEAPTOP_FORMAT_MEMORY_HEAPTRACK_STACKS_H
#define HEAPTOP_FORMAT_MEMORY_HEAPTRACK_STACKS_H

#include "format/parser.h"

/*
 * Each table is numbered from 1 by position, and 0 stands for what is unknown. A zeroed struct is
 * empty. The caller checks numbers against the counts.
 */
struct heaptrack_stacks {
    struct names texts;
    name_id *strings;
    size_t string_count;
    size_t string_capacity;

    struct heaptrack_frame *frames; /* of each instruction in turn, the innermost first */
    size_t frame_count;
    size_t frame_capacity;
    size_t *instruction_ends; /* in the frames */
    size_t instruction_count;
    size_t instruction_capacity;

    struct heaptrack_trace *traces;
    size_t trace_count;
    size_t trace_capacity;
};

/* All but the line are numbers of strings. */
struct heaptrack_symbol {
    size_t module;
    size_t function;
    size_t file;
    uint32_t line;
};

void heaptrack_add_string(struct heaptrack_stacks *stacks, struct str text);
/* An instruction is the frames since the one before: one, and those that it was inlined into. */
void heaptrack_add_frame(struct heaptrack_stacks *stacks, struct heaptrack_symbol symbol);
void heaptrack_end_instruction(struct heaptrack_stacks *stacks);
void heaptrack_add_trace(struct heaptrack_stacks *stacks, struct parser *parser, size_t instruction,
                         size_t parent);
/* The key for what a trace allocates; its band is the call site. NO_STACK if the parser failed. */
stack_id heaptrack_key(struct heaptrack_stacks *stacks, struct parser *parser, size_t number);
void heaptrack_stacks_free(struct heaptrack_stacks *stacks);

#endif
