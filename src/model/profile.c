#include "model/profile.h"

#include <stdlib.h>

#include "base/system.h"
#include "model/lives.h"
#include "model/title.h"

enum { LONGEST_OUTPUT_LINE = KIB };

static struct profile *profile_of(struct sink *sink)
{
    return ((struct profile_sink *)sink)->profile;
}

static enum source_role source_of(struct sink *sink)
{
    return ((struct profile_sink *)sink)->source;
}

/* Every call of the sink changes something. */
static struct run *changed_run(struct sink *sink)
{
    profile_of(sink)->whole->revision++;
    return profile_run(profile_of(sink));
}

static bool leads(struct sink *sink)
{
    return source_of(sink) == run_leading_source(profile_run(profile_of(sink)));
}

/* Each source numbers its columns from 0, and the run lists them one source after another. */
static size_t index_in_run(struct sink *sink, size_t column)
{
    for (enum source_role role = 0; role < source_of(sink); role++)
        column += profile_run(profile_of(sink))->sources[role].column_count;
    return column;
}

static void free_lanes(struct profile *profile)
{
    for (size_t i = 1; i < MAX_LANES && profile->lanes[i]; i++) {
        run_release(profile_run(profile->lanes[i]));
        free(profile->lanes[i]);
        profile->lanes[i] = NULL;
    }
}

static void append_run(struct profile *profile, uint64_t number)
{
    free_lanes(profile);
    if (profile->run_count == MAX_RUNS) {
        run_release(profile->runs[0]);
        memmove(profile->runs, profile->runs + 1, --profile->run_count * sizeof(struct run *));
    }
    struct run *run = profile->runs[profile->run_count++] =
        run_new(number, profile->options.grouping);
    run->call_log.budget = profile->options.journal_budget;
    profile->revision++;
}

void profile_set_journal_budget(struct profile *profile, uint64_t bytes)
{
    profile->options.journal_budget = profile_run(profile)->call_log.budget = bytes;
}

void profile_next_run(struct profile *profile)
{
    struct run *run = profile_run(profile);
    if (!run->spec.format) {
        profile_forget_runs(profile, run->number);
        return;
    }
    if (profile->options.run_ended)
        profile->options.run_ended(profile->options.context, run);
    append_run(profile, run->number + 1);
}

void profile_forget_runs(struct profile *profile, uint64_t first_number)
{
    while (profile->run_count > 0 && profile_run(profile)->number >= first_number)
        run_release(profile->runs[--profile->run_count]);
    append_run(profile, first_number);
}

/* A source joins the present run, unless it is part of that already. */
static struct run_keys begin_run(struct sink *sink)
{
    if (changed_run(sink)->sources[source_of(sink)].spec.format)
        profile_next_run(profile_of(sink));
    struct run *run = changed_run(sink);
    return (struct run_keys){&run->names, &run->stacks, &run->snapshots.paths};
}

static void describe_run(struct sink *sink, const struct run_spec *spec)
{
    struct run *run = changed_run(sink);
    const bool has_led = leads(sink);
    run->sources[source_of(sink)].spec = *spec;
    if (leads(sink))
        run->spec = *spec;
    /* The markers so far are on the clock of the source that led before. */
    if (leads(sink) && !has_led)
        run->marker_count = 0;
}

/* A compiler's profile says less about its run than the command does. */
static void set_title(struct sink *sink, struct str title)
{
    struct run *run = changed_run(sink);
    if (title.length == 0 || (run->title.length > 0 && (!leads(sink) || run->is_compilation)))
        return;
    const bool is_command = run->sources[source_of(sink)].spec.has_command_title;
    buffer_set(&run->command, title);
    buffer_truncate(&run->title, 0);
    (is_command ? title_of_command : title_of_text)(title, &run->title);
}

static void set_subject(struct sink *sink, double time, struct str subject)
{
    struct run *run = changed_run(sink);
    if (run->birth_count > 0 && leads(sink))
        run_add_marker(run, time, subject, false);
    run_add_birth(run, time, subject);
}

static struct sink *lane(struct sink *sink, size_t number)
{
    struct profile *profile = profile_of(sink);
    struct run *run = changed_run(sink);
    struct profile *added = profile->lanes[number] = profile_new(&profile->options);
    added->whole = profile;
    profile_run(added)->number = run->number;
    run->other_lanes = xresize(run->other_lanes, number, sizeof(struct run *));
    run->other_lanes[run->other_lane_count++] = run_hold(profile_run(added));
    return profile_sink(added, FROM_PROFILE);
}

static void forget_subjects(struct sink *sink)
{
    struct run *run = changed_run(sink);
    free_lanes(profile_of(sink));
    run_drop_other_lanes(run);
    run->birth_count = 0;
    if (leads(sink))
        run->marker_count = 0;
}

static void add_gap(struct sink *sink, double time)
{
    struct run *run = changed_run(sink);
    run->gaps = (struct time_range){run->has_gaps ? run->gaps.from : time, time};
    run->has_gaps = true;
}

static void set_remark(struct sink *sink, const char *text)
{
    buffer_set(&changed_run(sink)->remark, str_of(text));
}

static void end_run(struct sink *sink)
{
    struct run *run = changed_run(sink);
    for (size_t i = 0; i < run_lane_count(run) && leads(sink); i++)
        run_lane(run, i)->has_ended = true;
}

static void stop_run(struct sink *sink)
{
    struct run *run = changed_run(sink);
    for (size_t i = 0; i < run_lane_count(run) && leads(sink); i++)
        run_lane(run, i)->was_stopped = true;
}

static void clear_output(struct output_log *log)
{
    for (size_t i = 0; i < log->capacity; i++)
        free(log->lines[i]);
    free(log->lines);
    buffer_free(&log->open_line);
    *log = (struct output_log){0};
}

static void discard_run(struct sink *sink)
{
    struct profile *profile = profile_of(sink);
    profile_forget_runs(profile, profile_run(profile)->number);
    clear_output(&profile->output);
}

/* Warns that a journal or a log of calls is full, or cannot be written. */
static void note_end_of_log(struct run *run, const struct spill_log *spill, uint64_t budget)
{
    struct buffer text = {0};
    if (spill->error)
        describe_temporary_failure(spill->error, &text);
    else
        buffer_printf(&text, "the exact record has reached its limit of %s",
                      format_amount((double)budget, UNIT_BYTES).text);
    buffer_add(&text, STR("; whole-run figures stay exact, but a range cannot be"));
    if (budget > 0)
        run_add_note(run, NOTE_WARNING, buffer_text(&text));
    run->has_lost_data = run->has_lost_data || spill->error;
    buffer_free(&text);
}

static void start_series(const struct profile *profile, struct column *column)
{
    series_free(column->series);
    journal_free(&column->journal);
    column->series = series_new(&profile_run(profile)->names, profile->options.pins,
                                column->spec.kind == COLUMN_FLOW, column->spec.step);
}

static void define_column(struct sink *sink, size_t number, const struct column_spec *spec)
{
    const struct profile *profile = profile_of(sink);
    struct run *run = changed_run(sink);
    const size_t index = index_in_run(sink, number);
    const bool is_new = number == run->sources[source_of(sink)].column_count;
    if (is_new) {
        run->sources[source_of(sink)].column_count++;
        RESERVE(run->columns, run->column_capacity, run->column_count + 1);
        memmove(&run->columns[index + 1], &run->columns[index],
                (run->column_count++ - index) * sizeof(struct column *));
        run->columns[index] = xcalloc(1, sizeof(struct column));
        run->columns[index]->source = source_of(sink);
        run->columns[index]->own_band = NO_NAME;
        run->columns[index]->journal.budget = profile->options.journal_budget;
        /* Each process is judged by itself, which takes ranges. */
        if (spec->is_measured && profile->options.journal_budget == 0)
            run->columns[index]->journal.budget = MAX_STREAM_JOURNAL_BYTES;
    }

    struct column *column = run->columns[index];
    column->spec = *spec;
    column->spec.name = names_text(&run->labels, names_intern(&run->labels, str_of(spec->name))).at;
    if (column_is_tree(column)) {
        if (!run->calls)
            run->calls = calls_new(&run->names);
        calls_define_column(run->calls, index, spec->kind);
    } else if (is_new) {
        start_series(profile, column);
    }
}

static void clear_column(struct sink *sink, size_t number)
{
    struct run *run = changed_run(sink);
    struct column *column = run->columns[index_in_run(sink, number)];
    if (column->spec.is_of_snapshots)
        snapshot_log_clear(&run->snapshots);
    if (!column_is_tree(column)) {
        start_series(profile_of(sink), column);
        return;
    }
    calls_free(run->calls);
    call_log_free(&run->call_log);
    run->calls = calls_new(&run->names);
    for (size_t i = 0; i < run->column_count; i++) {
        if (column_is_tree(run->columns[i]))
            calls_define_column(run->calls, i, run->columns[i]->spec.kind);
    }
}

static void add_sample(struct sink *sink, size_t number, const struct sample *given)
{
    struct run *run = changed_run(sink);
    const size_t index = index_in_run(sink, number);
    struct column *column = run->columns[index];
    struct sample sample = *given;
    if (column->spec.key == KEYED_BY_NOTHING) {
        if (column->own_band == NO_NAME)
            column->own_band = names_intern(&run->names, str_of(column->spec.name));
        sample.count = 1;
        sample.keys = &column->own_band;
        sample.values = &given->total;
    } else if (column->spec.key != KEYED_BY_STACK) {
        sample = grouper_apply(&run->grouper, given);
    }

    if (column->series->steps > 0 && sample.time < column->series->step_time) {
        sample.time = column->series->step_time;
        run_add_note(run, NOTE_WARNING,
                     "time goes backwards; such a sample keeps the time before it");
    }
    if (!sample.is_bracket && index == 0)
        run->has_ended = false;
    const bool had_stopped = column->journal.has_stopped || column->journal.spill.error;
    journal_add(&column->journal, &sample);
    if (!had_stopped && (column->journal.has_stopped || column->journal.spill.error))
        note_end_of_log(run, &column->journal.spill, column->journal.budget);
    sample = run_bands_of(run, column, &sample);
    series_add(column->series, &sample);
}

static void add_snapshot(struct sink *sink, const struct snapshot *snapshot)
{
    struct run *run = changed_run(sink);
    const bool was_full = run->snapshots.is_full;
    snapshot_log_add(&run->snapshots, snapshot);
    if (run->snapshots.is_full && !was_full)
        note_end_of_log(run, &run->snapshots.spill, MAX_STREAM_JOURNAL_BYTES);
}

static void describe_band(struct sink *sink, name_id band, const struct band_facts *facts)
{
    run_describe_band(changed_run(sink), band, facts);
}

static void settle(struct sink *sink, size_t number)
{
    series_settle(changed_run(sink)->columns[index_in_run(sink, number)]->series);
}

static void add_marker(struct sink *sink, double time, struct str text, bool is_tick)
{
    if (leads(sink))
        run_add_marker(changed_run(sink), time, text, is_tick);
}

static void clear_ticks(struct sink *sink)
{
    if (leads(sink))
        run_clear_ticks(changed_run(sink));
}

static void name_thread(struct sink *sink, uint32_t thread, struct str name)
{
    struct run *run = changed_run(sink);
    RESERVE(run->thread_name_after, run->thread_capacity, (size_t)thread + 1);
    run->thread_name_after[thread] = names_intern(&run->labels, str_head(name, KIB)) + 1;
}

static void log_call(struct run *run, const struct call_event *event)
{
    if (calls_have_clock(run->calls) && call_log_is_whole(&run->call_log)) {
        call_log_add(&run->call_log, event);
        if (!call_log_is_whole(&run->call_log))
            note_end_of_log(run, &run->call_log.spill, run->call_log.budget);
    }
    if (run->calls->overflowed && !run->has_failed)
        run_add_note(run, NOTE_FAILURE,
                     "the total is too large: it overflows the limit of 63 bits");
}

/* A profile of counters alone may name its frames before its first column. */
static void begin_frame(struct sink *sink, const struct call_event *event)
{
    struct run *run = changed_run(sink);
    if (!run->calls)
        run->calls = calls_new(&run->names);
    const bool had_merged = run->calls->has_merged;
    calls_begin_frame(run->calls, event);
    log_call(run, event);
    if (run->calls->has_merged && !had_merged)
        run_format_note(run, NOTE_WARNING,
                        "more than the limit of %d distinct stacks; the smallest are merged "
                        "into " SMALL_FRAMES ", and totals stay exact",
                        MAX_STACKS);
}

static void enter(struct sink *sink, uint32_t thread, name_id name, name_id class, int64_t time)
{
    begin_frame(sink, &(struct call_event){CALL_ENTER, thread, time, name, class});
}

static void enter_about(struct sink *sink, uint32_t thread, name_id name, name_id class,
                        name_id subject, int64_t time)
{
    begin_frame(sink, &(struct call_event){CALL_ENTER, thread, time, subject, class, name + 1});
}

static void enter_detail(struct sink *sink, uint32_t thread, const struct detail_frame *frame,
                         int64_t time)
{
    begin_frame(sink, &(struct call_event){CALL_ENTER_DETAIL, thread, time, frame->name,
                                           frame->class, ONLY_IN_DETAIL, .detail = frame});
}

static void leave(struct sink *sink, uint32_t thread, int64_t time)
{
    struct run *run = changed_run(sink);
    calls_leave(run->calls, thread, time);
    log_call(run, &(struct call_event){CALL_LEAVE, thread, .time = time});
}

static void leave_detail(struct sink *sink, uint32_t thread, int64_t time)
{
    struct run *run = changed_run(sink);
    calls_leave(run->calls, thread, time);
    log_call(run, &(struct call_event){CALL_LEAVE_DETAIL, thread, .time = time});
}

static void add_cost(struct sink *sink, uint32_t thread, size_t number, struct decimal cost)
{
    struct run *run = changed_run(sink);
    const size_t column = index_in_run(sink, number);
    calls_add_cost(run->calls, thread, column, cost);
    log_call(run, &(struct call_event){CALL_COST, thread, .column = column, .cost = cost.digits});
}

static void add_detail(struct sink *sink, uint32_t thread, name_id name, int64_t time,
                       int64_t calls)
{
    calls_add_detail(changed_run(sink)->calls, thread, name, (struct detail){time, calls});
}

/* The user has already seen a launched compiler's other lines, so these two drop them. */
static void add_output(struct sink *sink, struct str line)
{
    if (!changed_run(sink)->is_compilation)
        profile_add_output(profile_of(sink), line);
}

static void add_note(struct sink *sink, enum note_kind kind, const char *text)
{
    struct run *run = changed_run(sink);
    for (size_t i = 0; i < run_lane_count(run) && (kind != NOTE_CHATTER || !run->is_compilation);
         i++)
        run_add_note(run_lane(run, i), kind, text);
}

static void replace_hint(struct sink *sink, const char *start, const char *text)
{
    struct run *run = changed_run(sink);
    for (size_t i = 0; i < run_lane_count(run); i++)
        run_drop_hints(run_lane(run, i), start);
    add_note(sink, NOTE_HINT, text);
}

struct profile *profile_new(const struct profile_options *options)
{
    static const struct sink_ops ops = {
        .begin_run = begin_run,
        .describe_run = describe_run,
        .set_title = set_title,
        .set_subject = set_subject,
        .lane = lane,
        .forget_subjects = forget_subjects,
        .add_gap = add_gap,
        .end_run = end_run,
        .stop_run = stop_run,
        .discard_run = discard_run,
        .define_column = define_column,
        .clear_column = clear_column,
        .add_sample = add_sample,
        .add_snapshot = add_snapshot,
        .describe_band = describe_band,
        .settle = settle,
        .add_marker = add_marker,
        .clear_ticks = clear_ticks,
        .name_thread = name_thread,
        .enter = enter,
        .leave = leave,
        .enter_about = enter_about,
        .enter_detail = enter_detail,
        .leave_detail = leave_detail,
        .add_cost = add_cost,
        .add_detail = add_detail,
        .add_output = add_output,
        .add_note = add_note,
        .replace_hint = replace_hint,
        .set_remark = set_remark,
    };
    struct profile *profile = xcalloc(1, sizeof *profile);
    for (enum source_role role = 0; role < SOURCE_ROLES; role++)
        profile->sinks[role] = (struct profile_sink){{&ops}, profile, role};
    profile->options = *options;
    profile->whole = profile;
    append_run(profile, 1);
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->run_count; i++)
        run_release(profile->runs[i]);
    free_lanes(profile);
    clear_output(&profile->output);
    free(profile);
}

void profile_reopen_source(struct profile *profile, enum source_role source)
{
    struct sink *sink = profile_sink(profile, source);
    struct run_source *reopened = &profile_run(profile)->sources[source];
    for (size_t i = 0; i < reopened->column_count; i++)
        clear_column(sink, i);
    forget_subjects(sink);
    reopened->spec.format = NULL;
}

void profile_add_note(struct profile *profile, enum note_kind kind, const char *text)
{
    add_note(profile_sink(profile, FROM_PROFILE), kind, text);
}

void profile_add_output(struct profile *profile, struct str line)
{
    struct output_log *log = &profile->output;
    const size_t place = (size_t)(log->count++ % MAX_OUTPUT_LINES);
    RESERVE(log->lines, log->capacity, place + 1);
    free(log->lines[place]);
    log->lines[place] = str_copy(str_head(line, LONGEST_OUTPUT_LINE));
    profile->revision++;
}

void profile_set_open_line(struct profile *profile, struct str line)
{
    buffer_set(&profile->output.open_line, str_head(line, LONGEST_OUTPUT_LINE));
    profile->revision++;
}

size_t output_log_length(const struct output_log *log)
{
    return (size_t)MIN(log->count, (uint64_t)MAX_OUTPUT_LINES);
}

const char *output_log_line(const struct output_log *log, size_t index)
{
    return log->lines[(log->count - output_log_length(log) + index) % MAX_OUTPUT_LINES];
}
