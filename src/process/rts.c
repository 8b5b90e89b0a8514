#include "process/rts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "process/child.h"

enum { SCAN_BYTES = MIB, SCAN_OVERLAP = 64 };

static bool is_native_program(struct str start)
{
    return str_starts(start, "\177ELF") || str_starts(start, "\xcf\xfa\xed\xfe");
}

/* Each mark is matched in two halves, so that heaptop's own binary does not contain it. */
static bool has_mark(struct str bytes, const char *first_half, const char *second_half)
{
    for (const char *at; (at = str_find(bytes, str_of(first_half)));) {
        bytes = str_between(at + strlen(first_half), str_end(bytes));
        if (str_starts(bytes, second_half))
            return true;
    }
    return false;
}

/* The runtime's answer to --info if it is linked in, or else the name of its shared library. */
static bool contains_runtime(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char *chunk = xresize(NULL, SCAN_BYTES, 1);
    bool found = false;
    for (off_t at = 0; !found; at += SCAN_BYTES - SCAN_OVERLAP) {
        const ssize_t got = pread(fd, chunk, SCAN_BYTES, at);
        const struct str bytes = {chunk, (size_t)MAX(got, 0)};
        if (got <= 0 || (at == 0 && !is_native_program(bytes)))
            break;
        found = has_mark(bytes, "(\"GHC RTS\", ", "\"YES\")") || has_mark(bytes, "libHS", "rts");
    }
    free(chunk);
    close(fd);
    return found;
}

/*
 * A program linked with -rtsopts=ignore hands --info to its main. The runtime reads its flags
 * before it reserves its heap and starts its timer thread, and under these limits it can do
 * neither: a thread's stack would be larger than the whole address space. So it answers or dies.
 */
static void forbid_main(void)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(stack.rlim_max, (rlim_t)4096 * MIB);
    const rlim_t space = stack.rlim_cur < (rlim_t)128 * MIB ? 6 * stack.rlim_cur : stack.rlim_cur;
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    address_space.rlim_cur = MIN(address_space.rlim_cur, space);
    const struct rlimit no_core = {0, 0};
    if (setrlimit(RLIMIT_STACK, &stack) != 0 || setrlimit(RLIMIT_AS, &address_space) != 0 ||
        setrlimit(RLIMIT_CORE, &no_core) != 0)
        _exit(EXIT_FAILURE);
    unsetenv("GHCRTS");
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

/* Flags are read in order, so a refused one ends the program before --info is reached. */
static bool ask_runtime(const char *path, const char *flags, struct buffer *answer)
{
    struct words arguments = {0};
    words_add(&arguments, str_of(path));
    for (struct str rest = str_of(flags); rest.length > 0;)
        words_add(&arguments, str_word(&rest));

    int ends[2];
    open_pipe(ends);
    const struct child_setup setup = {
        .path = path,
        .arguments = arguments.items,
        .output = ends[1],
        .errors = ends[1],
        .prepare = forbid_main,
    };
    struct child child;
    const bool started = child_start(&child, &setup, answer);
    close(ends[1]);
    read_to_end(ends[0], MIB, answer);
    close(ends[0]);
    child_reap(&child, true);
    words_free(&arguments);
    return started && child.status == 0 && str_has(buffer_str(answer), "\"RTS way\"");
}

static struct str info_value(struct str info, const char *key)
{
    const char *at = str_find(info, str_of(key));
    if (!at)
        return STR("");
    struct str rest = str_between(at + strlen(key), str_end(info));
    str_cut(&rest, '"');
    return str_cut(&rest, '"');
}

struct rts_abilities rts_probe(const char *path)
{
    struct rts_abilities abilities = {.is_ghc = contains_runtime(path)};
    if (!abilities.is_ghc)
        return abilities;

    struct buffer info = {0};
    abilities.takes_all_flags = ask_runtime(path, "+RTS -i0.1 --info", &info);
    abilities.takes_flags = abilities.takes_all_flags || ask_runtime(path, "+RTS --info", &info);
    if (abilities.takes_flags) {
        for (struct str way = info_value(buffer_str(&info), "\"RTS way\""); way.length > 0;)
            abilities.is_profiled = str_is(str_cut(&way, '_'), "p") || abilities.is_profiled;
        buffer_set(&abilities.linked_flags, info_value(buffer_str(&info), "-with-rtsopts\""));
    }
    buffer_free(&info);
    return abilities;
}

/* The runtime's flags from all three places, in the order in which it reads them. */
static struct words given_flags(const struct rts_abilities *abilities, char *const *command,
                                const char *environment_flags)
{
    struct words flags = {0};
    const char *lists[] = {buffer_text(&abilities->linked_flags), environment_flags};
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++) {
        for (struct str rest = str_trim(str_of(lists[i])); rest.length > 0;)
            words_add(&flags, str_word(&rest));
    }
    bool inside = false;
    for (char *const *word = command + 1; *word; word++) {
        const struct str text = str_of(*word);
        if (str_is(text, "--RTS") || str_is(text, "--"))
            break;
        if (str_is(text, "+RTS") || str_is(text, "-RTS"))
            inside = text.at[0] == '+';
        else if (inside)
            words_add(&flags, text);
    }
    return flags;
}

/* What follows the prefix in the last flag that has it, or NULL. */
static const char *flag_value(const struct words *flags, const char *prefix)
{
    for (size_t i = flags->count; i-- > 0;) {
        if (str_starts(str_of(flags->items[i]), prefix))
            return flags->items[i] + strlen(prefix);
    }
    return NULL;
}

/* -hcNAME only narrows a profile; -hc and -h choose one. */
static bool chooses_breakdown(const struct words *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (str_starts(str_of(flags->items[i]), "-h") && strlen(flags->items[i]) <= 3)
            return true;
    }
    return false;
}

static void add_profile_file(struct run_plan *plan, struct str stem)
{
    char *path = xformat("%s%.*s.hp", str_is(stem, "-") ? "./" : "", STR_ARG(stem));
    words_add(&plan->files, str_of(path));
    free(path);
}

static void plan_heap_profile(struct run_plan *plan, const struct rts_abilities *abilities,
                              const struct words *given, struct words *added)
{
    if (!chooses_breakdown(given))
        words_add(added, abilities->is_profiled ? STR("-hc") : STR("-hT"));
    if (abilities->is_profiled && !flag_value(given, "-L"))
        words_add(added, STR("-L100"));
    if (abilities->takes_all_flags && !flag_value(given, "-i"))
        words_add(added, STR("-i0.05"));
    if (!abilities->is_profiled && !chooses_breakdown(given))
        plan->hint = "These are closure types; build with -prof -fprof-auto to see cost centres.";

    plan->format = "hp";
    /* Some releases accept -po and still use the program's name. */
    const char *stem = flag_value(given, "-po");
    if (stem)
        add_profile_file(plan, str_of(stem));
    add_profile_file(plan, path_base_name(plan->arguments.items[0]));
}

static void plan_statistics(struct run_plan *plan, const struct words *given, struct words *added)
{
    const char *file = flag_value(given, "-S");
    if (!file)
        words_add(added, STR("-S"));
    const struct str program = path_base_name(plan->arguments.items[0]);
    if (file && *file && strcmp(file, "stderr") != 0)
        words_add(&plan->files, str_of(file));
    else
        plan->statistics_copy = xformat("%.*s.stat", STR_ARG(program));
    plan->format = "stats";
    plan->shows_summary = file || flag_value(given, "-s") || flag_value(given, "-t");
    plan->hint = "Only GC statistics; link with -rtsopts, or build with -prof, to see more.";
}

struct run_plan rts_plan(const struct rts_abilities *abilities, char *const *command,
                         const char *environment_flags)
{
    struct run_plan plan = {.format = "memlog"};
    struct words given = given_flags(abilities, command, environment_flags);
    struct words added = {0};
    words_add(&plan.arguments, str_of(command[0]));

    if (!abilities->is_ghc)
        words_add(&plan.files, STR("memory.log"));
    else if (!abilities->takes_flags)
        plan.hint = "Only resident memory: the program takes no RTS flags; link it with -rtsopts.";
    else if (abilities->is_profiled || abilities->takes_all_flags || chooses_breakdown(&given))
        plan_heap_profile(&plan, abilities, &given, &added);
    else
        plan_statistics(&plan, &given, &added);

    /* Ours come first: the user's later flags win, and a --RTS of theirs cannot hide ours. */
    if (added.count > 0) {
        words_add(&plan.arguments, STR("+RTS"));
        for (size_t i = 0; i < added.count; i++)
            words_add(&plan.arguments, str_of(added.items[i]));
        words_add(&plan.arguments, STR("-RTS"));
    }
    for (char *const *word = command + 1; *word; word++)
        words_add(&plan.arguments, str_of(*word));
    words_free(&given);
    words_free(&added);
    return plan;
}

void run_plan_free(struct run_plan *plan)
{
    words_free(&plan->arguments);
    words_free(&plan->files);
    free(plan->statistics_copy);
}
