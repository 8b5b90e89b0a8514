/*
 * That two bands rise together proves nothing, since every leak of a server follows its load. So
 * bands are joined by their stacks, or by what their names are known to mean.
 */
#include "leaks/causes.h"

#include <math.h>

#include "format/band_name.h"
#include "leaks/glossary.h"
#include "leaks/place.h"

struct causes {
    const struct evidence *evidence;
    const struct band_growth *growths;
    size_t count;
    size_t cause_of[MAX_GROWING_BANDS]; /* the first, and so largest, growth with the same cause */
    bool is_joined_by_shape[MAX_GROWING_BANDS];
};

static struct str name_of(const struct causes *causes, size_t index)
{
    return names_text(&causes->evidence->run->names, causes->growths[index].band);
}

static const struct term *term_of(const struct causes *causes, size_t index)
{
    return glossary_applies(causes->evidence->run, causes->evidence->column)
               ? glossary_find(name_of(causes, index))
               : NULL;
}

static bool is_generic(const struct causes *causes, size_t index)
{
    if (str_is(name_of(causes, index), OVERHEAD_BAND))
        return true;
    const struct term *term = term_of(causes, index);
    return term ? term->is_generic
                : glossary_applies(causes->evidence->run, causes->evidence->column) &&
                      glossary_is_library_constructor(name_of(causes, index));
}

static void join(struct causes *causes, size_t one, size_t other)
{
    const size_t kept = MIN(causes->cause_of[one], causes->cause_of[other]);
    const size_t dropped = MAX(causes->cause_of[one], causes->cause_of[other]);
    for (size_t i = 0; i < causes->count; i++)
        causes->cause_of[i] = causes->cause_of[i] == dropped ? kept : causes->cause_of[i];
}

/* Takes a cost centre off a stack, and gives its top-level function: "step" for "step.go.\". */
static struct str take_function(struct str *stack)
{
    struct str centre = band_name_take_centre(stack);
    return centre.length > 0 && is_upper(centre.at[0]) ? centre : str_cut(&centre, '.');
}

/* Whether the function that made the one band also made the other, or called what did. */
static bool calls(struct str caller, struct str callee)
{
    const struct str function = take_function(&caller);
    if (function.length == 0 || str_is(function, "main") || str_ends(function, "CAF"))
        return false;
    const struct str innermost = take_function(&callee);
    struct str outer = innermost;
    while (callee.length > 0 && str_equal(outer, innermost))
        outer = take_function(&callee);
    return str_equal(function, innermost) || str_equal(function, outer);
}

static bool share_stack(const struct causes *causes, size_t one, size_t other)
{
    const struct str first = band_name_without_id(name_of(causes, one));
    const struct str second = band_name_without_id(name_of(causes, other));
    return causes->evidence->spec->key == KEYED_BY_NAMED_STACK &&
           (calls(first, second) || calls(second, first));
}

static struct source_place place_of(const struct causes *causes, size_t index)
{
    return place_of_band(causes->evidence->run, causes->evidence->column,
                         causes->growths[index].band);
}

static bool share_function(const struct causes *causes, size_t one, size_t other)
{
    const struct source_place first = place_of(causes, one);
    const struct source_place second = place_of(causes, other);
    return first.module.length > 0 && first.function.length > 0 &&
           str_equal(first.module, second.module) && str_equal(first.function, second.function) &&
           !str_is(first.function, "main");
}

/* Thunks that are known to come from different modules are different things. */
static bool share_family(const struct causes *causes, size_t one, size_t other)
{
    const struct term *first = term_of(causes, one);
    const struct term *second = term_of(causes, other);
    return first && second && first->family != FAMILY_NONE && first->family == second->family &&
           str_equal(place_of(causes, one).module, place_of(causes, other).module);
}

/* The cosine between the two floors' changes. */
static double likeness(const struct floor_line *one, const struct floor_line *other)
{
    double product = 0;
    double one_squared = 0;
    double other_squared = 0;
    for (size_t i = MAX(one->count / 4, 1); i < MIN(one->count, other->count); i++) {
        const double a = one->lows[i] - one->lows[i - 1];
        const double b = other->lows[i] - other->lows[i - 1];
        product += a * b;
        one_squared += a * a;
        other_squared += b * b;
    }
    return product / MAX(sqrt(one_squared * other_squared), 1);
}

/* List cells or boxed numbers are no cause by themselves; they go with what they follow best. */
static void join_likest(struct causes *causes, size_t generic)
{
    const struct growth *own = &causes->growths[generic].growth;
    size_t likest = generic;
    double best = -INFINITY;
    for (size_t i = 0; i < causes->count; i++) {
        const struct growth *other = &causes->growths[i].growth;
        const bool is_plausible = is_generic(causes, i)
                                      ? i < generic
                                      : other->gained >= COMPANION_MIN_RATIO * own->gained;
        /* A cosine is within 1 of zero, so any telling band outranks every generic one. */
        const double score = likeness(&own->floor, &other->floor) + 2 * !is_generic(causes, i);
        if (is_plausible && score > best) {
            best = score;
            likest = i;
        }
    }
    causes->is_joined_by_shape[generic] = likest != generic;
    join(causes, generic, likest);
}

static void join_by_names(struct causes *causes, size_t index)
{
    for (size_t first = 0; first < causes->count; first++) {
        /* A stack is compared only with the largest of a cause, so no common caller links two. */
        const bool leads = first < index && causes->cause_of[first] == first;
        if ((leads && share_stack(causes, first, index)) ||
            (first < index &&
             (share_function(causes, first, index) || share_family(causes, first, index)))) {
            join(causes, first, index);
            return;
        }
    }
    if (is_generic(causes, index))
        join_likest(causes, index);
}

/* The largest band, unless one that is not much smaller says more. */
static size_t most_telling(const struct causes *causes, size_t cause)
{
    for (size_t i = cause; i < causes->count; i++) {
        if (causes->cause_of[i] == cause && !is_generic(causes, i) &&
            causes->growths[i].growth.gained >=
                TELLING_MIN_RATIO * causes->growths[cause].growth.gained)
            return i;
    }
    return cause;
}

static struct finding finding_of(const struct causes *causes, size_t cause)
{
    const size_t first = most_telling(causes, cause);
    struct finding finding = {
        .column = causes->evidence->column,
        .growth = causes->growths[first].growth,
        .bands = {causes->growths[first].band},
        .band_count = 1,
    };
    for (size_t i = cause; i < causes->count; i++) {
        if (causes->cause_of[i] != cause || i == first)
            continue;
        finding.growth.gained += causes->growths[i].growth.gained;
        finding.growth.rate += causes->growths[i].growth.rate;
        finding.is_joined_by_shape = finding.is_joined_by_shape || causes->is_joined_by_shape[i];
        if (finding.band_count < MAX_FINDING_BANDS)
            finding.bands[finding.band_count++] = causes->growths[i].band;
    }
    return finding;
}

size_t causes_find(const struct evidence *evidence, const struct band_growth *growths, size_t count,
                   struct finding *found)
{
    struct causes causes = {.evidence = evidence, .growths = growths, .count = count};
    for (size_t i = 0; i < count; i++)
        causes.cause_of[i] = i;
    for (size_t i = 0; i < count; i++)
        join_by_names(&causes, i);
    size_t found_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (causes.cause_of[i] == i)
            found[found_count++] = finding_of(&causes, i);
    }
    return found_count;
}
