#include "ghc/stack_frames.h"

#include <stdlib.h>

enum {
    SMALL_BITMAP_SIZE_BITS = 6,
    MAX_FRAME_WORDS = 1 << 16,
    BCO_BITMAP_FIELD = 4, /* its size comes first */
};

static struct return_point *new_kind(uint64_t code, struct info_table table, uint64_t size)
{
    struct return_point *kind = xcalloc(1, sizeof *kind + (size / 64 + 1) * sizeof *kind->bitmap);
    *kind = (struct return_point){.code = code, .table = table, .size = (uint32_t)size};
    return kind;
}

/* A large bitmap is apart from the table: a size, and then the bits. */
static struct return_point *read_large(const struct target *target, uint64_t code,
                                       struct info_table table)
{
    const uint64_t address = code + (uint64_t)(int32_t)table.pointers;
    uint64_t size;
    if (!target_read(target, address, &size, sizeof size) || size > MAX_FRAME_WORDS)
        return NULL;
    struct return_point *kind = new_kind(code, table, size);
    if (target_read(target, address + sizeof size, kind->bitmap, (size + 63) / 64 * WORD_BYTES))
        return kind;
    free(kind);
    return NULL;
}

static struct return_point *read_kind(const struct kinds *kinds, uint64_t code)
{
    const struct mapping *mapping = maps_find(kinds->maps, code);
    struct info_table table;
    if (!mapping || !mapping->executable || code % WORD_BYTES != 0 ||
        !target_read(kinds->target, code - sizeof table, &table, sizeof table) ||
        !is_frame(table.type))
        return NULL;
    if (table.type == RET_BIG)
        return read_large(kinds->target, code, table);
    const uint64_t layout = (uint64_t)table.non_pointers << 32 | table.pointers;
    struct return_point *kind = new_kind(code, table, layout % (1 << SMALL_BITMAP_SIZE_BITS));
    kind->bitmap[0] = layout >> SMALL_BITMAP_SIZE_BITS;
    return kind;
}

static const struct return_point *find_kind(struct stack_frames *frames, uint64_t code)
{
    const uint32_t number = number_map_get(&frames->numbers, code);
    if (number != 0)
        return frames->items[number];
    struct return_point *kind =
        frames->count + 1 < MAX_RETURN_POINTS ? read_kind(frames->kinds, code) : NULL;
    if (!kind)
        return NULL;
    kind->number = (uint32_t)++frames->count;
    RESERVE(frames->items, frames->capacity, frames->count + 1);
    frames->items[kind->number] = kind;
    number_map_set(&frames->numbers, code, kind->number);
    return kind;
}

/* An interpreter's frame holds its bytecode object, and then what that object says. */
static uint64_t interpreted_size(const struct kinds *kinds, uint64_t bytecode)
{
    const uint64_t field = runtime_header_words(kinds->runtime) + BCO_BITMAP_FIELD;
    uint64_t size;
    const bool is_read =
        target_read(kinds->target, untagged(bytecode) + field * WORD_BYTES, &size, sizeof size);
    return is_read && size <= MAX_FRAME_WORDS ? 1 + size : UINT32_MAX;
}

bool stack_frames_read(struct stack_frames *frames, const uint64_t *words, uint64_t count,
                       struct stack_frame *frame)
{
    const struct return_point *kind = find_kind(frames, words[0]);
    if (!kind)
        return false;
    *frame = (struct stack_frame){kind, kind->size, kind->bitmap};
    if (kind->table.type == RET_FUN || kind->table.type == RET_BCO) {
        if (count < 2)
            return false;
        /* A call that was interrupted holds the number of its arguments, the function, and those.
         */
        frame->size = kind->table.type == RET_FUN ? 2 + MIN(words[1], count)
                                                  : interpreted_size(frames->kinds, words[1]);
        frame->bitmap = NULL;
    }
    return frame->size < count;
}

const struct origin *stack_frames_origin(struct stack_frames *frames, uint32_t number)
{
    struct kinds *kinds = frames->kinds;
    struct return_point *kind = frames->items[number];
    const struct mapping *code = kind->has_origin ? NULL : maps_find(kinds->maps, kind->code);
    if (code)
        kind->origin = origin_of_return(&kinds->origins, code, kind->code);
    kind->has_origin = true;
    return &kind->origin;
}

void stack_frames_add_line(struct stack_frames *frames, uint32_t number)
{
    struct kinds *kinds = frames->kinds;
    struct return_point *kind = frames->items[number];
    stack_frames_origin(frames, number);
    origin_add_line(&kind->origin, &kinds->origins, kind->code);
}

void stack_frames_clear(struct stack_frames *frames)
{
    for (size_t number = 1; number <= frames->count; number++)
        free(frames->items[number]);
    free(frames->items);
    number_map_free(&frames->numbers);
    *frames = (struct stack_frames){frames->kinds};
}
