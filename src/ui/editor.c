#include "ui/editor.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

extern char **environ;

/* No shell sees the command: its words are whatever blanks separate. */
static struct words editor_words(void)
{
    const char *editor = getenv("EDITOR");
    const char *command = editor && *editor ? editor : getenv("VISUAL");
    struct words words = {0};
    for (struct str rest = str_of(command ? command : ""); str_trim(rest).length > 0;)
        words_add(&words, str_word(&rest));
    if (words.count == 0)
        words_add(&words, STR("vi"));
    return words;
}

static void add_place(struct words *words, const char *path, uint32_t line)
{
    const struct str editor = path_base_name(words->items[0]);
    const bool is_code = str_is(editor, "code") || str_is(editor, "codium");
    struct buffer word = {0};
    if (is_code)
        words_add(words, STR("--goto"));
    if (is_code || str_is(editor, "subl") || str_is(editor, "zed")) {
        buffer_printf(&word, "%s:%ju", path, (uintmax_t)line);
        words_add(words, buffer_str(&word));
    } else {
        buffer_printf(&word, "+%ju", (uintmax_t)line);
        words_add(words, buffer_str(&word));
        words_add(words, str_of(path));
    }
    buffer_free(&word);
}

/* Returns an error number, or zero. */
static int spawn_on_terminal(char *const *argv, pid_t *process)
{
    /* Standard input may be the profile. */
    const char *terminal = tcgetpgrp(STDOUT_FILENO) > 0 ? "/dev/tty" : ttyname(STDOUT_FILENO);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, terminal ? terminal : "/dev/null",
                                     O_RDWR | O_NOCTTY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

    /* What heaptop ignores would stay ignored. */
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const int fault = posix_spawnp(process, argv[0], &files, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return fault;
}

pid_t editor_start(const char *path, uint32_t line, struct buffer *error)
{
    struct words words = editor_words();
    add_place(&words, path, line);
    pid_t process = 0;
    const int fault = spawn_on_terminal(words.items, &process);
    if (fault != 0)
        fail(error, "Cannot run the editor %s: %s. Set EDITOR.", words.items[0], strerror(fault));
    words_free(&words);
    return fault == 0 ? process : 0;
}
