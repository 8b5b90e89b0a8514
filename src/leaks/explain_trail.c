#include "leaks/explain_trail.h"

#include <math.h>

#include "base/units.h"

static const struct {
    const char *name;
    const char *noun; /* for what is counted, or NULL */
    const char *cause;
    const char *cure;
} sorts[LEAK_SORTS] = {
    [SORT_OF_ALLOCATIONS] = {"allocations"},
    [SORT_OF_MIXTURE] = {"mixture", NULL, "From here on, the growth is spread over many paths.",
                         "The Owners view and --to folded show them."},
    [SORT_OF_DATA] = {"data", "objects", "They are added and nothing lets go of them.",
                      "Drop what is no longer needed, or bound how much is kept."},
    [SORT_OF_TABLE] = {"table", "entries", "Nothing removes them.",
                       "Delete each entry when it is done with, or bound their number."},
    [SORT_OF_LIST] = {"list", "cells", "Nothing takes them off, or not as fast as they come.",
                      "Keep only what is needed. `take` is lazy, so force the spine of what it "
                      "leaves, as `length` does."},
    [SORT_OF_BUFFER] = {"buffer", NULL, "One array keeps being replaced by a longer one.",
                        "Drop the part that has been used, or write it out as it comes."},
    [SORT_OF_QUEUE] = {"queue", "items", "It is written faster than it is read.",
                       "Bound it, as TBQueue does, so that the writer waits or drops items; or "
                       "read it faster."},
    [SORT_OF_THUNKS] = {"thunks", "thunks",
                        "A thunk is an unevaluated expression, and keeps all that it refers to. A "
                        "value is updated again and again and never looked at.",
                        "Force it as it is stored: with a strict field, a bang pattern, foldl', "
                        "modifyIORef' or Data.Map.Strict."},
    [SORT_OF_CLOSURES] = {"closures", "closures",
                          "A function is wrapped again and again, and each keeps the one before.",
                          "Keep the results, or a collection that entries can be removed from, in "
                          "the place of a composed function."},
    [SORT_OF_STACK] = {"stack", "objects",
                       "The thread's stack holds them: it is an argument of a loop, or a value "
                       "that is still needed after the work that extends it.",
                       "Use each item as it comes and keep a strict summary, or work in chunks."},
    [SORT_OF_RECURSION] = {"recursion", NULL, "The stack itself grows: a recursion never returns.",
                           "Make the recursive call the last thing that the function does, outside "
                           "any catch or bracket, and force its accumulator."},
    [SORT_OF_TOP_LEVEL] = {"top-level", "objects",
                           "A top-level value keeps all of itself that has been evaluated, for as "
                           "long as any code can still use it.",
                           "Produce it afresh from a function's argument where it is used."},
    [SORT_OF_STABLE_POINTERS] = {"stable-pointers", "stable pointers",
                                 "They are made and never freed.",
                                 "Call freeStablePtr, or freeHaskellFunPtr for a callback, when "
                                 "the foreign code is done with each."},
    [SORT_OF_WEAK_POINTERS] = {"weak-pointers", "objects",
                               "Weak pointers or finalizers are added to a key that never dies.",
                               "Call finalize on each when it is no longer needed."},
    [SORT_OF_THREADS] = {"threads", "threads", "More are started than end.",
                         "Cancel each when its work is no longer wanted, as withAsync does, or "
                         "put a timeout around the wait."},
    [SORT_OF_FINISHED_THREADS] = {"finished-threads", "entries",
                                  "They hold ThreadIds or Asyncs, and each of those keeps its "
                                  "finished thread's stack.",
                                  "Remove each when its thread ends."},
    [SORT_OF_SLICES] = {"slices", "slices", NULL, NULL},
    [SORT_OF_FRAGMENTS] = {"fragments", NULL, NULL,
                           "Store them as ShortByteString (toShort) or Text, which the collector "
                           "can move. A copy is pinned again, and helps little."},
};

const char *leak_sort_name(enum leak_sort sort)
{
    return sorts[sort].name;
}

static void say(struct buffer *text, const char *sentence)
{
    if (!sentence)
        return;
    buffer_separate(text, " ");
    buffer_add(text, str_of(sentence));
}

static struct label bytes(int64_t amount)
{
    return format_amount((double)amount, UNIT_BYTES);
}

static void add_count(const struct trail *trail, struct buffer *text)
{
    const double rate = (double)trail->count_gain / MAX(trail->seconds, 1e-3);
    const double per = rate >= 2 ? 1 : rate * 60 >= 2 ? 60 : 3600;
    const bool is_in_container = trail->container && trail->sort != SORT_OF_SLICES;
    if (!sorts[trail->sort].noun || trail->count_gain < TRAIL_MIN_OBJECTS)
        return;
    buffer_separate(text, " ");
    if (is_in_container)
        buffer_printf(text, "The %s has ", trail->container);
    else
        buffer_add(text, str_of(trail->sort == SORT_OF_LIST ? "The list has " : "There are "));
    buffer_printf(text, "%s %s, %s more each %s.", format_grouped((uint64_t)trail->count).text,
                  sorts[trail->sort].noun, format_grouped((uint64_t)ceil(rate * per - 0.5)).text,
                  per == 1    ? "second"
                  : per == 60 ? "minute"
                              : "hour");
}

static void add_slices(const struct trail *trail, struct buffer *text)
{
    buffer_printf(text,
                  " Each %s shows about %s, and keeps alive the %s that it was cut from. Copy it "
                  "before it is stored (Data.%s.copy), and check that it is ever removed.",
                  trail->container, bytes(trail->slice_bytes).text, bytes(trail->parent_bytes).text,
                  trail->container);
}

static void add_fragments(const struct trail *trail, struct buffer *text)
{
    buffer_separate(text, " ");
    buffer_printf(text,
                  "%s small byte arrays, as ByteStrings have, come to %s. They are pinned, so each "
                  "keeps its whole block of 4 KiB, and the dead around it.",
                  format_grouped((uint64_t)trail->count).text, bytes(trail->slice_bytes).text);
}

void explain_trail(const struct finding *finding, struct buffer *text)
{
    const struct trail *trail = &finding->trail;
    const bool has_entries = trail->sort == SORT_OF_TABLE || trail->sort == SORT_OF_LIST;
    if (finding->is_spread)
        say(text, "The total rises, and this owner has gained most.");
    add_count(trail, text);
    if (trail->sort == SORT_OF_THREADS)
        buffer_printf(
            text, " They are %s%s.",
            trail->state == THREAD_RUNNING || trail->state == THREAD_ON_DELAY ? "" : "waiting ",
            thread_state_words[trail->state]);
    if (trail->sort == SORT_OF_SLICES)
        add_slices(trail, text);
    if (trail->sort == SORT_OF_FRAGMENTS)
        add_fragments(trail, text);
    if (finding->kind == FINDING_BUILDUP && trail->sort != SORT_OF_THUNKS) {
        say(text, "To use less, work through the data as it comes, or in chunks.");
        return;
    }
    if (has_entries && !trail->is_lazy)
        say(text, "They are evaluated, so this is no laziness.");
    say(text, sorts[trail->sort].cause);
    say(text, sorts[trail->sort].cure);
    if (has_entries && trail->is_lazy)
        say(text, "Much of it is thunks, which may keep more than their values would: force each "
                  "as it is stored.");
    if (trail->sort != SORT_OF_FRAGMENTS && trail->slack > trail->retained / 2)
        buffer_printf(text, " Its pinned byte arrays also keep %s of blocks around them.",
                      bytes(trail->slack).text);
    if (trail->sort == SORT_OF_THUNKS && trail->is_on_stack)
        say(text,
            "If they add up to a list or a log that is used only at the end, forcing will not "
            "shrink it: use it as it comes, or work in chunks.");
    if (finding->has_ended_growing && finding_is_confident(finding))
        say(text, "It grew until the program ended, so this may be data that the program needs.");
}
