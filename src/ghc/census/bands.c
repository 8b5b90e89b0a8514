#include "ghc/census/bands.h"

#include <stdlib.h>

/* Source lines are sought for this many of the largest bands, since DWARF is slow to read. */
enum { BANDS_WITH_LINES = 256 };

/* A band while kinds are being added to it. */
struct draft {
    name_id id;
    struct str name;
    uint64_t bytes;
    uint64_t objects;
    struct kind *largest;
};

struct edge {
    uint32_t held;
    uint32_t holder;
    double weight;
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
    if (kind->tally.band != 0)
        return;
    struct names *texts = &builder->census->texts;
    kind_write_name(kind, &builder->name);
    const name_id id = names_intern(texts, buffer_str(&builder->name));
    if (id == builder->count) {
        RESERVE(builder->drafts, builder->capacity, builder->count + 1);
        builder->drafts[builder->count++] = (struct draft){id, names_text(texts, id), 0, 0, kind};
    }

    struct draft *draft = &builder->drafts[id];
    draft->bytes += bytes_of(kind);
    draft->objects += kind->tally.objects;
    if (bytes_of(kind) > bytes_of(draft->largest))
        draft->largest = kind;
    kind->tally.band = id + 1;
}

static int compare_drafts(const void *left, const void *right)
{
    const struct draft *a = left;
    const struct draft *b = right;
    return a->bytes != b->bytes ? ORDER(b->bytes, a->bytes) : str_compare(a->name, b->name);
}

static void sort_drafts(struct builder *builder)
{
    sort_array(builder->drafts, builder->count, sizeof *builder->drafts, compare_drafts);
    uint32_t *ranks = xcalloc(builder->count, sizeof *ranks);
    for (size_t i = 0; i < builder->count; i++)
        ranks[builder->drafts[i].id] = (uint32_t)i;
    for (size_t i = 0; i < builder->kinds->count; i++) {
        struct tally *tally = &builder->kinds->items[i]->tally;
        if (tally->band != 0)
            tally->band = ranks[tally->band - 1] + 1;
    }
    free(ranks);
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

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left;
    const struct edge *b = right;
    return a->held != b->held ? ORDER(a->held, b->held) : ORDER(a->holder, b->holder);
}

/* Keeps the largest, in order. */
static void insert_holder(struct census_band *band, struct census_holder holder)
{
    size_t at = band->holder_count;
    for (; at > 0 && band->holders[at - 1].share < holder.share; at--) {
        if (at < MAX_HOLDERS)
            band->holders[at] = band->holders[at - 1];
    }
    if (at < MAX_HOLDERS)
        band->holders[at] = holder;
    band->holder_count = MIN(band->holder_count + 1, MAX_HOLDERS);
}

static bool leads_to_band(const struct reference *reference)
{
    const struct kind *held = reference->held;
    return held && held->tally.band != 0 && !held->shape.is_static;
}

static void add_holders(struct census *census, const struct holders *holders)
{
    struct edge *edges = xcalloc(holders->count, sizeof *edges);
    double *totals = xcalloc(census->band_count, sizeof *totals);
    size_t count = 0;
    for (size_t i = 0; i < holders->count; i++) {
        const struct reference *reference = &holders->references[i];
        if (!leads_to_band(reference))
            continue;
        const struct edge edge = {reference->held->tally.band - 1,
                                  reference->holder->tally.band - 1, reference->weight};
        if (edge.held != edge.holder) {
            edges[count++] = edge;
            totals[edge.held] += edge.weight;
        }
    }

    sort_array(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count;) {
        const struct edge first = edges[i];
        double weight = 0;
        for (; i < count && compare_edges(&first, &edges[i]) == 0; i++)
            weight += edges[i].weight;
        insert_holder(&census->bands[first.held],
                      (struct census_holder){first.holder, MIN(1, weight / totals[first.held])});
    }
    free(totals);
    free(edges);
}

void bands_build(struct census *census, struct kinds *kinds, const struct holders *holders)
{
    struct builder builder = {census, kinds};
    for (size_t i = 0; i < kinds->count; i++) {
        struct kind *kind = kinds->items[i];
        if (kind->tally.objects > 0)
            add_kind(&builder, kind);
    }
    /* A pinned array is counted with its block, so its own kind may have no objects. */
    for (size_t i = 0; i < kinds->count; i++) {
        struct kind *kind = kinds->items[i];
        if (names_find(&census->texts, str_of(kind->type_name)) != NO_NAME &&
            (kind->shape.type == ARR_WORDS || kind->shape.type == COMPACT_NFDATA))
            add_kind(&builder, kind);
    }
    for (size_t i = 0; i < holders->count; i++) {
        if (leads_to_band(&holders->references[i]))
            add_kind(&builder, holders->references[i].holder);
    }
    sort_drafts(&builder);

    census->band_count = builder.count;
    census->bands = xcalloc(builder.count, sizeof *census->bands);
    for (size_t i = 0; i < builder.count; i++) {
        if (i < BANDS_WITH_LINES)
            kinds_add_line(kinds, builder.drafts[i].largest);
        census->bands[i] = finish_band(census, &builder.drafts[i]);
        census->bytes += census->bands[i].bytes;
    }
    add_holders(census, holders);
    free(builder.drafts);
    buffer_free(&builder.name);
}
