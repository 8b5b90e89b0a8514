#include "watch/compiler.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "watch/build/programs.h"
#include "watch/compiler_call.h"
#include "watch/lean/profiler.h"

static void expect_lines(struct compiler_call *call, const char *format, enum profile_lines lines)
{
    call->plan.format = format;
    call->plan.lines = lines;
}

static void expect_file(struct compiler_call *call, const char *format, const char *path)
{
    call->plan.format = format;
    call->plan.streams_file = true;
    words_add(&call->plan.files, str_of(path));
}

/* The command is handed to heap-lean, which is this program under another name. */
static void add_lean_profiler(struct compiler_call *call)
{
    char *path = call_private_path(call, "times");
    if (!path)
        return;
    struct words *arguments = &call->plan.arguments;
    words_free(arguments);
    words_add(arguments, STR(LEAN_PROFILER_NAME));
    words_add(arguments, str_of(path));
    words_take(arguments, xformat("%td", call->options - call->command));
    words_add(arguments, str_of(call->path));
    for (char *const *word = call->command; word < call->options; word++)
        words_add(arguments, str_of(*word));
    call->plan.path = "/proc/self/exe";
    expect_file(call, "lean-times", path);
    free(path);
}

static bool turns_on_trace_profiler(const char *source)
{
    struct buffer text = {0};
    const bool does = source && is_regular_file(source) &&
                      read_file(source, LARGEST_LEAN_SOURCE, &text) &&
                      (str_has(buffer_str(&text), "\nset_option trace.profiler true") ||
                       str_starts(buffer_str(&text), "set_option trace.profiler true"));
    buffer_free(&text);
    return does;
}

static void plan_lean(struct compiler_call *call)
{
    const char *source = call_source(call, ".lean");
    const char *trace = call_lean_option(call, "trace.profiler");
    const char *wish = trace ? trace : call_lean_option(call, "profiler");
    const char *output = call_lean_option(call, "trace.profiler.output");
    if ((!source && !call_has(call, "--stdin")) || (wish && strcmp(wish, "true") != 0) ||
        call_has(call, "--server --worker --deps --src-deps --deps-json") ||
        (!trace && call_has(call, "--run")))
        return;
    call->plan.source = source;
    if (output)
        expect_file(call, "firefox", output);
    else if (trace || (!call->build && turns_on_trace_profiler(source)))
        expect_lines(call, "lean", LINES_ASKED_FOR);
    else if (call_version(call, "--version", VERSION_OF(4, 0)))
        add_lean_profiler(call);
}

static void add_coq_flags(struct compiler_call *call)
{
    const int version = call_version(call, "--version", VERSION_OF(8, 5));
    char *path = version >= VERSION_OF(8, 19) ? call_private_path(call, "profile.json") : NULL;
    if (path) {
        call_add_flag(call, "-profile");
        call_add_flag(call, path);
        expect_file(call, "trace", path);
    } else if (version > 0 && version < VERSION_OF(8, 19)) {
        call_add_flag(call, "-time");
        expect_lines(call, "coq-time", LINES_OF_COQ);
    }
    free(path);
}

static void plan_coq(struct compiler_call *call)
{
    call->plan.source = call_source(call, ".v");
    if (call_value(call, "-profile"))
        expect_file(call, "trace", call_value(call, "-profile"));
    else if (call_value(call, "-time-file"))
        expect_file(call, "coq-time", call_value(call, "-time-file"));
    else if (call_has(call, "-time"))
        expect_lines(call, "coq-time", LINES_ASKED_FOR);
    else if (call->plan.source)
        add_coq_flags(call);
}

/* A flag would change the .cmt file, which records the command line. */
static void add_ocaml_parameter(struct compiler_call *call)
{
    const char *given = getenv("OCAMLPARAM");
    struct str rest = str_of(given && *given ? given : "_");
    /* The list may start with a separator of its own choice. */
    const char *own = strchr(":|; ,", rest.at[0]);
    const char separator = own ? *own : ',';
    rest = str_from(rest, own != NULL);
    words_take(&call->plan.variables, xformat("OCAMLPARAM=%.*sprofile=1%c%s", own != NULL,
                                              &separator, separator, rest.at));
    expect_lines(call, "passes", LINES_OF_OCAML);
}

static void plan_ocaml(struct compiler_call *call)
{
    const char *output = call_value(call, "-dprofile-output");
    if (call_has(call, "-depend"))
        return;
    call->plan.source = call_source(call, ".ml .mli .ml-gen");
    if (!call->plan.source && call_source(call, ".cmo .cmx"))
        call_note_link(call);
    if (call_has(call, "-dump-into-csv"))
        expect_file(call, "passes", output ? output : "profile.csv");
    else if (call_has(call, "-dprofile -dtimings -dcounters"))
        expect_lines(call, "passes", LINES_ASKED_FOR);
    else if (call->plan.source && call_version(call, "-version", VERSION_OF(4, 6)))
        add_ocaml_parameter(call);
}

static const struct {
    const char *words; /* with which the command starts */
    void (*plan)(struct compiler_call *call);
} compilers[] = {
    {"lean", plan_lean},
    {"lake env lean", plan_lean},
    {"coqc", plan_coq},
    {"rocq c", plan_coq},
    {"rocq compile", plan_coq},
    {"ocamlopt", plan_ocaml},
    {"ocamlc", plan_ocaml},
    {"ocamlfind ocamlopt", plan_ocaml},
    {"ocamlfind ocamlc", plan_ocaml},
    {"clang", plan_clang},
    {"clang++", plan_clang},
    {"gcc", plan_gcc},
    {"g++", plan_gcc},
    {"gfortran", plan_gcc},
    {"cc", plan_any_cc},
    {"c++", plan_any_cc},
};

/* How many words of the command these are; zero if it starts otherwise. */
static size_t match_start(char *const *command, struct str words)
{
    size_t count = 0;
    for (; words.length > 0; count++) {
        if (!command[count] ||
            !str_equal(str_of(program_plain_name(command[count]).text), str_word(&words)))
            return 0;
    }
    return count;
}

struct compiler_plan compiler_plan(const char *path, char *const *command, const char *build)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const size_t count = match_start(command, str_of(compilers[i].words));
        if (count == 0)
            continue;
        struct compiler_call call = {path, command, command + count, build, {.path = path}};
        for (size_t j = 0; j < count; j++)
            words_add(&call.plan.arguments, str_of(command[j]));
        compilers[i].plan(&call);
        for (size_t j = count; command[j]; j++)
            words_add(&call.plan.arguments, str_of(command[j]));
        return call.plan;
    }
    return (struct compiler_plan){.format = NULL};
}

void compiler_plan_free(struct compiler_plan *plan)
{
    words_free(&plan->arguments);
    words_free(&plan->variables);
    words_free(&plan->files);
    free(plan->warning);
    free(plan->directory);
    *plan = (struct compiler_plan){0};
}
