/* C compilers, and clang's -ftime-trace. Before version 16 it cannot be told where to write. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/compiler_call.h"

static const char source_endings[] = ".c .cc .cp .cpp .cxx .c++ .C .CC .CPP .cppm .m .mm .i .ii "
                                     ".h .hh .hpp .hxx";
static const char takes_value[] = "-o -include -imacros -include-pch -MF -MT -MQ -MJ -Xclang";

static bool is_source(char *const *word)
{
    return word_ends_among(*word, source_endings) && !word_is_among(word[-1], takes_value);
}

static size_t count_sources(const struct compiler_call *call)
{
    size_t count = 0;
    for (char *const *word = call->options; *word; word++)
        count += is_source(word);
    return count;
}

/* The rest of the last word that starts so, or NULL. */
static const char *joined_value(const struct compiler_call *call, const char *start)
{
    const char *value = NULL;
    for (char *const *word = call->options; *word; word++)
        value = str_starts(str_of(*word), start) ? *word + strlen(start) : value;
    return value;
}

static const char *output_of(const struct compiler_call *call)
{
    const char *output = call_value(call, "-o");
    output = output ? output : call_value(call, "--output");
    output = output ? output : joined_value(call, "--output=");
    return output || joined_value(call, "-obj") ? output : joined_value(call, "-o");
}

static bool names_header(const struct compiler_call *call)
{
    return call_has(call, "c-header c++-header -xc-header -xc++-header");
}

static bool links(const struct compiler_call *call)
{
    return !call_has(call, "-c -S -fsyntax-only --precompile") && !names_header(call) &&
           call_source(call, ".c .cc .cp .cpp .cxx .c++ .C .CC .CPP .m .mm .i .ii");
}

static void expect_trace(struct compiler_call *call, const char *before, struct str path)
{
    const char *dot = str_find_last(path, '.');
    if (dot && !memchr(dot, '/', (size_t)(str_end(path) - dot)))
        path = str_between(path.at, dot);
    words_take(&call->plan.files, xformat("%s%.*s.json", before, STR_ARG(path)));
}

/* A trace is named after its object. `directory` is empty, or ends in a slash. */
static void expect_traces(struct compiler_call *call, const char *directory)
{
    const char *output = output_of(call);
    if (output && !links(call)) {
        expect_trace(call, directory, *directory ? path_base_name(output) : str_of(output));
        return;
    }
    char *prefix = xformat("%s%s-", directory, output ? output : "a");
    for (char *const *word = call->options; *word; word++) {
        if (!is_source(word))
            continue;
        const bool is_precompiled = word_ends_among(*word, ".h .hh .hpp .hxx");
        char *header = is_precompiled ? xformat("%s.gch", *word) : NULL;
        expect_trace(call, links(call) ? prefix : directory,
                     header ? str_of(header) : path_base_name(*word));
        free(header);
    }
    free(prefix);
}

static void expect_asked_traces(struct compiler_call *call, const char *place)
{
    call->plan.format = "trace";
    if (place && is_directory(place)) {
        char *directory = xformat("%s/", place);
        expect_traces(call, directory);
        free(directory);
    } else if (place) {
        words_add(&call->plan.files, str_of(place));
    } else {
        expect_traces(call, "");
        if (call_has(call, "-fsyntax-only"))
            words_add(&call->plan.files, STR(".json"));
    }
}

static bool may_create(const char *path)
{
    char *directory = xformat("%.*s.", (int)(path_base_name(path).at - path), path);
    const bool may = access(directory, W_OK) == 0 && !str_starts(str_of(path), "/dev/");
    free(directory);
    return may;
}

/* The traces go beside the objects, which are in the temporary directory if it links. */
static bool foresee_old_traces(struct compiler_call *call)
{
    if (joined_value(call, "@") || joined_value(call, "-save-temps") ||
        joined_value(call, "--save-temps") || (names_header(call) && !output_of(call))) {
        call_decline(call, "it is not certain where this clang would leave it; add -ftime-trace");
        return false;
    }
    if (call_has(call, "-fsyntax-only"))
        words_add(&call->plan.files, STR(".json"));
    else if (!links(call))
        expect_traces(call, "");
    struct stat status;
    for (size_t i = 0; i < call->plan.files.count && !call->plan.warning; i++) {
        const char *path = call->plan.files.items[i];
        if (lstat(path, &status) == 0)
            call_decline(call, "this clang would write it over %s; to allow that, add -ftime-trace",
                         path);
        else if (!may_create(path))
            call_decline(call, "this clang could only write it to %s", path);
    }
    return !call->plan.warning;
}

/* Without an object, the driver warns that the flag is unused. The compiler proper takes it. */
static void add_flag_with_place(struct compiler_call *call, const char *directory)
{
    const bool is_direct = call_has(call, "-fsyntax-only");
    if (is_direct)
        call_add_flag(call, "-Xclang");
    words_take(&call->plan.arguments,
               xformat("-ftime-trace=%s%s", directory, is_direct ? "trace.json" : ""));
}

static void add_plain_flag(struct compiler_call *call, const char *directory)
{
    words_take(&call->plan.variables, xformat("TMPDIR=%s", directory));
    call_add_flag(call, "-ftime-trace");
}

static void add_clang_flag(struct compiler_call *call)
{
    if (call_has(call, "-fsyntax-only") && count_sources(call) > 1) {
        call_decline(call, "under -fsyntax-only, each source's trace would replace the one before");
        return;
    }
    if (joined_value(call, "-MJ") ||
        call_has(call, "-grecord-command-line -grecord-gcc-switches -frecord-command-line "
                       "-frecord-gcc-switches -fembed-bitcode")) {
        call_decline(call, "the command line is recorded in what it makes; add -ftime-trace");
        return;
    }
    const int version = call_version(call, "--version", VERSION_OF(10, 0));
    const bool is_old = version < VERSION_OF(16, 0);
    char *directory =
        version > 0 && (!is_old || foresee_old_traces(call)) ? call_private_path(call, "") : NULL;
    if (!directory) {
        words_free(&call->plan.files);
        return;
    }
    (is_old ? add_plain_flag : add_flag_with_place)(call, directory);
    call->plan.format = "trace";
    call->plan.owns_files = true;
    free(directory);
}

static bool only_answers(const struct compiler_call *call)
{
    return call_has(call, "-E -M -MM -### -cc1 --analyze -emit-ast --version --help");
}

void plan_gcc(struct compiler_call *call)
{
    if (only_answers(call))
        return;
    for (char *const *word = call->options; *word && !call->plan.source; word++) {
        if (is_source(word) || word_ends_among(*word, ".s .S .f .F .f90 .F90"))
            call->plan.source = *word;
    }
    if (!call->plan.source && (call_source(call, ".o .a .lo") || joined_value(call, "@")))
        call_note_link(call);
}

void plan_any_cc(struct compiler_call *call)
{
    char *real = realpath(call->path, NULL);
    (real && str_starts(path_base_name(real), "clang") ? plan_clang : plan_gcc)(call);
    free(real);
}

void plan_clang(struct compiler_call *call)
{
    const char *place = joined_value(call, "-ftime-trace=");
    if (only_answers(call))
        return;
    plan_gcc(call);
    if (place || call_has(call, "-ftime-trace"))
        expect_asked_traces(call, place);
    else if (count_sources(call) > 0)
        add_clang_flag(call);
}
