#include "heap_damage.h"

#include "base/bounds.h"
#include "ghc/snapshot/take.h"
#include "heap_roots.h"
#include "stand_ins.h"

enum { MAX_PATCHES = 256, MOST_READS = 200000, MOST_BYTES = 4 * IMAGE_BYTES };

/* An image, and the places in it that are not zero or are next to one that is not. */
struct damaged {
    struct image image;
    uint64_t **words;
    size_t count;
    size_t capacity;
};

/* Plain and profiled, each with three layouts of threads and with none. */
static struct damaged subjects[8];
static struct damaged *subject;
static struct patch patches[MAX_PATCHES];
static size_t patch_count;
static struct {
    uint64_t *word;
    uint64_t value;
} undo[MAX_PATCHES];
static size_t undo_count;

static uint64_t patched_value(struct patch patch, uint64_t old)
{
    switch (patch.how % 8) {
    case 0:
        return patch.value;
    case 1:
        return (uint64_t)patch.value << 32 | (old & UINT32_MAX);
    case 2:
        return old + (uint64_t)(int32_t)patch.value;
    case 3:
        return old ^ (uint64_t)(patch.value >> 6) << patch.value % 64;
    case 4:
        return subject->image.base + patch.value % IMAGE_BYTES;
    case 5:
        return subject->image.base +
               (uint64_t)((unsigned char *)subject->words[patch.value % subject->count] -
                          subject->image.bytes);
    default:
        return *subject->words[patch.value % subject->count];
    }
}

/* The first reads find the runtime, and are fewer than those of the heap. */
static void apply_patches(struct image *image)
{
    for (size_t i = 0; i < patch_count; i++) {
        if (patches[i].time + (size_t)patches[i].time * patches[i].time / 128 != image->reads)
            continue;
        uint64_t *word = subject->words[patches[i].word % subject->count];
        undo[undo_count].word = word;
        undo[undo_count++].value = *word;
        *word = patched_value(patches[i], *word);
    }
}

static void prepare(size_t variant)
{
    uint64_t *words = xcalloc(IMAGE_BYTES, 1);
    image_build(&subject->image, (unsigned char *)words, UINT64_C(0x4200000000), variant % 2 == 1);
    if (variant / 2 < version_layout_count)
        image_add_roots(&subject->image, &version_layouts[variant / 2], "worker 1");
    subject->image.before_read = apply_patches;
    for (size_t i = 1; i + 1 < IMAGE_BYTES / sizeof *words; i++) {
        /* Of a run of equal words, the ends are enough. */
        if (words[i - 1] != words[i] || words[i] != words[i + 1]) {
            RESERVE(subject->words, subject->capacity, subject->count + 1);
            subject->words[subject->count++] = &words[i];
        }
    }
}

const struct image *damage_begin(struct str given)
{
    subject = &subjects[given.length % COUNT_OF(subjects)];
    if (subject->count == 0)
        prepare(given.length % COUNT_OF(subjects));
    patch_count = MIN(given.length / sizeof *patches, MAX_PATCHES);
    memcpy(patches, given.at, patch_count * sizeof *patches);
    subject->image.reads = 0;
    return &subject->image;
}

void damage_undo(void)
{
    for (; undo_count > 0; undo_count--)
        *undo[undo_count - 1].word = undo[undo_count - 1].value;
}

static const char *fault_of(const struct taken_snapshot *taken)
{
    const struct snapshot *snapshot = &taken->snapshot;
    int64_t bytes = 0;
    for (size_t i = 0; i < snapshot->kind_count; i++)
        bytes += snapshot->kinds[i].bytes;
    if (bytes != snapshot->account[ACCOUNT_LIVE] || bytes != snapshot->holdings[0].retained)
        return "the kinds and the paths have different totals";
    for (size_t i = 0; i < ACCOUNT_PARTS; i++) {
        if (snapshot->account[i] < 0)
            return "a part of the account is negative";
    }
    for (size_t i = 1; i < snapshot->holding_count; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        if (holding->owner == NO_TEXT && holding->own.bytes > 0)
            return "some bytes have no owner";
        if (holding->own.bytes < 0 || holding->own.shared < 0 || holding->own.slack < 0 ||
            holding->own.viewed < 0)
            return "an amount is negative";
    }
    return NULL;
}

struct trial damage_try_snapshots(struct str given)
{
    static const atomic_bool never;
    const struct image *image = damage_begin(given);
    struct snapshot_taker taker = {ghc_heap_new(&image->target), declarations_new("/dev/null"),
                                   &never, .may_pause = patch_count % 4 == 0};
    struct trial trial = {0};
    page_use = (struct page_use){0};
    /* A second snapshot starts from what the first has learnt. */
    const int attempts = patch_count % 5 == 4 ? 2 : 1;
    for (int i = 0; i < attempts && !trial.fault; i++) {
        struct taken_snapshot *taken = NULL;
        if (snapshot_take(&taker, &taken) == HEAP_OK) {
            trial.snapshots++;
            trial.fault = fault_of(taken);
        }
        taken_snapshot_free(taken);
    }
    declarations_free(taker.declarations);
    ghc_heap_free(taker.heap);
    damage_undo();
    trial.fault = image->pauses != 0           ? "the program was left paused"
                  : page_use.bytes != 0        ? "memory was not given back"
                  : page_use.peak > MOST_BYTES ? "it took too much memory"
                  : image->reads > MOST_READS  ? "it took too many reads"
                                               : trial.fault;
    return trial;
}
