#include "present/finding_text.h"

#include <math.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "leaks/explain.h"
#include "leaks/glossary.h"
#include "leaks/place.h"
#include "present/band_label.h"
#include "present/caption.h"
#include "present/snapshot_text.h"

enum { NAME_CELLS = 48, SUMMARY_NAME_CELLS = 32, LISTED_BANDS = 6, SUMMARISED_FINDINGS = 3 };

static const char *const nouns[FINDING_KINDS] = {"leak", "build-up", "off-heap leak", "thread leak",
                                                 "fragmentation leak"};

static void add_short_name(const struct run *run, size_t column, name_id band, int width,
                           struct buffer *text)
{
    struct buffer label = {0};
    band_label((struct named_band){run, column, band}, &label);
    struct str name = buffer_str(&label);
    if (glossary_applies(run, column) && !str_take_end(&name, "_CLEAN"))
        str_take_end(&name, "_DIRTY");
    caption_shorten(name, width, "...", text);
    buffer_free(&label);
}

static const struct term *term_of(const struct run *run, const struct finding *finding)
{
    return glossary_applies(run, finding->column)
               ? glossary_find(names_text(&run->names, finding->bands[0]))
               : NULL;
}

/* Such a band's name is a stack or a symbol, of which the function says most. */
static bool goes_by_function(const struct run *run, const struct finding *finding)
{
    return finding->place.function.length > 0 && !term_of(run, finding) &&
           (run->columns[finding->column]->spec.key == KEYED_BY_STACK ||
            band_name_package(names_text(&run->names, finding->bands[0])).length == 0);
}

void describe_owner(const struct run *run, const struct finding *finding, struct buffer *text)
{
    const struct owner_paths *paths = &run->snapshots.paths;
    if (finding->trail.is_within_owner)
        step_write_field(paths, finding->trail.anchor, false, text);
    else
        buffer_add(text, owner_paths_text(paths, finding->trail.owner));
}

static void add_short_owner(const struct run *run, const struct finding *finding, int width,
                            struct buffer *text)
{
    struct buffer owner = {0};
    describe_owner(run, finding, &owner);
    caption_shorten(buffer_str(&owner), width, "...", text);
    buffer_free(&owner);
}

/* "App.inflight keeps 45.9 MiB" */
static void add_what_is_kept(const struct run *run, const struct finding *finding,
                             struct buffer *text)
{
    const struct trail *trail = &finding->trail;
    const struct path_step *anchor = &run->snapshots.paths.steps[trail->anchor];
    const bool is_plural = anchor->flags & STEP_MANY_THREADS || anchor->kind == STEP_WEAK ||
                           (anchor->field == NO_FIELD && anchor->kind == STEP_OBJECT);
    const bool is_past = finding->kind == FINDING_BUILDUP;
    const bool is_slack = finding->kind == FINDING_FRAGMENTATION;
    struct str place = owner_paths_text(&run->snapshots.paths, trail->owner);
    if (trail->sort == SORT_OF_THREADS && str_take(&place, "threads ")) {
        const bool has_label = !(anchor->flags & STEP_IN_FUNCTION);
        buffer_printf(text, "%s threads %s ", format_grouped((uint64_t)trail->count).text,
                      has_label                        ? "labelled"
                      : trail->state == THREAD_RUNNING ? "run"
                                                       : "wait");
        caption_shorten(place, NAME_CELLS, "...", text);
        buffer_add(text, str_of(has_label ? "" : " and"));
    } else {
        add_short_owner(run, finding, NAME_CELLS, text);
    }
    buffer_printf(
        text, " %s %s%s",
        is_past     ? "kept"
        : is_plural ? "keep"
                    : "keeps",
        format_amount((double)(is_slack ? trail->slack : trail->retained), UNIT_BYTES).text,
        is_slack ? " of pinned slack" : "");
}

/* What grows: "thunks near recordHit". */
static void add_subject(const struct run *run, const struct finding *finding, int width,
                        struct buffer *text)
{
    const struct column_spec *spec = &run->columns[finding->column]->spec;
    const struct source_place *place = &finding->place;
    const struct term *term = term_of(run, finding);
    if (finding_has_holder(finding)) {
        add_short_owner(run, finding, width, text);
    } else if (spec->is_resident_memory) {
        buffer_add(text, STR("resident memory"));
    } else if (spec->samples_major_collections) {
        buffer_add(text, STR("live data"));
    } else if (finding->is_spread) {
        buffer_add(text, STR("many bands"));
    } else if (goes_by_function(run, finding)) {
        caption_shorten(place->function, width, "...", text);
    } else if (term) {
        buffer_add(text, str_of(term->noun));
        if (place->function.length > 0)
            buffer_printf(text, " %s %.*s", place->is_near ? "near" : "in",
                          STR_ARG(utf8_head(place->function, width)));
    } else {
        add_short_name(run, finding->column, finding->bands[0], width, text);
    }
}

static struct shown_rate shown_rate_of(const struct run *run, const struct finding *finding)
{
    const struct growth *growth = &finding->growth;
    return run_shown_rate(run, finding->column, growth->rate, growth->since, growth->until);
}

static struct label rate_of(const struct run *run, const struct finding *finding)
{
    return format_rate(shown_rate_of(run, finding).rate, run->columns[finding->column]->spec.unit,
                       run->spec.time_unit);
}

/* These are estimates, which have no milliseconds. */
static struct label rough_time(double time, enum unit unit)
{
    const double step = fabs(time) >= 10 ? 1 : fabs(time) >= 1 ? 0.1 : 0.01;
    const struct label label =
        format_time(fabs(time) >= 0.1 ? round(time / step) * step : time, unit);
    return label_printf("%s%s", label.text,
                        unit == UNIT_INSTRUCTIONS ? " instructions"
                        : unit == UNIT_ROWS       ? " rows"
                                                  : "");
}

/* "8.0 MiB of byte arrays (ARR_WORDS) and 2 more bands" */
static void add_what_grew(const struct run *run, const struct finding *finding, struct buffer *text)
{
    buffer_printf(
        text, "%s %s ",
        format_amount(finding->growth.gained, run->columns[finding->column]->spec.unit).text,
        goes_by_function(run, finding) || finding->is_spread ? "in" : "of");
    add_subject(run, finding, NAME_CELLS, text);
    if (term_of(run, finding) && !finding->is_spread) {
        struct buffer name = {0};
        add_short_name(run, finding->column, finding->bands[0], NAME_CELLS, &name);
        const struct str whole = names_text(&run->names, finding->bands[0]);
        /* Of a closure, the subject has told the origin, and the layout is left. */
        const struct str word = str_ends(whole, ")") && str_has(whole, " (")
                                    ? utf8_head(band_name_type(whole), NAME_CELLS)
                                    : buffer_str(&name);
        buffer_printf(text, str_starts(word, "(") ? " %.*s" : " (%.*s)", STR_ARG(word));
        buffer_free(&name);
    }
    if (finding->trail.anchor != finding->trail.path) {
        const struct owner_paths *paths = &run->snapshots.paths;
        buffer_add(text, STR(", through "));
        caption_shorten(owner_paths_text(paths, paths->steps[finding->trail.path].name),
                        SUMMARY_NAME_CELLS, "...", text);
    }
    /* Otherwise the figures would seem to contradict those of the band that is named. */
    if (finding->band_count > 1 && !finding->is_spread)
        buffer_printf(text, " and %s%s",
                      finding->band_count == MAX_FINDING_BANDS ? "at least " : "",
                      format_plural(finding->band_count - 1, "more band").text);
}

static void add_headline(const struct run *run, const struct finding *finding, struct buffer *text)
{
    const struct growth *growth = &finding->growth;
    const char *noun =
        finding->kind == FINDING_FRAGMENTATION ? "fragmentation" : nouns[finding->kind];
    if (finding_is_confident(finding))
        buffer_printf(text, "%c%s: ", noun[0] - 'a' + 'A', noun + 1);
    else
        buffer_printf(text, "Possible %s: ", noun);
    (finding_has_holder(finding) ? add_what_is_kept : add_what_grew)(run, finding, text);

    /* The length is on the same clock as the rate. */
    const struct shown_rate shown = shown_rate_of(run, finding);
    const double length =
        (growth->until - growth->since) * (shown.rate > 0 ? growth->rate / shown.rate : 1);
    buffer_printf(text, ", %s for %s%s", rate_of(run, finding).text,
                  rough_time(length, run->spec.time_unit).text, shown.label);
    if (finding->kind == FINDING_BUILDUP)
        buffer_printf(text, ", released after %s",
                      rough_time(growth->until, run->spec.time_unit).text);
}

/* Those that the headline does not name. */
static void add_other_bands(const struct run *run, const struct finding *finding,
                            struct buffer *text)
{
    const size_t first =
        finding_has_holder(finding) || (!finding->is_spread && !goes_by_function(run, finding));
    const char *opening = first > 0 ? "With " : finding->band_count > 1 ? "Bands: " : "Band: ";
    for (size_t i = first, listed = 0; i < finding->band_count; i++) {
        if (listed == LISTED_BANDS) {
            buffer_add(text, STR(" and more"));
            return;
        }
        buffer_add(text, str_of(listed++ > 0 ? ", " : opening));
        add_short_name(run, finding->column, finding->bands[i], NAME_CELLS, text);
    }
}

static void add_paths(const struct owner_paths *paths, const struct trail *trail, bool is_ascii,
                      struct finding_text *text)
{
    /* A call site without callers has been named already. */
    if (trail->sort != SORT_OF_ALLOCATIONS || paths->steps[trail->path].parent != TOP_STEP)
        path_describe(paths, trail->path, is_ascii, &text->parts[PART_PATH]);
    for (size_t i = 0; i < trail->also_count; i++) {
        buffer_add(&text->parts[PART_ALSO],
                   str_of(i == 0 ? "This holds the same data, and must let go too: " : "; and "));
        path_describe(paths, trail->also[i], is_ascii, &text->parts[PART_ALSO]);
    }
}

void describe_place(const struct source_place *place, struct buffer *text)
{
    if (place->line > 0) {
        buffer_printf(text, "%.*s:%ju", STR_ARG(utf8_tail(place->file, 4 * NAME_CELLS)),
                      (uintmax_t)place->line);
        if (place->function.length > 0)
            buffer_printf(text, ", %s %.*s", place->is_near ? "near" : "in",
                          STR_ARG(utf8_head(place->function, NAME_CELLS)));
    } else if (place->module.length > 0) {
        buffer_printf(text, "In %.*s", STR_ARG(utf8_head(place->module, NAME_CELLS)));
        if (place->function.length > 0)
            buffer_printf(text, "%s%.*s", place->is_near ? ", near " : ".",
                          STR_ARG(utf8_head(place->function, NAME_CELLS)));
    }
}

struct finding_text finding_text_new(struct query *query, const struct finding *finding,
                                     bool is_ascii)
{
    const struct run *run = query->run;
    struct finding_text text = {0};
    add_headline(run, finding, &text.parts[PART_HEADLINE]);
    explain_doubt(finding, &text.parts[PART_DOUBT]);
    add_other_bands(run, finding, &text.parts[PART_BANDS]);
    add_paths(query_paths(query), &finding->trail, is_ascii, &text);
    explain_cause(run, finding, &text.parts[PART_CAUSE]);
    describe_place(&finding->place, &text.parts[PART_PLACE]);
    if (finding->place.line > 0)
        buffer_add(&text.parts[PART_QUOTE], buffer_str(&query_quote(query, &finding->place)->text));
    explain_next_step(run, finding, &text.parts[PART_NEXT_STEP]);
    return text;
}

void finding_text_free(struct finding_text *text)
{
    for (size_t i = 0; i < FINDING_PARTS; i++)
        buffer_free(&text->parts[i]);
}

void findings_summary(const struct run *run, const struct findings *findings, struct buffer *text)
{
    const struct finding *first = &findings->items[0];
    size_t alike = 1;
    while (alike < findings->count && findings->items[alike].kind == first->kind &&
           finding_is_confident(&findings->items[alike]) == finding_is_confident(first))
        alike++;
    if (finding_is_confident(first))
        buffer_printf(text, "%s: ", format_plural(alike, nouns[first->kind]).text);
    else
        buffer_add(text, STR("Too early to tell: "));
    const size_t listed = MIN(alike, (size_t)SUMMARISED_FINDINGS);
    for (size_t i = 0; i < listed; i++) {
        const struct finding *finding = &findings->items[i];
        buffer_add(text, str_of(i > 0 ? ", " : ""));
        add_subject(run, finding, SUMMARY_NAME_CELLS, text);
        const enum unit unit = run->columns[finding->column]->spec.unit;
        buffer_printf(text, " %s",
                      finding->kind == FINDING_BUILDUP
                          ? format_change(finding->growth.gained, unit).text
                          : rate_of(run, finding).text);
        /* Rates in a row that share a clock share its label. */
        const char *label = shown_rate_of(run, finding).label;
        if (finding->kind != FINDING_BUILDUP &&
            (i + 1 == listed || strcmp(label, shown_rate_of(run, finding + 1).label) != 0))
            buffer_add(text, str_of(label));
    }
    if (findings->count > listed)
        buffer_printf(text, "; %s", format_plural(findings->count - listed, "more finding").text);
}

void findings_absence(struct query *query, const struct findings *findings, struct buffer *text)
{
    const size_t suspects = query_verdict(query)->count;
    if (findings->why_not)
        buffer_printf(text, "Not judged: %s.", findings->why_not);
    else if (suspects > 0 && !query_spec(query)->is_of_snapshots)
        buffer_printf(text,
                      "No findings. The floor rises in %s, but the heap gains too little by it.",
                      format_plural(suspects, "band").text);
    else
        buffer_add(text, STR("No findings: nothing keeps growing."));
    if (query->column_count > 0 && query_spec(query)->is_of_snapshots && query_snapshot(query))
        account_advise(query_snapshot(query), text);
}

const struct finding *finding_of_band(struct query *query, name_id band)
{
    const struct findings *findings = query_findings(query);
    for (size_t i = 0; i < findings->count; i++) {
        if (finding_has_band(&findings->items[i], band))
            return &findings->items[i];
    }
    return NULL;
}

enum role suspect_role(struct query *query, const struct suspect *suspect)
{
    const struct finding *finding = finding_of_band(query, suspect->name);
    return finding ? finding_role(finding) : ROLE_FAINT;
}
