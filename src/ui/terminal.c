#include "ui/terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "ui/guard.h"

/* term.h would define a macro for every capability, such as `lines` and `columns`. */
struct term;
extern int setupterm(const char *name, int fd, int *fault);
extern struct term *set_curterm(struct term *terminal);
extern int del_curterm(struct term *terminal);

enum { ESCAPE_DELAY_MS = 25, LARGEST_SIDE = 2000 };

static SCREEN *screen;
static FILE *keyboard;
static bool is_entered;
static struct label terminal_name; /* in terminfo; empty for that in TERM */

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : "";
}

static bool describe_as(const char *name)
{
    int fault;
    return setupterm(name, STDOUT_FILENO, &fault) == OK;
}

static void forget_terminal(void)
{
    del_curterm(set_curterm(NULL));
}

/* Most terminals tell of 24-bit colour in COLORTERM only, and terminfo has it under another name.
 */
static bool describe_terminal(void)
{
    const char *depth = getenv("COLORTERM");
    const char *name = getenv("TERM");
    if (name && depth && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0)) {
        terminal_name = label_printf("%.*s-direct", (int)strcspn(name, "-"), name);
        if (describe_as(terminal_name.text))
            return true;
    }
    terminal_name = (struct label){""};
    return describe_as(NULL);
}

struct terminal_abilities terminal_ask(void)
{
    if (!isatty(STDOUT_FILENO) || !describe_terminal())
        return (struct terminal_abilities){0};
    const int colours = tigetnum("colors");
    const bool has_screen = *capability("cup") != '\0';
    forget_terminal();
    return (struct terminal_abilities){has_screen, colours >= DIRECT_COLOURS ? DIRECT_COLOURS
                                                   : colours >= 256          ? 256
                                                   : colours >= 8            ? 8
                                                                             : 0};
}

bool terminal_is_in_foreground(void)
{
    /* It fails if the terminal is not the controlling one, and then there is no background. */
    const pid_t group = tcgetpgrp(STDOUT_FILENO);
    return group <= 0 || group == getpgrp();
}

bool terminal_is_gone(void)
{
    struct termios modes;
    return tcgetattr(STDOUT_FILENO, &modes) != 0;
}

/* Standard input may be the profile. */
static FILE *open_keyboard(void)
{
    const char *name = ttyname(STDOUT_FILENO);
    int fd = open(tcgetpgrp(STDOUT_FILENO) > 0 || !name ? "/dev/tty" : name,
                  O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return must_have(fdopen(fd, "r"));
}

/* tmux and screen send these whatever TERM claims. */
static void define_common_keys(void)
{
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {
        {"\033[1~", KEY_HOME}, {"\033[4~", KEY_END}, {"\033[H", KEY_HOME},  {"\033[F", KEY_END},
        {"\033[A", KEY_UP},    {"\033[B", KEY_DOWN}, {"\033[C", KEY_RIGHT}, {"\033[D", KEY_LEFT},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (key_defined(keys[i].sequence) == 0)
            define_key(keys[i].sequence, keys[i].key);
    }
}

static void start_curses(void)
{
    if (!describe_terminal())
        fatal("cannot use this terminal; try --to text");
    struct buffer farewell = {0};
    buffer_printf(&farewell, "%s\033[m%s%s%s", *capability("kmous") ? "\033[?1000l\033[?1006l" : "",
                  capability("cnorm"), capability("rmkx"), capability("rmcup"));
    guard_start(STDOUT_FILENO, buffer_text(&farewell));
    buffer_free(&farewell);
    forget_terminal();

    keyboard = open_keyboard();
    screen = newterm(*terminal_name.text ? terminal_name.text : NULL, stdout, keyboard);
    if (!screen)
        fatal("cannot use this terminal; try --to text");
    fatal_add_hook(terminal_leave);
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    define_common_keys();
    if (has_colors() && start_color() == OK)
        use_default_colors();
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
}

void terminal_enter(void)
{
    if (!screen)
        start_curses();
    guard_set_armed(true);
    is_entered = true;
    refresh();
    curs_set(0);
}

void terminal_leave(void)
{
    if (!is_entered)
        return;
    is_entered = false;
    endwin();
    guard_set_armed(false);
}

int terminal_descriptor(void)
{
    return is_entered ? fileno(keyboard) : -1;
}

void terminal_measure(int *width, int *height)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0 &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resizeterm(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
    *width = CLAMP(COLS, 1, LARGEST_SIDE);
    *height = CLAMP(LINES, 1, LARGEST_SIDE);
}

static short pair_for(const struct style *style, struct pen pen)
{
    const int ink = style_colour_number(style, pen.ink);
    const int paper = style_colour_number(style, pen.paper);
    const int pair = ink < 0 && paper < 0 ? 0 : alloc_pair(ink, paper);
    return (short)(pair < 0 || pair > INT16_MAX ? 0 : pair);
}

void terminal_show(const struct grid *grid, bool repaints_all)
{
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            const struct cell *cell = grid_cell(grid, x, y);
            const uint8_t effects = cell->pen.effects;
            const attr_t attributes = (effects & BOLD ? A_BOLD : 0) |
                                      (effects & REVERSE ? A_REVERSE : 0) |
                                      (effects & UNDERLINE ? A_UNDERLINE : 0);
            const wchar_t text[] = {(wchar_t)cell->character, (wchar_t)cell->accent, L'\0'};
            cchar_t character;
            if (cell->character != 0 && setcchar(&character, text, attributes,
                                                 pair_for(grid->style, cell->pen), NULL) == OK)
                mvadd_wch(y, x, &character);
        }
    }
    if (repaints_all)
        clearok(curscr, TRUE);
    refresh();
}

static key_code special_key(wint_t code)
{
    static const struct {
        wint_t code;
        key_code key;
    } keys[] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},       {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_HOME, PRESS_HOME},       {KEY_END, PRESS_END},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN}, {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_DC, PRESS_DELETE},     {KEY_ENTER, PRESS_ENTER},     {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code)
            return keys[i].key;
    }
    return code >= KEY_F(1) && code <= KEY_F(12) ? PRESS_F1 + (code - KEY_F(1)) : PRESS_NONE;
}

/* curses gathers mouse reports that came together, and hands them out newest first. */
static struct pointer_event mouse_events[8];
static size_t mouse_event_count;

static void gather_mouse(void)
{
    for (MEVENT mouse; mouse_event_count < COUNT_OF(mouse_events) && getmouse(&mouse) == OK;) {
        mouse_events[mouse_event_count++] = (struct pointer_event){
            .kind = mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED) ? POINTER_WHEEL
                    : mouse.bstate & BUTTON1_PRESSED                   ? POINTER_PRESS
                                                                       : POINTER_RELEASE,
            .by = mouse.bstate & BUTTON4_PRESSED ? -1 : 1,
            .x = mouse.x,
            .y = mouse.y,
        };
    }
}

bool terminal_read(struct input_event *event)
{
    while (mouse_event_count == 0) {
        wint_t code;
        const int kind = get_wch(&code);
        if (kind == ERR)
            return false;
        if (kind == KEY_CODE_YES && code == KEY_MOUSE) {
            gather_mouse();
            continue;
        }
        const key_code key = kind == KEY_CODE_YES ? special_key(code)
                             : code == '\n'       ? PRESS_ENTER
                             : code == '\b'       ? PRESS_BACKSPACE
                                                  : code;
        *event = (struct input_event){.key = key};
        if (key != PRESS_NONE)
            return true;
    }
    *event = (struct input_event){.pointer = mouse_events[--mouse_event_count]};
    return true;
}
