#include "leaks/place.h"

#include "format/band_name.h"
#include "format/place_text.h"
#include "leaks/glossary.h"

/* A .hp file has only names: "(297)step/main" for a stack, "(12)step,main" for retainers. */
static struct source_place place_of_cost_centre(struct str band)
{
    struct str stack = band_name_without_id(band);
    if (stack.length == band.length || glossary_find(band))
        return (struct source_place){0};
    struct str centre = band_name_take_centre(&stack);
    return (struct source_place){.function = str_cut(&centre, ',')};
}

struct source_place place_of_band(const struct run *run, size_t column, name_id band)
{
    const struct band_facts *facts = run_band_facts(run, band);
    if (facts)
        return facts->place;
    if (!glossary_applies(run, column))
        return (struct source_place){0};
    const struct str name = names_text(&run->names, band);
    const struct source_place place = place_of_info_table(name);
    return place_is_known(&place) ? place : place_of_cost_centre(name);
}

static int worth(const struct source_place *place)
{
    return place_is_known(place) ? 1 + (place->line > 0) + 2 * place->is_own : 0;
}

struct source_place place_of_finding(const struct run *run, const struct finding *finding)
{
    struct source_place best = {0};
    for (size_t i = 0; i < finding->band_count && !finding->is_spread; i++) {
        const struct source_place place = place_of_band(run, finding->column, finding->bands[i]);
        /* A constructor's module says nothing about who made it. */
        const bool is_telling = (place.is_own || i == 0) && place.function.length + place.line > 0;
        best = is_telling && worth(&place) > worth(&best) ? place : best;
    }
    for (size_t i = finding->holder_count; i-- > 0 && !best.is_own;) {
        const struct source_place place = place_of_band(run, finding->column, finding->held_by[i]);
        best = place.is_own && place.function.length > 0 ? place : best;
    }
    return best;
}
