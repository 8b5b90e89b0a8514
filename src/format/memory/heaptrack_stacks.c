#include "format/memory/heaptrack_stacks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "format/memory/allocators.h"
#include "format/rust_name.h"
#include "ghc/haskell_name.h"

#define UNKNOWN_FRAME "???"

struct heaptrack_frame {
    name_id label; /* these three are in the texts */
    name_id function;
    name_id file;
    uint32_t line;
    bool is_allocator;
};

struct heaptrack_trace {
    size_t site;    /* a frame's index */
    stack_id stack; /* from the outermost caller, so that traces share what they have in common */
    stack_id key;   /* NO_STACK until it allocates */
    uint32_t depth;
    uint32_t step; /* its frames down to the site, without those of allocators */
};

static struct str string_at(const struct heaptrack_stacks *stacks, size_t number)
{
    return number > 0 ? names_text(&stacks->texts, stacks->strings[number - 1]) : STR("");
}

static struct str base_name(struct str path)
{
    const char *slash = str_find_last(path, '/');
    return slash ? str_between(slash + 1, str_end(path)) : path;
}

void heaptrack_add_string(struct heaptrack_stacks *stacks, struct str text)
{
    RESERVE(stacks->strings, stacks->string_capacity, stacks->string_count + 1);
    stacks->strings[stacks->string_count++] = names_intern(&stacks->texts, text);
}

static void add_function(struct buffer *label, struct str function)
{
    struct haskell_symbol symbol;
    if (haskell_symbol_parse(&symbol, function))
        buffer_printf(label, "%s.%s", symbol.module, symbol.name);
    else if (!rust_name(function, label))
        buffer_set(label, function);
}

/* Frames are named as Massif names them. No address is in a name, since it differs between runs. */
void heaptrack_add_frame(struct heaptrack_stacks *stacks, struct heaptrack_symbol symbol)
{
    const struct str module = base_name(string_at(stacks, symbol.module));
    const struct str function = string_at(stacks, symbol.function);
    struct str file = symbol.line > 0 ? string_at(stacks, symbol.file) : STR("");
    str_take(&file, "./");

    struct buffer label = {0};
    add_function(&label, function);
    struct heaptrack_frame frame = {
        .function = names_intern(&stacks->texts, buffer_str(&label)),
        .file = names_intern(&stacks->texts, file),
        .line = file.length > 0 ? symbol.line : 0,
        .is_allocator = is_allocator_frame(module, buffer_str(&label), file),
    };
    if (function.length == 0)
        buffer_add(&label, STR(UNKNOWN_FRAME));
    if (file.length > 0)
        buffer_printf(&label, " (%.*s:%" PRIu32 ")", STR_ARG(base_name(file)), symbol.line);
    else if (module.length > 0)
        buffer_printf(&label, " (in %.*s)", STR_ARG(module));
    frame.label = names_intern(&stacks->texts, buffer_str(&label));
    buffer_free(&label);

    RESERVE(stacks->frames, stacks->frame_capacity, stacks->frame_count + 1);
    stacks->frames[stacks->frame_count++] = frame;
}

static size_t end_of_instruction(const struct heaptrack_stacks *stacks, size_t number)
{
    return number > 0 ? stacks->instruction_ends[number - 1] : 0;
}

void heaptrack_end_instruction(struct heaptrack_stacks *stacks)
{
    if (stacks->frame_count == end_of_instruction(stacks, stacks->instruction_count))
        heaptrack_add_frame(stacks, (struct heaptrack_symbol){0});
    RESERVE(stacks->instruction_ends, stacks->instruction_capacity, stacks->instruction_count + 1);
    stacks->instruction_ends[stacks->instruction_count++] = stacks->frame_count;
}

/* Packages are the program's to call, and not to change. */
static bool is_own(const struct heaptrack_stacks *stacks, const struct heaptrack_frame *frame)
{
    const struct str file = names_text(&stacks->texts, frame->file);
    return frame->line > 0 && !frame->is_allocator && !str_starts(file, "/usr/include/") &&
           !str_starts(file, "/rustc/") && !str_starts(file, "library/test/") &&
           !str_has(file, "/.cargo/");
}

/* A recursion is one step. The program's entry is none, since every path has it. */
static uint32_t add_step(const struct heaptrack_stacks *stacks, struct owner_paths *paths,
                         uint32_t parent, const struct heaptrack_frame *frame)
{
    const struct str function = names_text(&stacks->texts, frame->function);
    const name_id name = owner_paths_name(
        paths, function.length > 0 ? function : names_text(&stacks->texts, frame->label));
    if (paths->steps[parent].name == name ||
        str_is(owner_paths_text(paths, paths->steps[parent].name), "_start"))
        parent = paths->steps[parent].parent;
    const struct path_step step = {
        .parent = parent,
        .kind = STEP_FRAME,
        .flags = is_own(stacks, frame) ? STEP_IS_OWN : 0,
        .name = name,
        .place = {owner_paths_name(paths, names_text(&stacks->texts, frame->file)), frame->line},
        .field = NO_FIELD,
    };
    return owner_paths_add(paths, step);
}

/* Where every frame is an allocator's, as while libraries start, the innermost is the site. */
static void enter_frame(const struct heaptrack_stacks *stacks, struct parser *parser,
                        struct heaptrack_trace *trace, size_t index)
{
    const struct heaptrack_frame *frame = &stacks->frames[index];
    const bool has_site = trace->depth > 0 && !stacks->frames[trace->site].is_allocator;
    if (!has_site || !frame->is_allocator) {
        trace->site = index;
        if (!stacks_full(parser->stacks))
            trace->step = add_step(stacks, parser->paths, has_site ? trace->step : TOP_STEP, frame);
    }
    if (++trace->depth > MAX_DEPTH)
        parser_fail_depth(parser);
    trace->stack =
        parser_stack(parser, trace->stack, names_text(&stacks->texts, frame->label), NO_NAME);
}

void heaptrack_add_trace(struct heaptrack_stacks *stacks, struct parser *parser, size_t instruction,
                         size_t parent)
{
    struct heaptrack_trace trace = {.stack = NO_STACK};
    if (parent > 0)
        trace = stacks->traces[parent - 1];
    trace.key = NO_STACK;
    const size_t innermost = instruction > 0 ? end_of_instruction(stacks, instruction - 1) : 0;
    for (size_t i = end_of_instruction(stacks, instruction); i > innermost; i--)
        enter_frame(stacks, parser, &trace, i - 1);
    RESERVE(stacks->traces, stacks->trace_capacity, stacks->trace_count + 1);
    stacks->traces[stacks->trace_count++] = trace;
}

static stack_id key_without_callers(struct parser *parser, struct str label)
{
    const name_id band = parser_band(parser, label);
    return band != NO_NAME ? parser_stack(parser, NO_STACK, label, band) : NO_STACK;
}

static stack_id make_key(const struct heaptrack_stacks *stacks, struct parser *parser,
                         const struct heaptrack_trace *trace)
{
    const struct heaptrack_frame *site = &stacks->frames[trace->site];
    const struct str label = names_text(&stacks->texts, site->label);
    const name_id band = parser_band(parser, label);
    if (band == NO_NAME)
        return NO_STACK;
    const struct band_facts facts = {
        .place = {.function = names_text(&stacks->texts, site->function),
                  .file = names_text(&stacks->texts, site->file),
                  .line = site->line,
                  .is_own = site->line > 0 && !site->is_allocator},
    };
    TELL(parser, describe_band, band, &facts);

    const struct stacks *known = parser->stacks;
    const stack_id caller = stacks_parent(known, trace->stack);
    const stack_id key = parser_stack(
        parser, caller, names_text(&known->frames, stacks_frame(known, trace->stack)), band);
    /* Past the limit of stacks, that is the caller's, which has no band. */
    if (key == caller)
        return key_without_callers(parser, label);
    stacks_set_step(parser->stacks, key, trace->step);
    return key;
}

stack_id heaptrack_key(struct heaptrack_stacks *stacks, struct parser *parser, size_t number)
{
    struct heaptrack_trace *trace = number > 0 ? &stacks->traces[number - 1] : NULL;
    if (!trace || trace->depth == 0)
        return key_without_callers(parser, STR(UNATTRIBUTED_BAND));
    if (trace->key == NO_STACK)
        trace->key = make_key(stacks, parser, trace);
    return trace->key;
}

void heaptrack_stacks_free(struct heaptrack_stacks *stacks)
{
    names_free(&stacks->texts);
    free(stacks->strings);
    free(stacks->frames);
    free(stacks->instruction_ends);
    free(stacks->traces);
    *stacks = (struct heaptrack_stacks){0};
}
