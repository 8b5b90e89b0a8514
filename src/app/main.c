#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/batch.h"
#include "app/command_line.h"
#include "app/signals.h"
#include "app/watch.h"
#include "base/system.h"
#include "base/utf8.h"
#include "ui/terminal.h"
#include "watch/build/programs.h"
#include "watch/build/step.h"
#include "watch/cargo.h"
#include "watch/lean/profiler.h"

/* A closed one would be handed out again as a pipe or a file, and then be written to. */
static void reserve_standard_descriptors(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            _exit(STATUS_FAILED);
    }
}

static int print_about(const struct settings *settings)
{
    struct outfile *file = outfile_open(NULL);
    struct buffer error = {0};
    if (settings->wants_help)
        command_line_help(&file->text);
    else
        buffer_printf(&file->text, "heaptop %s\n", PACKAGE_VERSION);
    if (outfile_close(file, &error))
        return STATUS_DONE;
    complain("%s", buffer_text(&error));
    buffer_free(&error);
    return STATUS_FAILED;
}

static int print_usage(void)
{
    struct buffer text = {0};
    command_line_usage(&text);
    fprintf(stderr, "%sheaptop --help lists the options.\n", buffer_text(&text));
    buffer_free(&text);
    return STATUS_USAGE;
}

static int run(struct settings *settings)
{
    if (settings->wants_help || settings->wants_version)
        return print_about(settings);
    const bool has_process = settings->command || settings->pid;
    if (!has_process && settings->inputs.count == 0)
        words_add(&settings->inputs, STR("-"));
    if (!has_process && strcmp(settings->inputs.items[0], "-") == 0 && isatty(STDIN_FILENO))
        return print_usage();

    const struct terminal_abilities terminal = terminal_ask();
    if (settings->output_count > 0 || settings->check || settings->is_headless)
        return batch_run(settings, terminal.colours);
    if (terminal.has_screen)
        return watch_run(settings, terminal.colours);
    if (isatty(STDOUT_FILENO))
        complain(
            "this terminal (see TERM) cannot show the screen, so the graph is printed at the end");
    RESERVE(settings->outputs, settings->output_capacity, 1);
    /* Standard output is the program's. */
    const char *path = settings->command && !isatty(STDOUT_FILENO) ? STANDARD_ERROR_PATH : NULL;
    settings->outputs[settings->output_count++] = (struct destination){&text_exporter, path};
    return batch_run(settings, terminal.colours);
}

int main(int argc, char **argv)
{
    /* First, so that a program or a compiler gets its descriptors and signals untouched. */
    if (argc > 1 && strcmp(argv[1], CARGO_RUNNER_WORD) == 0)
        return cargo_runner_main(argv + 2);
    if (argc > 3 && str_is(path_base_name(argv[0]), BUILD_STEP_NAME))
        build_step_main(argv);
    if (argc > 4 && strcmp(argv[0], LEAN_PROFILER_NAME) == 0)
        lean_profiler_main(argv + 1);
    reserve_standard_descriptors();
    signals_start();
    struct settings settings = settings_new();
    struct buffer error = {0};
    settings.is_ascii = !utf8_use_locale();

    int status = STATUS_USAGE;
    if (command_line_read(&settings, argc, argv, &error))
        status = run(&settings);
    else
        complain("%s", buffer_text(&error));
    buffer_free(&error);
    settings_free(&settings);
    return status;
}
