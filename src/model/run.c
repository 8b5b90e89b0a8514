#include "model/run.h"

#include <stdlib.h>

enum { MOST_NOTES = 24, LONGEST_MARKER = 256 };

struct run *run_new(uint64_t number, struct grouping rules)
{
    static uint64_t last_id;
    struct run *run = xcalloc(1, sizeof *run);
    run->holders = 1;
    run->id = ++last_id;
    run->number = number;
    run->spec.time_unit = UNIT_SECONDS;
    owner_paths_init(&run->snapshots.paths);
    run->grouper = (struct grouper){.grouping = rules, .names = &run->names};
    return run;
}

struct run *run_hold(struct run *run)
{
    run->holders++;
    return run;
}

static void free_lane(struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        series_free(run->columns[i]->series);
        journal_free(&run->columns[i]->journal);
        free(run->columns[i]);
    }
    for (size_t i = 0; i < run->note_count; i++)
        free(run->notes[i].text);
    for (size_t i = 0; i < run->fact_capacity; i++)
        free(run->facts[i]);
    free(run->facts);
    free(run->whole_stacks.after);
    free(run->whole_stacks.places);
    buffer_free(&run->title);
    buffer_free(&run->command);
    buffer_free(&run->remark);
    free(run->births);
    names_free(&run->names);
    names_free(&run->labels);
    stacks_free(&run->stacks);
    snapshot_log_free(&run->snapshots);
    grouper_free(&run->grouper);
    sample_builder_free(&run->banded);
    calls_free(run->calls);
    call_log_free(&run->call_log);
    free(run->columns);
    free(run->thread_name_after);
    free(run->markers);
    free(run->notes);
    free(run);
}

void run_drop_other_lanes(struct run *run)
{
    for (size_t i = 0; i < run->other_lane_count; i++) {
        if (--run->other_lanes[i]->holders == 0)
            free_lane(run->other_lanes[i]);
    }
    free(run->other_lanes);
    run->other_lanes = NULL;
    run->other_lane_count = 0;
}

void run_release(struct run *run)
{
    if (!run || --run->holders > 0)
        return;
    run_drop_other_lanes(run);
    free_lane(run);
}

void run_add_note(struct run *run, enum note_kind kind, const char *text)
{
    if (kind == NOTE_CHATTER) {
        run->chatter++;
        kind = NOTE_SKIPPED;
    }
    if (kind == NOTE_DAMAGE || kind == NOTE_FAILURE) {
        run->is_damaged = true;
        run->is_only_cut = false;
    }
    run->has_failed = run->has_failed || kind == NOTE_FAILURE;
    if (kind == NOTE_SKIPPED && run->skipped++ > 0)
        return;
    size_t alike = 0;
    for (size_t i = 0; i < run->note_count; i++) {
        if (strcmp(run->notes[i].text, text) == 0)
            return;
        alike += run->notes[i].kind == kind;
    }
    if (alike > MOST_NOTES)
        return;
    RESERVE(run->notes, run->note_capacity, run->note_count + 1);
    run->notes[run->note_count++] = (struct note){
        kind, xstrdup(alike == MOST_NOTES ? "more of this kind is not listed" : text)};
}

void run_format_note(struct run *run, enum note_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    run_add_note(run, kind, text);
    free(text);
}

void run_drop_hints(struct run *run, const char *start)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind == NOTE_HINT && str_starts(str_of(run->notes[i].text), start))
            free(run->notes[i].text);
        else
            run->notes[kept++] = run->notes[i];
    }
    run->note_count = kept;
}

const char *run_note(const struct run *run, enum note_kind kind)
{
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind == kind)
            return run->notes[i].text;
    }
    return NULL;
}

void run_describe_skipped(const struct run *run, struct buffer *text)
{
    const bool is_one = run->skipped == 1;
    buffer_printf(text, "skipped %s %s not understood%s %s", format_grouped(run->skipped).text,
                  is_one ? "line or record" : "lines or records", is_one ? ", at" : ", first at",
                  run_note(run, NOTE_SKIPPED));
}

/* Dropping every other one keeps markers all along the run. */
static void thin_markers(struct run *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->marker_count; i += 2)
        run->markers[kept++] = run->markers[i];
    run->marker_count = kept;
    run_format_note(run, run->markers[0].is_tick ? NOTE_HINT : NOTE_WARNING,
                    "more than the limit of %d markers; only some are kept", MAX_MARKERS);
}

void run_add_marker(struct run *run, double time, struct str text, bool is_tick)
{
    if (run->marker_count == MAX_MARKERS)
        thin_markers(run);
    text = str_head(text, LONGEST_MARKER);
    if (run->labels.bytes > 4 * (size_t)MIB && names_find(&run->labels, text) == NO_NAME)
        text = STR("(marker)");

    RESERVE(run->markers, run->marker_capacity, run->marker_count + 1);
    size_t at = run->marker_count++;
    for (; at > 0 && run->markers[at - 1].time > time; at--)
        run->markers[at] = run->markers[at - 1];
    run->markers[at] = (struct marker){time, names_intern(&run->labels, text), is_tick};
}

void run_clear_ticks(struct run *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->marker_count; i++) {
        if (!run->markers[i].is_tick)
            run->markers[kept++] = run->markers[i];
    }
    run->marker_count = kept;
}

static struct str keep_label(struct run *run, struct str text)
{
    if (text.length == 0 || names_full(&run->labels))
        return STR("");
    const name_id label = names_intern(&run->labels, text);
    return names_text(&run->labels, label);
}

void run_add_birth(struct run *run, double time, struct str name)
{
    if (run->birth_count > 0)
        time = MAX(time, run->births[run->birth_count - 1].time);
    RESERVE(run->births, run->birth_capacity, run->birth_count + 1);
    run->births[run->birth_count++] =
        (struct marker){time, names_intern(&run->labels, keep_label(run, name))};
}

struct source_place run_keep_place(struct run *run, struct source_place place)
{
    place.module = keep_label(run, place.module);
    place.function = keep_label(run, place.function);
    place.file = keep_label(run, place.file);
    return place;
}

void run_describe_band(struct run *run, name_id band, const struct band_facts *facts)
{
    RESERVE(run->facts, run->fact_capacity, (size_t)band + 1);
    if (!run->facts[band])
        run->facts[band] = xcalloc(1, sizeof *facts);
    *run->facts[band] = *facts;
    run->facts_revision++;
    run->facts[band]->place = run_keep_place(run, facts->place);
}

const struct band_facts *run_band_facts(const struct run *run, name_id band)
{
    return band < run->fact_capacity ? run->facts[band] : NULL;
}

struct str run_thread_name(const struct run *run, uint32_t thread)
{
    if (thread >= run->thread_capacity || run->thread_name_after[thread] == 0)
        return STR("thread");
    return names_text(&run->labels, run->thread_name_after[thread] - 1);
}

struct sample run_bands_of(struct run *run, const struct column *column,
                           const struct sample *sample)
{
    if (column->spec.key != KEYED_BY_STACK)
        return *sample;
    sample_builder_clear(&run->banded);
    for (size_t i = 0; i < sample->count; i++)
        sample_builder_merge(&run->banded, stacks_band(&run->stacks, sample->keys[i]),
                             sample->values[i]);
    const struct sample banded = sample_rekeyed(sample, &run->banded);
    return grouper_apply(&run->grouper, &banded);
}

name_id run_idle_frame(const struct run *run)
{
    return run->spec.idle_frame ? names_find(&run->names, str_of(run->spec.idle_frame)) : NO_NAME;
}

bool run_has_detail(const struct run *run)
{
    return run->calls && run->calls->has_detail;
}

bool run_has_call_times(const struct run *run)
{
    return run->calls && calls_have_clock(run->calls) && call_log_is_whole(&run->call_log);
}

enum source_role run_leading_source(const struct run *run)
{
    for (enum source_role role = 0; role < SOURCE_ROLES; role++) {
        if (run->sources[role].spec.format)
            return role;
    }
    return FROM_PROFILE;
}

size_t run_column_named(const struct run *run, const char *name)
{
    for (size_t i = 0; name && i < run->column_count; i++) {
        if (strcmp(run->columns[i]->spec.name, name) == 0)
            return i;
    }
    return NO_COLUMN;
}

static bool has_position(const struct run *run, size_t column)
{
    return !run->columns[column]->spec.hidden || run->spec.hides_in_place;
}

size_t run_find_column(const struct run *run, struct str spelling)
{
    size_t found = NO_COLUMN;
    int64_t wanted = -1;
    if (parse_count(spelling, &wanted) != NUMBER_OK)
        wanted = -1;
    for (size_t i = 0, position = 0; i < run->column_count; position += has_position(run, i++)) {
        const struct column_spec *spec = &run->columns[i]->spec;
        if (spec->hidden)
            continue;
        if (str_is(spelling, spec->name))
            return i;
        if (found == NO_COLUMN &&
            (str_is_caseless(spelling, spec->name) || (int64_t)position == wanted))
            found = i;
    }
    return found;
}

void run_list_columns(const struct run *run, struct buffer *text)
{
    const char *separator = "";
    for (size_t i = 0, position = 0; i < run->column_count; position += has_position(run, i++)) {
        if (!run->columns[i]->spec.hidden) {
            buffer_printf(text, "%s%s (%zu)", separator, run->columns[i]->spec.name, position);
            separator = ", ";
        }
    }
}

size_t run_column_to_group(const struct run *run, size_t column, enum group_by group)
{
    const size_t kinds = run_column_named(run, run->columns[column]->spec.kinds_in);
    return kinds != NO_COLUMN && grouping_merges_bands(&(struct grouping){.by = group}) ? kinds
                                                                                        : column;
}

bool run_column_has_data(const struct run *run, size_t column)
{
    const struct series *series = run->columns[column]->series;
    if (series)
        return series->samples > 0;
    return run->calls->costs[column].by_stack ||
           (run->columns[column]->spec.kind == COLUMN_CLOCK && run->calls->stacks.count > 1);
}

/* The one that its format names, or else its first with data, or else its first. */
static size_t default_of_leading_source(const struct run *run)
{
    size_t first = run_column_named(run, run->spec.default_column);
    if (first != NO_COLUMN)
        return first;
    for (size_t i = 0; i < run->column_count; i++) {
        if (run->columns[i]->spec.hidden)
            continue;
        if (first != NO_COLUMN && run->columns[i]->source != run->columns[first]->source)
            break;
        if (run_column_has_data(run, i))
            return i;
        first = MIN(first, i);
    }
    return first;
}

size_t run_default_column(const struct run *run)
{
    const size_t own = default_of_leading_source(run);
    if (own != NO_COLUMN && !run->columns[own]->spec.is_preferred &&
        run_column_has_data(run, own) &&
        (spec_has_bands(&run->columns[own]->spec) || column_is_tree(run->columns[own])))
        return own;
    for (size_t i = run->column_count; i-- > 0;) {
        if (run->columns[i]->spec.is_preferred && run_column_has_data(run, i))
            return i;
    }
    return own;
}

static const struct run_source *source_of(const struct run *run, size_t column)
{
    return &run->sources[run->columns[column]->source];
}

struct shown_rate run_own_rate(const struct run *run, size_t column, double rate)
{
    if (source_of(run, column)->spec.is_in_mutator_time)
        return (struct shown_rate){rate, true, " (mutator)"};
    return (struct shown_rate){rate, false, run->spec.is_in_mutator_time ? " (elapsed)" : ""};
}

struct shown_rate run_shown_rate(const struct run *run, size_t column, double rate, double from,
                                 double to)
{
    const double pace = run_source_pace(source_of(run, column), from, to);
    return pace > 0 ? (struct shown_rate){rate * pace, false, " (elapsed)"}
                    : run_own_rate(run, column, rate);
}

const char *run_time_label(const struct run *run, size_t column)
{
    const char *label = source_of(run, column)->spec.time_label;
    return label ? label : "";
}

bool run_has_data(const struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        if (run_column_has_data(run, i))
            return true;
    }
    return false;
}

bool run_has_bands(const struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        if (spec_has_bands(&run->columns[i]->spec) && !run->columns[i]->spec.hidden)
            return true;
    }
    return false;
}
