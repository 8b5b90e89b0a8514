#include "watch/compiler.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "watch/compiler_call.h"

enum { LARGEST_SOURCE = 64 * MIB };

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

/* The value that the last -D gives the option, or NULL. */
static const char *lean_option(const struct compiler_call *call, const char *name)
{
    const char *value = NULL;
    for (char *const *word = call->options; *word; word++) {
        struct str text = str_of(*word);
        if (!str_take(&text, "-D") && strcmp(word[-1], "-D") != 0)
            continue;
        str_take(&text, "weak.");
        if (str_take(&text, name) && str_take(&text, "="))
            value = text.at;
    }
    return value;
}

/* #guard_msgs would see the profile among the messages, and fail. It does not see a file. */
static void add_lean_flags(struct compiler_call *call, bool may_guard_messages)
{
    char *path = may_guard_messages ? call_private_path(call, "profile.json") : NULL;
    if (may_guard_messages && !path)
        return;
    call_add_flag(call, "-Dtrace.profiler=true");
    if (!path) {
        expect_lines(call, "lean", LINES_OF_LEAN);
        return;
    }
    words_take(&call->plan.arguments, xformat("-Dtrace.profiler.output=%s", path));
    call_add_flag(call, "-Dtrace.profiler.output.pp=true");
    expect_file(call, "firefox", path);
    free(path);
}

static void plan_lean(struct compiler_call *call)
{
    const char *source = call_source(call, ".lean");
    const char *wish = lean_option(call, "trace.profiler");
    const char *output = lean_option(call, "trace.profiler.output");
    if ((!source && !call_has(call, "--stdin")) || (wish && strcmp(wish, "true") != 0) ||
        call_has(call, "--server --worker --deps --src-deps") || (!wish && call_has(call, "--run")))
        return;
    struct buffer text = {0};
    const bool is_known =
        source && is_regular_file(source) && read_file(source, LARGEST_SOURCE, &text);
    if (output)
        expect_file(call, "firefox", output);
    else if (wish || str_has(buffer_str(&text), "set_option trace.profiler true"))
        expect_lines(call, "lean", LINES_ASKED_FOR);
    else if (str_has(buffer_str(&text), "set_option trace."))
        call_decline(call,
                     "the traces that %s turns on would vanish into it; to have both, add "
                     "-Dtrace.profiler=true",
                     source);
    else if (call_version(call, "--version", VERSION_OF(4, 0)))
        add_lean_flags(call, !is_known || str_has(buffer_str(&text), "#guard_msgs"));
    buffer_free(&text);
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
    if (call_value(call, "-profile"))
        expect_file(call, "trace", call_value(call, "-profile"));
    else if (call_value(call, "-time-file"))
        expect_file(call, "coq-time", call_value(call, "-time-file"));
    else if (call_has(call, "-time"))
        expect_lines(call, "coq-time", LINES_ASKED_FOR);
    else if (call_source(call, ".v"))
        add_coq_flags(call);
}

static void plan_ocaml(struct compiler_call *call)
{
    const char *output = call_value(call, "-dprofile-output");
    if (call_has(call, "-dump-into-csv")) {
        expect_file(call, "passes", output ? output : "profile.csv");
    } else if (call_has(call, "-dprofile -dtimings -dcounters")) {
        expect_lines(call, "passes", LINES_ASKED_FOR);
    } else if (call_source(call, ".ml .mli .cmo .cmx") && !call_has(call, "-depend") &&
               call_version(call, "-version", VERSION_OF(4, 6))) {
        call_add_flag(call, "-dprofile");
        expect_lines(call, "passes", LINES_OF_OCAML);
    }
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
};

/* "clang++-14" is clang++, and "ocamlopt.opt" ocamlopt. */
static struct str plain_name(const char *path)
{
    struct str name = path_base_name(path);
    if (!str_take_end(&name, ".opt"))
        str_take_end(&name, ".byte");
    const char *dash = str_find_last(name, '-');
    return dash && is_digit(dash[1]) ? str_between(name.at, dash) : name;
}

/* How many words of the command these are; zero if it starts otherwise. */
static size_t match_start(char *const *command, struct str words)
{
    size_t count = 0;
    for (; words.length > 0; count++) {
        if (!command[count] || !str_equal(plain_name(command[count]), str_word(&words)))
            return 0;
    }
    return count;
}

struct compiler_plan compiler_plan(const char *path, char *const *command)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const size_t count = match_start(command, str_of(compilers[i].words));
        if (count == 0)
            continue;
        struct compiler_call call = {path, command, command + count};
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
