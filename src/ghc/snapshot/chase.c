#include "ghc/snapshot/chase.h"

enum {
    MAX_FORWARDINGS = 2,
    LONG_CHASE = 256, /* in leads */
    /* The collector replaces such an Int or Char by a static one. */
    LEAST_SHARED_INT = -16,
    MOST_SHARED_VALUE = 255,
};

static void list_add(struct chase *chase, struct cell_list *list, uint32_t cell)
{
    CAPTURE_APPEND(chase->capture, list->items, list->count, list->capacity, cell);
}

void chase_init(struct chase *chase, struct capture *capture)
{
    *chase = (struct chase){capture};
    glimpses_begin(&chase->glimpses, capture);
    chase->overview.glimpses = &chase->glimpses;
    chase->epoch = chase->glimpses.epoch;
}

static void forget_young(struct chase *chase)
{
    number_map_free(&chase->young_blocks);
    number_map_free(&chase->young_objects);
    chase->epoch = chase->glimpses.epoch;
}

void chase_free(struct chase *chase)
{
    forget_young(chase);
    number_map_free(&chase->settled_objects);
    overview_free(&chase->overview);
    glimpses_free(&chase->glimpses);
    PAGES_FREE(chase->leads, chase->lead_capacity);
    PAGES_FREE(chase->outer_edges.items, chase->outer_edges.capacity);
    PAGES_FREE(chase->new_blocks.items, chase->new_blocks.capacity);
    PAGES_FREE(chase->spare_blocks.items, chase->spare_blocks.capacity);
}

bool chase_is_sound(const struct chase *chase)
{
    return !chase->is_spoilt && chase->epoch == chase->glimpses.epoch &&
           chase->capture->status == HEAP_OK;
}

void chase_begin(struct chase *chase)
{
    if (chase->epoch != chase->glimpses.epoch)
        forget_young(chase);
    chase->is_spoilt = false;
    chase->lead_count = chase->outer_edges.count = chase->new_blocks.count = 0;
    chase->capture->loose_count = 0;
    chase->pinned_count = chase->capture->pinned_count;
    chase->revisit_count = chase->capture->revisit_count;
    chase->nursery_words = chase->capture->nursery_words;
}

static void undo(struct chase *chase)
{
    struct capture *capture = chase->capture;
    for (size_t i = 0; i < chase->new_blocks.count; i++) {
        const uint32_t first = chase->new_blocks.items[i];
        memset(&capture->graph.cells[first], 0, BLOCK_WORDS * sizeof *capture->graph.cells);
        list_add(chase, &chase->spare_blocks, first);
    }
    for (size_t i = 0; i < chase->outer_edges.count; i++)
        capture->graph.cells[chase->outer_edges.items[i]] = UNREAD;
    capture->pinned_count = chase->pinned_count;
    capture->revisit_count = chase->revisit_count;
    capture->nursery_words = chase->nursery_words;
    forget_young(chase);
}

/* What has yet to be read must be read before the next collection, and is read in order. */
static bool comes_before(struct lead a, struct lead b)
{
    return a.can_wait != b.can_wait ? b.can_wait : a.address > b.address;
}

static void push_lead(struct chase *chase, struct lead lead)
{
    if (!PAGES_RESERVE(chase->leads, chase->lead_capacity, chase->lead_count + 1)) {
        capture_fail(chase->capture, HEAP_NO_ROOM);
        return;
    }
    lead.can_wait = chase->reads_ahead && overview_shows_aged(&chase->overview, lead.address);
    size_t at = chase->lead_count++;
    for (; at > 0 && comes_before(lead, chase->leads[(at - 1) / 2]); at = (at - 1) / 2)
        chase->leads[at] = chase->leads[(at - 1) / 2];
    chase->leads[at] = lead;
}

static struct lead pop_lead(struct chase *chase)
{
    struct lead *leads = chase->leads;
    const struct lead first = leads[0];
    const struct lead last = leads[--chase->lead_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < chase->lead_count; at = child) {
        child += child + 1 < chase->lead_count && comes_before(leads[child + 1], leads[child]);
        if (!comes_before(leads[child], last))
            break;
        leads[at] = leads[child];
    }
    leads[at] = last;
    return first;
}

static uint64_t block_start(uint64_t address)
{
    return address - address % BLOCK_BYTES;
}

static uint32_t word_in_block(uint64_t address)
{
    return (uint32_t)(address % BLOCK_BYTES / WORD_BYTES);
}

/* Where it is, or would be if it were translated; 0 if it has been given no cells. */
static uint32_t cell_of(const struct chase *chase, uint64_t address)
{
    const struct capture *capture = chase->capture;
    uint32_t cell = number_map_get(&chase->young_blocks, block_start(address));
    if (cell != 0)
        return cell + word_in_block(address);
    if ((cell = capture_settled_cell(capture, address)) != 0 ||
        (cell = capture_slot_cell(capture, address)) != 0 ||
        (cell = number_map_get(&chase->young_objects, address)) != 0)
        return cell;
    return number_map_get(&chase->settled_objects, address);
}

uint32_t chase_find(const struct chase *chase, uint64_t address)
{
    const uint32_t cell = cell_of(chase, address);
    return graph_has_object(&chase->capture->graph, cell) ? cell : 0;
}

static uint32_t add_young_block(struct chase *chase, uint64_t address)
{
    struct cell_list *spare = &chase->spare_blocks;
    const uint32_t first = spare->count > 0 ? spare->items[--spare->count]
                                            : capture_add_cells(chase->capture, BLOCK_WORDS);
    if (first == 0)
        return 0;
    list_add(chase, &chase->new_blocks, first);
    number_map_set(&chase->young_blocks, block_start(address), first);
    return first + word_in_block(address);
}

uint32_t chase_give_cells(struct chase *chase, const struct sighting *sighting)
{
    struct capture *capture = chase->capture;
    const struct descriptor *group = &sighting->group;
    const uint64_t address = sighting->object.address;
    uint32_t cell = cell_of(chase, address);
    if (cell != 0)
        return cell;
    if (!sighting->is_settled && group->blocks == 1 && !(group->flags & BF_LARGE))
        return add_young_block(chase, address);

    const uint64_t count = object_cells(&sighting->object);
    if ((cell = capture_add_cells(capture, count)) == 0)
        return 0;
    number_map_set(sighting->is_settled ? &chase->settled_objects : &chase->young_objects, address,
                   cell);
    capture_add_pinned(capture, group, cell, 1);
    capture->settled_words += sighting->is_settled ? sighting->object.layout.words : 0;
    return cell;
}

/* Only a segment's first block describes it, so the rest of one is taken as a group of its own. */
static struct descriptor group_at(const struct runtime *runtime, const struct glimpse *glimpse,
                                  uint64_t address, enum block_use *use)
{
    struct descriptor group = *glimpse_group(glimpse, address);
    if (!is_segment_block(runtime, &group)) {
        *use = block_use(runtime, &group);
        return group;
    }
    *use = USE_SEGMENT;
    group.blocks = SEGMENT_BLOCKS - (uint32_t)(address % SEGMENT_BYTES / BLOCK_BYTES);
    return group;
}

/* Whether its objects have been put there by a collection, which goes on to change them. */
static bool is_to_space(const struct descriptor *group)
{
    return group->flags & (BF_EVACUATED | BF_NONMOVING);
}

bool chase_sight(struct chase *chase, uint64_t address, uint32_t known_at,
                 struct sighting *sighting)
{
    struct capture *capture = chase->capture;
    const struct runtime *runtime = &capture->heap->runtime;
    for (int hops = 0; hops <= MAX_FORWARDINGS && extent_has(capture->reserved, address); hops++) {
        const struct glimpse *glimpse = glimpses_get(&chase->glimpses, address, known_at);
        if (!glimpse)
            return false;
        enum block_use use;
        sighting->group = group_at(runtime, glimpse, address, &use);
        const struct descriptor *group = &sighting->group;
        if (known_at == BEFORE_EPOCH && (use < USE_NURSERY || !is_to_space(group)))
            chase->is_spoilt = true;
        if (use == USE_FREE || use == USE_RUNTIME || group->start != block_start(address))
            return false;
        if (use == USE_COMPACT && capture_block(capture, address)) {
            if (!capture_block(capture, address)->is_compact)
                capture_add_compact(capture, group);
            return false;
        }

        const uint64_t *words = glimpse_words(glimpse, address);
        if (words[0] % 2 == 1) {
            address = untagged(words[0]);
            known_at = glimpse->same_since;
            continue;
        }
        /* A parallel collector locks an object while it moves it. */
        const struct kind *kind = kinds_find(&capture->heap->kinds, words[0]);
        chase->is_spoilt = chase->is_spoilt || (kind && kind->shape.type == WHITEHOLE);
        sighting->is_settled = use == USE_SEGMENT || group_is_settled(runtime, group);
        sighting->seen_at = glimpse->same_since;
        return object_measure(capture, &sighting->object, address, words,
                              (uint64_t)(glimpse->words + glimpse->word_count - words),
                              group_bytes(group) / WORD_BYTES - word_in_block(address));
    }
    return false;
}

/*
 * A glimpse shows an object only if it was taken after the object was made. The target of a
 * pointer that never changes is as old as its holder. That of any other may be as new as the read
 * that showed the pointer, which did show it if it lies in the same block or further on. A
 * collection changes every pointer in the objects that it has just moved.
 */
static uint32_t time_known(const struct chase *chase, const struct sighting *holder,
                           uint32_t holder_known_at, uint64_t target)
{
    const enum closure_type type = holder->object.kind->shape.type;
    const uint64_t address = holder->object.address;
    const bool may_have_moved = chase->glimpses.may_be_collecting && is_to_space(&holder->group);
    if (!may_have_moved &&
        (is_constructor(type) || is_function(type) || is_thunk(type) || type == PAP))
        return holder_known_at;
    const bool was_shown =
        target >= block_start(address) && target / GLIMPSE_BYTES == address / GLIMPSE_BYTES;
    return holder->seen_at - (was_shown && holder->seen_at > 1 ? 1 : 0);
}

/*
 * The unused part of a young stack or transaction has what was in the nursery before, and a
 * top-level value that has been collected may still point there. This keeps such remains out.
 */
static void claim_room(struct capture *capture, const struct sighting *seen, uint32_t cell)
{
    const struct object *object = &seen->object;
    const enum closure_type type = object->kind->shape.type;
    if ((type != STACK && type != TREC_CHUNK) || seen->is_settled || seen->group.flags & BF_LARGE)
        return;
    uint32_t *cells = &capture->graph.cells[cell];
    for (uint32_t at = 2; at < object->layout.words; at++) {
        if (at < object->layout.first_pointer || cells[at] == 0)
            cells[at] = EMPTY_NOTE;
    }
}

static uint32_t translate_sighting(struct chase *chase, const struct sighting *sighting,
                                   uint32_t known_at, bool is_outer)
{
    struct capture *capture = chase->capture;
    struct sighting seen = *sighting;
    const uint32_t cell = chase_give_cells(chase, sighting);
    if (cell != 0 && !seen.is_settled && capture->graph.cells[cell] == EMPTY_NOTE)
        return 0;
    const bool is_whole = cell != 0 && translate(capture, &seen.object, cell);
    if (is_whole)
        claim_room(capture, &seen, cell);
    if (seen.object.copied < object_cells(&seen.object)) {
        glimpses_read(&chase->glimpses, NULL, 0);
        seen.seen_at = chase->glimpses.reads;
        seen.object.address = 0;
    }
    for (size_t i = 0; i < capture->loose_count; i++) {
        const struct loose_end end = capture->loose_ends[i];
        push_lead(chase, (struct lead){end.pointer, end.cell,
                                       time_known(chase, &seen, known_at, end.pointer)});
        if (is_outer)
            list_add(chase, &chase->outer_edges, end.cell);
    }
    capture->loose_count = 0;
    if (block_use(&capture->heap->runtime, &seen.group) == USE_NURSERY &&
        !is_indirection(seen.object.kind->shape.type))
        capture->nursery_words += seen.object.layout.words;
    return is_whole ? cell : 0;
}

uint32_t chase_object(struct chase *chase, const struct sighting *sighting)
{
    return translate_sighting(chase, sighting, sighting->seen_at, sighting->is_settled);
}

void chase_pointer(struct chase *chase, uint64_t pointer, uint32_t cell, uint32_t known_at)
{
    struct capture *capture = chase->capture;
    capture->graph.cells[cell] = capture_edge(capture, pointer, cell);
    if (capture->loose_count > 0) {
        push_lead(chase, (struct lead){untagged(pointer), cell, known_at});
        list_add(chase, &chase->outer_edges, cell);
    }
    capture->loose_count = 0;
}

static bool is_shared_box(const struct object *object)
{
    if (object->kind->shape.type != CONSTR_0_1)
        return false;
    const int64_t value = (int64_t)object->words[object->kind->shape.header_words];
    const struct str name = str_of(object->kind->type_name);
    return value >= LEAST_SHARED_INT && value <= MOST_SHARED_VALUE &&
           (str_ends(name, ".Types.I#") || str_ends(name, ".Types.C#"));
}

/* A settled object will still be there after the epoch, so it can wait. */
static uint32_t put_off(struct chase *chase, uint64_t address, uint32_t cell)
{
    const uint32_t known = chase_find(chase, address);
    if (known == 0)
        capture_revisit(chase->capture, (struct revisit){address, cell, REVISIT_EDGE});
    return known != 0 ? known : UNREAD;
}

/* What is to stand in the lead's cell. */
static uint32_t follow_lead(struct chase *chase, struct lead lead)
{
    struct capture *capture = chase->capture;
    uint32_t cell = lead.known_at == BEFORE_EPOCH ? 0 : chase_find(chase, lead.address);
    struct sighting sighting;
    if (cell != 0)
        return cell;
    /* A busy program's young objects point all over the blocks that were promoted last. */
    if (capture->graph.cells[lead.cell] == UNREAD &&
        overview_shows_settled(&chase->overview, lead.address))
        return put_off(chase, lead.address, lead.cell);
    /* A glimpse from before a collection lacks what that has moved, so a newer one is tried. */
    if (!chase_sight(chase, lead.address, lead.known_at, &sighting) &&
        (lead.known_at == BEFORE_EPOCH || !chase_is_sound(chase) ||
         !chase_sight(chase, lead.address, chase->glimpses.reads, &sighting))) {
        const uint32_t edge = capture_edge(capture, lead.address, lead.cell);
        capture->loose_count = 0;
        return edge == UNREAD ? capture->graph.cells[lead.cell] : edge;
    }
    const struct object *object = &sighting.object;
    if ((cell = chase_find(chase, object->address)) != 0)
        return cell;
    /* A thread is a root, and is found by its generation's list. */
    if (object->kind->shape.type == TSO && !sighting.is_settled &&
        object->copied >= object->layout.words && thread_is_alive(thread_fields(object)))
        return 0;
    if (sighting.is_settled)
        return put_off(chase, object->address, lead.cell);
    if (is_shared_box(object))
        return EMPTY_NOTE;
    /* What is not torn is kept: a stack says by itself that part of it is unread. */
    translate_sighting(chase, &sighting, MAX(lead.known_at, chase_long_known(chase)), false);
    cell = chase_find(chase, object->address);
    return cell != 0 ? cell : UNREAD;
}

bool chase_end(struct chase *chase)
{
    size_t followed = 0;
    const bool reads_ahead = chase->reads_ahead && chase->lead_count > 0 && chase_is_sound(chase);
    if (reads_ahead)
        overview_glimpse_aged(&chase->overview);
    while (chase->lead_count > 0 && chase_is_sound(chase)) {
        const struct lead lead = pop_lead(chase);
        const uint32_t edge = follow_lead(chase, lead);
        chase->capture->graph.cells[lead.cell] = edge;
        followed++;
    }
    const bool is_whole = chase_is_sound(chase);
    /* Reading ahead can itself take longer than an epoch, so both ways are tried in turn. */
    if (reads_ahead || (followed >= LONG_CHASE && !is_whole))
        chase->reads_ahead = !reads_ahead;
    if (!is_whole)
        undo(chase);
    return is_whole;
}
