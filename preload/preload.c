/*
 * The library that heaptop preloads into a build tool. When the tool starts a compiler, this starts
 * heap-compile in its place, so no command, path or variable that the tool knows of has to change.
 *
 * It takes itself out of the environment, and puts itself back only for other build tools and
 * shells. So no program that the build makes or tests ever has it. It runs between vfork and exec,
 * and therefore keeps everything on the stack.
 */
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "watch/build/programs.h"

#define EXPORTED __attribute__((visibility("default")))
#define PRELOAD_VARIABLE "LD_PRELOAD="

typedef int exec_function(const char *path, char *const arguments[], char *const variables[]);
typedef int spawn_function(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                           const posix_spawnattr_t *attributes, char *const arguments[],
                           char *const variables[]);

/* Each pair is without and with a search of PATH. */
static exec_function *real_execs[2];
static spawn_function *real_spawns[2];
static char directory[PATH_MAX / 2]; /* the build's, with its last slash; empty if unknown */

/* One call of an exec or a spawn function. */
struct call {
    const char *path;
    char *const *arguments;
    char *const *variables;
    bool searches;
    bool spawns;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t count_of(char *const *words)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

static void find_real_functions(void)
{
    *(void **)&real_execs[0] = dlsym(RTLD_NEXT, "execve");
    *(void **)&real_execs[1] = dlsym(RTLD_NEXT, "execvpe");
    *(void **)&real_spawns[0] = dlsym(RTLD_NEXT, "posix_spawn");
    *(void **)&real_spawns[1] = dlsym(RTLD_NEXT, "posix_spawnp");
}

/* The list is changed in place, since a shell reads the one that main is given. */
__attribute__((constructor)) static void leave_environment(void)
{
    find_real_functions();
    char **variable = environ;
    while (variable && *variable && !starts_with(*variable, PRELOAD_VARIABLE))
        variable++;
    if (!variable || !*variable)
        return;
    char *colon = strrchr(*variable, ':');
    const char *own = colon ? colon + 1 : *variable + strlen(PRELOAD_VARIABLE);
    const char *name = strrchr(own, '/');
    if (!name || strcmp(++name, PRELOAD_NAME) != 0 || (size_t)(name - own) >= sizeof directory)
        return;
    memcpy(directory, own, (size_t)(name - own));
    if (colon)
        *colon = '\0';
    else
        memmove(variable, variable + 1, count_of(variable) * sizeof *variable);
}

/* Zero if a spawn has succeeded. */
static int perform(const struct call *call)
{
    if (!real_execs[0])
        find_real_functions();
    if (!call->spawns)
        return real_execs[call->searches](call->path, call->arguments, call->variables);
    return real_spawns[call->searches](call->pid, call->path, call->actions, call->attributes,
                                       call->arguments, call->variables);
}

static bool is_runnable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool find_program(const struct call *call, char path[PATH_MAX])
{
    if (!call->searches || strchr(call->path, '/'))
        return snprintf(path, PATH_MAX, "%s", call->path) < PATH_MAX && is_runnable(path);
    for (const char *rest = getenv("PATH"); rest;) {
        const int length = (int)strcspn(rest, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", length > 0 ? length : 1, length > 0 ? rest : ".",
                     call->path) < PATH_MAX &&
            is_runnable(path))
            return true;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return false;
}

static int start_driver(const struct call *call)
{
    char library[PATH_MAX];
    snprintf(library, sizeof library, "%s" PRELOAD_NAME, directory);
    /* The directory goes when the build ends, and something may have outlived that. */
    if (access(library, R_OK) != 0)
        return perform(call);
    const size_t count = count_of(call->variables);
    char *variables[count + 2];
    size_t at = count;
    for (size_t i = count; i-- > 0;) {
        variables[i] = call->variables[i];
        at = starts_with(variables[i], PRELOAD_VARIABLE) ? i : at;
    }
    const char *before = at < count ? variables[at] : PRELOAD_VARIABLE;
    char preload[strlen(before) + strlen(library) + 2];
    snprintf(preload, sizeof preload, "%s%s%s", before, at < count ? ":" : "", library);
    variables[count] = variables[count + 1] = NULL;
    variables[at] = preload;
    struct call changed = *call;
    changed.variables = variables;
    return perform(&changed);
}

/* What is meant for the compiler's loader could keep heaptop from starting, so it goes as words. */
static int start_compiler(const struct call *call, char *path)
{
    char step[PATH_MAX];
    char library_path[PATH_MAX] = "";
    const size_t word_count = count_of(call->arguments);
    const size_t count = count_of(call->variables);
    char *arguments[count + word_count + 4];
    char *variables[count + 2];
    char **word = arguments;
    char **variable = variables;
    snprintf(step, sizeof step, "%s" LIBRARY_PATH_NAME, directory);
    if (readlink(step, library_path, sizeof library_path - 1) > 0)
        *variable++ = library_path;
    snprintf(step, sizeof step, "%s" BUILD_STEP_NAME, directory);
    *word++ = step;
    for (size_t i = 0; i < count; i++)
        *(starts_with(call->variables[i], "LD_") ? word++ : variable++) = call->variables[i];
    *variable = NULL;
    *word++ = "--";
    *word++ = path;
    memcpy(word, call->arguments, (word_count + 1) * sizeof *word);

    struct call changed = *call;
    changed.path = step;
    changed.arguments = arguments;
    changed.variables = variables;
    return is_runnable(step) && perform(&changed) == 0 ? 0 : perform(call);
}

static int start(struct call call)
{
    char path[PATH_MAX];
    const bool is_known = *directory && count_of(call.arguments) > 0 && find_program(&call, path);
    switch (is_known ? build_role_of(path) : BUILD_OTHER) {
    case BUILD_DRIVER:
        return start_driver(&call);
    case BUILD_COMPILER:
        return start_compiler(&call, path);
    default:
        return perform(&call);
    }
}

/* The parameters have the names that the C library declares. */
EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    return start((struct call){path, argv, envp});
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return start((struct call){path, argv, environ});
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return start((struct call){file, argv, envp, .searches = true});
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return start((struct call){file, argv, environ, .searches = true});
}

EXPORTED int posix_spawn(pid_t *pid, const char *path,
                         const posix_spawn_file_actions_t *file_actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start((struct call){path, argv, envp, false, true, pid, file_actions, attrp});
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file,
                          const posix_spawn_file_actions_t *file_actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start((struct call){file, argv, envp, true, true, pid, file_actions, attrp});
}
