#include "watch/lean/steps.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/system.h"

static const char rest_of_file[] = "(imports and short steps)";

static bool read_time(struct str text, int64_t *microseconds)
{
    const int places = str_take_end(&text, "ms") ? 3 : str_take_end(&text, "s") ? 6 : 0;
    return places > 0 && text.length > 0 && is_digit(text.at[0]) &&
           parse_scaled(text, places, microseconds) == NUMBER_OK;
}

bool lean_step_read(struct str line, struct lean_step *step)
{
    if (!read_time(str_last_word(&line), &step->microseconds) ||
        !str_is(str_last_word(&line), "took"))
        return false;
    line = str_trim(line);
    const char *of = str_find(line, STR(" of "));
    step->category = of ? str_between(line.at, of) : line;
    step->subject = of ? str_between(of + strlen(" of "), str_end(line)) : STR("");
    return step->category.length > 0;
}

const char *lean_steps_find(const struct lean_steps *steps, struct str line)
{
    struct lean_step step;
    const char *first = NULL;
    for (name_id i = 0; i < steps->categories.count && lean_step_read(line, &step); i++) {
        const struct str category = names_text(&steps->categories, i);
        const char *at = str_find(line, category);
        if (at && (!first || at < first) && lean_step_read(str_between(at, str_end(line)), &step) &&
            str_equal(step.category, category))
            first = at;
    }
    return first;
}

void lean_steps_begin(const struct lean_steps *steps)
{
    write_all(steps->profile, STR("heaptop lean-times\n"));
}

static int64_t *written_of(struct lean_steps *steps, struct str category)
{
    const name_id id = names_intern(&steps->categories, category);
    RESERVE(steps->written, steps->capacity, (size_t)id + 1);
    return &steps->written[id];
}

void lean_steps_add(struct lean_steps *steps, const struct lean_step *step, uint32_t line)
{
    int64_t *written = written_of(steps, step->category);
    *written = add_saturating(*written, step->microseconds);
    /* A thread that waits for another's result does no work. */
    if (str_starts(step->category, "blocked"))
        return;
    const struct lean_command *command = lean_command_at(&steps->commands, line);
    struct buffer text = {0};
    buffer_printf(&text, "step\t%" PRId64 "\t", step->microseconds);
    const size_t owner = text.length;
    if (command)
        buffer_printf(&text, "%s (%s:%" PRIu32 ")", command->title, steps->file, command->line);
    else
        buffer_add(&text, str_of(rest_of_file));
    buffer_replace(&text, owner, "\t\n", ' ');
    buffer_printf(&text, "\t%.*s\t%.*s\n", STR_ARG(step->category), STR_ARG(step->subject));
    write_all(steps->profile, buffer_str(&text));
    buffer_free(&text);
}

static bool read_total(struct str row, struct lean_step *total)
{
    const bool is_row =
        str_take(&row, "\t") && read_time(str_last_word(&row), &total->microseconds);
    total->category = str_trim(row);
    total->subject = STR("");
    return is_row;
}

bool lean_steps_add_total(struct lean_steps *steps, struct str row)
{
    struct lean_step total;
    if (!read_total(row, &total))
        return false;
    written_of(steps, total.category);
    buffer_printf(&steps->totals, "%.*s\n", STR_ARG(row));
    return true;
}

void lean_steps_note(const struct lean_steps *steps, const char *text)
{
    write_all(steps->profile, STR("note\t"));
    write_all(steps->profile, str_of(text));
    write_all(steps->profile, STR("\n"));
}

void lean_steps_finish(struct lean_steps *steps)
{
    struct lean_step rest;
    for (struct str rows = buffer_str(&steps->totals); read_total(str_cut(&rows, '\n'), &rest);) {
        /* Lean gives three digits, so a smaller difference may be only rounding. */
        const int64_t rounding = rest.microseconds / 100;
        rest.microseconds -= *written_of(steps, rest.category);
        if (rest.microseconds > rounding)
            lean_steps_add(steps, &rest, 0);
    }
}
