#include "ui/keys.h"

#include "base/utf8.h"

static const struct {
    const char *name;
    key_code key;
} named_keys[] = {
    {"Space", ' '},
    {"Tab", PRESS_TAB},
    {"Enter", PRESS_ENTER},
    {"Esc", PRESS_ESCAPE},
    {"Backspace", PRESS_BACKSPACE},
    {"Up", PRESS_UP},
    {"Down", PRESS_DOWN},
    {"Left", PRESS_LEFT},
    {"Right", PRESS_RIGHT},
    {"Home", PRESS_HOME},
    {"End", PRESS_END},
    {"PageUp", PRESS_PAGE_UP},
    {"PageDown", PRESS_PAGE_DOWN},
    {"Shift-Tab", PRESS_BACK_TAB},
    {"Delete", PRESS_DELETE},
    {"Escape", PRESS_ESCAPE},
    {"Return", PRESS_ENTER},
};

key_code key_named(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (str_is_caseless(name, named_keys[i].name))
            return named_keys[i].key;
    }
    struct str rest = name;
    int64_t number;
    if (str_take(&rest, "F") && parse_count(rest, &number) == NUMBER_OK && number >= 1 &&
        number <= 12)
        return PRESS_F1 + (key_code)number - 1;
    rest = str_from(name, strlen("Ctrl-"));
    if (str_is_caseless(str_head(name, strlen("Ctrl-")), "Ctrl-") && rest.length == 1 &&
        is_letter(rest.at[0]))
        return CONTROL((key_code)rest.at[0]);

    const key_code character = name.length > 0 ? utf8_next_safe(&name) : UTF8_REPLACEMENT;
    return name.length == 0 && character != UTF8_REPLACEMENT ? character : PRESS_NONE;
}

struct label key_label(key_code key)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (key == named_keys[i].key)
            return label_printf("%s", named_keys[i].name);
    }
    if (key >= PRESS_F1)
        return label_printf("F%u", key - PRESS_F1 + 1);
    if (key < ' ')
        return label_printf("Ctrl-%c", (char)(key + 'A' - 1));
    struct buffer text = {0};
    utf8_add(&text, key);
    const struct label name = label_printf("%s", buffer_text(&text));
    buffer_free(&text);
    return name;
}
