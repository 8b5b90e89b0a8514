#include "app/command_line.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/config.h"
#include "app/options.h"
#include "base/system.h"

enum { OPERAND = 1, FIRST_LONG_OPTION = 256, LARGEST_TEXT = 2000 };

/* An option, or with no spec an operand. They are applied only after the configuration. */
struct argument {
    const struct option_spec *spec;
    const char *text;
};

struct arguments {
    struct argument *items;
    size_t count;
};

static bool needs_argument(const struct option_spec *spec)
{
    return spec->argument && spec->argument[0] != '[';
}

static const struct option_spec *spec_of(int code)
{
    for (size_t i = 0; i < option_count; i++) {
        if (code == FIRST_LONG_OPTION + (int)i || (code != 0 && code == option_specs[i].letter))
            return &option_specs[i];
    }
    return NULL;
}

static bool fail_unknown(const char *word, struct buffer *error)
{
    if (optopt != 0)
        return fail(error, "unknown option -%c", optopt);
    struct str rest = str_from(str_of(word), 2);
    struct suggestion suggestion = {.word = str_cut(&rest, '=')};
    for (size_t i = 0; i < option_count; i++)
        suggestion_offer(&suggestion, option_specs[i].name);
    return fail(error, "unknown option --%.*s; did you mean --%s?", STR_ARG(suggestion.word),
                suggestion.best);
}

static bool split(struct settings *settings, int argc, char **argv, struct arguments *arguments,
                  struct buffer *error)
{
    /* The leading dash keeps operands in their place, so that -- can be told from them. */
    struct buffer letters = {0};
    struct option *longs = xcalloc(option_count + 1, sizeof *longs);
    buffer_add(&letters, STR("-:"));
    for (size_t i = 0; i < option_count; i++) {
        const struct option_spec *spec = &option_specs[i];
        longs[i] = (struct option){spec->name,
                                   needs_argument(spec) ? required_argument : optional_argument,
                                   NULL, FIRST_LONG_OPTION + (int)i};
        if (spec->letter)
            buffer_printf(&letters, "%c%s", spec->letter, needs_argument(spec) ? ":" : "");
    }

    bool is_valid = true;
    int next = 1;
    for (int code; is_valid && (code = getopt_long(argc, argv, letters.bytes, longs, NULL)) != -1;
         next = optind) {
        const struct option_spec *spec = spec_of(code == ':' ? optopt : code);
        if (code == ':' && spec)
            is_valid = fail(error, "--%s needs a value: %s", spec->name, spec->help);
        else if (code != OPERAND && !spec)
            is_valid = fail_unknown(argv[optind - 1], error);
        else
            arguments->items[arguments->count++] =
                (struct argument){spec, optarg ? optarg : "true"};
    }
    if (is_valid && next < argc) {
        settings->command = argv + next + 1;
        is_valid = *settings->command || fail(error, "a program must follow --");
    }
    free(longs);
    buffer_free(&letters);
    return is_valid;
}

static bool looks_like_input(struct str word)
{
    static const char *const endings[] = {".hp",  ".eventlog", ".census", ".stat", ".log", ".json",
                                          ".csv", ".txt",      ".folded", ".gz",   ".xz",  ".zst"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (str_ends(word, endings[i]))
            return true;
    }
    return str_starts(word, "/") || str_starts(word, "./") || str_starts(word, "../");
}

/* A later word such as "src" is a band, even where a directory has that name. */
static bool implies_merge(const struct arguments *arguments)
{
    bool is_first = true;
    for (size_t i = 0; i < arguments->count; i++) {
        const struct argument argument = arguments->items[i];
        const struct str text = str_of(argument.text);
        const bool is_path = argument.spec ? strcmp(argument.spec->name, "baseline") == 0
                                           : (is_first && !str_all_digits(text)) ||
                                                 looks_like_input(text) || str_ends(text, "/");
        is_first = is_first && argument.spec;
        if (is_path && !str_is(text, "-") && is_directory(text.at))
            return true;
    }
    return false;
}

/* After a profile, "core" is a band, even where a crash has left a file of that name. */
static bool is_another_core(const struct settings *settings, const char *word)
{
    return settings->inputs.count > 0 && is_core_file(settings->inputs.items[0]) &&
           is_core_file(word);
}

static bool apply(struct settings *settings, const struct arguments *arguments,
                  struct buffer *error)
{
    bool *is_reset = xcalloc(option_count, sizeof *is_reset);
    bool is_valid = true;
    bool has_operand = settings->command != NULL;
    for (size_t i = 0; i < arguments->count; i++)
        has_operand = has_operand || arguments->items[i].spec == spec_of('p');
    settings->merges = settings->merges || (!has_operand && implies_merge(arguments));
    for (size_t i = 0; i < arguments->count && is_valid; i++) {
        const struct option_spec *spec = arguments->items[i].spec;
        const struct str text = str_of(arguments->items[i].text);
        if (!spec) {
            const bool is_input = settings->merges || looks_like_input(text) ||
                                  is_another_core(settings, text.at) ||
                                  (!has_operand && !str_all_digits(text));
            has_operand = true;
            if (is_input) {
                words_add(&settings->inputs, text);
                continue;
            }
            spec = spec_of('b');
        }
        if (spec && spec->reset && !is_reset[spec - option_specs]) {
            spec->reset(settings);
            is_reset[spec - option_specs] = true;
        }
        is_valid = spec && (spec->set(settings, text.at, error) ||
                            fail(error, "--%s: %s", spec->name, buffer_text(error)));
    }
    free(is_reset);
    return is_valid;
}

static size_t count_cores(const struct settings *settings)
{
    if (settings->command || settings->pid || settings->merges)
        return 0;
    size_t count = settings->inputs.count == 0 && settings_mean_core(settings, "-");
    for (size_t i = 0; i < settings->inputs.count; i++)
        count += settings_mean_core(settings, settings->inputs.items[i]);
    return count;
}

static bool settle_cores(struct settings *settings, struct buffer *error)
{
    const size_t count = count_cores(settings);
    if (count > 0 && count >= settings->inputs.count)
        settings->wants_snapshot = true;
    if (count == 0 && settings->format && strcmp(settings->format, CORE_FORMAT) == 0)
        return fail(error, "--format core is for inputs that are not merged");
    /* An input that cannot be opened gets the better message. */
    const char *first = settings->inputs.count > 0 ? settings->inputs.items[0] : "-";
    const bool has_core = count > 0 || (settings->baseline && is_core_file(settings->baseline)) ||
                          (strcmp(first, "-") != 0 && access(first, R_OK) != 0);
    return has_core || (!settings->executable && !settings->root) ||
           fail(error, "--exe and --root are for a core file; one on a pipe needs --format core");
}

/* A recording is written as the data comes, so -o FILE.census is another way to say --record. */
static bool settle_recording(struct settings *settings, struct buffer *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->output_count; i++) {
        const struct destination output = settings->outputs[i];
        if (output.kind || !str_ends(str_of(output.path), ".census")) {
            settings->outputs[kept++] = output;
        } else if (!settings->command && !settings->pid && count_cores(settings) == 0) {
            return fail(error,
                        "-o %s: a recording is made of -p, of a program to run or of a core file",
                        output.path);
        } else if (settings->record) {
            return fail(error, "-o %s: there is only one recording, and it goes to %s", output.path,
                        settings->record);
        } else {
            settings->record = output.path;
            settings->is_headless = true;
        }
    }
    settings->output_count = kept;
    return true;
}

/* --to names the kind of every -o whose name does not. If there is none, it is printed. */
static bool settle_outputs(struct settings *settings, struct buffer *error)
{
    const struct exporter *to = settings->to;
    bool is_placed = !to;
    for (size_t i = 0; i < settings->output_count; i++) {
        struct destination *output = &settings->outputs[i];
        if (to && !output->kind) {
            output->kind = to;
            is_placed = true;
        }
        if (!output->kind) {
            fail(error, "-o %s: the name does not tell the kind; write -o KIND:%s, with one of ",
                 output->path, output->path);
            exporters_list(error, NULL);
            return false;
        }
    }
    if (!is_placed) {
        RESERVE(settings->outputs, settings->output_capacity, settings->output_count + 1);
        settings->outputs[settings->output_count++] = (struct destination){to, NULL};
    }

    for (size_t i = 0; i < settings->output_count; i++) {
        const struct exporter *kind = settings->outputs[i].kind;
        if (!exporter_accepts(kind, NULL, error))
            return false;
        if (settings->inputs.count > 1 && !settings->merges && !kind->joins_inputs)
            return fail(error,
                        "%s holds one input, and there are %zu; --merge adds call profiles up",
                        kind->name, settings->inputs.count);
        if (kind == &text_exporter &&
            MAX(settings->size.width, settings->size.height) > LARGEST_TEXT)
            return fail(error, "--size: text is measured in cells, within the limit of %d",
                        LARGEST_TEXT);
    }
    return true;
}

static bool check_combination(const struct settings *settings, struct buffer *error)
{
    const bool has_process = settings->command || settings->pid;
    if (settings->command && settings->pid)
        return fail(error, "give -p or a program to run, not both");
    if (settings->pid && settings->census == CENSUS_RUNTIME)
        return fail(error, "--census runtime needs flags, which a running process cannot be given");
    if (settings->wants_snapshot && settings->command)
        return fail(error, "--snapshot is for a program that is already running, with -p; one that "
                           "heaptop starts gets snapshots for as long as it runs");
    if (settings->may_pause && (!has_process || settings->census == CENSUS_RUNTIME))
        return fail(error, "--pause is for snapshots, with -p or a program to run");
    if (settings->tracks_malloc && !settings->command)
        return fail(error, "--malloc is for a program to run: heaptop --malloc -- PROGRAM");
    if (settings->tracks_malloc && settings->census == CENSUS_RUNTIME)
        return fail(error, "give --malloc or --census runtime, not both; --malloc comes with the "
                           "outside census");
    if (!has_process && (settings->census || settings->interval > 0 || settings->process))
        return fail(error, "--census, --interval and --process are for -p or a program to run");
    if (has_process && settings->inputs.count > 0)
        return fail(error, "give an input or a program, not both; to compare, use --baseline %s",
                    settings->inputs.items[0]);
    if (has_process && (settings->makes_fifo || settings->replay_speed > 0 || settings->format))
        return fail(error, "--mkfifo, --replay and --format are for an input, not for a program");
    if (settings->merges && has_process)
        return fail(error, "--merge is for profiles that are written; build first, and name them");
    if (settings->merges && (settings->follows || settings->makes_fifo || settings->record))
        return fail(error, "--follow, --mkfifo and --record are for one input, not for a merge");
    if (settings->merges && (settings->replay_speed > 0 || !isinf(settings->view.range.from) ||
                             !isinf(settings->view.range.to)))
        return fail(error, "merged profiles share no clock, so there is no --range or --replay");
    if (settings->makes_fifo &&
        (settings->inputs.count == 0 || strcmp(settings->inputs.items[0], "-") == 0))
        return fail(error, "--mkfifo needs the name of the FIFO, such as prog.hp");
    if (settings->record && settings->inputs.count > 1)
        return fail(error, "--record copies one input, and there are %zu", settings->inputs.count);
    return !settings->check || settings->budget_count > 0 ||
           fail(error, "%s: there are no budgets in it, so there is nothing to check",
                settings->check);
}

bool command_line_read(struct settings *settings, int argc, char **argv, struct buffer *error)
{
    /* One word can hold many letters. */
    size_t most = 0;
    for (int i = 0; i < argc; i++)
        most += strlen(argv[i]) + 1;
    struct arguments arguments = {xcalloc(most, sizeof *arguments.items), 0};
    bool is_valid = split(settings, argc, argv, &arguments, error);

    static const char *const early[] = {"config", "check", "merge", "help", "version"};
    for (size_t i = 0; i < arguments.count && is_valid; i++) {
        const struct option_spec *spec = arguments.items[i].spec;
        for (size_t j = 0; spec && j < COUNT_OF(early); j++)
            is_valid = is_valid && (strcmp(spec->name, early[j]) != 0 ||
                                    spec->set(settings, arguments.items[i].text, error));
    }
    if (is_valid && !settings->wants_help && !settings->wants_version)
        is_valid = config_load_all(settings, error) && apply(settings, &arguments, error) &&
                   settle_cores(settings, error) && settle_recording(settings, error) &&
                   check_combination(settings, error) && settle_outputs(settings, error);
    if (settings->wants_snapshot && settings->view.kind == VIEW_DEFAULT)
        settings->view.kind = VIEW_OWNERS;
    free(arguments.items);
    return is_valid;
}

void command_line_usage(struct buffer *text)
{
    buffer_printf(text, "Usage: heaptop [OPTION]... [INPUT]... [BAND]...\n"
                        "       heaptop [OPTION]... -- PROGRAM [ARG]...\n"
                        "       heaptop [OPTION]... -p PID\n"
                        "Show a heap or compiler profile, live.\n\n"
                        "  heaptop -p 4121               a program that is already running\n"
                        "  heaptop -p 4121 --snapshot    who holds its memory now\n"
                        "  heaptop core.4121             the same, after a crash or a gcore\n"
                        "  heaptop -- cabal run prog     run a program and watch its heap\n"
                        "  heaptop prog.hp               a file, a FIFO or a socket\n"
                        "  heaptop -- lean F.lean        or coqc, ocamlopt, clang++: its time\n"
                        "  heaptop build/                all compiler profiles in a directory\n"
                        "  ./prog +RTS -S |& heaptop     standard input\n\n");
}

void command_line_help(struct buffer *text)
{
    command_line_usage(text);
    for (size_t i = 0; i < option_count; i++) {
        const struct option_spec *spec = &option_specs[i];
        const struct label letter =
            spec->letter ? label_printf("-%c,", spec->letter) : label_printf("%s", "");
        const struct label name = !spec->argument ? label_printf("%s", spec->name)
                                  : needs_argument(spec)
                                      ? label_printf("%s %s", spec->name, spec->argument)
                                      : label_printf("%s[=%s", spec->name, spec->argument + 1);
        if (spec->heading)
            buffer_printf(text, "%s%s:\n", i > 0 ? "\n" : "", spec->heading);
        buffer_printf(text, "  %3s --%-15s %s\n", letter.text, name.text, spec->help);
    }
    enum { FIRST_LINE_OF_KINDS = 58 };
    struct buffer kinds = {0};
    exporters_list(&kinds, NULL);
    const struct str rest = buffer_str(&kinds);
    const struct str first_line =
        str_between(rest.at, str_find_last(str_head(rest, FIRST_LINE_OF_KINDS), ' '));
    buffer_printf(text, "\nThe kinds of output: %.*s\n %.*s", STR_ARG(first_line),
                  STR_ARG(str_from(rest, first_line.length)));
    buffer_free(&kinds);
    buffer_printf(
        text, "\nExit status: 0 done, 1 an input or output failed, 2 wrong usage, 3 over budget.\n"
              "On the screen, ? lists the keys. heaptop(1) has the rest.\n");
}
