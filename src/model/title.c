#include "model/title.h"

void title_of_command(struct str command, struct buffer *title)
{
    buffer_add(title, str_word(&command));
    bool is_for_runtime = false;
    bool has_options = false;
    for (struct str word; (word = str_word(&command)).length > 0 && !str_is(word, "--RTS");) {
        if (str_is(word, "+RTS") || str_is(word, "-RTS")) {
            is_for_runtime = word.at[0] == '+';
        } else if (is_for_runtime && word.at[0] == '-') {
            buffer_printf(title, "%s %.*s", has_options ? "" : " +RTS", STR_ARG(word));
            has_options = true;
        }
    }
}

void title_of_text(struct str text, struct buffer *title)
{
    struct str rest = text;
    str_word(&rest);
    for (struct str word; (word = str_word(&rest)).length > 0;) {
        if (word.length > 1 && word.at[0] == '-') {
            title_of_command(text, title);
            return;
        }
    }
    buffer_add(title, text);
}
