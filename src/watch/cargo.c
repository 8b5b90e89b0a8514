#include "watch/cargo.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

size_t cargo_find_run(char *const *command)
{
    static const char *const with_values[] = {"--color", "--config", "-C", "-Z"};
    static const char *const running[] = {"run", "r", "test", "t", "bench"};
    size_t at = 1;
    for (; command[at] && (command[at][0] == '-' || command[at][0] == '+'); at++) {
        for (size_t i = 0; i < COUNT_OF(with_values); i++) {
            if (strcmp(command[at], with_values[i]) == 0 && command[at + 1]) {
                at++;
                break;
            }
        }
    }
    for (size_t i = 0; command[at] && i < COUNT_OF(running); i++) {
        if (strcmp(command[at], running[i]) == 0)
            return at;
    }
    return 0;
}

static void add_toml_string(struct buffer *toml, const char *text)
{
    buffer_add_char(toml, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ' || *text == '\177')
            buffer_printf(toml, "\\u%04x", (unsigned)*text);
        else
            buffer_add_char(toml, *text);
    }
    buffer_add(toml, STR("\","));
}

/*
 * Cargo's variable for the runner is split at blanks, needs the target's name, and would reach any
 * Cargo that the program starts. The option has none of these faults.
 */
bool cargo_add_runner(char *const *command, const struct heaptrack_setup *setup,
                      struct words *changed, struct buffer *error)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return fail(error, "cannot find heaptop's own file: %s", strerror(errno));
    const char *const runner[] = {self, CARGO_RUNNER_WORD, setup->library, setup->directory};
    struct buffer toml = {0};
    buffer_add(&toml, STR("target.'cfg(all())'.runner=["));
    for (size_t i = 0; i < COUNT_OF(runner); i++)
        add_toml_string(&toml, runner[i]);
    buffer_add_char(&toml, ']');

    /* After the subcommand, where it is not lost if the user has a --config there too. */
    const size_t subcommand = cargo_find_run(command);
    for (size_t i = 0; command[i]; i++) {
        words_add(changed, str_of(command[i]));
        if (i == subcommand) {
            words_add(changed, STR("--config"));
            words_add(changed, buffer_str(&toml));
        }
    }
    buffer_free(&toml);
    free(self);
    return true;
}

int cargo_runner_main(char *const *arguments)
{
    if (!arguments[0] || !arguments[1] || !arguments[2]) {
        fputs("heaptop: " CARGO_RUNNER_WORD " is only for Cargo; use --malloc -- cargo run\n",
              stderr);
        return 2;
    }
    char *const *command = arguments + 2;
    if (str_is(path_base_name(command[0]), "rust_out")) {
        /*
         * Examples in the documentation run side by side, and are not recorded. Without a runner,
         * rustdoc sets this, so that each has a process of its own.
         */
        setenv("RUSTDOC_DOCTEST_BIN_PATH", command[0], false);
    } else {
        const char *refusal = heaptrack_refusal(command[0]);
        refusal = refusal ? refusal : heaptrack_join(arguments[0], arguments[1]);
        if (refusal)
            fprintf(stderr, "heaptop: %s is not recorded: %s\n", command[0], refusal);
    }
    execv(command[0], command);
    fprintf(stderr, "heaptop: %s: %s\n", command[0], strerror(errno));
    return 127;
}
