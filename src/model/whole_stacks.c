#include "model/whole_stacks.h"

#include <stdlib.h>

#include "format/band_name.h"
#include "format/ghc/prof_line.h"
#include "format/place_text.h"

/* An open row of the tree. */
struct caller {
    struct buffer line;
    struct cost_centre centre; /* in `line` */
    stack_id stack;            /* NO_STACK until a band needs it */
    struct source_place place; /* of the bands with that stack */
};

struct found {
    name_id band;
    stack_id stack;
    struct source_place place;
};

struct stack_finder {
    struct run *run;
    enum { AT_TITLE, AT_COMMAND, IN_HEADER, IN_TREE } stage;
    const char *mismatch;
    struct prof_layout layout;

    struct names numbers; /* of the bands' stacks, as digits */
    name_id *bands;       /* by those */
    size_t band_capacity;
    struct caller *callers;
    size_t depth;
    size_t caller_capacity;
    struct found *found;
    size_t found_count;
    size_t found_capacity;
    struct source_place *places; /* by frame */
    size_t place_capacity;
    struct buffer text;
};

static void finder_free(struct stack_finder *finder)
{
    names_free(&finder->numbers);
    free(finder->bands);
    for (size_t i = 0; i < finder->caller_capacity; i++)
        buffer_free(&finder->callers[i].line);
    free(finder->callers);
    free(finder->found);
    free(finder->places);
    buffer_free(&finder->text);
    free(finder);
}

struct stack_finder *stack_finder_new(struct run *run)
{
    struct stack_finder *finder = xcalloc(1, sizeof *finder);
    finder->run = run;
    for (name_id band = 0; band < run->names.count; band++) {
        struct str name = names_text(&run->names, band);
        if (band_name_without_id(name).length == name.length)
            continue;
        const name_id number = names_intern(&finder->numbers, str_from(str_cut(&name, ')'), 1));
        RESERVE(finder->bands, finder->band_capacity, (size_t)number + 1);
        finder->bands[number] = band;
    }
    if (finder->numbers.count > 0)
        return finder;
    finder_free(finder);
    return NULL;
}

/* A .prof has "PROGRAM +RTS FLAGS -RTS ARGUMENTS", and a .hp "PROGRAM ARGUMENTS +RTS FLAGS". */
static bool is_same_command(struct stack_finder *finder, struct str command)
{
    const char *flags = str_find(command, STR(" +RTS"));
    const char *end = flags ? str_find(str_between(flags, str_end(command)), STR(" -RTS")) : NULL;
    if (!end)
        return false;
    buffer_set(&finder->text, str_between(command.at, flags));
    buffer_add(&finder->text, str_between(end + strlen(" -RTS"), str_end(command)));
    buffer_add(&finder->text, str_between(flags, end));
    struct str job = buffer_str(&finder->run->command);
    struct str rebuilt = buffer_str(&finder->text);
    for (struct str word; (word = str_word(&rebuilt)).length > 0;) {
        if (!str_equal(word, str_word(&job)))
            return false;
    }
    return str_trim(job).length == 0;
}

/* Whether the runtime would have given the open stack that name, perhaps cutting it short. */
static bool is_named(struct stack_finder *finder, struct str name)
{
    struct buffer *text = &finder->text;
    buffer_truncate(text, 0);
    for (size_t i = finder->depth; i-- > 1 && text->length <= name.length;) {
        const struct cost_centre *centre = &finder->callers[i].centre;
        buffer_separate(text, "/");
        if (str_is(centre->label, "CAF"))
            buffer_printf(text, "%.*s.", STR_ARG(centre->module));
        buffer_add(text, centre->label);
    }
    return str_equal(buffer_str(text), name) ||
           (str_take_end(&name, "...") && str_equal(str_head(buffer_str(text), name.length), name));
}

/* A frame that stands for cost centres at different places keeps only its function. */
static void place_frame(struct stack_finder *finder, name_id frame, struct source_place place)
{
    RESERVE(finder->places, finder->place_capacity, (size_t)frame + 1);
    struct source_place *known = &finder->places[frame];
    if (known->function.length == 0)
        *known = place;
    else if (known->line != place.line || !str_equal(known->file, place.file))
        known->line = 0;
}

/* MAIN is left out, as it is from a band's name. */
static void enter_stacks(struct stack_finder *finder)
{
    struct run *run = finder->run;
    for (size_t i = 1; i < finder->depth; i++) {
        struct caller *caller = &finder->callers[i];
        const struct cost_centre *centre = &caller->centre;
        if (caller->stack != NO_STACK)
            continue;
        cost_centre_name(centre, &finder->text);
        caller->stack =
            stacks_intern(&run->stacks, caller[-1].stack, buffer_str(&finder->text), NO_NAME);
        const struct source_place place =
            run_keep_place(run, place_of_ghc_span(centre->module, centre->label, centre->span));
        place_frame(finder, stacks_frame(&run->stacks, caller->stack), place);
        /* The innermost of the program's own, or else the innermost that has a line. */
        const bool is_better = place.is_own || (place.line > 0 && !caller[-1].place.is_own);
        caller->place = is_better ? place : caller[-1].place;
    }
}

static bool take_row(struct stack_finder *finder, struct str line)
{
    const size_t depth = str_indent(line);
    if (depth > finder->depth || depth >= MAX_DEPTH || stacks_full(&finder->run->stacks))
        return false;
    RESERVE(finder->callers, finder->caller_capacity, depth + 1);
    struct caller *caller = &finder->callers[depth];
    struct prof_row row;
    buffer_set(&caller->line, line);
    if (!prof_read_row(buffer_str(&caller->line), &finder->layout, &row))
        return false;
    *caller = (struct caller){caller->line, row.centre, NO_STACK};
    finder->depth = depth + 1;

    const struct label digits = format_decimal((struct decimal){row.number, 0});
    const name_id number = names_find(&finder->numbers, str_of(digits.text));
    if (number == NO_NAME || depth == 0)
        return true;
    const name_id band = finder->bands[number];
    if (!is_named(finder, band_name_without_id(names_text(&finder->run->names, band)))) {
        finder->mismatch = "its stacks have other numbers";
        return false;
    }
    enter_stacks(finder);
    RESERVE(finder->found, finder->found_capacity, finder->found_count + 1);
    finder->found[finder->found_count++] = (struct found){band, caller->stack, caller->place};
    return finder->found_count < finder->numbers.count;
}

bool stack_finder_take(struct stack_finder *finder, struct str line)
{
    struct str date;
    if (str_trim(line).length == 0)
        return true;
    switch (finder->stage) {
    case AT_TITLE:
        /* Under -hr, whose numbers are of retainer sets, the file starts otherwise. */
        if (!prof_read_title(line, &date))
            return false;
        /* The runtime reads the clock once for both files. */
        if (!str_is(date, finder->run->spec.date.text))
            finder->mismatch = "its date differs";
        finder->stage = AT_COMMAND;
        break;
    case AT_COMMAND:
        if (!is_same_command(finder, str_trim(line)))
            finder->mismatch = "its command line differs";
        finder->stage = IN_HEADER;
        break;
    case IN_HEADER:
        if (prof_read_heading(line, &finder->layout))
            finder->stage = IN_TREE;
        break;
    case IN_TREE:
        return take_row(finder, line);
    }
    return !finder->mismatch;
}

static void hand_over(struct stack_finder *finder)
{
    struct run *run = finder->run;
    struct whole_stacks *whole = &run->whole_stacks;
    for (size_t i = 0; i < finder->found_count; i++) {
        const struct found *found = &finder->found[i];
        RESERVE(whole->after, whole->capacity, (size_t)found->band + 1);
        whole->after[found->band] = found->stack + 1;
        if (found->place.line > 0)
            run_describe_band(run, found->band, &(struct band_facts){.place = found->place});
    }
    free(whole->places);
    whole->places = finder->places;
    whole->place_capacity = finder->place_capacity;
    finder->places = NULL;
    run->facts_revision++;

    bool has_cut_stack = false;
    for (size_t i = 0; i < finder->numbers.count; i++) {
        const name_id band = finder->bands[i];
        has_cut_stack = has_cut_stack || (str_ends(names_text(&run->names, band), "...") &&
                                          (band >= whole->capacity || !whole->after[band]));
    }
    run_drop_hints(run, CUT_NAMES_HINT);
    if (has_cut_stack)
        run_add_note(run, NOTE_HINT,
                     "Some stacks stay cut, since the .prof leaves out those without a cost.");
}

const char *stack_finder_finish(struct stack_finder *finder)
{
    const char *mismatch = finder->mismatch;
    if (!mismatch && finder->found_count > 0)
        hand_over(finder);
    finder_free(finder);
    return mismatch;
}
