#include "watch/rts_plan.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/system.h"

static const double default_interval = 0.05;

/* The runtime's flags from all three places, in the order in which it reads them. */
struct given {
    struct words flags;
    size_t last_argument; /* the index in the command of the last flag there, or zero */
};

static struct given given_flags(const struct rts_abilities *abilities, char *const *command)
{
    struct given given = {0};
    const char *lists[] = {buffer_text(&abilities->linked_flags), getenv("GHCRTS")};
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++) {
        for (struct str rest = str_trim(str_of(lists[i])); rest.length > 0;)
            words_add(&given.flags, str_word(&rest));
    }
    bool inside = false;
    for (size_t i = 1; command[i]; i++) {
        const struct str text = str_of(command[i]);
        if (str_is(text, "--RTS") || str_is(text, "--"))
            break;
        if (str_is(text, "+RTS") || str_is(text, "-RTS")) {
            inside = text.at[0] == '+';
        } else if (inside) {
            words_add(&given.flags, text);
            given.last_argument = i;
        }
    }
    return given;
}

/* What follows the prefix in the last flag that has it, or NULL. */
static const char *flag_value(const struct words *flags, const char *prefix)
{
    for (size_t i = flags->count; i-- > 0;) {
        if (str_starts(str_of(flags->items[i]), prefix))
            return flags->items[i] + strlen(prefix);
    }
    return NULL;
}

/* -hcNAME only narrows a profile; -hc and -h choose one. */
static bool chooses_breakdown(const struct words *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (str_starts(str_of(flags->items[i]), "-h") && strlen(flags->items[i]) <= 3)
            return true;
    }
    return false;
}

/* The last flag that chooses a collector counts. */
static bool is_nonmoving(const struct words *flags)
{
    for (size_t i = flags->count; i-- > 0;) {
        const struct str flag = str_of(flags->items[i]);
        if (str_is(flag, "--copying-gc"))
            return false;
        if (str_is(flag, "--nonmoving-gc") || str_is(flag, "-xn"))
            return true;
    }
    return false;
}

/* Why asking for a census would abort the program or give no samples; or NULL. */
static const char *census_obstacle(const struct rts_abilities *abilities, const struct words *flags)
{
    if (flag_value(flags, "-w") || (is_nonmoving(flags) && !abilities->can_count_segments))
        return "The runtime cannot take a census under the collector that the program uses.";
    if (flag_value(flags, "--no-automatic-heap-samples"))
        return "The program's flags turn the runtime's censuses off, with "
               "--no-automatic-heap-samples.";
    return NULL;
}

static void add_profile_file(struct run_plan *plan, struct str stem)
{
    words_take(&plan->files, xformat("%s%.*s.hp", str_is(stem, "-") ? "./" : "", STR_ARG(stem)));
}

static void expect_heap_profile(struct run_plan *plan, const char *program,
                                const struct words *given)
{
    plan->format = "hp";
    plan->has_census = true;
    /* Some releases accept -po and still use the program's name. */
    const char *stem = flag_value(given, "-po");
    if (stem)
        add_profile_file(plan, str_of(stem));
    add_profile_file(plan, path_base_name(program));
}

static void add_census_flags(struct run_plan *plan, const struct rts_abilities *abilities,
                             struct rts_wishes wishes, const struct words *given,
                             struct words *added)
{
    const char best = abilities->is_profiled ? 'c' : 'T';
    const double interval = wishes.interval > 0 ? wishes.interval : default_interval;
    const bool adds_census = !chooses_breakdown(given);
    if (adds_census)
        words_add(added,
                  str_of(label_printf("-h%c", wishes.breakdown ? wishes.breakdown : best).text));
    if (abilities->is_profiled && !flag_value(given, "-L"))
        words_add(added, STR("-L100"));
    if (abilities->takes_all_flags && !flag_value(given, "-i"))
        words_add(added, str_of(label_printf("-i%s", format_real(interval).text).text));
    if (is_nonmoving(given))
        plan->hint = "Under the non-moving collector the runtime can count large objects many "
                     "times over; --census outside does not.";
    else if (!abilities->is_profiled && adds_census)
        plan->hint = "These are closure types; build with -prof -fprof-auto to see cost centres.";
}

/*
 * Statistics are read only from a file, which takes -rtsopts: on standard error they would break
 * up the program's own lines. Of -S, -s, -t and -T only the last counts, so -S may replace only
 * -T, which writes nothing.
 */
static void plan_statistics(struct run_plan *plan, const struct rts_abilities *abilities,
                            const char *program, const struct words *given, struct words *added)
{
    const char *last = "-T";
    for (size_t i = 0; i < given->count; i++) {
        const char *flag = given->items[i];
        if (flag[0] == '-' && flag[1] && strchr("SstT", flag[1]))
            last = flag;
    }
    if (last[1] == 'T' && abilities->takes_all_flags) {
        words_take(added, xformat("-S%.*s.stat", STR_ARG(path_base_name(program))));
        last = added->items[added->count - 1];
    }
    if (last[1] == 'S' && last[2] && strcmp(last + 2, "stderr") != 0) {
        plan->format = "stats";
        words_add(&plan->files, str_of(last + 2));
    }
}

/* heaptop's flags go in front, where a --RTS cannot hide them, or else after `after`. */
static void compose(struct run_plan *plan, char *const *command, const struct words *added,
                    size_t after)
{
    for (size_t i = 0; command[i]; i++) {
        words_add(&plan->arguments, str_of(command[i]));
        if (i != after || added->count == 0)
            continue;
        if (after == 0)
            words_add(&plan->arguments, STR("+RTS"));
        for (size_t j = 0; j < added->count; j++)
            words_add(&plan->arguments, str_of(added->items[j]));
        if (after == 0)
            words_add(&plan->arguments, STR("-RTS"));
    }
}

struct run_plan rts_plan(const struct rts_abilities *abilities, char *const *command,
                         struct rts_wishes wishes)
{
    struct run_plan plan = {0};
    struct given given = given_flags(abilities, command);
    const struct words *flags = &given.flags;
    struct words added = {0};
    size_t after = 0;
    const bool may_add = wishes.adds_flags && abilities->takes_flags;
    const bool allows_census = (abilities->is_profiled || abilities->takes_all_flags) &&
                               !census_obstacle(abilities, flags);

    if (!abilities->is_ghc) {
        plan.format = "memlog";
        words_add(&plan.files, STR("memory.log"));
    } else if (chooses_breakdown(flags) || (may_add && allows_census)) {
        expect_heap_profile(&plan, command[0], flags);
        if (may_add)
            add_census_flags(&plan, abilities, wishes, flags, &added);
    } else if (may_add) {
        plan_statistics(&plan, abilities, command[0], flags, &added);
        after = given.last_argument;
    }
    compose(&plan, command, &added, after);
    words_free(&given.flags);
    words_free(&added);
    return plan;
}

const char *rts_refusal(const struct rts_abilities *abilities, char *const *command, char breakdown)
{
    struct given given = given_flags(abilities, command);
    const char *cores = flag_value(&given.flags, "-N");
    const bool is_parallel =
        (cores && strcmp(cores, "1") != 0) || flag_value(&given.flags, "-maxN");
    const char *refusal = NULL;
    if (!abilities->is_ghc)
        refusal = "heaptop can pass runtime flags only to a GHC program that it starts directly.";
    else if (breakdown != 'T' && !abilities->is_profiled)
        refusal = "That takes a program built with -prof.";
    else if (!abilities->takes_flags || !(abilities->takes_all_flags || abilities->is_profiled))
        refusal = "That takes a program linked with -rtsopts.";
    else if (chooses_breakdown(&given.flags))
        refusal = "The program's own flags already choose a breakdown.";
    else if (census_obstacle(abilities, &given.flags))
        refusal = census_obstacle(abilities, &given.flags);
    else if (breakdown == 'b' && is_parallel)
        refusal = "The runtime refuses -hb together with -N.";
    words_free(&given.flags);
    return refusal;
}

void run_plan_free(struct run_plan *plan)
{
    words_free(&plan->arguments);
    words_free(&plan->files);
}
