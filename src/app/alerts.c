#include "app/alerts.h"

#include <stdlib.h>
#include <time.h>

#include "base/progress.h"
#include "base/system.h"
#include "base/utf8.h"
#include "export/json_finding.h"
#include "leaks/findings.h"
#include "present/finding_text.h"

/* Returns whether the key is new, and frees it. */
static bool remember(struct alerts *alerts, char *key)
{
    const size_t known = alerts->told.count;
    const bool is_new =
        !names_full(&alerts->told) && names_intern(&alerts->told, str_of(key)) == known;
    free(key);
    return is_new;
}

struct hook_input {
    struct outfile file;
    struct json_writer json;
};

static bool begin_hook(const struct alerts *alerts, struct hook_input *input)
{
    if (!alerts->hooks.command)
        return false;
    *input = (struct hook_input){{.fd = temporary_file()}};
    if (input->file.fd < 0)
        complain("--on-finding: cannot make a temporary file in %s", temporary_directory());
    else
        input->json = json_writer_new(&input->file);
    return input->file.fd >= 0;
}

static void end_hook(struct alerts *alerts, struct hook_input *input)
{
    json_writer_free(&input->json);
    buffer_add_char(&input->file.text, '\n');
    if (write_all(input->file.fd, buffer_str(&input->file.text))) {
        hooks_add(&alerts->hooks, input->file.fd);
    } else {
        complain("--on-finding: cannot write a temporary file in %s", temporary_directory());
        close_fd(&input->file.fd);
    }
    buffer_free(&input->file.text);
}

static void print_finding(const struct alerts *alerts, struct query *query,
                          const struct finding *finding)
{
    struct finding_text text = finding_text_new(query, finding, alerts->settings->is_ascii);
    const struct str process = query_life(query).name;
    const double now = (double)time(NULL);
    struct buffer line = {0};
    buffer_printf(&line, "FINDING  %s ", calendar_moment(calendar_of_epoch(now), now).text);
    utf8_add_safe(&line, process.length > 0 ? process : str_of(query->subject.name));
    buffer_add(&line, STR(": "));
    utf8_add_safe(&line, buffer_str(&text.parts[PART_HEADLINE]));
    buffer_add_char(&line, '\n');
    progress_clear();
    write_all(settings_descriptor_for_lines(alerts->settings), buffer_str(&line));
    buffer_free(&line);
    finding_text_free(&text);
}

/* The bands of a finding may change their order, so it is new only if all of them are. */
static void tell_of_life(struct query *query, void *context)
{
    struct alerts *alerts = context;
    const struct findings *findings = query_findings(query);
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        bool is_new = finding_is_confident(finding);
        for (size_t band = 0; band < finding->band_count && finding_is_confident(finding); band++) {
            const struct str name = names_text(&query->run->names, finding->bands[band]);
            is_new = remember(alerts, xformat("%ju %.*s %.*s", (uintmax_t)query->run->number,
                                              STR_ARG(query_life(query).name), STR_ARG(name))) &&
                     is_new;
        }
        if (!is_new)
            continue;
        print_finding(alerts, query, finding);
        struct hook_input input;
        if (begin_hook(alerts, &input)) {
            json_add_finding(&input.json, query, finding);
            end_hook(alerts, &input);
        }
    }
}

void alerts_tell_of_findings(struct alerts *alerts, struct query *query)
{
    query_visit_lives(query, tell_of_life, alerts);
}

bool alerts_tell_of_budget(struct alerts *alerts, const struct budget_line *line)
{
    if (!remember(alerts, xformat("%p %d %.*s", (const void *)line->budget, (int)line->kind,
                                  STR_ARG(line->process))))
        return false;
    struct hook_input input;
    if (begin_hook(alerts, &input)) {
        struct json_writer *json = &input.json;
        json_begin_object(json, NULL);
        json_text(json, "kind", STR("budget"));
        json_text(json, "limit", str_of(limit_names[line->kind]));
        json_text(json, "budget", str_of(line->budget->limits[line->kind].text));
        json_text(json, "place", str_of(line->budget->place));
        if (line->process.length > 0)
            json_text(json, "process", line->process);
        json_text(json, "explanation", str_trim(line->text));
        json_end_object(json);
        end_hook(alerts, &input);
    }
    return true;
}

void alerts_free(struct alerts *alerts)
{
    hooks_finish(&alerts->hooks);
    names_free(&alerts->told);
}
