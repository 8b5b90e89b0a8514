/* The report as one page. It is whole without its script, which only adds ways to explore it. */
#include "base/utf8.h"
#include "export/html/sections.h"
#include "present/caption.h"
#include "present/finding_text.h"
#include "present/meters.h"
#include "present/remarks.h"

enum { TITLE_CELLS = 140, NOTE_BYTES = 20 * KIB, FINDING_BYTES = 60 * KIB };

static void write_finding(struct html *html, struct query *query, const struct finding *finding)
{
    static const char *const classes[FINDING_PARTS] = {
        [PART_DOUBT] = "faint", [PART_PATH] = "path",      [PART_PLACE] = "place",
        [PART_QUOTE] = "quote", [PART_NEXT_STEP] = "next",
    };
    struct finding_text text = finding_text_new(query, finding, false);
    html_write(html, "<article class=\"finding %s\" data-bands=\"",
               html_role_class(finding_role(finding)));
    for (size_t i = 0; i < finding->band_count && query->run == html->query->run; i++)
        html_write(html, "%s%zu", i > 0 ? " " : "", (size_t)finding->bands[i]);
    html_write(html, "\"><h3>%.*s</h3>\n", STR_ARG(buffer_str(&text.parts[PART_HEADLINE])));
    if (query_has_several_lives(query) && query_is_of_one_process(query))
        html_write(html, "<p class=\"faint\">In %.*s</p>\n", STR_ARG(query_life(query).name));
    for (enum finding_part part = PART_HEADLINE + 1; part < FINDING_PARTS; part++)
        html_paragraph(html, classes[part] ? classes[part] : "plain",
                       buffer_str(&text.parts[part]));
    html_write(html, "</article>\n");
    finding_text_free(&text);
}

struct finding_list {
    struct html *html;
    size_t listed;
    size_t count;
};

static void write_findings_of_life(struct query *query, void *context)
{
    struct finding_list *list = context;
    const struct findings *findings = query_findings(query);
    if (list->count == 0 && findings->count > 0)
        html_write(list->html, "<div class=\"cards wide\">\n");
    list->count += findings->count;
    for (size_t i = 0; i < findings->count && html_has_room(list->html); i++, list->listed++)
        write_finding(list->html, query, &findings->items[i]);
}

static void write_findings(struct html *html)
{
    struct finding_list list = {html};
    html_allow(html, FINDING_BYTES);
    query_visit_lives(html->query, write_findings_of_life, &list);
    if (list.count > 0) {
        html_write(html, "</div>\n");
        html_tell_if_cut(html, list.listed, list.count, "finding");
        return;
    }
    const struct findings *findings = query_findings(html->query);
    struct buffer text = {0};
    findings_absence(html->query, findings, &text);
    html_paragraph(html, findings->why_not ? "finding" : "finding good", buffer_str(&text));
    buffer_free(&text);
}

/* What changes how the figures are read goes above them, and the hints go last. */
static void write_remarks(struct html *html, bool are_hints)
{
    struct remarks remarks;
    remarks_gather(&remarks, html->query);
    html_allow(html, NOTE_BYTES);
    for (size_t i = 0; i < remarks.count && html_has_room(html); i++) {
        const struct remark *remark = &remarks.items[i];
        if (remark->is_hint == are_hints && !remark->is_of_leaks)
            html_write(html, "<p class=\"%s %s\">%s</p>\n", are_hints ? "hint" : "remark",
                       html_role_class(remark->role), remark->text);
    }
    remarks_free(&remarks);
}

static bool is_over_time(struct query *query)
{
    return !query_is_tree(query);
}

/* One snapshot has no trend to draw or to judge. */
static bool has_history(struct query *query)
{
    return is_over_time(query) &&
           !(query_spec(query)->is_of_snapshots && query_main_series(query)->samples == 1);
}

static bool has_activity(struct query *query)
{
    return query_is_tree(query) && query_main_series(query);
}

static bool has_baseline(struct query *query)
{
    return query_comparison(query, NULL) != NULL;
}

static bool has_bands(struct query *query)
{
    return is_over_time(query) && query_has_bands(query);
}

static bool has_snapshot(struct query *query)
{
    return query_has_snapshots(query) && query_snapshot(query);
}

static bool has_threads(struct query *query)
{
    return has_snapshot(query) && query_snapshot(query)->thread_count > 0;
}

/* Where no stack of a sample has a caller, the bands have told it all. */
static bool has_flame(struct query *query)
{
    if (!query_has_stacks(query))
        return false;
    const struct tree *tree = query_flame(query);
    bool has_depth = query_is_tree(query);
    for (size_t i = 1; i < tree->count && !has_depth; i++)
        has_depth = tree->nodes[i].parent != TREE_ROOT;
    return has_depth;
}

static bool has_frames(struct query *query)
{
    return has_flame(query) && !query_spec(query)->is_of_snapshots;
}

static const struct section {
    const char *id;
    const char *title;
    bool (*applies)(struct query *query);
    void (*write)(struct html *html);
} sections[] = {
    {"findings", "Findings", has_history, write_findings},
    {"changes", "Changes", has_baseline, html_write_changes},
    {"graph", "Graph", has_history, html_write_graph},
    {"owners", "Owners", has_snapshot, html_write_owners},
    {"threads", "Threads", has_threads, html_write_threads},
    {"bands", "Bands", has_bands, html_write_bands},
    {"flame", "Flame graph", has_flame, html_write_flame},
    {"frames", "Frames", has_frames, html_write_frames},
    {"graph", "Over time", has_activity, html_write_graph},
    {"columns", "Other columns", html_has_other_columns, html_write_other_columns},
};

static void write_head(struct html *html, struct str title)
{
    html_write(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>%.*s · heaptop</title>\n"
        /* Without an icon, a browser asks the page's server for one. */
        "<link rel=\"icon\" href=\"data:image/svg+xml,%%3Csvg xmlns='http://www.w3.org/2000/svg' "
        "viewBox='0 0 8 8'%%3E%%3Cpath d='M0 8V6L8 0v8' fill='%%23f4a95e'/%%3E"
        "%%3Cpath d='M0 8V6l8-2v4' fill='%%235b8fdc'/%%3E%%3C/svg%%3E\">\n<style>\n",
        STR_ARG(title));
    html_write_trusted(html, str_of((const char *)html_style));
    html_write(html, "</style>\n</head>\n<body>\n");
}

static void write_figures(struct html *html)
{
    struct figure figures[MAX_FIGURES];
    struct meter meters[MAX_METERS];
    html_write(html, "<dl class=\"figures\">\n");
    for (size_t i = caption_figures(html->query, figures); i-- > 0;)
        html_write(html, "<div><dt>%s%s</dt><dd>%s</dd></div>\n", figures[i].before,
                   figures[i].after, figures[i].value.text);
    const struct label elapsed = meters_elapsed(html->query);
    if (*elapsed.text)
        html_write(html, "<div><dt>elapsed</dt><dd>%s</dd></div>\n", elapsed.text);
    for (size_t i = 0, count = meters_gather(html->query, meters); i < count; i++)
        html_write(html, "<div><dt>%s</dt><dd>%s</dd></div>\n", meters[i].name.text,
                   meters[i].value.text);
    html_write(html, "</dl>\n");
}

static void write_header(struct html *html, struct str title)
{
    const struct run *run = html->query->run;
    html_write(html, "<header>\n<h1>%.*s</h1>\n", STR_ARG(title));
    if (query_has_data(html->query)) {
        html_write(html, "<p class=\"faint\">column %s · format %s%s%s</p>\n",
                   query_spec(html->query)->name, run->spec.format,
                   run->remark.length > 0 ? " · " : "", buffer_text(&run->remark));
        write_figures(html);
    } else {
        html_paragraph(html, "remark plain", str_of(caption_empty(html->query)));
    }
    write_remarks(html, false);
    html_write(html, "</header>\n");
}

static void write_sections(struct html *html)
{
    bool applies[COUNT_OF(sections)];
    html_write(html, "<nav><div>");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        applies[i] = sections[i].applies(html->query);
        if (applies[i])
            html_write(html, "<a href=\"#%s\">%s</a>", sections[i].id, sections[i].title);
    }
    html_write(html, "</div></nav>\n<main>\n");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!applies[i])
            continue;
        html_write(html, "<section id=\"%s\">\n<h2>%s</h2>\n", sections[i].id, sections[i].title);
        sections[i].write(html);
        html_write(html, "</section>\n");
    }
    html_write(html, "</main>\n");
}

static void write_html(const struct export_job *job)
{
    struct html html = {job->file, job->query, &job->style->theme};
    const struct str title = utf8_head(caption_title(job->query), TITLE_CELLS);
    write_head(&html, title);
    write_header(&html, title);
    if (query_has_data(job->query))
        write_sections(&html);
    html_write(&html, "<footer>\n");
    write_remarks(&html, true);
    html_write(&html, "<p>Written by heaptop %s.</p>\n</footer>\n<script>\n", PACKAGE_VERSION);
    html_write_trusted(&html, str_of((const char *)html_script));
    html_write(&html, "</script>\n</body>\n</html>\n");
}

const struct exporter html_exporter = {
    .name = "html",
    .extension = ".htm",
    .write = write_html,
};
