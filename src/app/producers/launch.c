/* A program that heaptop runs: turns the settings and the keys into a launch. */
#include "app/producer.h"
#include "base/system.h"

struct launched {
    struct launch launch;
    char breakdown; /* chosen by a key: a letter after -h, OUTSIDE_BREAKDOWN, or zero */
};

static struct launch *launch_of(const struct input *input)
{
    return &((struct launched *)input->state)->launch;
}

static void list(const struct settings *settings, struct words *operands)
{
    if (settings->command)
        words_add(operands, str_of(settings->command[0]));
}

static enum census_choice census_choice(const struct settings *settings, char breakdown)
{
    if (breakdown)
        return breakdown == OUTSIDE_BREAKDOWN ? CENSUS_OUTSIDE : CENSUS_RUNTIME;
    if (settings->census == CENSUS_DEFAULT && (settings_name_census(settings) || settings->process))
        return CENSUS_OUTSIDE;
    return settings->census;
}

/* Whether the column alone is looked at, because -c or else the baseline chooses it. */
static bool chooses_column(const struct input *input, const char *name)
{
    const struct words *columns = &input->settings->view.columns;
    const char *chosen = columns->count == 1 ? columns->items[0]
                         : columns->count == 0 && input->settings->baseline
                             ? baseline_column_name(input->baseline)
                             : NULL;
    return chosen && str_is_caseless(str_of(chosen), name);
}

/* "heap" is the column of the runtime's census, which asking for it implies. */
static bool asks_for_heap(const struct input *input)
{
    bool asks = chooses_column(input, "heap");
    for (size_t i = 0; i < input->settings->budget_count && input->settings->check; i++) {
        const char *column = input->settings->budgets[i].column;
        asks = asks || (column && str_is_caseless(str_of(column), "heap"));
    }
    return asks;
}

static int prepare(struct input *input, struct buffer *error)
{
    const struct settings *settings = input->settings;
    const char breakdown = ((struct launched *)input->state)->breakdown;
    launch_of(input)->options = (struct launch_options){
        .command = settings->command,
        .census = census_choice(settings, breakdown),
        .breakdown = breakdown,
        .prefers_runtime_census = asks_for_heap(input),
        .asks_for_census = settings_name_census(settings),
        .asks_only_for_rss = chooses_column(input, "rss"),
        .tracks_malloc = settings->tracks_malloc,
        .process = settings->process,
        .wishes = settings_watcher_wishes(settings),
        .has_screen = input->has_screen,
        .outlasts_program = input->has_screen || settings->duration > 0 || settings->load,
        .reading = settings_reader_options(settings),
        .profile = input->profile,
        .feeds = &input->feeds,
    };
    return launch_prepare(launch_of(input), error) ? STATUS_DONE : STATUS_FAILED;
}

static bool reads(const struct input *input, const char *path)
{
    return launch_reads(launch_of(input), path);
}

static bool start(struct input *input, struct buffer *error)
{
    if (launch_of(input)->plan.hint && !input->has_screen)
        complain("%s", launch_of(input)->plan.hint);
    return launch_start(launch_of(input), input->record, error);
}

static void attend(struct input *input)
{
    launch_attend(launch_of(input));
}

static void add_waits(const struct input *input, struct waits *waits)
{
    launch_add_waits(launch_of(input), waits);
}

static void stop(struct input *input)
{
    launch_stop(launch_of(input), input->ending_signal);
}

static void pass_on(struct input *input, int signal)
{
    struct launch *launch = launch_of(input);
    if (ending_is_under_way(&launch->ending, &launch->child))
        ending_attend(&launch->ending, &launch->child, true);
    else
        child_pass_on(&launch->child, signal);
}

static void release(struct input *input)
{
    launch_release(launch_of(input));
}

static bool choose_breakdown(struct input *input, char breakdown, struct buffer *reply)
{
    const char *refusal = breakdown == OUTSIDE_BREAKDOWN
                              ? NULL
                              : launch_refuse_breakdown(launch_of(input), breakdown);
    if (!refusal)
        ((struct launched *)input->state)->breakdown = breakdown;
    return !refusal || fail(reply, "%s", refusal);
}

static bool serve(struct input *input, enum request request, struct str text, struct buffer *reply)
{
    struct launch *launch = launch_of(input);
    if (request == REQUEST_BREAKDOWN)
        return choose_breakdown(input, text.at[0], reply);
    if (!launch->is_active)
        return fail(reply, "The program has ended.");
    return write_all(launch->typing, text) || fail(reply, "The program is not reading its input.");
}

static pid_t running_pid(const struct launch *launch)
{
    if (launch->child.pid > 0 || launch->child.keeper == 0)
        return launch->child.pid;
    return launch->monitor->tree.count > 0 ? launch->monitor->tree.items[0].pid : 0;
}

static void describe(struct input *input, struct input_status *status)
{
    const struct launch *launch = launch_of(input);
    const struct child *child = &launch->child;
    const struct monitor *monitor = launch->monitor;
    const bool is_watched = monitor && !monitor->is_over;
    struct tab *tab = &status->tab;
    status->is_active = launch->is_active;
    status->is_starting = is_watched && launch->is_build_tool && !monitor_has_program(monitor);
    status->record_failed = monitor && recorder_has_failed(monitor->recorder);
    status->running = is_watched ? running_pid(launch) : child->pid;
    status->is_shutting_down = ending_is_under_way(&launch->ending, child);
    status->has_exited = child->pid == 0;
    status->signal = child->signal;
    status->exit_status = child->status;
    status->tab.is_failed_build = profile_run(input->profile)->is_compilation && child->status != 0;

    tab->is_program = true;
    tab->is_live = launch->is_active;
    tab->is_running = status->running > 0;
    tab->is_profiled = launch->abilities.is_profiled;
    tab->takes_typing = is_watched && launch->typing >= 0;
    tab->state = status->is_starting        ? label_printf("building")
                 : status->is_shutting_down ? label_printf("shutting down")
                 : launch->is_active        ? label_printf("live")
                 : child->signal ? label_printf("ended: signal %d, exit status %d", child->signal,
                                                child->status)
                                 : label_printf("ended: exit status %d", child->status);
}

const struct producer launch_producer = {
    .list = list,
    .state_size = sizeof(struct launched),
    .is_process = true,
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .attend = attend,
    .add_waits = add_waits,
    .serve = serve,
    .pass_on = pass_on,
    .release = release,
};
