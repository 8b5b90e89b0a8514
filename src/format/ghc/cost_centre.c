#include "format/ghc/cost_centre.h"

#include <stdlib.h>

#include "format/place_text.h"

enum { SEVERAL_PLACES = 2 }; /* the hashes of places are odd */

static bool is_built_in(const struct cost_centre *centre)
{
    static const char *const modules[] = {"MAIN", "IDLE", "GC", "SYSTEM", "PROFILING"};
    if (centre->span.length > 0)
        return str_is(centre->span, "<built-in>");
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (str_is(centre->module, modules[i]))
            return true;
    }
    return centre->module.length == 0;
}

void cost_centre_name(const struct cost_centre *centre, struct buffer *name)
{
    buffer_truncate(name, 0);
    if (!is_built_in(centre)) {
        buffer_add(name, centre->module);
        buffer_add_char(name, '.');
    }
    buffer_add(name, centre->label.length > 0 ? centre->label : STR("(unnamed)"));
}

struct centre_frame cost_centre_frame(struct centre_places *places, struct parser *parser,
                                      const struct cost_centre *centre)
{
    cost_centre_name(centre, &places->name);
    const name_id name = parser_frame(parser, buffer_str(&places->name));
    const struct centre_frame frame = {name, parser_frame(parser, centre->module)};
    struct band_facts facts = {.place =
                                   place_of_ghc_span(centre->module, centre->label, centre->span)};
    if (facts.place.line == 0)
        return frame;

    RESERVE(places->hashes, places->capacity, (size_t)name + 1);
    const uint64_t hash = (hash_bytes(facts.place.file) + facts.place.line) << 1 | 1;
    const uint64_t known = places->hashes[name];
    if (known == hash || known == SEVERAL_PLACES)
        return frame;
    places->hashes[name] = known == 0 ? hash : SEVERAL_PLACES;
    if (known != 0)
        facts.place = (struct source_place){0};
    TELL(parser, describe_band, name, &facts);
    return frame;
}

void centre_places_free(struct centre_places *places)
{
    free(places->hashes);
    buffer_free(&places->name);
    *places = (struct centre_places){0};
}
