#include "app/options.h"

#include "base/system.h"

enum { LONGEST_COMPARED_WORD = 64, LARGEST_PICTURE = 8192 };

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    const struct str word = str_head(suggestion->word, LONGEST_COMPARED_WORD);
    const size_t distance =
        str_is_caseless(word, candidate) ? 0 : str_distance(word, str_of(candidate));
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

int choose_word(struct str text, const char *const *choices, size_t count, struct buffer *error)
{
    struct suggestion suggestion = {.word = text};
    struct buffer list = {0};
    int chosen = -1;
    for (size_t i = 0; i < count && choices[i]; i++) {
        chosen = str_is(text, choices[i]) ? (int)i : chosen;
        suggestion_offer(&suggestion, choices[i]);
        buffer_separate(&list, ", ");
        buffer_add(&list, str_of(choices[i]));
    }
    if (chosen < 0)
        fail(error, "unknown \"%.*s\"; did you mean \"%s\"? The choices are %s",
             STR_ARG(str_head(text, LONGEST_COMPARED_WORD)), suggestion.best, buffer_text(&list));
    buffer_free(&list);
    return chosen;
}

bool read_switch(const char *text, bool *value, struct buffer *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_is_caseless(str_of(text), words[i])) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return choose_word(str_of(text), words, 2, error) >= 0;
}

static bool read_time(struct str text, double *time, struct buffer *error)
{
    struct quantity quantity;
    if (!parse_quantity(text, &quantity) || quantity.kind == QUANTITY_PERCENT)
        return fail(error, "\"%.*s\" is not a time such as 1.5, 500ms or 2m", STR_ARG(text));
    *time = quantity.value;
    return true;
}

static bool read_length(const char *text, double *length, struct buffer *error)
{
    return read_time(str_of(text), length, error) &&
           (*length >= 1e-9 || fail(error, "\"%s\" is not a length of time above zero", text));
}

#define SWITCH(function, member)                                                                   \
    static bool function(struct settings *settings, const char *text, struct buffer *error)        \
    {                                                                                              \
        return read_switch(text, &settings->member, error);                                        \
    }

#define NAME(function, member)                                                                     \
    static bool function(struct settings *settings, const char *text, struct buffer *error)        \
    {                                                                                              \
        settings->member = text;                                                                   \
        return *text || fail(error, "the name is empty");                                          \
    }

SWITCH(set_log, view.is_log)
SWITCH(set_percent, view.is_percent)
SWITCH(set_lines, view.as_lines)
SWITCH(set_inverted, view.is_inverted)
SWITCH(set_collapse, view.collapses_recursion)
SWITCH(set_whole_names, view.has_whole_names)
SWITCH(set_ascii, is_ascii)
SWITCH(set_follow, follows)
SWITCH(set_malloc, tracks_malloc)
SWITCH(set_snapshot, wants_snapshot)
SWITCH(set_pause, may_pause)
SWITCH(set_merge, merges)
SWITCH(set_mkfifo, makes_fifo)
SWITCH(set_strict, is_strict)
SWITCH(set_help, wants_help)
SWITCH(set_version, wants_version)
NAME(set_time, table.time)
NAME(set_by, table.by)
SWITCH(set_rate, table.is_rate)
NAME(set_record, record)
NAME(set_baseline, baseline)
NAME(set_source, view.source)
NAME(set_check, check)
NAME(set_config, config)
NAME(set_process, process)
NAME(set_load, load)
NAME(set_executable, executable)

static bool set_root(struct settings *settings, const char *text, struct buffer *error)
{
    settings->root = text;
    return is_directory(text) || fail(error, "\"%s\" is not a directory", text);
}

static bool add_column(struct settings *settings, const char *text, struct buffer *error)
{
    words_add(&settings->view.columns, str_of(text));
    return *text || fail(error, "the name is empty");
}

static void reset_columns(struct settings *settings)
{
    words_free(&settings->view.columns);
}

static bool add_band(struct settings *settings, const char *text, struct buffer *error)
{
    view_select(&settings->view, str_of(text));
    return *text || fail(error, "the name is empty");
}

static void reset_bands(struct settings *settings)
{
    view_clear_selection(&settings->view);
}

static bool set_top(struct settings *settings, const char *text, struct buffer *error)
{
    int64_t top;
    if (parse_count(str_of(text), &top) != NUMBER_OK || top < 1)
        return fail(error, "\"%s\" is not a whole number above zero", text);
    settings->view.top = (size_t)MIN(top, MAX_BANDS);
    return true;
}

static bool set_sort(struct settings *settings, const char *text, struct buffer *error)
{
    const int chosen = choose_word(str_of(text), band_order_names, SORT_KINDS, error);
    settings->view.order = (enum band_order)MAX(chosen, 0);
    return chosen >= 0;
}

static bool set_group(struct settings *settings, const char *text, struct buffer *error)
{
    const int chosen = choose_word(str_of(text), group_by_names, GROUP_KINDS, error);
    settings->view.group = (enum group_by)MAX(chosen, 0);
    settings->view.chose_group = true;
    return chosen >= 0;
}

static bool set_view(struct settings *settings, const char *text, struct buffer *error)
{
    const int chosen = choose_word(str_of(text), view_kind_names, VIEW_OUTPUT, error);
    settings->view.kind = (enum view_kind)MAX(chosen, 0);
    return chosen >= 0;
}

static bool set_colour(struct settings *settings, const char *text, struct buffer *error)
{
    static const char *const words[] = {"auto", "always", "never"};
    const int chosen = choose_word(str_of(text), words, COUNT_OF(words), error);
    settings->colour = (enum colour_choice)MAX(chosen, 0);
    return chosen >= 0;
}

static bool set_theme(struct settings *settings, const char *text, struct buffer *error)
{
    return choose_word(str_of(text), theme_names, SIZE_MAX, error) >= 0 &&
           theme_named(str_of(text), &settings->theme);
}

static bool set_min(struct settings *settings, const char *text, struct buffer *error)
{
    struct view *view = &settings->view;
    view->min = (struct quantity){0};
    view->bottom = strcmp(text, "auto") == 0 ? BOTTOM_OF_DATA : BOTTOM_GIVEN;
    return view->bottom == BOTTOM_OF_DATA || parse_quantity(str_of(text), &view->min) ||
           fail(error, "\"%s\" is not auto, or a value such as 500, -20 or 64MiB", text);
}

static bool set_max(struct settings *settings, const char *text, struct buffer *error)
{
    settings->view.max = (struct quantity){0};
    return strcmp(text, "auto") == 0 ||
           (parse_quantity(str_of(text), &settings->view.max) && settings->view.max.value > 0) ||
           fail(error, "\"%s\" is not a value above zero such as 500, 64MiB or 2GB", text);
}

static bool set_window(struct settings *settings, const char *text, struct buffer *error)
{
    settings->view.range = view_new().range;
    settings->view.clock_range = (struct clock_range){0};
    return read_length(text, &settings->view.window, error);
}

static bool set_slice(struct settings *settings, const char *text, struct buffer *error)
{
    return read_length(text, &settings->view.slice, error);
}

/* With a colon in it, an end is a time on a clock. So is a date. */
static bool read_range_end(struct view *view, size_t end, struct str text, struct buffer *error)
{
    double *time = end == 0 ? &view->range.from : &view->range.to;
    text = str_trim(text);
    if (text.length == 0 || clock_range_read_end(&view->clock_range, end, text))
        return true;
    return str_has(text, ":")
               ? fail(error, "\"%.*s\" is not a time such as 14:05 or 2026-03-01T14:05",
                      STR_ARG(text))
               : read_time(text, time, error);
}

static bool set_range(struct settings *settings, const char *text, struct buffer *error)
{
    struct view *view = &settings->view;
    const char *dots = strstr(text, "..");
    const char *colon = strchr(text, ':');
    view->range = view_new().range;
    view->clock_range = (struct clock_range){0};
    view->window = 0;
    if (!dots && (!colon || strchr(colon + 1, ':')))
        return fail(error, "\"%s\" is not a range such as 2:10, 500ms:, :2m or 14:05..14:30", text);
    return read_range_end(view, 0, str_between(text, dots ? dots : colon), error) &&
           read_range_end(view, 1, str_of(dots ? dots + 2 : colon + 1), error) &&
           (view->range.from <= view->range.to ||
            fail(error, "\"%s\" ends before it starts", text));
}

static bool set_clock(struct settings *settings, const char *text, struct buffer *error)
{
    bool is_shown = false;
    const bool is_valid = read_switch(text, &is_shown, error);
    settings->view.clock = is_shown ? CLOCK_SHOWN : CLOCK_HIDDEN;
    return is_valid;
}

static bool set_every(struct settings *settings, const char *text, struct buffer *error)
{
    settings->is_headless = true;
    return read_length(text, &settings->every, error);
}

static bool set_on_finding(struct settings *settings, const char *text, struct buffer *error)
{
    const double usual_seconds = 5;
    settings->is_headless = true;
    settings->on_finding = text;
    settings->every = settings->every > 0 ? settings->every : usual_seconds;
    return *text || fail(error, "the command is empty");
}

static bool set_size(struct settings *settings, const char *text, struct buffer *error)
{
    struct str rest = str_of(text);
    int64_t width;
    int64_t height;
    if (parse_count(str_cut(&rest, 'x'), &width) != NUMBER_OK ||
        parse_count(rest, &height) != NUMBER_OK || MIN(width, height) < 1 ||
        MAX(width, height) > LARGEST_PICTURE)
        return fail(error, "\"%s\" is not a size such as 100x30, within the limit of %d", text,
                    LARGEST_PICTURE);
    settings->size = (struct size){(int)width, (int)height};
    return true;
}

static bool set_format(struct settings *settings, const char *text, struct buffer *error)
{
    struct words names = {0};
    for (const struct format *const *format = formats; *format; format++) {
        if (format_named(str_of((*format)->name)) == *format)
            words_add(&names, str_of((*format)->name));
    }
    words_add(&names, STR(CORE_FORMAT));
    for (size_t i = 0; i < settings->format_count; i++)
        words_add(&names, str_of(settings->formats[i].name));
    const int chosen =
        choose_word(str_of(text), (const char *const *)names.items, names.count, error);
    words_free(&names);
    settings->format = text;
    return chosen >= 0;
}

static bool set_replay(struct settings *settings, const char *text, struct buffer *error)
{
    struct str speed = str_of(strcmp(text, "true") == 0 ? "1" : text);
    str_take_end(&speed, "x");
    return (parse_real(speed, &settings->replay_speed) && settings->replay_speed > 0) ||
           fail(error, "\"%s\" is not a speed above zero, such as 2 or 0.5", text);
}

static bool set_pid(struct settings *settings, const char *text, struct buffer *error)
{
    int64_t pid;
    const bool is_name = *text && *text != '-' && !str_all_digits(str_of(text));
    if (!is_name && (parse_count(str_of(text), &pid) != NUMBER_OK || pid < 1 || pid > INT32_MAX))
        return fail(error, "\"%s\" is neither a process id nor a program's name", text);
    settings->pid = is_name ? BY_NAME : (pid_t)pid;
    settings->pid_name = text;
    return true;
}

static bool set_census(struct settings *settings, const char *text, struct buffer *error)
{
    static const char *const words[] = {"outside", "runtime"};
    const int chosen = choose_word(str_of(text), words, COUNT_OF(words), error);
    settings->census = chosen == 0 ? CENSUS_OUTSIDE : CENSUS_RUNTIME;
    return chosen >= 0;
}

static bool set_interval(struct settings *settings, const char *text, struct buffer *error)
{
    return read_length(text, &settings->interval, error);
}

static bool set_duration(struct settings *settings, const char *text, struct buffer *error)
{
    return read_length(text, &settings->duration, error);
}

static bool set_to(struct settings *settings, const char *text, struct buffer *error)
{
    const char *names[32] = {NULL};
    for (size_t i = 0; exporters[i]; i++)
        names[i] = exporters[i]->name;
    settings->to = exporter_named(str_of(text));
    return settings->to || choose_word(str_of(text), names, COUNT_OF(names), error) >= 0;
}

static bool add_output(struct settings *settings, const char *text, struct buffer *error)
{
    RESERVE(settings->outputs, settings->output_capacity, settings->output_count + 1);
    settings->outputs[settings->output_count++] = destination_of(text);
    return *text || fail(error, "the name is empty");
}

const struct option_spec option_specs[] = {
    {"pid", 'p', "PID", "watch a running process tree; a name will do too", set_pid,
     .heading = "Watching a program"},
    {"snapshot", 0, NULL, "with -p: say who holds the heap now, and end", set_snapshot},
    {"pause", 0, NULL, "allow the program to be stopped during each snapshot", set_pause},
    {"process", 0, "NAME", "which GHC process of a tree to look into", set_process},
    {"census", 0, "WHO", "who counts a GHC heap: outside (default) or runtime", set_census},
    {"malloc", 0, NULL, "run the program under heaptrack: malloc by call site", set_malloc},
    {"interval", 'i', "T", "time between snapshots, and between censuses", set_interval},
    {"for", 0, "T", "stop after T, and end a launched program", set_duration},
    {"load", 0, "COMMAND", "run a shell command, and stop when it ends", set_load},
    {"every", 0, "T", "rewrite the -o files and test the budgets every T", set_every},
    {"on-finding", 0, "CMD", "run it for each new finding, with JSON on its input", set_on_finding},

    {"format", 'f', "NAME", "override detection; see heaptop-formats(7)", set_format,
     .heading = "Reading a profile"},
    {"follow", 'F', NULL, "keep reading a file; with -p, go on after restarts", set_follow},
    {"mkfifo", 0, NULL, "create the input as a FIFO, and remove it afterwards", set_mkfifo},
    {"record", 0, "FILE", "keep a byte-exact copy of what is read", set_record},
    {"replay", 0, "[SPEED]", "play a finished profile at its recorded pace", set_replay},
    {"merge", 0, NULL, "add call profiles into one tree, a frame for each file", set_merge},
    {"time", 0, "C", "a table's time column, or none", set_time},
    {"by", 0, "C", "a table's column whose values name the bands", set_by},
    {"rate", 0, NULL, "a table holds counters: show their change per second", set_rate},
    {"exe", 0, "FILE", "for a core file: the program, if it is not where it ran", set_executable},
    {"root", 0, "DIR", "for a core file: where the program's files are now", set_root},
    {"strict", 0, NULL, "a damaged or unfinished input is an error", set_strict},

    {"view", 0, "VIEW", "graph, table, flame, changes, owners, threads, findings", set_view, true,
     .heading = "Choosing what is shown"},
    {"column", 'c', "C", "column by name or position; repeat, use commas, or all", add_column, true,
     reset_columns},
    {"band", 'b', "BAND", "select a band; may be repeated", add_band, true, reset_bands},
    {"top", 'n', "N", "draw N bands, however thin, and sum the rest", set_top, true},
    {"sort", 0, "ORDER", "size, peak, last, growth, stddev or name", set_sort, true},
    {"group", 0, "BY", "owner, name, type, module, package, class, detail, none", set_group, true},
    {"window", 0, "T", "scroll over the last T, such as 2m", set_window, true},
    {"range", 0, "A:B", "look only from A to B, or as in 14:05..14:30", set_range, true},
    {"slice", 0, "T", "width of a time slice", set_slice, true},
    {"inverted", 0, NULL, "flame graph from the callees outwards; owners by kind", set_inverted,
     true},
    {"collapse", 0, NULL, "flame graph with recursion collapsed", set_collapse, true},
    {"source", 0, "DIR", "where source files are looked for", set_source},

    {"min", 0, "VALUE", "bottom of the vertical scale; auto follows the data", set_min, true,
     .heading = "Drawing"},
    {"max", 0, "VALUE", "top of the vertical scale, such as 64MiB", set_max, true},
    {"log", 0, NULL, "logarithmic scale", set_log, true},
    {"percent", 0, NULL, "each band's share of the total", set_percent, true},
    {"lines", 0, NULL, "lines instead of stacked areas", set_lines, true},
    {"clock", 0, NULL, "clock times on the axis of a watched program", set_clock, true},
    {"whole-names", 0, NULL, "do not shorten the names of bands", set_whole_names, true},
    {"size", 0, "WxH", "cells for text, pixels for pictures", set_size, true},
    {"ascii", 0, NULL, "draw with ASCII only", set_ascii, true},
    {"color", 0, "WHEN", "auto, always or never", set_colour, true},
    {"theme", 0, "NAME", "default, dark, light, colorblind or mono", set_theme, true},

    {"to", 't', "KIND", "print this kind of output, and open no screen", set_to,
     .heading = "Writing files, comparing and checking"},
    {"output", 'o', "FILE", "write FILE by its extension, or KIND:FILE; repeatable", add_output},
    {"baseline", 0, "FILE", "compare with a profile, a directory or a saved json", set_baseline},
    {"check", 0, "FILE", "test the YAML budgets; exit 3 if one is exceeded", set_check},

    {"config", 0, "FILE", "one more YAML file; see heaptop.yaml(5)", set_config,
     .heading = "Other options"},
    {"help", 'h', NULL, "show this help", set_help},
    {"version", 'V', NULL, "show the version", set_version},
};

const size_t option_count = COUNT_OF(option_specs);
