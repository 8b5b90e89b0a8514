#include "export/report_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "format/placed_name.h"
#include "graph/owners.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/change_list.h"
#include "present/remarks.h"
#include "present/snapshot_text.h"
#include "present/subject_lists.h"

enum { LISTED = 5, NAME_CELLS = 70, SUBJECT_CELLS = 120 };

struct report {
    struct buffer *out;
    struct query *query;
    const struct report_layout *layout;
    size_t most_listed;
    struct buffer text; /* of the next line or heading */
};

static void end_line(struct report *report)
{
    report->layout->line(report->out, buffer_str(&report->text));
    buffer_truncate(&report->text, 0);
}

static void end_heading(struct report *report, const char *figure)
{
    report->layout->heading(report->out, buffer_str(&report->text), figure);
    buffer_truncate(&report->text, 0);
}

static void add_item(const struct report *report, const char *figures, struct str name)
{
    struct buffer shortened = {0};
    caption_shorten(name, NAME_CELLS, "...", &shortened);
    report->layout->item(report->out, figures, buffer_str(&shortened));
    buffer_free(&shortened);
}

struct finding_list {
    struct report *report;
    bool is_ascii;
    size_t listed;
    size_t count;
};

static void add_findings_of_life(struct query *query, void *context)
{
    struct finding_list *list = context;
    struct report *report = list->report;
    const struct findings *findings = query_findings(query);
    list->count += findings->count;
    for (size_t i = 0; i < findings->count && list->listed < report->most_listed; i++) {
        if (i == 0 && query_has_several_lives(query) && query_is_of_one_process(query)) {
            buffer_printf(&report->text, "In %.*s:", STR_ARG(query_life(query).name));
            end_line(report);
        }
        struct finding_text text = finding_text_new(query, &findings->items[i], list->is_ascii);
        report->layout->finding(report->out, ++list->listed, &text);
        finding_text_free(&text);
    }
}

static void add_findings(struct report *report, bool is_ascii)
{
    struct finding_list list = {report, is_ascii};
    query_visit_lives(report->query, add_findings_of_life, &list);
    if (list.count == 0)
        findings_absence(report->query, query_findings(report->query), &report->text);
    else if (list.count > list.listed)
        buffer_printf(&report->text, "And %s.",
                      format_plural(list.count - list.listed, "more finding").text);
    if (report->text.length > 0)
        end_line(report);
}

static void add_peak(struct report *report, const struct series *series, enum unit unit)
{
    const enum unit time_unit = report->query->run->spec.time_unit;
    buffer_printf(&report->text, "Peak: %s at %s%s%s; last: %s; %s",
                  format_amount(series_value(series, series->peak), unit).text,
                  time_unit == UNIT_ROWS ? "row " : "",
                  caption_moment(report->query, series->peak_time).text,
                  time_unit == UNIT_INSTRUCTIONS ? " instructions" : "",
                  format_amount(series_value(series, series->last), unit).text,
                  format_plural(series->samples, "sample").text);
    if (series->history.is_flow)
        buffer_printf(&report->text, "; sum: %s",
                      format_amount(series_value(series, series->sum), unit).text);
    end_line(report);
}

static void add_bands(struct report *report)
{
    const struct series *series = query_main_series(report->query);
    const struct column_spec *spec = query_spec(report->query);
    const enum band_order order = report->query->view->order;
    add_peak(report, series, spec->unit);
    if (!spec_has_bands(spec))
        return;

    size_t count;
    size_t *bands = rank_bands(series, order, NULL, report->most_listed, &count);
    buffer_printf(&report->text, "Largest bands by %s (%zu of %zu), with their peaks",
                  order == SORT_SIZE || order == SORT_NAME ? "area" : band_order_names[order],
                  count, series->band_count);
    end_heading(report, "Peak");
    for (size_t i = 0; i < count; i++) {
        const struct label peak =
            format_amount(series_value(series, series_band_peak(series, bands[i])), spec->unit);
        add_item(report, label_printf("%9s", peak.text).text,
                 band_name_without_id(series_band_name(series, bands[i])));
    }
    free(bands);
}

static void add_suspects(struct report *report)
{
    struct query *query = report->query;
    const struct verdict *verdict = query_verdict(query);
    buffer_add(&report->text, STR("Leak suspects"));
    if (verdict->count == 0) {
        buffer_printf(&report->text, ": %s%s", verdict->why_not ? "not judged; " : "none",
                      verdict->why_not ? verdict->why_not : "");
        end_line(report);
        return;
    }
    end_heading(report, "Floor rises");
    for (size_t i = 0; i < MIN(verdict->count, report->most_listed); i++)
        add_item(report, caption_suspect(query, &verdict->suspects[i]).text,
                 band_name_without_id(names_text(&query->run->names, verdict->suspects[i].name)));
    if (verdict->count > report->most_listed)
        add_item(report, label_printf("and %zu more", verdict->count - report->most_listed).text,
                 STR(""));
}

static void add_census_notes(struct report *report)
{
    if (!query_spec(report->query)->is_outside_census)
        return;
    census_describe_blocks(report->query, &report->text);
    if (report->text.length > 0)
        end_line(report);
    buffer_add(&report->text, STR("A census includes what died since the last major collection."));
    end_line(report);
}

static void add_frame(const struct report *report, const struct tree *tree,
                      const struct frame *frame, int64_t cost)
{
    const struct label figures =
        label_printf("%*s %4s", 9 + tree->is_rounded, tree_amount(tree, cost).text,
                     format_share((double)cost, (double)tree->nodes[TREE_ROOT].total).text);
    const struct source_place *place = tree_place(tree, frame->name);
    struct buffer name = {0};
    caption_shorten(frame->text, NAME_CELLS, "...", &name);
    if (place && !placed_name_read(frame->text, &(struct placed_name){0}))
        buffer_printf(&name, "  %.*s:%" PRIu32, STR_ARG(place->file), place->line);
    report->layout->item(report->out, figures.text, buffer_str(&name));
    buffer_free(&name);
}

/* Both ends of a name tell: a path's and a C++ function's last part, and a command's place. */
static void add_subject_item(const struct report *report, const char *figures, struct str name)
{
    struct buffer shortened = {0};
    if (utf8_head(name, SUBJECT_CELLS).length == name.length) {
        buffer_add(&shortened, name);
    } else {
        buffer_add(&shortened, utf8_head(name, SUBJECT_CELLS / 2));
        buffer_add(&shortened, STR("..."));
        buffer_add(&shortened, utf8_tail(name, SUBJECT_CELLS / 2 - 3));
    }
    report->layout->item(report->out, figures, buffer_str(&shortened));
    buffer_free(&shortened);
}

static void add_subject(struct report *report, const struct tree *tree,
                        const struct compile_cost *cost, bool is_counted)
{
    const struct frame *frame = &cost->frame;
    struct buffer figures = {0};
    buffer_printf(&figures, "%9s %4s", tree_amount(tree, frame->total).text,
                  format_share((double)frame->total, (double)tree->nodes[TREE_ROOT].total).text);
    if (is_counted && frame->calls > 0)
        buffer_printf(&figures, " %6s x %7s", format_grouped(frame->calls).text,
                      tree_amount(tree, (int64_t)((uint64_t)frame->total / frame->calls)).text);
    if (cost->peak_resident > 0)
        buffer_printf(&figures, " %9s",
                      format_amount((double)cost->peak_resident, UNIT_BYTES).text);
    buffer_printf(&report->text, "%.*s%s", STR_ARG(frame->text),
                  cost->is_own_header ? "  (own)" : "");
    add_subject_item(report, buffer_text(&figures), buffer_str(&report->text));
    if (cost->chain) {
        fail(&report->text, "  included by %s", cost->chain);
        add_subject_item(report, label_printf("%*s", (int)figures.length, "").text,
                         buffer_str(&report->text));
    }
    buffer_truncate(&report->text, 0);
    buffer_free(&figures);
}

/* What a compiler worked on. A kind that has all the frames is in the general lists. */
static void add_subjects(struct report *report, const struct tree *tree, const struct frames *all)
{
    struct compile_costs costs = compile_costs_of(tree, all, report->most_listed);
    for (enum cost_topic topic = 0; topic < TOPICS; topic++) {
        const struct compile_list *list = &costs.lists[topic];
        const bool is_counted = topic <= TOPIC_TEMPLATE_SETS || topic == TOPIC_TEMPLATES;
        if (list->count == 0 || list->available == all->count)
            continue;
        buffer_printf(&report->text, "Costliest %s (%zu of %s)%s", cost_topic_titles[topic],
                      list->count, format_grouped(list->available).text,
                      is_counted ? ", with count and average"
                      : topic == TOPIC_FILES && list->items[0].peak_resident > 0
                          ? ", with peak memory"
                          : "");
        end_heading(report, "Total");
        for (size_t i = 0; i < list->count; i++)
            add_subject(report, tree, &list->items[i], is_counted);
    }
    compile_costs_free(&costs);
}

static void add_frames(struct report *report)
{
    struct tree *tree = query_new_tree(report->query, report->query->columns[0]);
    const int64_t whole = tree->nodes[TREE_ROOT].total;
    struct frames frames = frames_of(tree);
    buffer_printf(&report->text, "Total: %s in %s",
                  format_amount(tree_value(tree, whole), tree->unit).text,
                  format_plural(frames.count, "frame").text);
    caption_caveats(report->query, &report->text);
    end_line(report);
    add_subjects(report, tree, &frames);
    for (int by_self = 0; by_self < 2; by_self++) {
        frames_sort(&frames, by_self ? FRAMES_BY_SELF : FRAMES_BY_TOTAL);
        buffer_printf(&report->text, "Largest frames by %s", by_self ? "self" : "total");
        end_heading(report, by_self ? "Self" : "Total");
        for (size_t i = 0; i < MIN(frames.count, report->most_listed); i++) {
            const int64_t cost = by_self ? frames.items[i].self : frames.items[i].total;
            add_frame(report, tree, &frames.items[i], cost);
        }
    }
    frames_free(&frames);
    tree_free(tree);
}

static void add_change(const struct report *report, const struct change *change, enum unit unit)
{
    const struct label amount = format_change(decimal_value(change->difference.whole), unit);
    const struct label figures =
        change->is_new || change->is_gone
            ? label_printf("%s (%s)", amount.text, change->is_new ? "new" : "vanished")
            : caption_change(change->before.whole, change->difference.whole, unit);
    (change->kind == FRAME_OTHER ? add_item : add_subject_item)(
        report, label_printf("%-21s", figures.text).text, change->name);
}

static void add_changes(struct report *report)
{
    struct query *query = report->query;
    const struct comparison *comparison = query_comparison(query, NULL);
    if (!comparison)
        return;
    const enum unit unit = query_spec(query)->unit;
    buffer_printf(&report->text, "Change against the baseline %s: %s %s, from %s to %s",
                  query->subject.baseline->name, query_is_tree(query) ? "total" : "peak",
                  caption_change(comparison->before, comparison->difference, unit).text,
                  format_amount(decimal_value(comparison->before), unit).text,
                  format_amount(decimal_value(comparison->after), unit).text);
    if (comparison->is_noise)
        buffer_add(&report->text, STR(", within the noise"));
    end_line(report);
    struct change_list list =
        change_list_of(comparison, (struct change_wishes){unit, report->most_listed});
    for (size_t i = 0; i < list.count; i++) {
        const struct change_row *row = &list.rows[i];
        buffer_add(&report->text, str_of(row->heading.text));
        if (i == 0 || !row->change)
            end_heading(report, "Change");
        if (row->change)
            add_change(report, row->change, unit);
    }
    if (list.count == 0 && comparison->has_noise)
        report->layout->line(report->out, STR("No frame has changed by more than the noise."));
    change_list_free(&list);
}

static void add_notes(struct report *report)
{
    const struct run *run = report->query->run;
    remarks_describe_unmatched(report->query, &report->text);
    if (report->text.length > 0)
        end_line(report);
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind <= NOTE_OMISSION)
            report->layout->line(report->out, str_of(run->notes[i].text));
    }
}

static void add_owners(struct report *report, const struct snapshot *snapshot, bool is_ascii)
{
    const struct owner_paths *paths = query_paths(report->query);
    size_t count;
    struct owner *owners = owners_list(snapshot, paths, &count);
    const size_t listed = MIN(count, report->most_listed);
    account_describe(snapshot, &report->text);
    end_line(report);
    if (snapshot_describe_flaws(snapshot, &report->text))
        end_line(report);
    /* With more snapshots, the line that says that there are no findings has the advice. */
    if (query_main_series(report->query)->samples == 1)
        account_advise(snapshot, &report->text);
    if (report->text.length > 0)
        end_line(report);
    buffer_printf(&report->text, "Who holds the live bytes of %.*s at %s (%zu of %s)",
                  STR_ARG(query_life(report->query).name),
                  caption_moment(report->query, snapshot->time).text, listed,
                  format_plural(count, "owner").text);
    end_heading(report, "Retained");
    for (size_t i = 0; i < listed; i++) {
        const struct label figures = label_printf(
            "%9s %4s", format_amount((double)owners[i].retained, UNIT_BYTES).text,
            format_share((double)owners[i].retained, (double)snapshot->account[ACCOUNT_LIVE]).text);
        report->layout->item(report->out, figures.text, owner_paths_text(paths, owners[i].name));
        path_describe(paths, snapshot->holdings[owner_innermost(snapshot, &owners[i])].step,
                      is_ascii, &report->text);
        report->layout->item(report->out, label_printf("%14s", "").text, buffer_str(&report->text));
        buffer_truncate(&report->text, 0);
    }
    free(owners);
}

static void add_threads(struct report *report, const struct snapshot *snapshot)
{
    int64_t total = 0;
    for (size_t i = 0; i < snapshot->thread_count; i++)
        total += snapshot->threads[i].count;
    if (total <= FEW_RECORDS)
        return;
    buffer_printf(&report->text, "Where the %s threads are, with what they keep",
                  format_grouped((uint64_t)total).text);
    end_heading(report, "Threads, retained");
    for (size_t i = 0; i < MIN(snapshot->thread_count, report->most_listed); i++) {
        const struct thread_group *group = &snapshot->threads[i];
        thread_group_write_name(group, query_paths(report->query), &report->text);
        add_item(report,
                 label_printf("%7s %9s", format_grouped((uint64_t)group->count).text,
                              format_amount((double)group->retained, UNIT_BYTES).text)
                     .text,
                 buffer_str(&report->text));
        buffer_truncate(&report->text, 0);
    }
}

static void add_path_changes(struct report *report, bool is_ascii)
{
    struct path_changes changes = query_path_changes(report->query);
    if (changes.count > 0) {
        buffer_add(&report->text, STR("Paths that changed most between the last snapshots"));
        end_heading(report, "Change");
    }
    for (size_t i = 0; i < MIN(changes.count, report->most_listed); i++) {
        const struct path_change *change = &changes.items[i];
        const struct label amount =
            format_change((double)(change->after - change->before), UNIT_BYTES);
        path_describe(change->paths, change->step, is_ascii, &report->text);
        report->layout->item(report->out, label_printf("%10s", amount.text).text,
                             buffer_str(&report->text));
        buffer_truncate(&report->text, 0);
    }
    free(changes.items);
}

/* One snapshot has no peak and no trend, so then only its owners are listed. */
static void add_snapshots(struct report *report, bool is_ascii)
{
    struct query *query = report->query;
    const struct series *series = query_main_series(query);
    if (series->samples > 1)
        add_findings(report, is_ascii);
    if (query->scope.group != GROUP_NONE)
        add_bands(report);
    else if (series->samples > 1)
        add_peak(report, series, UNIT_BYTES);
    add_owners(report, query_snapshot(query), is_ascii);
    add_threads(report, query_snapshot(query));
    add_changes(report);
    add_path_changes(report, is_ascii);
    add_notes(report);
}

static void add_title(struct report *report)
{
    const struct query *query = report->query;
    if (query_has_data(query))
        buffer_printf(&report->text, "%s%s%s%s", query_spec(query)->name,
                      query->run->remark.length > 0 ? "; " : "", buffer_text(&query->run->remark),
                      query->run->is_damaged ? "; the input is unfinished or damaged" : "");
    report->layout->title(report->out, utf8_head(caption_title(query), 2 * NAME_CELLS),
                          buffer_str(&report->text));
    buffer_truncate(&report->text, 0);
}

void report_write(const struct export_job *job, const struct report_layout *layout)
{
    struct query *query = job->query;
    struct report report = {&job->file->text, query, layout,
                            query->view->top > 0 ? query->view->top : LISTED};
    if (!job->is_first)
        buffer_add_char(report.out, '\n');
    add_title(&report);
    if (!query_has_data(query)) {
        layout->line(report.out, str_of(caption_empty(query)));
    } else if (query_is_tree(query)) {
        add_frames(&report);
        add_changes(&report);
        add_notes(&report);
    } else if (query_spec(query)->is_of_snapshots && query_snapshot(query)) {
        add_snapshots(&report, job->style->is_ascii);
    } else {
        add_findings(&report, job->style->is_ascii);
        add_bands(&report);
        add_suspects(&report);
        add_census_notes(&report);
        add_changes(&report);
        add_notes(&report);
    }
    buffer_free(&report.text);
}
