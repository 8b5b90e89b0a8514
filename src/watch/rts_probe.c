#include "watch/rts_probe.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "watch/sandbox.h"

enum { SCAN_BYTES = MIB, SCAN_OVERLAP = 64 };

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

/* Such as "rts_thr_p". */
static bool way_is_profiled(struct str way)
{
    while (way.length > 0) {
        if (str_is(str_cut(&way, '_'), "p"))
            return true;
    }
    return false;
}

/* The runtime's answer to --info if it is linked in, or else the name of its shared library. */
struct rts_abilities rts_inspect(const char *path)
{
    struct rts_abilities abilities = {0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return abilities;
    char *chunk = xresize(NULL, SCAN_BYTES, 1);
    for (off_t at = 0; !(abilities.is_ghc && abilities.is_profiled);
         at += SCAN_BYTES - SCAN_OVERLAP) {
        const ssize_t got = pread(fd, chunk, SCAN_BYTES, at);
        const struct str bytes = {chunk, (size_t)MAX(got, 0)};
        if (got <= 0 || (at == 0 && !str_starts(bytes, "\177ELF")))
            break;
        abilities.is_ghc = abilities.is_ghc || has_mark(bytes, "(\"GHC RTS\", ", "\"YES\")") ||
                           has_mark(bytes, "libHS", "rts");
        abilities.is_profiled = abilities.is_profiled ||
                                has_mark(bytes, "Time and Allocation ", "Profiling Report") ||
                                has_mark(bytes, "_p-gh", "c");
    }
    abilities.is_profiled = abilities.is_profiled && abilities.is_ghc;
    free(chunk);
    close(fd);
    return abilities;
}

static enum sandbox_result ask(const char *path, const char *flags, struct buffer *answer)
{
    struct words arguments = {0};
    words_add(&arguments, str_of(path));
    for (struct str rest = str_of(flags); rest.length > 0;)
        words_add(&arguments, str_word(&rest));
    const enum sandbox_result result = sandbox_run(path, arguments.items, answer);
    words_free(&arguments);
    const bool is_answer = str_has(buffer_str(answer), "\"RTS way\"");
    return result == SANDBOX_SUCCEEDED && !is_answer ? SANDBOX_FAILED : result;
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

/* Earlier runtimes abort the program. */
static bool version_counts_segments(struct str version)
{
    static const int64_t least[] = {9, 8, 4};
    for (size_t i = 0; i < COUNT_OF(least); i++) {
        int64_t part;
        if (parse_count(str_cut(&version, '.'), &part) != NUMBER_OK)
            return false;
        if (part != least[i])
            return part > least[i];
    }
    return true;
}

/* Flags are read in order, so a refused one ends the program before --info is reached. */
void rts_probe(const char *path, struct rts_abilities *abilities)
{
    if (!abilities->is_ghc)
        return;
    struct buffer info = {0};
    enum sandbox_result result = ask(path, "+RTS -i0.1 --info", &info);
    abilities->takes_all_flags = result == SANDBOX_SUCCEEDED;
    if (result == SANDBOX_FAILED)
        result = ask(path, "+RTS --info", &info);
    abilities->takes_flags = result == SANDBOX_SUCCEEDED;
    if (abilities->takes_flags) {
        abilities->is_profiled = way_is_profiled(info_value(buffer_str(&info), "\"RTS way\""));
        abilities->can_count_segments =
            version_counts_segments(info_value(buffer_str(&info), "\"GHC version\""));
        buffer_set(&abilities->linked_flags, info_value(buffer_str(&info), "-with-rtsopts\""));
    }
    buffer_free(&info);
}
