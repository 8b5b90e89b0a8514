#include "leaks/explain.h"

#include "leaks/explain_trail.h"
#include "leaks/glossary.h"
#include "leaks/growth.h"
#include "leaks/place.h"

#define NEARLY_ALL 0.9

static void say(struct buffer *text, const char *sentence)
{
    if (!sentence)
        return;
    buffer_separate(text, " ");
    buffer_add(text, str_of(sentence));
}

void explain_doubt(const struct finding *finding, struct buffer *text)
{
    static const char *const reasons[DOUBT_KINDS] = {
        [DOUBT_FEW_SAMPLES] = "it takes 10 samples. Run it for longer, or sample more often.",
        [DOUBT_BRIEF] = "a warm-up or a phase looks the same. Watch it for longer, or to the "
                        "program's end.",
        [DOUBT_SLOWING] = "it is slowing down, as a cache does while it fills. A run a few times "
                          "as long would show whether it levels off.",
        [DOUBT_FEW_COLLECTIONS] = "it rests on few major collections. A longer run, or "
                                  "+RTS -F1.2, gives more of them.",
        [DOUBT_UNCOLLECTED] = "it may be garbage, since no major collection has tested it. Keep "
                              "the load on until one comes, or call performMajorGC.",
        [DOUBT_MAY_RECUR] = "it may be one batch of many. The rest of the run would show that.",
        [DOUBT_OTHER_PROCESSES] =
            "rss counts the program's other processes too, and those have grown.",
        [DOUBT_FEW_SNAPSHOTS] = "it rests on few snapshots. Watch it for longer, or ask for more "
                                "of them with -i.",
    };
    if (finding_is_confident(finding))
        return;
    if (finding->growth.doubt == DOUBT_MAY_BE_NEEDED) {
        say(text, "It was still growing when the program ended, so this may be data that "
                  "the program needs.");
        return;
    }
    say(text, "Too early to tell:");
    say(text, reasons[finding->growth.doubt]);
}

static const struct term *term_of(const struct run *run, const struct finding *finding)
{
    return glossary_applies(run, finding->column) && !finding->is_spread
               ? glossary_find(names_text(&run->names, finding->bands[0]))
               : NULL;
}

static void explain_bands(const struct run *run, const struct finding *finding, struct buffer *text)
{
    const struct term *term = term_of(run, finding);
    const struct column_spec *spec = &run->columns[finding->column]->spec;
    if (term)
        say(text, term->meaning);
    if (term)
        say(text, term->cure);
    else if (finding->is_spread)
        say(text, "The total rises, and no single band accounts for it.");
    else if (finding->kind == FINDING_BUILDUP)
        return;
    else if (spec->is_resident_memory)
        say(text, "The process keeps taking memory from the system, and does not give it back.");
    else if (spec->samples_major_collections)
        say(text, "More and more data survives each major collection.");
    else if (!spec_has_bands(spec))
        say(text, "Even its lowest values keep rising.");
    else
        say(text, "More and more of this is made and kept: look for what holds on to it.");
}

static bool has_malloc_heap(const struct run *run)
{
    return run->spec.format && strcmp(run->spec.format, "heaptrack") == 0;
}

void explain_cause(const struct run *run, const struct finding *finding, struct buffer *text)
{
    if (finding->is_fragmentation) {
        say(text, "Resident memory rises while the live data does not. The runtime has it as free "
                  "blocks, which it cannot give back while others beside them are in use.");
        say(text, "Usually small pinned objects are kept for long: use ShortByteString for those.");
        return;
    }
    if (finding->kind == FINDING_OFF_HEAP) {
        say(text, "Resident memory rises, and the heap does not account for it.");
        say(text,
            has_malloc_heap(run)
                ? "It is taken without malloc, as by mmap or a runtime's own heap, or memory is "
                  "fragmented."
                : "Usually foreign code does not free what it takes from malloc, or memory is "
                  "fragmented.");
        return;
    }
    if (finding->kind == FINDING_BUILDUP)
        say(text, "It grew for much of the run and was then released. That is wanted if the job "
                  "needs all of it at once, and a leak if it could be used as it comes.");
    if (finding_has_holder(finding))
        explain_trail(finding, text);
    else
        explain_bands(run, finding, text);
    if (finding->trail.sort == SORT_OF_ALLOCATIONS && finding->trail.share < NEARLY_ALL)
        buffer_printf(text, " %s of it comes by this path; the Owners view has the others.",
                      format_share(finding->trail.share, 1).text);
    if (finding->is_joined_by_shape && glossary_applies(run, finding->column))
        say(text, "This profile does not show what holds what, so common types are counted with "
                  "the band that they follow most closely.");
}

static const char *next_step_on_trail(const struct owner_paths *paths,
                                      const struct finding *finding)
{
    const struct path_step *anchor = &paths->steps[finding->trail.anchor];
    if (anchor->field != NO_FIELD && anchor->field_name == NO_TEXT && step_field_is_telling(anchor))
        return anchor->field_place.line > 0
                   ? "The number in brackets counts the record's pointers, from 0."
                   : "The number in brackets counts the record's pointers, from 0. For the field's "
                     "name, give the program's directory with --source.";
    return finding->place.line == 0 && anchor->field == NO_FIELD &&
                   finding->trail.sort != SORT_OF_STABLE_POINTERS
               ? "For the line, build with -g, and do not strip the program."
               : NULL;
}

static const char *next_step(const struct run *run, const struct finding *finding)
{
    const struct column_spec *spec = &run->columns[finding->column]->spec;
    const struct source_place *place = &finding->place;
    if (finding_has_holder(finding))
        return next_step_on_trail(&run->snapshots.paths, finding);
    if (spec->is_outside_census)
        return run->snapshots.count > 0
                   ? "For who holds it: -c live"
                   : "A census does not show who holds it. For that: heaptop -p PID";
    if (place->line > 0 || finding->is_fragmentation)
        return NULL;
    if (spec->is_resident_memory && has_malloc_heap(run))
        return run_column_named(run, "census") != NO_COLUMN ? "For the GHC heap: -c live" : NULL;
    if (spec->is_resident_memory)
        return "For what is taken from malloc, by call site: heaptop --malloc -- PROGRAM";
    if (finding->is_spread)
        return "For fewer and larger bands: heaptop --group module";
    if (spec->samples_major_collections || (spec->judged_by && !spec_has_bands(spec)))
        return "For what grows, and what holds it: heaptop -p PID";
    if (spec->key == KEYED_BY_STACK && place->function.length > 0 && str_has(place->function, "::"))
        return "For the line, build with -g, or with debug = true in Cargo's profile.";
    if (spec->key == KEYED_BY_STACK || (place->is_own && place->function.length > 0))
        return "For the line, build with -g.";
    if (!glossary_applies(run, finding->column))
        return NULL;
    if (spec->key == KEYED_BY_NAMED_STACK && place_is_known(place))
        return "For the line, run with +RTS -hc -l and open the eventlog.";
    return "For what holds it, watch an ordinary build: heaptop -p PID";
}

void explain_next_step(const struct run *run, const struct finding *finding, struct buffer *text)
{
    say(text, next_step(run, finding));
}
