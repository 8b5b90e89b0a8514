#include "leaks/holders.h"

#include "leaks/glossary.h"

enum { MOST_LINKS_BEYOND = 4 };

/* Bands that have been reached, each of which is passed over from then on. */
struct trail {
    name_id bands[MAX_HOLDER_CHAIN + 1];
    size_t count;
};

static bool trail_has(const struct trail *trail, name_id band)
{
    for (size_t i = 0; i < trail->count; i++) {
        if (trail->bands[i] == band)
            return true;
    }
    return false;
}

/* As the Just between two thunks of a chain is. It does not say what holds the chain. */
static bool is_held_from_within(const struct run *run, const struct trail *trail, name_id band)
{
    const struct band_facts *facts = run_band_facts(run, band);
    return facts && facts->peak_holder_count > 0 && trail_has(trail, facts->peak_holders[0].band);
}

static bool has_variable_holder(const struct run *run, const struct band_facts *facts)
{
    for (size_t i = 0; i < facts->peak_holder_count; i++) {
        if (glossary_is_variable(names_text(&run->names, facts->peak_holders[i].band)))
            return true;
    }
    return false;
}

/* The holder with most of the pointers from outside the trail; NO_NAME if none has half of them. */
static name_id next_holder(const struct run *run, const struct trail *trail, name_id held)
{
    const struct band_facts *facts = run_band_facts(run, held);
    const struct band_holder *largest = NULL;
    double outside = 0;
    for (size_t i = 0; facts && i < facts->peak_holder_count; i++) {
        const struct band_holder *holder = &facts->peak_holders[i];
        if (trail_has(trail, holder->band) || is_held_from_within(run, trail, holder->band))
            continue;
        /* A thread points to whatever it is working on just then. */
        if (str_is(names_text(&run->names, holder->band), "STACK") &&
            (holder->share == 0 || has_variable_holder(run, facts)))
            continue;
        largest = largest ? largest : holder;
        outside += holder->share;
    }
    return largest && largest->share >= outside / 2 ? largest->band : NO_NAME;
}

/* Beyond the bands that grow, each link is likelier to be of other objects of the same types. */
void holders_find_chain(const struct run *run, struct finding *finding)
{
    struct trail trail = {{finding->bands[0]}, 1};
    for (size_t beyond = 0; trail.count <= MAX_HOLDER_CHAIN && beyond < MOST_LINKS_BEYOND;) {
        const name_id held = trail.bands[trail.count - 1];
        const name_id holder = next_holder(run, &trail, held);
        if (holder == NO_NAME)
            break;
        const bool grows = finding_has_band(finding, holder);
        const bool is_root = glossary_is_root(names_text(&run->names, holder));
        /* One pointer holds a long list, and the many to a program's Strings outnumber it. */
        if (!grows && !is_root && glossary_is_list(names_text(&run->names, held)))
            break;
        trail.bands[trail.count++] = holder;
        if (is_root && !grows)
            break;
        beyond += !grows;
    }
    finding->holder_count = trail.count - 1;
    for (size_t i = 0; i < finding->holder_count; i++)
        finding->held_by[i] = trail.bands[trail.count - 1 - i];
}

static double gain_of(const struct series *series, name_id name, const struct growth *growth)
{
    const size_t band = series_band_of(series, name);
    if (band == NO_BAND || series->samples < FLOOR_MIN_SAMPLES)
        return 0;
    struct floor_line line;
    floor_of_band(&line, series, band);
    return line.lows[floor_point_at(&line, growth->until)] -
           line.lows[floor_point_at(&line, growth->since)];
}

void holders_find(const struct evidence *evidence, struct finding *finding)
{
    const struct run *run = evidence->run;
    holders_find_chain(run, finding);
    if (!evidence->objects || !str_is(names_text(&run->names, finding->bands[0]), "ARR_WORDS"))
        return;
    for (size_t i = 0; i < finding->holder_count; i++) {
        if (glossary_is_byte_string(names_text(&run->names, finding->held_by[i]))) {
            finding->byte_strings =
                gain_of(evidence->objects, finding->held_by[i], &finding->growth);
            finding->byte_array_bytes =
                gain_of(evidence->series, finding->bands[0], &finding->growth);
        }
    }
}
