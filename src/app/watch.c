#include "app/watch.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/report.h"
#include "app/session.h"
#include "app/signals.h"
#include "base/system.h"
#include "ui/editor.h"
#include "ui/screen.h"
#include "ui/terminal.h"
#include "watch/monitor/precautions.h"

/* The least time between two frames that data causes. Keys are answered at once. */
static const double live_frame_seconds = 0.03;
static const double loading_frame_seconds = 0.1;
/* After each frame, the worker has this long for what the frame left unfinished. */
static const double work_seconds = 0.008;
/* A shell's fg sends no signal to a job that is already running. */
static const double foreground_check_seconds = 0.1;

/* The loop may be stuck in a write to the terminal when it is told to end. */
enum { STUCK_SECONDS = 5 };

struct watch {
    struct session session;
    struct viewer viewer;
    struct style style;
    bool is_flooded;  /* the input that is shown */
    bool is_hopeless; /* all of them */
    bool is_on_screen;
    pid_t editor; /* has the terminal while reading goes on; zero if there is none */
    bool needs_frame;
    bool has_had_keys; /* so the view may no longer be the command line's */
    uint64_t drawn_revision;
    double next_frame;
    int status;
    int fatal_signal;
    bool is_done;
};

static void describe_tabs(struct watch *watch)
{
    struct viewer *viewer = &watch->viewer;
    watch->is_hopeless = true;
    for (size_t i = 0; i < viewer->tab_count; i++) {
        const struct input_status status = input_describe(&watch->session.inputs[i]);
        const struct tab *tab = &status.tab;
        if (i == viewer->tab)
            watch->is_flooded = status.is_flooded;
        if (i == viewer->tab && !viewer->is_frozen)
            watch->needs_frame =
                watch->needs_frame || strcmp(viewer->tabs[i].state.text, tab->state.text) != 0 ||
                !isinf(tab->horizon) || tab->profile->revision != watch->drawn_revision;
        watch->is_hopeless = watch->is_hopeless && status.is_hopeless;
        viewer->tabs[i] = *tab;
    }
}

/* With `shows` false the frame is only laid out, for the next key to act on. */
static void draw(struct watch *watch, bool shows)
{
    struct viewer *viewer = &watch->viewer;
    const double start = clock_now();
    int width;
    int height;
    terminal_measure(&width, &height);
    struct grid grid = grid_new(width, height, &watch->style);
    viewer_draw(viewer, &grid);
    if (shows) {
        terminal_show(&grid, viewer->wants_repaint);
        viewer->wants_repaint = false;
        watch->drawn_revision = viewer_tab(viewer)->profile->revision;
        watch->needs_frame = viewer->query.is_working;
        /* A slow terminal gets fewer frames, rather than older ones. */
        const double pause = watch->is_flooded    ? loading_frame_seconds
                             : watch->needs_frame ? 0
                                                  : live_frame_seconds;
        watch->next_frame =
            start + MAX(pause, (watch->needs_frame ? 1 : 2) * (clock_now() - start));
        worker_run(work_seconds);
    }
    grid_free(&grid);
}

static void rerun(struct watch *watch, bool compares)
{
    struct viewer *viewer = &watch->viewer;
    struct buffer error = {0};
    viewer->is_frozen = viewer->view->has_cursor = false;
    viewer->view->kind = viewer->view->kind == VIEW_OUTPUT ? VIEW_DEFAULT : viewer->view->kind;
    viewer_pin(viewer, NULL);
    if (!session_rerun(&watch->session, compares, &error))
        message_say(&viewer->message, ROLE_ALARM, "%s", buffer_text(&error));
    buffer_free(&error);
}

static bool ask_producer(struct watch *watch, enum request request)
{
    struct viewer *viewer = &watch->viewer;
    struct input *input = &watch->session.inputs[viewer->tab];
    struct buffer reply = {0};
    const bool is_done =
        input->producer->serve
            ? input->producer->serve(input, request, buffer_str(&viewer->request_text), &reply)
            : fail(&reply, "This input is a profile, not a process.");
    if (reply.length > 0)
        message_say(&viewer->message, is_done ? ROLE_ACCENT : ROLE_WARNING, "%s",
                    buffer_text(&reply));
    buffer_free(&reply);
    return is_done;
}

static void start_editor(struct watch *watch)
{
    const struct quote *quote = watch->viewer.to_edit;
    struct buffer error = {0};
    terminal_leave();
    watch->is_on_screen = false;
    precautions_suspend();
    watch->editor = editor_start(quote->path, quote->line, &error);
    precautions_resume();
    if (watch->editor == 0)
        message_say(&watch->viewer.message, ROLE_WARNING, "%s", buffer_text(&error));
    buffer_free(&error);
}

/* The terminal sends its signals to heaptop too, but these keys are meant for the editor. */
static void attend_to_editor(struct watch *watch)
{
    const bool has_ended = waitpid(watch->editor, NULL, WNOHANG) != 0;
    signals_take(SIGINT);
    if (signals_take(SIGQUIT))
        alarm(0);
    if (has_ended)
        watch->editor = 0;
}

static void serve_request(struct watch *watch)
{
    const enum request request = watch->viewer.request;
    watch->is_done = watch->is_done || request_is_to_quit(request);
    if (request == REQUEST_NONE || watch->is_done)
        return;
    watch->viewer.request = REQUEST_NONE;
    if (request == REQUEST_EDIT) {
        start_editor(watch);
        return;
    }
    const bool is_served = request == REQUEST_RERUN || ask_producer(watch, request);
    /* Bands of different breakdowns have nothing to compare. */
    if (is_served && (request == REQUEST_RERUN || request == REQUEST_BREAKDOWN))
        rerun(watch, request == REQUEST_RERUN);
    describe_tabs(watch);
}

/* The drawing that a key acts on must be of the data as it is now. */
static void take_keys(struct watch *watch)
{
    struct input_event event;
    bool is_outdated = watch->needs_frame || watch->viewer.is_frozen;
    bool has_taken = false;
    while (!watch->is_done && watch->is_on_screen && terminal_read(&event)) {
        if (is_outdated)
            draw(watch, false);
        viewer_take(&watch->viewer, &event);
        serve_request(watch);
        is_outdated = has_taken = watch->has_had_keys = true;
    }
    if (has_taken && !watch->is_done && watch->is_on_screen)
        draw(watch, true);
    else if (!has_taken && terminal_is_gone())
        watch->is_done = true;
}

static void take_signals(struct watch *watch)
{
    static const int fatal_signals[] = {SIGHUP, SIGTERM, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        if (signals_take(fatal_signals[i])) {
            watch->fatal_signal = fatal_signals[i];
            watch->is_done = true;
        }
    }
    if (signals_take(SIGINT)) {
        viewer_interrupt(&watch->viewer);
        serve_request(watch);
        watch->needs_frame = true;
    }
    if (signals_take(SIGTSTP)) {
        terminal_leave();
        watch->is_on_screen = false;
        signals_pass_on(SIGTSTP);
    }
    const bool has_continued = signals_take(SIGCONT);
    if (signals_take(SIGWINCH) || has_continued) {
        watch->viewer.wants_repaint = watch->needs_frame = true;
        watch->next_frame = 0;
    }
    /* After a SIGSTOP the shell has had the terminal, and may have it still. */
    if (has_continued && watch->is_on_screen) {
        watch->is_on_screen = false;
        if (terminal_is_in_foreground())
            terminal_leave();
    }
}

/* What can only end in an error message is better said without a screen. */
static bool is_hopeless(struct watch *watch)
{
    const struct session *session = &watch->session;
    if (watch->is_hopeless || session->inputs[0].producer->is_process)
        return watch->is_hopeless;
    const struct query *query = &watch->viewer.query;
    const struct tab *tab = &watch->viewer.tabs[0];
    if (session->input_count > 1 || watch->has_had_keys ||
        session->settings->view.columns.count + session->settings->view.selected.count == 0)
        return false;
    viewer_update(&watch->viewer, false);
    /* A call profile may bring more columns until it ends. */
    if (query->column_error.length == 0 || query->run->number > 1 ||
        (query->run->calls && tab->is_live))
        return false;
    watch->status = STATUS_USAGE;
    return true;
}

static void turn(struct watch *watch)
{
    const bool is_replaying =
        !isinf(watch->viewer.tabs[watch->viewer.tab].horizon) && !watch->viewer.is_frozen;
    const double timeout = !watch->is_on_screen                 ? foreground_check_seconds
                           : watch->needs_frame || is_replaying ? watch->next_frame - clock_now()
                                                                : INFINITY;
    const bool has_keys =
        session_wait(&watch->session, watch->is_on_screen ? terminal_descriptor() : -1, timeout);
    if (watch->editor)
        attend_to_editor(watch);
    take_signals(watch);
    if (has_keys && watch->is_on_screen && !watch->is_done)
        take_keys(watch);
    if (watch->is_done)
        return;

    session_pump(&watch->session);
    describe_tabs(watch);
    if (watch->editor)
        return;
    watch->is_done = is_hopeless(watch) ||
                     (watch->session.has_reached_limit && session_is_over(&watch->session)) ||
                     (!watch->is_on_screen && terminal_is_gone());
    if (!watch->is_on_screen && !watch->is_done && terminal_is_in_foreground()) {
        terminal_leave();
        terminal_enter();
        watch->is_on_screen = watch->needs_frame = watch->viewer.wants_repaint = true;
    }
    if (watch->is_on_screen && !watch->is_done && watch->needs_frame &&
        clock_now() >= watch->next_frame)
        draw(watch, true);
}

static bool is_input(const void *session, const char *path)
{
    const char *record = ((const struct session *)session)->settings->record;
    return session_reads(session, path) || (record && strcmp(record, path) == 0);
}

static int finish(struct watch *watch)
{
    struct session *session = &watch->session;
    int status = watch->status;
    if (status == STATUS_USAGE)
        complain("%s: %s", session->inputs[0].name, buffer_text(&watch->viewer.query.column_error));
    if (watch->viewer.request == REQUEST_QUIT_ENDING_PROGRAM) {
        session_stop(session);
        session_await_end(session);
    }
    for (size_t i = 0; i < session->input_count; i++) {
        const int reported = report_input(&session->inputs[i]);
        status = status == STATUS_DONE ? reported : status;
        if (watch->viewer.tabs[i].has_pipe_writer &&
            watch->viewer.request != REQUEST_QUIT_CUTTING_OFF && !watch->fatal_signal)
            complain("the pipe is being drained until its writer ends; Ctrl-C ends that writer");
    }
    const struct input_status end = input_describe(&session->inputs[0]);
    if (end.running)
        complain("%s is still running, as process %jd", end.tab.name, (intmax_t)end.running);
    if (session->has_reached_limit && session->settings->load && status == STATUS_DONE)
        status = load_report(&session->load);
    const bool has_ended_as_asked = session->has_reached_limit && session->has_ended_program;
    return status != STATUS_DONE || has_ended_as_asked ? status : end.exit_status;
}

static int run_loop(struct watch *watch, struct settings *settings)
{
    static const int caught[] = {SIGINT,  SIGTERM, SIGHUP,   SIGQUIT,
                                 SIGTSTP, SIGCONT, SIGWINCH, SIGCHLD};
    const size_t count = watch->session.input_count;
    watch->viewer = (struct viewer){
        .view = &settings->view,
        .style = &watch->style,
        .keys = &settings->keys,
        .baseline = &watch->session.baseline,
        .tabs = xcalloc(count, sizeof *watch->viewer.tabs),
        .tab_count = count,
        .context = &watch->session,
        .is_input = is_input,
    };
    signals_set_deadline(STUCK_SECONDS);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        signals_catch(caught[i]);
    if (!terminal_is_in_foreground())
        complain("reading in the background; type fg to see it");

    describe_tabs(watch);
    while (!watch->is_done)
        turn(watch);
    if (terminal_is_in_foreground())
        terminal_leave();
    const int status = finish(watch);

    free(watch->viewer.tabs);
    viewer_free(&watch->viewer);
    return status;
}

int watch_run(struct settings *settings, int colours)
{
    struct watch watch = {.style = settings_style(settings, colours)};
    watch.style.colours = MIN(watch.style.colours, colours);
    int status = session_open(&watch.session, settings, true,
                              (struct profile_options){.journal_budget = UINT64_MAX});
    if (status == STATUS_DONE)
        status = run_loop(&watch, settings);
    session_close(&watch.session, watch.viewer.request == REQUEST_QUIT_CUTTING_OFF);
    if (watch.fatal_signal)
        signals_pass_on(watch.fatal_signal);
    return status;
}
