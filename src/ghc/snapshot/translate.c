#include "ghc/snapshot/translate.h"

enum {
    ARRAY_PIECE_WORDS = 1 << 14,
    /* A running thread has rewritten its stack from the top, and seldom further than this. */
    MAX_TORN_WORDS = 4096,
    THREAD_LABEL = THREAD_STACK + 6,
    MAX_LABEL_BYTES = 96,
};

bool object_measure(struct capture *capture, struct object *object, uint64_t address,
                    const uint64_t *words, uint64_t copied, uint64_t room)
{
    struct kind *kind = kinds_find(&capture->heap->kinds, words[0]);
    if (!kind || kind->shape.is_static || kind->shape.type == WHITEHOLE ||
        copied < MIN(kind->shape.least.words, PREFIX_WORDS))
        return false;
    *object =
        (struct object){address, kind, shape_measure(&kind->shape, words, address), words, copied};
    const uint64_t size = object->layout.words;
    return size <= MIN(room, MAX_CELLS) &&
           (size <= BLOCK_WORDS || capture_has_bytes(capture, address, size * WORD_BYTES));
}

uint64_t object_cells(const struct object *object)
{
    return object->kind->shape.type == ARR_WORDS ? MIN(object->layout.words, BYTES_SLACK + 1)
                                                 : object->layout.words;
}

static void add_edges(struct capture *capture, const uint64_t *words, uint64_t count, uint32_t cell)
{
    for (uint32_t i = 0; i < count; i++)
        capture->graph.cells[cell + i] = capture_edge(capture, words[i], cell + i);
}

/*
 * For the arguments of a partial call, whose layout is with the function, in another part of the
 * heap. A number could only pass for a pointer by being the exact address of an object.
 */
static void add_guesses(struct capture *capture, const uint64_t *words, uint64_t count,
                        uint32_t cell)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t edge = capture_edge(capture, words[i], cell + i);
        capture->graph.cells[cell + i] = edge == UNREAD ? 0 : edge;
    }
}

/*
 * Whether the words are whole frames, the last of which ends a stack if it has to. A thread that
 * has finished is left with one ordinary frame, which holds its result.
 */
static bool are_frames(struct stack_frames *frames, const uint64_t *words, uint64_t count,
                       bool must_end)
{
    struct stack_frame frame = {0};
    for (uint64_t at = 0; at < count; at += 1 + frame.size) {
        if (!stack_frames_read(frames, words + at, count - at, &frame))
            return false;
    }
    return !must_end || !frame.kind || frame.kind->table.type == STOP_FRAME ||
           frame.kind->table.type == UNDERFLOW_FRAME || 1 + frame.size == count;
}

static void add_frames(struct capture *capture, const uint64_t *words, uint64_t count,
                       uint32_t cell)
{
    struct stack_frame frame;
    for (uint32_t at = 0;
         at < count && stack_frames_read(&capture->heap->frames, words + at, count - at, &frame);) {
        capture->graph.cells[cell + at++] = CELL_LABEL | frame.kind->number;
        if (!frame.bitmap)
            add_guesses(capture, words + at, frame.size, cell + at);
        for (uint32_t i = 0; frame.bitmap && i < frame.size; i++) {
            if (frame_has_pointer(&frame, i))
                add_edges(capture, words + at + i, 1, cell + at + i);
        }
        at += (uint32_t)frame.size;
    }
}

bool stack_is_whole(struct capture *capture, const struct object *stack)
{
    return stack->kind->shape.type == STACK && stack->copied >= stack->layout.words &&
           are_frames(&capture->heap->frames, stack->words + stack->layout.first_pointer,
                      stack->layout.pointers, true);
}

static bool add_stack(struct capture *capture, const struct object *object, uint32_t cell)
{
    const enum closure_type type = object->kind->shape.type;
    const uint64_t top = object->layout.first_pointer;
    const uint64_t end = object->layout.words;
    uint64_t start = top;
    while (!are_frames(&capture->heap->frames, object->words + start, end - start, type == STACK))
        start = start - top < MAX_TORN_WORDS ? start + 1 : end;
    add_frames(capture, object->words + start, end - start, cell + (uint32_t)start);
    if (start > top)
        capture->graph.cells[cell + top] = UNREAD;
    if (type == AP_STACK) /* its function comes last before the frames */
        add_edges(capture, object->words + top - 1, 1, cell + (uint32_t)top - 1);
    return start == top;
}

const uint64_t *thread_fields(const struct object *thread)
{
    return thread->words + thread->kind->shape.header_words;
}

uint16_t thread_why_blocked(const struct runtime *runtime, const uint64_t *fields)
{
    uint16_t why;
    memcpy(&why, (const char *)fields + runtime->layout->why_blocked_offset, sizeof why);
    return why;
}

bool thread_is_alive(const uint64_t *fields)
{
    const uint16_t what_next = (uint16_t)fields[TSO_WHAT_NEXT];
    return what_next != THREAD_KILLED && what_next != THREAD_COMPLETE;
}

static void add_thread(struct capture *capture, const uint64_t *fields, uint32_t cell)
{
    const struct runtime *runtime = &capture->heap->runtime;
    const struct version_layout *layout = runtime->layout;
    const uint16_t why = thread_why_blocked(runtime, fields);
    const bool waits_on_object = why == NOT_BLOCKED || why == BLOCKED_ON_MVAR ||
                                 why == BLOCKED_ON_MVAR_READ || why == BLOCKED_ON_BLACK_HOLE ||
                                 why == BLOCKED_ON_THROW_TO;
    const uint64_t pointers[] = {
        fields[TSO_STACK],
        fields[TSO_LINK],
        waits_on_object ? fields[layout->block_info] : 0,
        fields[layout->transaction],
        fields[layout->exceptions],
        fields[layout->blocking_queues],
        layout->label != 0 ? fields[layout->label] : 0,
    };
    add_edges(capture, pointers, COUNT_OF(pointers), cell + THREAD_STACK);
    if (!runtime->has_threads)
        capture_fail(capture, HEAP_DISTURBED);
}

/* Runs of digits become '#', which groups like threads and keeps clients' addresses out. */
static name_id read_label(struct capture *capture, uint64_t address)
{
    struct ghc_heap *heap = capture->heap;
    const uint32_t header = runtime_header_words(&heap->runtime);
    uint64_t words[PREFIX_WORDS];
    char bytes[MAX_LABEL_BYTES];
    if (!target_read(heap->target, address, words, (header + 1) * sizeof *words))
        return NO_NAME;
    const struct kind *kind = kinds_find(&heap->kinds, words[0]);
    const size_t length = (size_t)MIN(words[header], sizeof bytes);
    if (!kind || kind->shape.type != ARR_WORDS || length == 0 ||
        !target_read(heap->target, address + (header + 1) * sizeof *words, bytes, length))
        return NO_NAME;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_digit(bytes[i]))
            bytes[kept++] = (unsigned char)bytes[i] < ' ' ? ' ' : bytes[i];
        else if (kept == 0 || bytes[kept - 1] != '#')
            bytes[kept++] = '#';
    }
    return names_intern(&capture->texts, (struct str){bytes, kept});
}

/* Never 0, so that it can be a key. */
static uint64_t thread_id(const struct capture *capture, const uint64_t *fields)
{
    return fields[capture->heap->runtime.layout->id] | UINT64_C(1) << 63;
}

bool capture_has_thread(const struct capture *capture, const uint64_t *fields)
{
    return number_map_get(&capture->thread_numbers, thread_id(capture, fields)) != 0;
}

void capture_add_thread(struct capture *capture, const struct object *thread, uint32_t cell)
{
    const struct runtime *runtime = &capture->heap->runtime;
    const struct version_layout *layout = runtime->layout;
    const uint64_t *fields = thread_fields(thread);
    const bool has_label = layout->label != 0 &&
                           extent_has(capture->reserved, fields[layout->label]) &&
                           capture->graph.cells[cell + THREAD_LABEL] != UNREAD;
    const struct captured_thread captured = {
        .id = thread_id(capture, fields),
        .node = thread_is_alive(fields) ? cell : 0,
        .label = has_label ? read_label(capture, untagged(fields[layout->label])) : NO_NAME,
        .why_blocked = thread_why_blocked(runtime, fields),
        .is_bound = fields[layout->bound] != 0,
    };
    const uint32_t number = number_map_get(&capture->thread_numbers, captured.id);
    if (number != 0) {
        capture->threads[number - 1] = captured;
    } else if (captured.node != 0) {
        CAPTURE_APPEND(capture, capture->threads, capture->thread_count, capture->thread_capacity,
                       captured);
        number_map_set(&capture->thread_numbers, captured.id, (uint32_t)capture->thread_count);
    }
    if (captured.node != 0 && fields[layout->capability] != 0)
        number_map_set(&capture->capabilities, fields[layout->capability], 1);
}

/* A link to the chunk before, a count, and then entries that start with three pointers. */
static void add_transaction_chunk(struct capture *capture, const struct object *object,
                                  uint32_t cell)
{
    const uint32_t header = object->kind->shape.header_words;
    const uint32_t entry_words = capture->heap->runtime.threaded ? 4 : 3;
    add_edges(capture, object->words + header, 1, cell + header);
    uint32_t at = header + 2;
    for (uint64_t i = 0; i < object->words[header + 1] && at < object->layout.words; i++) {
        add_edges(capture, object->words + at, 3, cell + at);
        at += entry_words;
    }
}

static bool add_array(struct capture *capture, const struct object *array, uint32_t cell)
{
    const uint64_t end = array->layout.first_pointer + array->layout.pointers;
    if (!PAGES_RESERVE(capture->scratch, capture->scratch_capacity, ARRAY_PIECE_WORDS))
        return false;
    for (uint64_t at = array->layout.first_pointer; at < end; at += ARRAY_PIECE_WORDS) {
        const uint64_t count = MIN(end - at, ARRAY_PIECE_WORDS);
        if (!target_read(capture->heap->target, array->address + at * WORD_BYTES, capture->scratch,
                         count * WORD_BYTES))
            return false;
        add_edges(capture, capture->scratch, count, cell + (uint32_t)at);
    }
    return true;
}

static bool add_contents(struct capture *capture, const struct object *object, uint32_t cell)
{
    const struct layout layout = object->layout;
    const uint32_t header = object->kind->shape.header_words;
    const uint32_t first = (uint32_t)layout.first_pointer;
    switch (object->kind->shape.type) {
    case STACK:
    case AP_STACK:
    case CONTINUATION:
        return add_stack(capture, object, cell);
    case PAP:
    case AP:
        add_edges(capture, object->words + first, 1, cell + first);
        add_guesses(capture, object->words + first + 1, layout.pointers - 1, cell + first + 1);
        break;
    case BCO: /* the second cell is taken by the size */
        add_edges(capture, object->words + first, layout.pointers, cell + first + 1);
        break;
    case IND:
    case BLACKHOLE:
        add_edges(capture, object->words + header, 1, cell + header);
        break;
    case WEAK:
        add_edges(capture, object->words + header, WEAK_FINALIZER, cell + 1);
        break;
    case TSO:
        add_thread(capture, thread_fields(object), cell);
        break;
    case TREC_CHUNK:
        add_transaction_chunk(capture, object, cell);
        break;
    default:
        add_edges(capture, object->words + first, layout.pointers, cell + first);
    }
    return true;
}

/* Its size must not have changed, since its cells have been given out. */
static bool read_whole(struct capture *capture, struct object *object)
{
    const uint64_t words = object->layout.words;
    const struct kind *kind = object->kind;
    return PAGES_RESERVE(capture->scratch, capture->scratch_capacity, words) &&
           target_read(capture->heap->target, object->address, capture->scratch,
                       words * WORD_BYTES) &&
           object_measure(capture, object, object->address, capture->scratch, words, words) &&
           object->kind == kind;
}

bool translate(struct capture *capture, const struct object *given, uint32_t cell)
{
    struct object object = *given;
    struct kind *kind = object.kind;
    const enum closure_type type = kind->shape.type;
    const uint64_t cells = object_cells(&object);
    const bool is_partial = object.copied < object.layout.words && type != ARR_WORDS;
    const bool is_streamed = is_partial && (is_array(type) || is_small_array(type));
    if (cell + cells > capture->graph.cell_count ||
        (is_partial && !is_streamed && !read_whole(capture, &object)))
        return false;

    /* An object that is read again may have fewer edges than before. */
    uint32_t *start = &capture->graph.cells[cell];
    if (*start != 0)
        memset(start, 0, cells * sizeof *start);
    struct kind *named = applied_kind(&capture->heap->applied, kind, object.words);
    const bool is_live_thread = type == TSO && thread_is_alive(thread_fields(&object));
    const uint32_t number = capture_type(capture, kind, named, is_live_thread);
    const uint8_t length_word = is_constructor(type) ? capture->graph.types[number].measure : 0;
    if (length_word != 0 && length_word < cells)
        start[length_word] = slice_length_cell(object.words[length_word]);
    start[0] = CELL_HEADER | number;
    if (kind->request != AWAITS_NOTHING)
        CAPTURE_APPEND(capture, capture->requests, capture->request_count,
                       capture->request_capacity, cell);
    if (kind->shape.varies)
        start[1] = (uint32_t)object.layout.words;
    return is_streamed ? add_array(capture, &object, cell) : add_contents(capture, &object, cell);
}
