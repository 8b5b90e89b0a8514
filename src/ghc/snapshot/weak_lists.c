#include "ghc/snapshot/weak_lists.h"

enum {
    ATTEMPTS = 3,
    /* A capability's list of new weak pointers starts somewhere in these words, by version. */
    WEAK_LIST_OFFSET = 944,
    WEAK_LIST_WORDS = 56,
    WEAK_LINK = 4,
};

static void walk_weak_pointers(struct chase *chase, uint64_t address, uint32_t known_at)
{
    struct capture *capture = chase->capture;
    struct sighting weak;
    struct number_map seen = {0};
    while (extent_has(capture->reserved, address) && number_map_get(&seen, address) == 0 &&
           chase_sight(chase, address, known_at, &weak) && !weak.is_settled &&
           weak.object.kind->shape.type == WEAK) {
        const uint64_t link = weak.object.kind->shape.header_words + WEAK_LINK;
        uint64_t next = 0;
        if (link < weak.object.copied)
            next = weak.object.words[link];
        else
            chase_read_word(chase, weak.object.address + link * WORD_BYTES, &next);
        const uint32_t cell = chase_find(chase, weak.object.address);
        capture_add_weak(capture, cell != 0 ? cell : chase_object(chase, &weak));
        number_map_set(&seen, address, 1);
        address = next;
    }
    number_map_free(&seen);
}

/* One attempt. Those that it found are left in the list, even if it fails. */
static bool walk_young_weak_pointers(struct chase *chase)
{
    struct capture *capture = chase->capture;
    const struct number_map *capabilities = &capture->capabilities;
    uint64_t words[WEAK_LIST_WORDS];
    chase_begin(chase);
    if (chase_read_word(chase,
                        capture->heap->runtime.generations[0] +
                            offsetof(struct generation, weak_ptr_list),
                        words))
        walk_weak_pointers(chase, words[0], chase->glimpses.reads);
    for (size_t i = 0; capabilities->entries && i <= capabilities->mask; i++) {
        const uint64_t capability = capabilities->entries[i].key;
        const struct span span = {capability + WEAK_LIST_OFFSET, sizeof words, words};
        if (capability == 0 || !glimpses_read(&chase->glimpses, &span, 1))
            continue;
        const uint32_t known_at = chase->glimpses.reads;
        for (size_t at = 0; at < WEAK_LIST_WORDS; at++)
            walk_weak_pointers(chase, words[at], known_at);
    }
    return chase_end(chase);
}

void weak_lists_add_young(struct chase *chase)
{
    struct capture *capture = chase->capture;
    const size_t old_count = capture->weak_count;
    for (int attempt = 1; attempt <= ATTEMPTS && !walk_young_weak_pointers(chase); attempt++) {
        capture->graph.unread += attempt == ATTEMPTS ? capture->weak_count - old_count : 0;
        capture->weak_count = old_count;
    }
}
