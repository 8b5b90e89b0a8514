#include "present/colours.h"

#include <math.h>

#include "base/alloc.h"
#include "base/names.h"
#include "format/band_name.h"

enum { NO_SLOT = -1 };

struct look {
    struct oklab exact;
    struct oklab rounded;
};

struct assignment {
    struct colour_request request;
    int *slots;
    struct look looks[MAX_PALETTE];
    struct look rest;
    size_t uses[MAX_PALETTE];
};

static struct look look_of(rgb colour)
{
    return (struct look){rgb_to_oklab(colour),
                         rgb_to_oklab(rgb_of_number(rgb_nearest_number(colour)))};
}

static double distance(struct look a, struct look b)
{
    return MIN(oklab_distance(a.exact, b.exact), oklab_distance(a.rounded, b.rounded));
}

/* From the slot to the nearest neighbour of that place. Any more than is needed counts no more. */
static double clearance(const struct assignment *assignment, size_t place, int slot)
{
    const struct colour_request *request = &assignment->request;
    const size_t reach = request->all_touch ? request->count : 1;
    const size_t end = MIN(place + reach + 1, request->count);
    double least = least_colour_distance;
    for (size_t other = place - MIN(place, reach); other < end; other++) {
        const int neighbour = other == place ? NO_SLOT : assignment->slots[other];
        if (neighbour == slot)
            return -1;
        if (neighbour != NO_SLOT && request->palette.colours)
            least = MIN(least, distance(assignment->looks[slot], assignment->looks[neighbour]));
    }
    return place == request->beside_rest && request->palette.colours
               ? MIN(least, distance(assignment->looks[slot], assignment->rest))
               : least;
}

/* From the favourite onwards, the first that is clear of the neighbours and used least. */
static int best_slot(const struct assignment *assignment, size_t place)
{
    const struct palette *palette = &assignment->request.palette;
    const uint64_t favourite =
        palette->is_in_order ? 0
                             : hash_bytes(band_name_without_id(assignment->request.names[place]));
    int best = 0;
    double best_clearance = -INFINITY;
    for (size_t i = 0; i < palette->size; i++) {
        const int slot = (int)((favourite % palette->size + i) % palette->size);
        const double clear = clearance(assignment, place, slot);
        if (clear > best_clearance ||
            (clear == best_clearance && assignment->uses[slot] < assignment->uses[best])) {
            best = slot;
            best_clearance = clear;
        }
    }
    return best;
}

static void take_slot(struct assignment *assignment, size_t place, int slot)
{
    assignment->slots[place] = slot;
    assignment->uses[slot]++;
}

/* What was on screen a moment ago keeps its colour, if new neighbours allow it. */
static void keep_slots(struct assignment *assignment, const struct colour_memory *memory)
{
    const struct colour_request *request = &assignment->request;
    for (size_t i = 0; i < request->count; i++) {
        size_t place;
        int slot;
        if (colour_memory_recall(memory, request->names[i], &place, &slot) &&
            (size_t)slot < request->palette.size &&
            (request->all_touch || clearance(assignment, i, slot) >= least_colour_distance))
            take_slot(assignment, i, slot);
    }
}

void colours_assign(struct colour_memory *memory, struct colour_request request, int *slots)
{
    struct assignment assignment = {request, slots, .rest = look_of(request.palette.rest)};
    for (size_t i = 0; request.palette.colours && i < request.palette.size; i++)
        assignment.looks[i] = look_of(request.palette.colours[i]);
    for (size_t i = 0; i < request.count; i++)
        slots[i] = NO_SLOT;
    if (request.is_excerpt || !request.all_touch)
        keep_slots(&assignment, memory);
    /* One that kept its colour gives it up only for its favourite, or one nearer to that. */
    for (size_t i = 0; i < request.count; i++) {
        if (slots[i] != NO_SLOT && request.is_excerpt)
            continue;
        if (slots[i] != NO_SLOT)
            assignment.uses[slots[i]]--;
        take_slot(&assignment, i, best_slot(&assignment, i));
    }
    if (memory)
        colour_memory_store(memory, request.names, slots, request.count);
}
