#include "present/remarks.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/utf8.h"
#include "model/match.h"
#include "present/band_label.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/finding_text.h"

static void add_remark(struct remarks *remarks, enum role role, struct buffer *text)
{
    if (text->length > 0 && remarks->count < MAX_REMARKS)
        remarks->items[remarks->count++] =
            (struct remark){xstrdup(text->bytes), role, role == ROLE_FAINT, false};
    buffer_truncate(text, 0);
}

static void add_notes(struct remarks *remarks, const struct run *run, enum note_kind kind,
                      enum role role)
{
    struct buffer text = {0};
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind != kind)
            continue;
        if (kind == NOTE_SKIPPED)
            run_describe_skipped(run, &text);
        else
            buffer_set(&text, str_of(run->notes[i].text));
        add_remark(remarks, role, &text);
    }
    buffer_free(&text);
}

/* In a heap of a few kilobytes, a band can be a visible part and still be no finding. */
static void describe_suspect(struct query *query, struct buffer *text)
{
    const struct verdict *verdict = query_verdict(query);
    const struct series *series = query_main_series(query);
    if (verdict->count == 0 || !query_has_bands(query))
        return;
    const struct suspect *suspect = &verdict->suspects[0];
    if (suspect->rate * (series->end - suspect->since) < series_value(series, series->peak) / 100)
        return;
    buffer_add(text, STR("Leak suspect: "));
    struct buffer label = {0};
    band_label((struct named_band){query->run, query->columns[0], suspect->name}, &label);
    caption_shorten(buffer_str(&label), 32, "...", text);
    buffer_free(&label);
    buffer_printf(text, " %s", caption_suspect(query, suspect).text);
}

static void add_findings(struct remarks *remarks, struct query *query)
{
    const struct findings *findings = query_findings(query);
    struct buffer text = {0};
    if (findings->count > 0)
        findings_summary(query->run, findings, &text);
    else
        describe_suspect(query, &text);
    const size_t index = remarks->count;
    add_remark(remarks, findings->count > 0 ? finding_role(&findings->items[0]) : ROLE_PLAIN,
               &text);
    if (remarks->count > index)
        remarks->items[index].is_of_leaks = true;
    buffer_free(&text);
}

static bool matches_band(const char *word, const struct series *series)
{
    bool *marks = xcalloc(series->band_count, sizeof *marks);
    const bool matches = match_bands(word, series, marks) > 0;
    free(marks);
    return matches;
}

static bool matches_frame(const char *word, const struct names *names)
{
    for (name_id id = 0; id < names->count; id++) {
        bool matches = false;
        if (match_names(word, names, &id, 1, &matches) > 0)
            return true;
    }
    return false;
}

/* An operand selects bands or frames, and where there are neither it may name a column. */
static bool matches_anything(struct query *query, const char *word)
{
    const struct run *run = query->run;
    const struct series *series = run->columns[query->columns[0]]->series;
    if (!query_has_bands(query) &&
        (str_all_digits(str_of(word)) || run_find_column(run, str_of(word)) != NO_COLUMN))
        return true;
    if (!series)
        return matches_frame(word, &run->names);
    return matches_band(word, series) || matches_band(word, query_main_series(query)) ||
           matches_frame(word, &run->stacks.frames) ||
           run_find_column(run, str_of(word)) == query->columns[0];
}

void remarks_describe_unmatched(struct query *query, struct buffer *text)
{
    for (size_t i = 0; i < query->view->selected.count && query_has_data(query); i++) {
        const char *word = query->view->selected.items[i];
        struct stat status;
        if (matches_anything(query, word))
            continue;
        buffer_separate(text, " ");
        buffer_printf(text, "No %s matches \"%s\"%s.", query_is_tree(query) ? "frame" : "band",
                      word, query->subject.is_live ? " yet" : "");
        if (!query->subject.is_live && stat(word, &status) == 0 && !S_ISDIR(status.st_mode))
            buffer_printf(text, " It was taken for a band; to read the file, write ./%s", word);
    }
}

/* Why a graph is blank though there is data. */
static void describe_blank(struct query *query, struct buffer *text)
{
    const struct view *view = query->view;
    if (query_is_tree(query) || query->column_count > 1 || query->column_error.length > 0)
        return;
    const struct series *series = query_main_series(query);
    size_t passed = 0;
    double min;
    if (view->filter.source && query_has_bands(query)) {
        for (size_t band = 0; band < series->band_count; band++)
            passed += query_roles(query)->of_band[band] != BAND_FILTERED_OUT;
        if (passed == 0)
            buffer_printf(text, "No band matches \"%s\".", view->filter.source);
    } else if (view->bottom == BOTTOM_GIVEN && !view->is_percent && !series->history.is_flow &&
               quantity_in_unit(view->min, query_spec(query)->unit, &min) &&
               min >= series_value(series, series->peak)) {
        buffer_add(text, STR("Everything lies below --min."));
    }
}

static void describe_few_censuses(struct query *query, struct buffer *text)
{
    const uint64_t count = query->run->columns[query->columns[0]]->series->samples;
    if (!query->subject.is_live && count < LEAK_MIN_SAMPLES / 2)
        buffer_printf(text, "There are few censuses; -i 200ms takes more, with more of a core.");
}

static void describe_last_words(const struct output_log *output, struct buffer *text)
{
    const size_t count = output ? output_log_length(output) : 0;
    if (count > 0 && *output_log_line(output, count - 1))
        buffer_printf(text, "Its last output: %.*s",
                      STR_ARG(utf8_head(str_of(output_log_line(output, count - 1)), 200)));
}

static void add_results(struct remarks *remarks, struct query *query)
{
    struct buffer text = {0};
    remarks_describe_unmatched(query, &text);
    add_remark(remarks, ROLE_WARNING, &text);
    describe_blank(query, &text);
    add_remark(remarks, ROLE_WARNING, &text);
    add_findings(remarks, query);

    const struct comparison *comparison = query_comparison(query, &text);
    const enum unit unit = query_spec(query)->unit;
    if (comparison && query->subject.baseline->run != query->run)
        buffer_printf(&text, "Against the baseline %s: %s%s %s, from %s",
                      query->subject.baseline->name, query_is_tree(query) ? "total" : "peak",
                      query->subject.is_live ? " so far" : "",
                      caption_change(comparison->before, comparison->difference, unit).text,
                      format_amount(decimal_value(comparison->before), unit).text);
    if (comparison && comparison->is_noise)
        buffer_add(&text, STR(", within the noise"));
    add_remark(remarks, comparison ? ROLE_ACCENT : ROLE_WARNING, &text);
    buffer_free(&text);
}

void remarks_gather(struct remarks *remarks, struct query *query)
{
    const struct run *run = query->run;
    struct buffer text = {0};
    remarks->count = 0;
    buffer_set(&text, buffer_str(&query->column_error));
    add_remark(remarks, ROLE_ALARM, &text);
    if (query_has_data(query))
        add_notes(remarks, run, NOTE_FAILURE, ROLE_ALARM);
    add_notes(remarks, run, NOTE_DAMAGE, ROLE_WARNING);
    if (query_has_data(query))
        add_results(remarks, query);
    if (query->subject.has_crashed && !run->is_compilation && !query->subject.waits)
        describe_last_words(query->subject.output, &text);
    add_remark(remarks, ROLE_WARNING, &text);
    add_notes(remarks, run, NOTE_SKIPPED, ROLE_WARNING);
    add_notes(remarks, run, NOTE_WARNING, ROLE_WARNING);
    add_notes(remarks, run, NOTE_UNFINISHED, ROLE_WARNING);
    if (query_has_data(query) && query_spec(query)->is_outside_census) {
        describe_few_censuses(query, &text);
        add_remark(remarks, ROLE_FAINT, &text);
        census_describe_blocks(query, &text);
        add_remark(remarks, ROLE_FAINT, &text);
        buffer_set(&text, STR("A census includes what died since the last major collection."));
        add_remark(remarks, ROLE_FAINT, &text);
    }
    add_notes(remarks, run, NOTE_OMISSION, ROLE_FAINT);
    add_notes(remarks, run, NOTE_HINT, ROLE_FAINT);
    buffer_free(&text);
}

void remarks_free(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++)
        free(remarks->items[i].text);
    remarks->count = 0;
}
