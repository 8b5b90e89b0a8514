/* Keys by name, independent of curses. A printable key is its character. */
#ifndef HEAPTOP_UI_KEYS_H
#define HEAPTOP_UI_KEYS_H

#include "base/number.h"

typedef uint32_t key_code;

#define CONTROL(letter) ((letter)&0x1F)

enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1B,
    PRESS_BACKSPACE = 0x7F,
    PRESS_UP = 0x110000, /* past all characters */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_BACK_TAB,
    PRESS_DELETE,
    PRESS_F1,
    PRESS_F12 = PRESS_F1 + 11,
};

/* PRESS_NONE if there is no such key. */
key_code key_named(struct str name);
struct label key_label(key_code key);

#endif
