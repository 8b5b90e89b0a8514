#include "app/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/utf8.h"
#include "compare/peak_bound.h"

struct settings settings_new(void)
{
    struct settings settings = {.view = view_new(), .keys = key_map_default()};
    theme_named(STR("default"), &settings.theme);
    return settings;
}

void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < settings->group_count; i++) {
        free(settings->groups[i].name);
        pattern_free(&settings->groups[i].pattern);
    }
    for (size_t i = 0; i < settings->format_count; i++) {
        free(settings->formats[i].name);
        pattern_free(&settings->formats[i].pattern);
    }
    for (size_t i = 0; i < settings->budget_count; i++)
        budget_free(&settings->budgets[i]);
    free(settings->groups);
    free(settings->formats);
    free(settings->budgets);
    free(settings->outputs);
    words_free(&settings->inputs);
    view_free(&settings->view);
}

struct reader_options settings_reader_options(const struct settings *settings)
{
    return (struct reader_options){
        .format = settings->format,
        .customs = settings->formats,
        .custom_count = settings->format_count,
        .slice = settings->view.slice,
        .table = settings->table,
    };
}

static bool names_column(const struct settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->view.columns.count; i++) {
        for (struct str rest = str_of(settings->view.columns.items[i]); rest.length > 0;) {
            if (str_is_caseless(str_trim(str_cut(&rest, ',')), name))
                return true;
        }
    }
    return false;
}

static void lower_limit(double *limit, double bytes)
{
    bytes = MAX(bytes, 1);
    *limit = *limit > 0 ? MIN(*limit, bytes) : bytes;
}

static void heed_limits(const struct budget *budget, struct watcher_wishes *wishes)
{
    double bytes;
    if (budget->column && !str_is_caseless(str_of(budget->column), "live"))
        return;
    if (budget->limits[LIMIT_PEAK].text &&
        quantity_in_unit(budget->limits[LIMIT_PEAK].quantity, UNIT_BYTES, &bytes))
        lower_limit(budget->band || budget->tests_each ? &wishes->part_limit : &wishes->whole_limit,
                    bytes);
    if (budget->limits[LIMIT_OVER_BASELINE].text)
        lower_limit(&wishes->part_limit, FORGIVEN_RISE_BYTES);
}

struct watcher_wishes settings_watcher_wishes(const struct settings *settings)
{
    const bool is_for_censuses =
        names_column(settings, "census") && !names_column(settings, "live");
    const enum watcher_aim aim = settings->wants_snapshot ? AIM_ONE_SNAPSHOT
                                 : is_for_censuses        ? AIM_CENSUSES
                                 : settings->check        ? AIM_BUDGETS
                                                          : AIM_SNAPSHOTS;
    struct watcher_wishes wishes = {aim, settings->interval, settings->may_pause,
                                    settings->view.source};
    for (size_t i = 0; i < settings->budget_count && aim == AIM_BUDGETS; i++)
        heed_limits(&settings->budgets[i], &wishes);
    return wishes;
}

bool settings_name_census(const struct settings *settings)
{
    return names_column(settings, "census") || names_column(settings, "threads") ||
           settings->may_pause;
}

int settings_descriptor_for_lines(const struct settings *settings)
{
    for (size_t i = 0; i < settings->output_count; i++) {
        if (!settings->outputs[i].path)
            return STDERR_FILENO;
    }
    return STDOUT_FILENO;
}

struct style settings_style(const struct settings *settings, int colours)
{
    const char *refusal = getenv("NO_COLOR");
    if (settings->colour == COLOUR_ALWAYS && colours == 0)
        colours = 256;
    if (settings->colour == COLOUR_NEVER || settings->theme.is_mono ||
        (settings->colour == COLOUR_AUTO && refusal && *refusal))
        colours = 0;
    return (struct style){settings->theme, colours, settings->is_ascii};
}

void complain(const char *format, ...)
{
    struct buffer text = {0};
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    utf8_add_safe(&safe, buffer_str(&text));
    progress_clear();
    fprintf(stderr, "heaptop: %s\n", buffer_text(&safe));
    buffer_free(&text);
    buffer_free(&safe);
}
