#include "watch/compiler_call.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/names.h"
#include "base/number.h"
#include "base/system.h"
#include "watch/child.h"

static const double version_seconds = 10;

bool word_is_among(const char *word, const char *names)
{
    for (struct str rest = str_of(names); rest.length > 0;) {
        if (str_is(str_word(&rest), word))
            return true;
    }
    return false;
}

bool word_ends_among(const char *word, const char *endings)
{
    const char *dot = strrchr(word, '.');
    return dot && *word != '-' && word_is_among(dot, endings);
}

bool call_has(const struct compiler_call *call, const char *names)
{
    for (char *const *word = call->options; *word; word++) {
        if (word_is_among(*word, names))
            return true;
    }
    return false;
}

const char *call_value(const struct compiler_call *call, const char *name)
{
    const char *value = NULL;
    for (char *const *word = call->options; *word; word++)
        value = strcmp(*word, name) == 0 ? word[1] : value;
    return value;
}

const char *call_source(const struct compiler_call *call, const char *endings)
{
    for (char *const *word = call->options; *word; word++) {
        if (word_ends_among(*word, endings))
            return *word;
    }
    return NULL;
}

const char *call_lean_option(const struct compiler_call *call, const char *name)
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

void call_note_link(struct compiler_call *call)
{
    call->plan.source = call_value(call, "-o") ? call_value(call, "-o") : "a.out";
    call->plan.links = true;
}

void call_decline(struct compiler_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvformat(format, arguments);
    va_end(arguments);
    free(call->plan.warning);
    call->plan.warning = xformat("no profile is taken: %s", reason);
    call->plan.format = NULL;
    free(reason);
}

/* The answer is short, so the pipe holds it until the compiler has ended. */
static void ask(const struct compiler_call *call, const char *flag, struct buffer *answer)
{
    struct words arguments = {0};
    for (char *const *word = call->command; word < call->options; word++)
        words_add(&arguments, str_of(*word));
    words_add(&arguments, str_of(flag));
    int ends[2];
    open_pipe(ends);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const struct child_setup setup = {call->path, arguments.items, nothing, ends[1], nothing, true};
    struct child child;
    struct buffer error = {0};
    if (child_start(&child, &setup, &error)) {
        child_update(&child, version_seconds);
        child_stop(&child);
        child_free(&child);
    }
    close_fd(&ends[1]);
    set_nonblocking(ends[0]);
    read_to_end(ends[0], 64 * (size_t)KIB, answer);
    close_fd(&ends[0]);
    close_fd(&nothing);
    buffer_free(&error);
    words_free(&arguments);
}

/* A build asks each compiler once, and keeps the answer as the target of a link. */
static void ask_or_recall(const struct compiler_call *call, const char *flag, struct buffer *answer)
{
    char kept[256];
    char *link = call->build
                     ? xformat("%s/version-%" PRIx64, call->build, hash_bytes(str_of(call->path)))
                     : NULL;
    const ssize_t length = link && *call->path == '/' ? readlink(link, kept, sizeof kept) : -1;
    if (length > 0)
        buffer_set(answer, (struct str){kept, (size_t)length});
    else
        ask(call, flag, answer);
    buffer_truncate(answer, MIN(answer->length, sizeof kept));
    /* If another step has just made it, that has the same answer. */
    if (link && length <= 0 && symlink(buffer_text(answer), link) != 0)
        errno = 0;
    free(link);
}

static int take_number(struct str *text)
{
    int number = 0;
    for (; text->length > 0 && is_digit(text->at[0]); *text = str_from(*text, 1))
        number = MIN(10 * number + (text->at[0] - '0'), 999);
    return number;
}

int call_version(struct compiler_call *call, const char *flag, int least)
{
    struct buffer answer = {0};
    ask_or_recall(call, flag, &answer);
    struct str text = buffer_str(&answer);
    const char *mark = str_find(text, STR("version "));
    text = mark ? str_between(mark + strlen("version "), str_end(text)) : text;
    const int major = take_number(&text);
    const int version = str_take(&text, ".") ? VERSION_OF(major, take_number(&text)) : 0;
    buffer_free(&answer);
    if (version >= least)
        return version;
    if (version == 0)
        call_decline(call, "%s does not tell its version", flag);
    else
        call_decline(call, "that takes version %d.%d, and this is %d.%d", least / 1000,
                     least % 1000, version / 1000, version % 1000);
    return 0;
}

char *call_private_path(struct compiler_call *call, const char *name)
{
    char *directory =
        xformat("%s/heaptop-XXXXXX", call->build ? call->build : temporary_directory());
    if (mkdtemp(directory)) {
        call->plan.directory = directory;
        return xformat("%s/%s", directory, name);
    }
    struct buffer cause = {0};
    describe_temporary_failure(errno, &cause);
    call_decline(call, "%s", buffer_text(&cause));
    buffer_free(&cause);
    free(directory);
    return NULL;
}

void call_add_flag(struct compiler_call *call, const char *flag)
{
    words_add(&call->plan.arguments, str_of(flag));
}
