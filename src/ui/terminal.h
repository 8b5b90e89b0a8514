/* The only part that knows curses: it shows a grid and reports keys and the mouse. */
#ifndef HEAPTOP_UI_TERMINAL_H
#define HEAPTOP_UI_TERMINAL_H

#include "present/cells/grid.h"
#include "ui/input.h"

struct terminal_abilities {
    bool has_screen;
    int colours; /* as in a style */
};

/* About standard output, without touching it. */
struct terminal_abilities terminal_ask(void);
bool terminal_is_in_foreground(void);
bool terminal_is_gone(void);

/* Takes the terminal, for the first time or after terminal_leave. */
void terminal_enter(void);
void terminal_leave(void);
/* What to wait on for input. */
int terminal_descriptor(void);
/* Asks the terminal for its size, and follows a change. */
void terminal_measure(int *width, int *height);
void terminal_show(const struct grid *grid, bool repaints_all);
/* False when no more is waiting. */
bool terminal_read(struct input_event *event);

#endif
