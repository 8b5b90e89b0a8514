#include "present/band_notes.h"

#include <math.h>

#include "base/bounds.h"
#include "format/band_name.h"
#include "leaks/explain.h"
#include "leaks/glossary.h"
#include "leaks/place.h"
#include "present/band_label.h"
#include "present/caption.h"
#include "present/finding_text.h"
#include "present/owner_notes.h"
#include "present/snapshot_text.h"

enum { LONGEST_NAME = 16 * KIB };

static const struct series *related_series(struct query *query, const char *name)
{
    const size_t column = run_column_named(query->run, name);
    const struct series *series = column == NO_COLUMN ? NULL : query_series(query, column);
    return series && series->samples > 0 ? series : NULL;
}

static int64_t last_of(const struct series *series, name_id name)
{
    const size_t band = series_band_of(series, name);
    return band == NO_BAND ? 0 : series_band_last(series, band);
}

bool band_objects(struct query *query, name_id band, int64_t *count)
{
    const struct series *counts = related_series(query, query_spec(query)->counts_in);
    *count = counts ? last_of(counts, band) : 0;
    return counts != NULL;
}

static void add_figures(struct query *query, size_t band, struct buffer *text)
{
    const struct series *series = query_main_series(query);
    const enum unit unit = query_spec(query)->unit;
    const char *about = series->is_approximate ? "~" : "";
    if (series->history.is_flow) {
        const double sum = series_band_sum(series, band);
        buffer_printf(text, "%s%s in all, %s", about, format_amount(sum, unit).text,
                      format_share(sum, series_value(series, series->sum)).text);
        return;
    }
    const int64_t last = series_band_last(series, band);
    const int64_t peak = series_band_peak(series, band);
    const struct label highest = format_amount(series_value(series, peak), unit);
    const bool is_live = query->subject.is_live;
    const size_t unattributed = series_unattributed_band(series);
    if (unattributed != NO_BAND && unattributed != band &&
        series_band_last(series, unattributed) > 0) {
        buffer_printf(text, "peak %s%s in the detailed snapshots", about, highest.text);
        return;
    }
    if (!is_live && peak != last)
        buffer_printf(text, "peak %s%s; last ", about, highest.text);
    else if (query->view->has_cursor)
        buffer_add(text, is_live ? STR("now ") : STR("last "));
    buffer_printf(text, "%s, %s", format_amount(series_value(series, last), unit).text,
                  format_share((double)last, (double)series->last).text);
    int64_t count;
    if (band_objects(query, series->bands[band].name, &count))
        buffer_printf(text, ", %s", format_plural((uint64_t)MAX(count, 0), "object").text);
    if (is_live && peak != last)
        buffer_printf(text, "; peak %s%s", about, highest.text);
}

/* Its line, its path, and what else would have to let go. */
static void add_owner(struct query *query, const struct owner *owner, bool is_ascii,
                      struct buffer *parts)
{
    const struct snapshot *snapshot = query_snapshot(query);
    const struct source_place place = owner_place(query, owner);
    if (place.line > 0) {
        describe_place(&place, &parts[BAND_NOTE_PLACE]);
        buffer_add(&parts[BAND_NOTE_QUOTE], buffer_str(&query_quote(query, &place)->text));
    }
    path_describe(query_paths(query), snapshot->holdings[owner_innermost(snapshot, owner)].step,
                  is_ascii, &parts[BAND_NOTE_PATH]);
    describe_sharing(query, snapshot->holdings[owner->holding].step, owner->shared, owner->retained,
                     is_ascii, &parts[BAND_NOTE_MEANING]);
    describe_slack(owner->slack, owner->retained, &parts[BAND_NOTE_MEANING]);
}

struct band_notes band_notes_new(struct query *query, name_id name, bool is_ascii)
{
    const struct run *run = query->run;
    const size_t column = query->columns[0];
    const struct str whole = names_text(&run->names, name);
    const struct finding *finding = finding_of_band(query, name);
    const bool leads = finding && finding->bands[0] == name && !finding->is_spread;
    struct band_notes notes = {.band = series_band_of(query_main_series(query), name)};
    struct buffer *parts = notes.parts;

    buffer_add(&parts[BAND_NOTE_NAME], str_head(whole, LONGEST_NAME));
    if (notes.band != NO_BAND)
        add_figures(query, notes.band, &parts[BAND_NOTE_FIGURES]);
    const struct suspect *suspect = verdict_find(query_verdict(query), name);
    if (suspect) {
        notes.rise_role = suspect_role(query, suspect);
        buffer_printf(&parts[BAND_NOTE_RISE], "%s %s", is_ascii ? "!" : "▲",
                      caption_suspect(query, suspect).text);
    }

    struct owner owner;
    if (!(leads && finding_has_trail(finding)) && owner_of_band(query, name, &owner)) {
        add_owner(query, &owner, is_ascii, parts);
        return notes;
    }
    struct source_place place = leads ? finding->place : place_of_band(run, column, name);
    /* The name has told that. */
    if (place.function.length > 0 && str_find(whole, place.function))
        place.function = STR("");
    if (place.line > 0 || place.function.length > 0)
        describe_place(&place, &parts[BAND_NOTE_PLACE]);
    if (place.line > 0)
        buffer_add(&parts[BAND_NOTE_QUOTE], buffer_str(&query_quote(query, &place)->text));
    if (leads && finding_has_trail(finding))
        path_describe(query_paths(query), finding->trail.path, is_ascii, &parts[BAND_NOTE_PATH]);

    const struct term *term = glossary_applies(run, column) ? glossary_find(whole) : NULL;
    if (leads)
        explain_cause(run, finding, &parts[BAND_NOTE_MEANING]);
    else if (term)
        buffer_add(&parts[BAND_NOTE_MEANING], str_of(term->meaning));
    return notes;
}

void band_notes_free(struct band_notes *notes)
{
    for (size_t i = 0; i < BAND_NOTE_PARTS; i++)
        buffer_free(&notes->parts[i]);
}

name_id band_worth_noting(struct query *query)
{
    const struct series *series = query_main_series(query);
    const struct findings *findings = query_findings(query);
    const struct band_roles *roles = query_roles(query);
    const enum band_role wanted = roles->selected_count > 0 ? BAND_SELECTED : BAND_PLAIN;
    /* One that has a line says most. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < findings->count; i++) {
            const struct finding *finding = &findings->items[i];
            const size_t band = series_band_of(series, finding->bands[0]);
            const bool has_line =
                finding->place.line > 0 && finding_role(finding) == finding_role(findings->items);
            if ((has_line || round > 0) && band != NO_BAND && roles->of_band[band] == wanted)
                return finding->bands[0];
        }
    }
    const size_t unattributed = series_unattributed_band(series);
    size_t largest = NO_BAND;
    double most = -INFINITY;
    for (size_t band = 0; band < series->band_count; band++) {
        const double size =
            roles->of_band[band] == wanted && band != unattributed
                ? rank_score(series, band, query_shows_owners(query) ? SORT_LAST : SORT_SIZE)
                : most;
        largest = size > most ? band : largest;
        most = MAX(most, size);
    }
    return largest == NO_BAND ? NO_NAME : series->bands[largest].name;
}

void census_describe_blocks(struct query *query, struct buffer *text)
{
    static const char *const uses[][2] = {
        {"pinned", "pinned"}, {"large objects", "large"}, {"free", "free"}};
    const struct series *blocks = related_series(query, query_spec(query)->blocks_in);
    const struct series *majors = related_series(query, query_spec(query)->majors_in);
    if (!blocks || !majors)
        return;
    buffer_printf(text, "Blocks: %s", format_amount((double)blocks->last, UNIT_BYTES).text);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        const int64_t bytes = last_of(blocks, names_find(&query->run->names, str_of(uses[i][0])));
        buffer_printf(text, ", %s %s", format_amount((double)bytes, UNIT_BYTES).text, uses[i][1]);
    }
    buffer_printf(text, "; %s.", format_plural((uint64_t)majors->last, "major GC").text);
}
