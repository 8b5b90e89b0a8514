#include "watch/lean/profiler.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "watch/compiler_call.h"
#include "watch/compiler_files.h"
#include "watch/lean/message.h"
#include "watch/lean/steps.h"
#include "watch/stand_in.h"

enum { OUTPUT, ERRORS, STREAMS };

struct profiler {
    struct lean_steps steps;
    bool wants_json;
    bool wants_ends;
    bool wants_steps; /* the user has turned the profiler on, so nothing is taken out */

    /*
     * Output is held to the end if Lean may have to run again, and from the first line of which
     * only the last table can tell whether it is a step or something that #eval printed.
     */
    bool is_holding;
    struct buffer held[STREAMS];
    bool is_silent;
    bool is_in_table;
    bool is_disturbed; /* an error quotes a step, so the profiler may have caused it */
};

enum step_lines { NO_STEPS, SOME_STEPS, ONLY_STEPS };

static enum step_lines count_steps(struct str data)
{
    size_t lines = 0;
    size_t steps = 0;
    struct lean_step step;
    for (bool is_ended; data.length > 0; lines++)
        steps += lean_step_read(lean_take_escaped_line(&data, &is_ended), &step) && is_ended;
    return steps == 0 ? NO_STEPS : steps < lines ? SOME_STEPS : ONLY_STEPS;
}

/* Adds the steps to the profile, and the rest of the escaped text to `kept`. */
static void take_steps(struct profiler *profiler, const struct lean_message *message, bool is_sure,
                       struct buffer *kept)
{
    for (struct str data = message->data; data.length > 0;) {
        bool is_ended;
        struct lean_step step;
        const struct str line = lean_take_escaped_line(&data, &is_ended);
        const char *start = is_sure    ? line.at
                            : is_ended ? lean_steps_find(&profiler->steps, line)
                                       : NULL;
        if (start && lean_step_read(str_between(start, str_end(line)), &step))
            lean_steps_add(&profiler->steps, &step, message->line);
        buffer_add(kept, str_between(line.at, start && !profiler->wants_steps ? start : data.at));
    }
}

static bool is_plainly_steps(const struct lean_message *message)
{
    return message->severity == LEAN_INFORMATION && !message->has_end &&
           count_steps(message->data) == ONLY_STEPS;
}

static void pass_message(struct profiler *profiler, const struct lean_message *message)
{
    struct buffer json = {0};
    struct buffer text = {0};
    buffer_add(&json, str_between(message->json.at, message->data.at));
    const size_t start = json.length;
    if (message->severity == LEAN_INFORMATION &&
        !(profiler->wants_steps && is_plainly_steps(message)))
        take_steps(profiler, message, false, &json);
    else
        buffer_add(&json, message->data);
    const bool is_left = json.length > start || message->data.length == 0;
    buffer_add(&json, str_between(str_end(message->data), str_end(message->json)));

    buffer_add(&text, message->before);
    if (is_left && profiler->wants_json)
        buffer_add(&text, buffer_str(&json));
    else if (is_left)
        lean_message_render(buffer_str(&json), profiler->wants_ends, &text);
    if (!profiler->is_silent)
        write_all(STDOUT_FILENO, buffer_str(&text));
    buffer_free(&json);
    buffer_free(&text);
}

static void pass_output(struct profiler *profiler, struct str line)
{
    struct lean_message message;
    if (lean_message_read(line, &message))
        pass_message(profiler, &message);
    else if (!profiler->is_silent)
        write_all(STDOUT_FILENO, line);
}

/* The line has its newline, unless it is the last. */
static void take_output(struct profiler *profiler, struct str line)
{
    struct lean_message message;
    const bool is_message = lean_message_read(line, &message);
    if (is_message && is_plainly_steps(&message)) {
        struct buffer nothing = {0};
        take_steps(profiler, &message, true, &nothing);
        buffer_free(&nothing);
        line = profiler->wants_steps ? line : message.before;
    } else if (is_message && count_steps(message.data) != NO_STEPS) {
        profiler->is_holding = true;
    }
    if (is_message && message.severity == LEAN_ERROR && str_has(message.data, " took "))
        profiler->is_holding = profiler->is_disturbed = true;
    if (profiler->is_holding)
        buffer_add(&profiler->held[OUTPUT], line);
    else
        pass_output(profiler, line);
}

/* Steps outside any command, such as the import, come here; and at the end, the table. */
static void take_errors(struct profiler *profiler, struct str line)
{
    struct str text = line;
    struct lean_step step;
    str_take_end(&text, "\n");
    profiler->is_in_table = str_is(text, "cumulative profiling times:") ||
                            (profiler->is_in_table && lean_steps_add_total(&profiler->steps, text));
    const bool is_step = lean_step_read(text, &step);
    if (is_step)
        lean_steps_add(&profiler->steps, &step, 0);
    if ((is_step || profiler->is_in_table) && !profiler->wants_steps)
        return;
    if (profiler->is_holding)
        buffer_add(&profiler->held[ERRORS], line);
    else
        write_all(STDERR_FILENO, line);
}

/* Takes whole lines off the front of the text, and with `is_last` the rest too. */
static void take_lines(struct profiler *profiler, struct buffer *text, bool is_last,
                       void (*take)(struct profiler *profiler, struct str line))
{
    struct str rest = buffer_str(text);
    while (rest.length > 0) {
        const char *newline = memchr(rest.at, '\n', rest.length);
        if (!newline && !is_last)
            break;
        const struct str line = newline ? str_between(rest.at, newline + 1) : rest;
        take(profiler, line);
        rest = str_from(rest, line.length);
    }
    buffer_drop_front(text, text->length - rest.length);
}

static void read_streams(struct profiler *profiler, int output, int errors)
{
    struct pollfd waits[STREAMS] = {{output, POLLIN}, {errors, POLLIN}};
    struct buffer texts[STREAMS] = {0};
    char chunk[64 * KIB];
    while (waits[OUTPUT].fd >= 0 || waits[ERRORS].fd >= 0) {
        if (poll(waits, STREAMS, -1) < 0)
            continue;
        for (size_t i = 0; i < STREAMS; i++) {
            if (!waits[i].revents)
                continue;
            const ssize_t got = TEMP_FAILURE_RETRY(read(waits[i].fd, chunk, sizeof chunk));
            buffer_add(&texts[i], (struct str){chunk, (size_t)MAX(got, 0)});
            take_lines(profiler, &texts[i], got <= 0, i == OUTPUT ? take_output : take_errors);
            if (got <= 0)
                close_fd(&waits[i].fd);
        }
    }
    buffer_free(&texts[OUTPUT]);
    buffer_free(&texts[ERRORS]);
}

/* A source on standard input is kept in a file, from which Lean can read it twice. */
static void read_source(const struct compiler_call *call, struct buffer *text)
{
    if (!call_has(call, "--stdin")) {
        const char *path = call_source(call, ".lean");
        if (path && is_regular_file(path))
            read_file(path, LARGEST_LEAN_SOURCE, text);
        return;
    }
    int copy = temporary_file();
    if (copy < 0)
        return;
    if (!read_to_end(STDIN_FILENO, SIZE_MAX, text) || !write_all_at(copy, buffer_str(text), 0))
        fatal("cannot keep the source for Lean: %s", strerror(errno));
    dup2(copy, STDIN_FILENO);
    close_fd(&copy);
}

/* Lake gives the options of a project in a file. */
static bool asks_for_steps(const struct compiler_call *call, struct str source)
{
    struct buffer setup = {0};
    if (call_value(call, "--setup"))
        read_file(call_value(call, "--setup"), LARGEST_LEAN_SOURCE, &setup);
    const bool asks = call_lean_option(call, "profiler") ||
                      str_has(source, "\nset_option profiler true") ||
                      str_starts(source, "set_option profiler true") ||
                      str_has(buffer_str(&setup), "\"profiler\": true") ||
                      str_has(buffer_str(&setup), "\"weak.profiler\": true");
    buffer_free(&setup);
    return asks;
}

static struct words profiled_command(const struct profiler *profiler,
                                     const struct compiler_call *call, bool guards_messages)
{
    struct words command = {0};
    char *const *word = call->command;
    for (; word < call->options; word++)
        words_add(&command, str_of(*word));
    if (!profiler->wants_json)
        words_add(&command, STR("--json"));
    /* #guard_msgs fails if it sees a step, so then only the long ones are reported. */
    if (!profiler->wants_steps) {
        words_add(&command, STR("-Dprofiler=true"));
        words_take(&command, xformat("-Dprofiler.threshold=%d", guards_messages ? 100 : 1));
    }
    for (; *word; word++)
        words_add(&command, str_of(*word));
    return command;
}

static struct stand_in_end run_profiled(struct profiler *profiler, const struct compiler_call *call)
{
    struct buffer source = {0};
    read_source(call, &source);
    const char *ends = call_lean_option(call, "printMessageEndPos");
    const bool guards_messages = str_has(buffer_str(&source), "#guard_msgs");
    profiler->steps.commands = lean_commands_read(buffer_str(&source));
    profiler->wants_json = call_has(call, "--json");
    profiler->wants_ends = ends && strcmp(ends, "true") == 0;
    profiler->wants_steps = asks_for_steps(call, buffer_str(&source));
    profiler->is_holding = guards_messages || call_has(call, "-o");
    buffer_free(&source);

    struct words command = profiled_command(profiler, call, guards_messages);
    int output[2];
    int errors[2];
    open_pipe(output);
    open_pipe(errors);
    stand_in_start(call->path, command.items, NULL, output[1], errors[1]);
    close(output[1]);
    close(errors[1]);
    words_free(&command);
    read_streams(profiler, output[0], errors[0]);
    return stand_in_wait();
}

void lean_profiler_main(char **arguments)
{
    char *const *command = arguments + 3;
    const struct compiler_call call = {arguments[2], command,
                                       command + strtol(arguments[1], NULL, 10)};
    const char *source = call_source(&call, ".lean");
    struct profiler profiler = {
        .steps = {open(arguments[0], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                  source ? path_from(".", source) : "stdin.lean"}};
    set_process_name(LEAN_PROFILER_NAME);
    lean_steps_begin(&profiler.steps);
    const struct stand_in_end end = run_profiled(&profiler, &call);
    const bool runs_again =
        profiler.is_disturbed && !profiler.wants_steps && WIFEXITED(end.wait_status);

    /* The steps among the held messages count even if those are not to be printed. */
    profiler.is_silent = runs_again;
    take_lines(&profiler, &profiler.held[OUTPUT], true, pass_output);
    lean_steps_finish(&profiler.steps);
    if (profiler.wants_steps)
        lean_steps_note(&profiler.steps, "The profiler was turned on already, so only the steps "
                                         "that it reports are shown.");
    if (!runs_again) {
        write_all(STDERR_FILENO, buffer_str(&profiler.held[ERRORS]));
        stand_in_leave(end);
    }
    lean_steps_note(&profiler.steps, "#guard_msgs saw the profiler's reports, so Lean ran once "
                                     "more without it. That run is not counted.");
    if (call_has(&call, "--stdin"))
        lseek(STDIN_FILENO, 0, SEEK_SET);
    stand_in_become(call.path, call.command);
}
