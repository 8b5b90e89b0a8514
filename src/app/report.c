#include "app/report.h"

static bool is_excused(const struct input *input, const struct run *run)
{
    return input->was_stopped_as_asked && run == profile_run(input->profile);
}

static bool is_damaged(const struct input *input, const struct run *run)
{
    return run->is_damaged && !(run->is_only_cut && is_excused(input, run));
}

const char *report_loss(const struct input *input, const struct run *run)
{
    if (is_damaged(input, run))
        return run->is_only_cut ? "it is cut inside a record"
                                : "a part of it is damaged or missing";
    const bool lacks_end =
        run_note(run, NOTE_UNFINISHED) || (run->spec.marks_end && !run->has_ended);
    if (lacks_end && !is_excused(input, run))
        return "its end mark is missing, so it is cut short or its program was killed";
    return run->skipped > run->chatter ? "some of its lines or records were skipped" : NULL;
}

int report_run(const struct input *input, const char *name, const struct run *run)
{
    const struct format *format = run->spec.format ? format_named(str_of(run->spec.format)) : NULL;
    const bool is_strict = input->settings->is_strict;
    const bool expects_others = !format || format->mixes_output;
    const bool is_unfinished = run_note(run, NOTE_UNFINISHED) && !is_excused(input, run);
    for (size_t i = 0; i < run->note_count; i++) {
        const struct note *note = &run->notes[i];
        struct buffer text = {0};
        if (note->kind == NOTE_SKIPPED && !(input->producer->is_process && expects_others))
            run_describe_skipped(run, &text);
        else if (note->kind == NOTE_UNFINISHED
                     ? is_unfinished
                     : note->kind != NOTE_SKIPPED && note->kind != NOTE_HINT)
            buffer_set(&text, str_of(note->text));
        const bool is_error = note->kind == NOTE_FAILURE ||
                              (is_strict && note->kind == NOTE_UNFINISHED) ||
                              (is_strict && note->kind == NOTE_DAMAGE && is_damaged(input, run));
        if (text.length > 0)
            complain("%s: %s%s", name, is_error ? "" : "warning: ", buffer_text(&text));
        buffer_free(&text);
    }
    const bool is_flawed =
        is_damaged(input, run) || is_unfinished || (run->skipped > 0 && !expects_others);
    return run->has_failed || (run->has_lost_data && !input->has_screen) || (is_strict && is_flawed)
               ? STATUS_FAILED
               : STATUS_DONE;
}

int report_input(struct input *input)
{
    int status = report_run(input, input->name, profile_run(input->profile));
    bool record_failed = input_describe(input).record_failed;
    for (size_t i = 0; i < input->feeds.count; i++)
        record_failed = record_failed || input->feeds.items[i]->record_failed;
    return record_failed && input->record >= 0 ? STATUS_FAILED : status;
}
