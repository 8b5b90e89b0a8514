/*
 * The latest figures as gauges, in the text that both OpenMetrics and Prometheus read. They have no
 * timestamps, which node_exporter's textfile collector would refuse.
 */
#include <stdlib.h>

#include "base/system.h"
#include "base/utf8.h"
#include "export/export.h"
#include "format/band_name.h"
#include "graph/owners.h"
#include "leaks/findings.h"
#include "present/caption.h"
#include "present/finding_text.h"

enum { LISTED = 20, LONGEST_LABEL = 200 /* bytes */ };

struct metrics {
    struct buffer *out;
    struct query *query;
    struct buffer identity; /* the labels that every sample has */
    struct label gauge;     /* the name of the current one */
};

/* Amounts under their labels as they are written, since no two samples may have the same. */
struct tally {
    struct names labels;
    struct part {
        name_id labels;
        double amount;
        bool is_in_finding;
    } * parts;
    size_t capacity;
};

static void add_label(struct buffer *labels, const char *name, struct str value)
{
    buffer_printf(labels, ",%s=\"", name);
    for (const size_t end = labels->length + LONGEST_LABEL;
         value.length > 0 && labels->length < end;) {
        const uint32_t character = utf8_next_safe(&value);
        if (character == '"' || character == '\\')
            buffer_add_char(labels, '\\');
        utf8_add(labels, character);
    }
    buffer_add_char(labels, '"');
}

/* The same threads can be a crowd in one snapshot and not in the next, so both have one name. */
static void add_owner_label(struct buffer *labels, const char *name, struct str owner)
{
    struct buffer steady = {0};
    buffer_add(&steady, str_take(&owner, "threads ") ? STR("thread ") : STR(""));
    buffer_add(&steady, owner);
    add_label(labels, name, buffer_str(&steady));
    buffer_free(&steady);
}

static void begin_gauge(struct metrics *metrics, const char *name, const char *help)
{
    metrics->gauge = label_printf("heaptop_%s", name);
    buffer_printf(metrics->out, "# HELP %s %s\n# TYPE %s gauge\n", metrics->gauge.text, help,
                  metrics->gauge.text);
}

/* Each label starts with a comma. */
static void add_sample(const struct metrics *metrics, const char *labels, double value)
{
    buffer_printf(metrics->out, "%s{%s%s} %s\n", metrics->gauge.text,
                  buffer_text(&metrics->identity) + strlen(","), labels, format_real(value).text);
}

static void add_gauge(struct metrics *metrics, const char *name, const char *help, double value)
{
    begin_gauge(metrics, name, help);
    add_sample(metrics, "", value);
}

/* Empties `labels`. */
static void tally_add(struct tally *tally, struct buffer *labels, double amount, bool is_in_finding)
{
    const name_id id = names_intern(&tally->labels, buffer_str(labels));
    RESERVE(tally->parts, tally->capacity, (size_t)id + 1);
    const struct part before = tally->parts[id];
    tally->parts[id] =
        (struct part){id, before.amount + amount, before.is_in_finding || is_in_finding};
    buffer_free(labels);
}

static int by_importance(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    return a->is_in_finding != b->is_in_finding ? ORDER(b->is_in_finding, a->is_in_finding)
           : a->amount != b->amount             ? ORDER(b->amount, a->amount)
                                                : ORDER(a->labels, b->labels);
}

/* Frees the tally, and returns the sum of what it leaves out. */
static double add_tally(const struct metrics *metrics, struct tally *tally, size_t most)
{
    double rest = 0;
    sort_array(tally->parts, tally->labels.count, sizeof *tally->parts, by_importance);
    for (size_t i = 0; i < tally->labels.count; i++) {
        if (i < most)
            add_sample(metrics, names_text(&tally->labels, tally->parts[i].labels).at,
                       tally->parts[i].amount);
        else
            rest += tally->parts[i].amount;
    }
    names_free(&tally->labels);
    free(tally->parts);
    return rest;
}

static size_t most_listed(const struct query *query)
{
    return query->view->top > 0 ? MIN(query->view->top, (size_t)MAX_TOP) : LISTED;
}

static bool leads_a_finding(struct query *query, struct str name)
{
    const name_id band = names_find(&query->run->names, name);
    const struct finding *finding = band == NO_NAME ? NULL : finding_of_band(query, band);
    return finding && finding->bands[0] == band;
}

static void add_owners(struct metrics *metrics, const struct snapshot *snapshot)
{
    const struct owner_paths *paths = query_paths(metrics->query);
    size_t count;
    struct owner *owners = owners_list(snapshot, paths, &count);
    struct tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        const struct str name = owner_paths_text(paths, owners[i].name);
        struct buffer labels = {0};
        add_owner_label(&labels, "owner", name);
        tally_add(&tally, &labels, (double)owners[i].retained,
                  leads_a_finding(metrics->query, name));
    }
    free(owners);
    begin_gauge(metrics, "owner_bytes", "Live bytes that an owner holds.");
    const double rest = add_tally(metrics, &tally, most_listed(metrics->query));
    add_gauge(metrics, "other_owners_bytes", "Live bytes of the owners that are not listed.", rest);
}

static void add_snapshot(struct metrics *metrics, const struct snapshot *snapshot)
{
    static const char *const helps[ACCOUNT_RSS] = {
        [ACCOUNT_LIVE] = "Bytes that the program can still reach.",
        [ACCOUNT_GARBAGE] = "Bytes that wait to be collected.",
        [ACCOUNT_PINNED_SLACK] = "Unused bytes of the blocks that live pinned arrays keep.",
        [ACCOUNT_NURSERY] = "Bytes of the area where new objects are made.",
        [ACCOUNT_FREE] = "Resident bytes of the heap's free blocks.",
        [ACCOUNT_OUTSIDE_HEAP] = "Resident bytes outside the Haskell heap.",
    };
    for (size_t i = 0; i < ACCOUNT_RSS; i++)
        add_gauge(metrics, label_printf("%s_bytes", account_part_names[i]).text, helps[i],
                  (double)snapshot->account[i]);
    add_gauge(metrics, "unread_objects", "Objects that moved too fast to be read.",
              (double)snapshot->unread);
    begin_gauge(metrics, "threads", "Haskell threads in a state.");
    for (size_t state = 0; state < THREAD_STATES; state++) {
        double count = 0;
        for (size_t i = 0; i < snapshot->thread_count; i++)
            count += snapshot->threads[i].state == state ? (double)snapshot->threads[i].count : 0;
        add_sample(metrics, label_printf(",state=\"%s\"", thread_state_names[state]).text, count);
    }
    add_owners(metrics, snapshot);
}

/* The column is sampled more often than snapshots are taken, and a core file has none. */
static void add_resident(struct metrics *metrics, const struct snapshot *snapshot)
{
    struct query *query = metrics->query;
    double bytes = snapshot ? (double)snapshot->account[ACCOUNT_RSS] : -1;
    for (size_t i = 0; i < query->run->column_count; i++) {
        const struct column *column = query->run->columns[i];
        const struct series *series =
            column->spec.is_resident_memory && !column->spec.hidden ? query_series(query, i) : NULL;
        if (series && series->samples > 0)
            bytes = series_value(series, series->last);
    }
    if (bytes >= 0)
        add_gauge(metrics, "resident_bytes", "Resident memory.", bytes);
}

static void add_column(struct metrics *metrics)
{
    struct query *query = metrics->query;
    const struct series *series = query_main_series(query);
    struct buffer column = {0};
    add_label(&column, "column", str_of(query_spec(query)->name));
    add_label(&column, "unit", str_of(unit_name(query_spec(query)->unit)));
    begin_gauge(metrics, "column_value", "The last value of the main column.");
    add_sample(metrics, buffer_text(&column), series_value(series, series->last));
    if (query_has_bands(query) && !query_shows_owners(query)) {
        struct tally tally = {0};
        for (size_t band = 0; band < series->band_count; band++) {
            const struct str name = series_band_name(series, band);
            struct buffer labels = {0};
            buffer_add(&labels, buffer_str(&column));
            add_label(&labels, "band", band_name_without_id(name));
            tally_add(&tally, &labels, series_value(series, series_band_last(series, band)),
                      leads_a_finding(query, name));
        }
        begin_gauge(metrics, "band_value", "The last value of one of the main column's bands.");
        add_tally(metrics, &tally, most_listed(query));
    }
    buffer_free(&column);
}

static void add_kind(struct buffer *labels, enum finding_kind kind, bool is_confident)
{
    add_label(labels, "kind", str_of(finding_kind_names[kind]));
    add_label(labels, "confidence", is_confident ? STR("high") : STR("low"));
}

/* Every count is there even if it is zero, so that an alert can tell "none" from "not known". */
static void add_finding_counts(struct metrics *metrics, const struct findings *findings)
{
    begin_gauge(metrics, "findings", "Findings of a kind.");
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        for (int is_confident = 1; is_confident >= 0; is_confident--) {
            struct buffer labels = {0};
            double count = 0;
            for (size_t i = 0; i < findings->count; i++)
                count += findings->items[i].kind == kind &&
                         finding_is_confident(&findings->items[i]) == is_confident;
            add_kind(&labels, kind, is_confident);
            add_sample(metrics, buffer_text(&labels), count);
            buffer_free(&labels);
        }
    }
}

static void add_gains(struct metrics *metrics, const struct findings *findings)
{
    const struct run *run = metrics->query->run;
    struct tally tally = {0};
    for (const struct finding *finding = findings->items;
         finding < findings->items + findings->count; finding++) {
        const struct column_spec *spec = &run->columns[finding->column]->spec;
        struct buffer name = {0};
        struct buffer labels = {0};
        if (finding_has_trail(finding))
            describe_owner(run, finding, &name);
        else if (finding->band_count > 0)
            buffer_add(&name, band_name_without_id(names_text(&run->names, finding->bands[0])));
        add_kind(&labels, finding->kind, finding_is_confident(finding));
        (finding_has_trail(finding) ? add_owner_label : add_label)(&labels, "name",
                                                                   buffer_str(&name));
        add_label(&labels, "unit", str_of(unit_name(spec->unit)));
        tally_add(&tally, &labels, finding->growth.gained, true);
        buffer_free(&name);
    }
    begin_gauge(metrics, "finding_gain", "How much the owner or band of a finding has gained.");
    add_tally(metrics, &tally, MAX_FINDINGS);
}

/* Neither label changes when the program restarts. The second keeps two copies of it apart. */
static void identify(struct metrics *metrics, const struct outfile *file)
{
    struct str title = caption_title(metrics->query);
    char *program = str_copy(metrics->query->run->title.length > 0 ? str_word(&title) : title);
    add_label(&metrics->identity, "program", path_base_name(program));
    free(program);
    if (file->target) {
        struct str name = path_base_name(file->name);
        str_take_end(&name, ".prom");
        add_label(&metrics->identity, "watch", name);
    }
}

static void write_openmetrics(const struct export_job *job)
{
    struct query *query = job->query;
    struct metrics metrics = {&job->file->text, query};
    const struct snapshot *snapshot = query_has_snapshots(query) ? query_snapshot(query) : NULL;
    const struct findings *findings = query_findings(query);
    identify(&metrics, job->file);
    add_resident(&metrics, snapshot);
    if (snapshot)
        add_snapshot(&metrics, snapshot);
    if (query_main_series(query)->samples > 0)
        add_column(&metrics);
    add_gauge(&metrics, "judged", "1 if there was enough data to look for leaks, else 0.",
              !findings->why_not);
    if (!findings->why_not)
        add_finding_counts(&metrics, findings);
    if (findings->count > 0)
        add_gains(&metrics, findings);
    buffer_add(metrics.out, STR("# EOF\n"));
    buffer_free(&metrics.identity);
}

static bool is_over_time(const struct query *query)
{
    return !query_is_tree(query);
}

const struct exporter openmetrics_exporter = {
    .name = "openmetrics",
    .extension = ".prom",
    .write = write_openmetrics,
    .accepts = is_over_time,
};
