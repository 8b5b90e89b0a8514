#include "model/landmarks.h"

#include <stdlib.h>

#include "base/alloc.h"

/* Very wide samples are thinned out sooner, but not below this many. */
enum { MOST_ENTRIES = 4 << 20, FEWEST_THINNED = 12 };

static void set(struct landmark *landmark, const struct sample *sample)
{
    *landmark = (struct landmark){
        sample->time,
        sample->total,
        sample->count,
        xresize(landmark->keys, sample->count + 1, sizeof *sample->keys),
        xresize(landmark->values, sample->count + 1, sizeof *sample->values),
    };
    if (sample->count == 0)
        return;
    memcpy(landmark->keys, sample->keys, sample->count * sizeof *sample->keys);
    memcpy(landmark->values, sample->values, sample->count * sizeof *sample->values);
}

static void clear(struct landmark *landmark)
{
    free(landmark->keys);
    free(landmark->values);
    *landmark = (struct landmark){0};
}

static void thin_out(struct landmarks *landmarks)
{
    struct landmark *items = landmarks->items;
    const size_t count = landmarks->count;
    landmarks->spacing = 2 * (items[count - 1].time - items[0].time) / (double)count;
    landmarks->count = 1;
    for (size_t i = 1; i < count; i++) {
        struct landmark item = items[i];
        items[i] = (struct landmark){0};
        if (item.time - items[landmarks->count - 1].time >= landmarks->spacing * 3 / 4 &&
            landmarks->count < count * 3 / 4) {
            items[landmarks->count++] = item;
        } else {
            landmarks->entries -= item.count;
            clear(&item);
        }
    }
}

void landmarks_add(struct landmarks *landmarks, const struct sample *sample)
{
    if (landmarks->count == 0 || sample->total > landmarks->peak.total)
        set(&landmarks->peak, sample);
    if (landmarks->count > 0 &&
        sample->time <= landmarks->items[landmarks->count - 1].time + landmarks->spacing)
        return;
    if (landmarks->count == MAX_LANDMARKS ||
        (landmarks->entries > MOST_ENTRIES && landmarks->count >= FEWEST_THINNED))
        thin_out(landmarks);
    set(&landmarks->items[landmarks->count++], sample);
    landmarks->entries += sample->count;
}

struct sample landmarks_until(const struct landmarks *landmarks, double time)
{
    const struct landmark *found = &landmarks->items[landmarks->count - 1];
    while (found > landmarks->items && found->time > time)
        found--;
    if (landmarks->peak.time > found->time && landmarks->peak.time <= time)
        found = &landmarks->peak;
    return (struct sample){.time = found->time,
                           .total = found->total,
                           .count = found->count,
                           .keys = found->keys,
                           .values = found->values};
}

void landmarks_free(struct landmarks *landmarks)
{
    for (size_t i = 0; i < landmarks->count; i++)
        clear(&landmarks->items[i]);
    clear(&landmarks->peak);
    *landmarks = (struct landmarks){0};
}
