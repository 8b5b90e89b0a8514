#include "export/json_finding.h"

#include <math.h>
#include <stdlib.h>

#include "export/json_snapshot.h"
#include "leaks/explain.h"
#include "leaks/explain_trail.h"
#include "leaks/findings.h"
#include "leaks/place.h"
#include "present/finding_text.h"

struct label json_rounded(double number, int digits)
{
    return format_real(strtod(label_printf("%.*g", digits, number).text, NULL));
}

void json_text_if_known(struct json_writer *json, const char *key, struct str text)
{
    if (text.length > 0)
        json_text(json, key, text);
}

void json_add_place(struct json_writer *json, const struct source_place *place)
{
    json_begin_object(json, "where");
    json_text_if_known(json, "module", place->module);
    json_text_if_known(json, "function", place->function);
    json_text_if_known(json, "file", place->file);
    if (place->line > 0)
        json_count(json, "line", place->line);
    json_end_object(json);
}

void json_add_clock(struct json_writer *json, const char *key, const struct run *run,
                    struct shown_rate rate)
{
    if (run->spec.time_unit == UNIT_SECONDS)
        json_text(json, key, rate.is_in_mutator_time ? STR("mutator") : STR("elapsed"));
    else
        json_null(json, key);
}

static void add_names(struct json_writer *json, const char *key, const struct run *run,
                      const name_id *names, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_text(json, NULL, names_text(&run->names, names[i]));
    json_end_array(json);
}

static void add_trail(struct json_writer *json, const struct run *run,
                      const struct finding *finding)
{
    const struct owner_paths *paths = &run->snapshots.paths;
    const struct trail *trail = &finding->trail;
    uint32_t chain[MAX_PATH_STEPS];
    const size_t length = owner_paths_chain(paths, trail->path, chain);
    json_begin_array(json, "held_by");
    for (size_t i = 0; i < length; i++)
        json_text(json, NULL, owner_paths_text(paths, paths->steps[chain[i]].name));
    json_end_array(json);
    if (!finding_has_trail(finding))
        return;
    struct buffer owner = {0};
    describe_owner(run, finding, &owner);
    json_text(json, "owner", buffer_str(&owner));
    buffer_free(&owner);
    json_text(json, "sort", str_of(leak_sort_name(trail->sort)));
    json_count(json, "retained", (uint64_t)trail->retained);
    json_add_path(json, "path", paths, trail->path);
    json_begin_array(json, "also");
    for (size_t i = 0; i < trail->also_count; i++)
        json_add_path(json, NULL, paths, trail->also[i]);
    json_end_array(json);
}

void json_add_finding(struct json_writer *json, const struct query *query,
                      const struct finding *finding)
{
    const struct run *run = query->run;
    const struct growth *growth = &finding->growth;
    const struct column *column = run->columns[finding->column];
    json_begin_object(json, NULL);
    json_text(json, "kind", str_of(finding_kind_names[finding->kind]));
    json_text(json, "confidence", finding_is_confident(finding) ? STR("high") : STR("low"));
    if (column->spec.is_measured)
        json_text_if_known(json, "process", query_life(query).name);
    const size_t offered = column->spec.hidden ? run_default_column(run) : finding->column;
    json_text(json, "column", str_of(run->columns[offered]->spec.name));
    add_names(json, "bands", run, finding->bands, finding->band_count);
    json_number(json, "gained",
                format_real(column->series->places == 0 ? round(growth->gained) : growth->gained));
    const struct shown_rate rate =
        run_shown_rate(run, finding->column, growth->rate, growth->since, growth->until);
    json_number(json, "rate", json_rounded(rate.rate, 6));
    json_add_clock(json, "rate_clock", run, rate);
    json_number(json, "since", format_real(growth->since));
    if (finding->kind == FINDING_BUILDUP)
        json_number(json, "until", format_real(growth->until));
    else
        json_null(json, "until");
    if (place_is_known(&finding->place))
        json_add_place(json, &finding->place);
    else
        json_null(json, "where");
    add_trail(json, run, finding);

    struct buffer explanation = {0};
    explain_doubt(finding, &explanation);
    explain_cause(run, finding, &explanation);
    explain_next_step(run, finding, &explanation);
    json_text(json, "explanation", buffer_str(&explanation));
    buffer_free(&explanation);
    json_end_object(json);
}

struct finding_list {
    struct json_writer *json;
    bool has_begun;
};

static void add_findings_of_life(struct query *query, void *context)
{
    struct finding_list *list = context;
    const struct findings *findings = query_findings(query);
    if (!findings->why_not && !list->has_begun)
        json_begin_array(list->json, "findings");
    list->has_begun = list->has_begun || !findings->why_not;
    for (size_t i = 0; i < findings->count && !findings->why_not; i++)
        json_add_finding(list->json, query, &findings->items[i]);
}

void json_add_findings(struct json_writer *json, struct query *query)
{
    struct finding_list list = {json};
    query_visit_lives(query, add_findings_of_life, &list);
    if (list.has_begun)
        json_end_array(json);
    else
        json_null(json, "findings");
}
