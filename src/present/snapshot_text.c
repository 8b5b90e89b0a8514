#include "present/snapshot_text.h"

#include <inttypes.h>

#include "base/units.h"
#include "ghc/familiar_names.h"

/* A path of more steps than both together shows only those. */
enum { FIRST_STEPS = 3, LAST_STEPS = 7 };
/* A part of the resident memory is left out unless it is this share of it. */
#define LEAST_PART 0.005
/* Advice is given about a part that is this share, and no small amount. */
#define USUAL_PART 0.4
enum { NOTABLE_BYTES = 32 << 20, KEPT_PER_LIVE_BYTE = 4 };

void account_describe(const struct snapshot *snapshot, struct buffer *text)
{
    const int64_t *account = snapshot->account;
    buffer_printf(text, "rss %s", format_amount((double)account[ACCOUNT_RSS], UNIT_BYTES).text);
    for (size_t i = 0; i < ACCOUNT_RSS; i++) {
        if (i == ACCOUNT_LIVE || (double)account[i] >= LEAST_PART * (double)account[ACCOUNT_RSS])
            buffer_printf(text, " %c %s %s", i == ACCOUNT_LIVE ? '=' : '+', account_part_words[i],
                          format_amount((double)account[i], UNIT_BYTES).text);
    }
}

void account_advise(const struct snapshot *snapshot, struct buffer *text)
{
    static const char *const advice[ACCOUNT_RSS] = {
        [ACCOUNT_GARBAGE] = "garbage that waits for a major collection. +RTS -F1.2 collects it "
                            "sooner, which takes more time.",
        [ACCOUNT_PINNED_SLACK] =
            "blocks that a few small pinned byte arrays keep. Store long-lived "
            "ones as ShortByteString.",
        [ACCOUNT_NURSERY] = "the nursery, where new objects are made. +RTS -A sets its size for "
                            "each processor, and -N their number.",
        [ACCOUNT_FREE] = "free blocks, which the runtime keeps to copy the live data into. +RTS -c "
                         "needs no copy, but collects more slowly.",
        [ACCOUNT_OUTSIDE_HEAP] = "outside the heap: code, and what foreign code has taken. "
                                 "heaptop --malloc -- PROGRAM shows who calls malloc.",
    };
    static const char left_over[] =
        "free blocks that an earlier peak has left. The kernel takes them only when it runs short, "
        "or at once under +RTS --disable-delayed-os-memory-return.";
    const int64_t *account = snapshot->account;
    size_t largest = ACCOUNT_LIVE;
    for (size_t i = 0; i < ACCOUNT_RSS; i++)
        largest = account[i] > account[largest] ? i : largest;
    if (largest == ACCOUNT_LIVE || account[largest] < NOTABLE_BYTES ||
        (double)account[largest] < USUAL_PART * (double)account[ACCOUNT_RSS])
        return;
    buffer_separate(text, " ");
    buffer_printf(text, "The largest part of the resident memory is not live data: %s is %s",
                  format_amount((double)account[largest], UNIT_BYTES).text,
                  largest == ACCOUNT_FREE &&
                          account[largest] > KEPT_PER_LIVE_BYTE * account[ACCOUNT_LIVE]
                      ? left_over
                      : advice[largest]);
}

bool snapshot_describe_flaws(const struct snapshot *snapshot, struct buffer *text)
{
    if (snapshot->unread > 0)
        buffer_printf(text, "%s moved too fast to be read, so these figures may be far off.",
                      format_plural((uint64_t)snapshot->unread, "object").text);
    if (snapshot->paused > 0)
        buffer_printf(text, "%sThe program was paused for %s.", snapshot->unread > 0 ? " " : "",
                      format_time(snapshot->paused, UNIT_SECONDS).text);
    return snapshot->unread > 0 || snapshot->paused > 0;
}

/* "State.App" of "Shop.State.App" */
static struct str with_last_module(struct str name)
{
    const struct str bare = unqualified_name(name);
    const char *dot =
        bare.at > name.at ? str_find_last(str_between(name.at, bare.at - 1), '.') : NULL;
    return dot ? str_between(dot + 1, str_end(name)) : name;
}

void step_describe(const struct owner_paths *paths, uint32_t step, struct buffer *text)
{
    const struct path_step *own = &paths->steps[step];
    struct str name = owner_paths_text(paths, own->name);
    const struct familiar_type *familiar = own->kind == STEP_OBJECT ? familiar_type(name) : NULL;
    if (own->kind != STEP_OBJECT) {
        step_write_name(paths, step, own->kind == STEP_FRAME, text);
    } else if (familiar) {
        buffer_add(text, str_of(familiar->name));
    } else if (own->flags & STEP_IS_CODE) {
        const struct str type = str_word(&name);
        const bool is_function = str_is(type, "FUN") || str_is(type, "PAP");
        name = str_trim(name);
        buffer_add(text, is_function ? STR("closure") : STR("thunk"));
        if (str_take(&name, "(") && str_take_end(&name, ")"))
            buffer_printf(text, " %s%.*s", str_starts(name, "near ") ? "" : "in ", STR_ARG(name));
    } else {
        buffer_add(text,
                   own->flags & STEP_IS_RECORD ? with_last_module(name) : unqualified_name(name));
    }
}

/* A library's frames and the closures on the way to some data only say how it was passed along. */
static bool is_passage(const struct owner_paths *paths, const struct path_step *step)
{
    const struct str name = owner_paths_text(paths, step->name);
    if (step->kind == STEP_FRAME)
        return !(step->flags & STEP_IS_OWN);
    return step->field == NO_FIELD && !(step->flags & STEP_AFTER_GAP) &&
           step->flags & STEP_IS_CODE && (str_starts(name, "FUN") || str_starts(name, "PAP"));
}

/* The box around a variable or an array, and the inside of a container, say the same again. */
static size_t drop_repeats(const struct owner_paths *paths, uint32_t *chain, size_t length)
{
    const struct familiar_type *last = NULL;
    size_t kept = 0;
    size_t first_record = 0;
    while (first_record < length && !(paths->steps[chain[first_record]].flags & STEP_IS_RECORD))
        first_record++;
    for (size_t i = 0; i < length; i++) {
        const struct path_step *step = &paths->steps[chain[i]];
        if (i < first_record && first_record < length && is_passage(paths, step))
            continue;
        const struct familiar_type *type = familiar_type(owner_paths_text(paths, step->name));
        if (!familiar_is_inside(type, last) || step->flags & STEP_AFTER_GAP) {
            chain[kept++] = chain[i];
            last = type;
        }
    }
    return kept;
}

void path_describe(const struct owner_paths *paths, uint32_t step, bool is_ascii,
                   struct buffer *text)
{
    const char *separator = is_ascii ? " > " : " \u203A ";
    uint32_t chain[MAX_PATH_STEPS];
    const size_t length = drop_repeats(paths, chain, owner_paths_chain(paths, step, chain));
    for (size_t i = 0; i < length; i++) {
        const bool is_cut = i == FIRST_STEPS && length > FIRST_STEPS + LAST_STEPS + 1;
        i = is_cut ? length - LAST_STEPS : i;
        const struct path_step *own = &paths->steps[chain[i]];
        if (own->field_name != NO_TEXT && !is_cut)
            buffer_printf(text, ".%s", owner_paths_text(paths, own->field_name).at);
        else if (own->field != NO_FIELD && step_field_is_telling(own) && !is_cut)
            buffer_printf(text, "[%" PRIu32 "]", own->field);
        if (is_cut || own->flags & STEP_AFTER_GAP)
            buffer_printf(text, "%s" GAP_NAME, i > 0 ? separator : "");
        if (i > 0 || own->flags & STEP_AFTER_GAP)
            buffer_add(text, str_of(separator));
        step_describe(paths, chain[i], text);
    }
}
