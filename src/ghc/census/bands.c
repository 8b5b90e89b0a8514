#include "ghc/census/bands.h"

#include <stdlib.h>

/* Source lines are sought for this many of the largest bands, since DWARF is slow to read. */
enum { BANDS_WITH_LINES = 256 };

/* A band while kinds are being added to it. */
struct draft {
    struct str name;
    uint64_t bytes;
    uint64_t objects;
    struct kind *largest;
};

struct builder {
    struct census *census;
    struct kinds *kinds;
    struct buffer name;
    struct draft *drafts; /* by the id of their name, until they are sorted */
    size_t count;
    size_t capacity;
};

static uint64_t bytes_of(const struct kind *kind)
{
    const uint64_t profiling = kind->shape.header_words > 1 ? PROFILING_WORDS : 0;
    return (kind->tally.words - kind->tally.objects * profiling) * WORD_BYTES;
}

static void add_kind(struct builder *builder, struct kind *kind)
{
    struct names *texts = &builder->census->texts;
    kind_write_name(kind, &builder->name);
    const name_id id = names_intern(texts, buffer_str(&builder->name));
    if (id == builder->count) {
        RESERVE(builder->drafts, builder->capacity, builder->count + 1);
        builder->drafts[builder->count++] = (struct draft){names_text(texts, id), 0, 0, kind};
    }

    struct draft *draft = &builder->drafts[id];
    draft->bytes += bytes_of(kind);
    draft->objects += kind->tally.objects;
    if (bytes_of(kind) > bytes_of(draft->largest))
        draft->largest = kind;
}

static int compare_drafts(const void *left, const void *right)
{
    const struct draft *a = left;
    const struct draft *b = right;
    return a->bytes != b->bytes ? ORDER(b->bytes, a->bytes) : str_compare(a->name, b->name);
}

static struct census_band finish_band(struct census *census, const struct draft *draft)
{
    struct names *texts = &census->texts;
    return (struct census_band){
        .name = draft->name.at,
        .type = names_text(texts, names_intern(texts, str_of(draft->largest->type_name))).at,
        .bytes = draft->bytes,
        .objects = draft->objects,
        .place = code_place_copy(draft->largest->origin.place, texts),
    };
}

void bands_build(struct census *census, struct kinds *kinds)
{
    struct builder builder = {census, kinds};
    for (size_t i = 0; i < kinds->count; i++) {
        struct kind *kind = kinds->items[i];
        if (kind->tally.objects > 0)
            add_kind(&builder, kind);
    }
    sort_array(builder.drafts, builder.count, sizeof *builder.drafts, compare_drafts);

    census->band_count = builder.count;
    census->bands = xcalloc(builder.count, sizeof *census->bands);
    for (size_t i = 0; i < builder.count; i++) {
        if (i < BANDS_WITH_LINES)
            kinds_add_line(kinds, builder.drafts[i].largest);
        census->bands[i] = finish_band(census, &builder.drafts[i]);
        census->bytes += census->bands[i].bytes;
    }
    free(builder.drafts);
    buffer_free(&builder.name);
}
