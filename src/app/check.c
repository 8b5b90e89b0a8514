#include "app/check.h"

#include "app/report.h"
#include "base/progress.h"
#include "base/system.h"
#include "base/utf8.h"

/* What is exceeded is said once, when it is first seen. */
static bool is_news(void *alerts, const struct budget_line *line)
{
    return line->result == BUDGET_EXCEEDED && alerts_tell_of_budget(alerts, line);
}

static bool is_no_repeat(void *alerts, const struct budget_line *line)
{
    return line->result != BUDGET_EXCEEDED || is_news(alerts, line);
}

static struct budget_context context_of(const struct check *check, const struct query *query)
{
    return (struct budget_context){
        .run = query->run,
        .default_column = query->columns[0],
        .chose_column = check->settings->view.columns.count > 0 ||
                        query->columns[0] != run_default_column(query->run),
        .scope = query->scope,
        .baseline = query->subject.baseline,
        .wants_line = check->alerts ? is_no_repeat : NULL,
        .listener = check->alerts,
    };
}

void check_so_far(struct check *check, const struct query *query)
{
    const struct settings *settings = check->settings;
    struct budget_context context = context_of(check, query);
    struct buffer lines = {0};
    context.is_live = true;
    context.wants_line = is_news;
    for (size_t i = 0; i < settings->budget_count; i++)
        budget_check(&settings->budgets[i], &context, &lines, &lines);
    progress_clear();
    write_all(settings_descriptor_for_lines(settings), buffer_str(&lines));
    buffer_free(&lines);
}

void check_run(struct check *check, const struct query *query, const struct input *input,
               const char *name, bool one_of_several)
{
    const struct settings *settings = check->settings;
    const char *loss = report_loss(input, query->run);
    struct budget_context context = context_of(check, query);
    context.is_partial = loss || check->signal;
    struct buffer lines = {0};
    struct buffer errors = {0};
    if (one_of_several) {
        utf8_add_safe(&lines, str_of(name));
        buffer_add(&lines, STR(":\n"));
    }
    for (size_t i = 0; i < settings->budget_count; i++) {
        const enum budget_result result =
            budget_check(&settings->budgets[i], &context, &lines, &errors);
        check->is_exceeded = check->is_exceeded || result == BUDGET_EXCEEDED;
        check->is_unproven = check->is_unproven || result == BUDGET_UNPROVEN;
        check->has_failed = check->has_failed || result == BUDGET_UNJUDGED;
    }

    progress_clear();
    if (!write_all(settings_descriptor_for_lines(settings), buffer_str(&lines)))
        check->has_failed = true;
    for (struct str rest = buffer_str(&errors); rest.length > 0;) {
        const struct str line = str_cut(&rest, '\n');
        complain("%.*s", STR_ARG(line));
    }
    if (loss && !check->signal)
        complain("%s proves no budget: %s", name, loss);
    buffer_free(&lines);
    buffer_free(&errors);
}

/* A budget that holds for a part of a run proves nothing, but one that is exceeded stays so. */
int check_conclude(const struct check *check, int status)
{
    if (status == STATUS_USAGE)
        return status;
    if (check->signal) {
        complain("the check was cut short by a signal (%s); to end a run and have it judged, use "
                 "--for or --load",
                 strsignal(check->signal));
        return check->is_exceeded ? STATUS_OVER_BUDGET : STATUS_FAILED;
    }
    if (status != STATUS_DONE || check->has_failed)
        return STATUS_FAILED;
    return check->is_exceeded   ? STATUS_OVER_BUDGET
           : check->is_unproven ? STATUS_FAILED
                                : STATUS_DONE;
}
