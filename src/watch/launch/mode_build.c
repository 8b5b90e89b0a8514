/* A build tool gets the library of preload/, through which each of its compilers is profiled. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/build/gatherer.h"
#include "watch/build/preload_image.h"
#include "watch/build/programs.h"
#include "watch/launch/mode.h"
#include "watch/launch/profile_files.h"
#include "watch/sweeper.h"

static const char c_recipe[] =
    "Build with -ftime-trace among clang's flags, or with TIMING=1 for Coq; then run: heaptop .";

struct build_tool {
    const char *name;
    const char *verb;   /* that must be among the words, or NULL */
    const char *clean;  /* the command after which it compiles everything */
    const char *recipe; /* for a profile without the library */
};

static const struct build_tool tools[] = {
    {"make", NULL, "make clean", c_recipe},
    {"gmake", NULL, "gmake clean", c_recipe},
    {"ninja", NULL, "ninja -t clean", c_recipe},
    {"samu", NULL, "samu -t clean", c_recipe},
    {"cmake", "--build", "cmake --build DIRECTORY --target clean", c_recipe},
    {"lake", "build", "lake clean", "For one file, run: heaptop -- lake env lean FILE.lean"},
    {"dune", "build", "dune clean",
     "For each step's time, run: dune build --trace-file trace.json && heaptop trace.json"},
};

struct build {
    const struct build_tool *tool;
    struct compiler_plan plan; /* only its directory and its variables */
    struct gatherer gatherer;
    struct profile_files files; /* of a program that the build runs */
    int sweeper;
};

static const struct build_tool *tool_of(char *const *command)
{
    for (const struct build_tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        bool has_verb = !tool->verb;
        for (char *const *word = command; *word && !has_verb; word++)
            has_verb = strcmp(*word, tool->verb) == 0;
        if (has_verb && strcmp(program_plain_name(command[0]).text, tool->name) == 0)
            return tool;
    }
    return NULL;
}

static enum mode_answer prepare(struct launch *launch, struct buffer *error)
{
    const struct launch_options *options = &launch->options;
    struct build *build = launch->state;
    (void)error;
    *build = (struct build){tool_of(options->command), .sweeper = -1,
                            .gatherer = gatherer_new("", options->profile)};
    if (!build->tool || launch->abilities.is_ghc || options->census != CENSUS_DEFAULT ||
        options->prefers_runtime_census || options->asks_only_for_rss ||
        options->wishes.aim == AIM_ONE_SNAPSHOT)
        return MODE_DECLINES;
    launch->takes_census = true;
    return MODE_ACCEPTS;
}

static bool add_link(const char *directory, const char *name, const char *target)
{
    char *path = xformat("%s/%s", directory, name);
    const bool is_made = target && symlink(target, path) == 0;
    free(path);
    return is_made;
}

static bool furnish(const char *directory, const char *library)
{
    int fd = open(library, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
    char *self = realpath("/proc/self/exe", NULL);
    const char *search = getenv("LD_LIBRARY_PATH");
    char *variable = search ? xformat("LD_LIBRARY_PATH=%s", search) : NULL;
    const bool is_done =
        fd >= 0 && write_all(fd, (struct str){(const char *)preload_image, preload_image_size}) &&
        add_link(directory, BUILD_STEP_NAME, self) &&
        (!variable || add_link(directory, LIBRARY_PATH_NAME, variable));
    close_fd(&fd);
    free(self);
    free(variable);
    return is_done;
}

static bool preload(struct compiler_plan *plan, const char *tool, struct buffer *obstacle)
{
    struct statvfs system;
    const char *temporary = temporary_directory();
    if (build_role_of(tool) != BUILD_DRIVER)
        return fail(obstacle, "%s is not linked with this system's C library", tool);
    if (*temporary != '/' || strpbrk(temporary, " :$") ||
        (statvfs(temporary, &system) == 0 && (system.f_flag & ST_NOEXEC)))
        return fail(obstacle, "no library can be loaded from %s; set TMPDIR to another directory",
                    temporary);
    char *directory = xformat("%s/heaptop-XXXXXX", temporary);
    plan->directory = mkdtemp(directory) ? xstrdup(directory) : NULL;
    char *library = xformat("%s/" PRELOAD_NAME, directory);
    const char *others = getenv("LD_PRELOAD");
    const bool is_ready = plan->directory && furnish(directory, library);
    if (is_ready)
        words_take(&plan->variables,
                   xformat("LD_PRELOAD=%s%s%s", others ? others : "", others ? ":" : "", library));
    else
        describe_temporary_failure(errno, obstacle);
    free(directory);
    free(library);
    return is_ready;
}

static bool connect(struct launch *launch, struct child_setup *setup, struct buffer *error)
{
    struct build *build = launch->state;
    struct buffer obstacle = {0};
    if (preload(&build->plan, launch->path, &obstacle))
        build->gatherer.directory = build->plan.directory;
    else
        run_format_note(profile_run(launch->options.profile), NOTE_WARNING,
                        "no profile is taken: %s. %s", buffer_text(&obstacle), build->tool->recipe);
    buffer_free(&obstacle);
    setup->variables = build->plan.variables.items;
    return profile_files_foresee(&build->files, launch, error);
}

static void started(struct launch *launch)
{
    struct build *build = launch->state;
    build->sweeper = sweeper_start(&build->plan, launch->child.pid);
}

/* A heap profile that a program of the build writes is a run of its own, which ends the build's. */
static bool is_gathering(const struct build *build)
{
    return build->plan.variables.count > 0 && !build->files.open;
}

static void attend(struct launch *launch, bool has_scanned)
{
    struct build *build = launch->state;
    struct profile *profile = launch->options.profile;
    if (is_gathering(build)) {
        gatherer_pump(&build->gatherer, clock_now() + TURN_SECONDS);
        profile_run(profile)->is_compilation = gatherer_has_begun(&build->gatherer);
    }
    if (has_scanned && !build->gatherer.is_busy)
        profile_files_pick_up(&build->files, launch);
    launch->profile_has_record = launch->profile_has_record || build->files.open;
}

static bool is_busy(const struct launch *launch)
{
    return ((const struct build *)launch->state)->gatherer.is_busy;
}

static bool collect(struct launch *launch)
{
    attend(launch, false);
    return !is_busy(launch);
}

static void give_up_record(struct launch *launch)
{
    ((struct build *)launch->state)->files.record = -1;
}

static void sweep(struct build *build)
{
    sweeper_finish(&build->plan, &build->sweeper);
    compiler_plan_free(&build->plan);
}

static void end(struct launch *launch)
{
    struct build *build = launch->state;
    struct run *run = profile_run(launch->options.profile);
    if (is_gathering(build) && gatherer_has_begun(&build->gatherer))
        gatherer_finish(&build->gatherer, launch->child.status,
                        launch->ending.steps > 0 || launch->child.signal == SIGINT);
    else if (is_gathering(build) && launch->child.status == 0 && !launch->monitor->lanes.has_looked)
        run_format_note(run, NOTE_OMISSION,
                        "No compiler that heaptop knows was run. If all was up to date, run `%s` "
                        "first.",
                        build->tool->clean);
    if (run->calls && monitor_has_program(launch->monitor))
        run_add_note(run, NOTE_OMISSION,
                     "The build also ran a GHC program. To see its heap, add --census outside.");
    sweep(build);
}

/* If the build is left running, heap-sweeper removes the directory when it ends. */
static void release(struct launch *launch)
{
    struct build *build = launch->state;
    if (launch->child.pid == 0)
        sweep(build);
    close_fd(&build->sweeper);
    profile_files_release(&build->files);
    gatherer_free(&build->gatherer);
    compiler_plan_free(&build->plan);
}

const struct launch_mode build_mode = {
    .state_size = sizeof(struct build),
    .prepare = prepare,
    .connect = connect,
    .release = release,
    .started = started,
    .attend = attend,
    .is_busy = is_busy,
    .give_up_record = give_up_record,
    .collect = collect,
    .end = end,
};
