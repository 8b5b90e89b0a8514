#include "watch/build/step.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"
#include "watch/build/journal.h"
#include "watch/build/programs.h"
#include "watch/compiler_files.h"
#include "watch/stand_in.h"
#include "watch/sweeper.h"

struct step {
    const char *directory; /* the build's */
    char *const *command;
    struct compiler_plan plan;
    int journal;
    struct build_entry entry;
};

/* -1 on failure. The caller frees the path either way. */
static int create_profile(const struct step *step, char **path)
{
    *path = xformat("%s/profile-XXXXXX", step->directory);
    return mkostemp(*path, O_CLOEXEC);
}

static char *absolute_path(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : xstrdup(path);
}

/* One call may compile several sources. The time and the memory are then those of them all. */
static void add_entry(const struct step *step, const char *source, const char *profile)
{
    struct build_entry entry = step->entry;
    char *absolute = absolute_path(source);
    entry.source = absolute;
    entry.profile = profile;
    build_journal_add(step->journal, &entry);
    free(absolute);
}

/* A trace has the name of its source, but for the ending. */
static const char *source_of_trace(const struct step *step, const char *trace)
{
    struct str stem = path_base_name(trace);
    str_take_end(&stem, "json");
    for (char *const *word = step->command + 1; *word; word++) {
        const struct str name = path_base_name(*word);
        if (name.length > stem.length && str_equal(str_head(name, stem.length), stem) &&
            is_regular_file(*word))
            return *word;
    }
    return trace;
}

/* It is copied, since it may be the user's own, or on another file system. */
static void hand_in_file(const struct step *step, const char *source, const char *file)
{
    char *path;
    int from = open(file, O_RDONLY | O_CLOEXEC);
    int to = create_profile(step, &path);
    while (sendfile(to, from, NULL, (size_t)64 * MIB) > 0)
        continue;
    close_fd(&from);
    close_fd(&to);
    add_entry(step, source, path);
    free(path);
}

static struct stand_in_end run_compiler(struct step *step, int printed)
{
    const struct compiler_plan *plan = &step->plan;
    const double start = clock_now();
    int ends[2] = {-1, -1};
    if (plan->lines != LINES_NONE)
        open_pipe(ends);
    stand_in_start(plan->path, plan->arguments.items, plan->variables.items, ends[1], -1);
    close_fd(&ends[1]);
    if (ends[0] >= 0)
        output_filter_run(plan->lines, ends[0], STDOUT_FILENO, printed);
    const struct stand_in_end end = stand_in_wait();
    step->entry.microseconds = round_saturating(1e6 * (clock_now() - start));
    step->entry.peak_resident = end.peak_resident;
    step->entry.status = WIFSIGNALED(end.wait_status) ? 128 + WTERMSIG(end.wait_status)
                                                      : WEXITSTATUS(end.wait_status);
    return end;
}

static _Noreturn void run_step(struct step *step)
{
    const struct compiler_plan *plan = &step->plan;
    char *printed_path = NULL;
    const int printed = plan->lines != LINES_NONE ? create_profile(step, &printed_path) : -1;
    struct stat *before = compiler_files_before(plan);
    const struct stand_in_end end = run_compiler(step, printed);
    const struct found_files files = compiler_files_written(plan, before);
    for (size_t i = 0; i < files.count; i++)
        hand_in_file(step,
                     files.count > 1 ? source_of_trace(step, files.items[i].label) : plan->source,
                     files.items[i].path);
    if (files.count == 0)
        add_entry(step, plan->source, printed_path);
    sweeper_finish(plan, &(int){-1});
    free(before);
    stand_in_leave(end);
}

/* A closed one would be handed out again as the journal, and then be written to. */
static bool has_standard_descriptors(void)
{
    return fcntl(STDIN_FILENO, F_GETFD) >= 0 && fcntl(STDOUT_FILENO, F_GETFD) >= 0 &&
           fcntl(STDERR_FILENO, F_GETFD) >= 0;
}

void build_step_main(char **words)
{
    char *directory = xformat("%.*s.", (int)(path_base_name(*words).at - *words), *words);
    unsetenv("LD_LIBRARY_PATH");
    for (words++; strcmp(*words, "--") != 0; words++)
        putenv(*words);
    const char *path = words[1];
    struct step step = {directory, words + 2};
    step.plan = compiler_plan(path, step.command, directory);
    step.journal =
        step.plan.source && has_standard_descriptors() ? build_journal_open(directory) : -1;
    if (step.journal < 0)
        stand_in_become(path, step.command);
    set_process_name(BUILD_STEP_NAME);
    const struct plain_name compiler = program_plain_name(path);
    step.entry = (struct build_entry){.compiler = compiler.text,
                                      .format = step.plan.format,
                                      .warning = step.plan.warning,
                                      .links = step.plan.links};
    run_step(&step);
}
