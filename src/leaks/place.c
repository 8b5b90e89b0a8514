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
    return best;
}

/* "THUNK (near Svc.record)", "THUNK (Svc.record, 3:1-9 :: Int)", "Svc.record" or "Svc" */
struct source_place place_of_step(const struct owner_paths *paths, uint32_t number)
{
    const struct path_step *step = &paths->steps[number];
    struct source_place place = {.file = owner_paths_text(paths, step->place.file),
                                 .line = step->place.line,
                                 .is_near = step->flags & STEP_IS_NEAR,
                                 .is_own = step->flags & STEP_IS_OWN};
    struct str name = owner_paths_text(paths, step->name);
    if (step->flags & STEP_IS_CODE) {
        str_cut(&name, '(');
        str_take_end(&name, ")");
        name = str_cut(&name, ',');
        place.is_near = str_take(&name, "near ");
    }
    const struct str function = unqualified_name(name);
    if (function.length == 0 || str_has(name, " "))
        return place;
    if (is_upper(function.at[0])) {
        place.module = name;
    } else if (function.at > name.at) {
        place.module = str_between(name.at, function.at - 1);
        place.function = function;
    }
    return place;
}

struct source_place place_of_trail(const struct owner_paths *paths, const struct trail *trail)
{
    if (trail->place_step != TOP_STEP)
        return place_of_step(paths, trail->place_step);
    const struct path_step *field = &paths->steps[trail->anchor];
    if (field->field == NO_FIELD)
        return (struct source_place){0};
    const struct str record = owner_paths_text(paths, paths->steps[field->parent].name);
    const struct str bare = unqualified_name(record);
    return (struct source_place){.module = str_between(record.at, bare.at - (bare.at > record.at)),
                                 .file = owner_paths_text(paths, field->field_place.file),
                                 .line = field->field_place.line,
                                 .is_own = paths->steps[field->parent].flags & STEP_IS_OWN};
}
