#include "base/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/system.h"
#include "base/utf8.h"

enum { NAME_CELLS = 30 };

static const double first_delay = 0.4;
static const double interval = 0.1;

static bool is_enabled;
static bool is_shown;
static double due;

void progress_enable(void)
{
    is_enabled = isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp();
    due = clock_now() + first_delay;
}

void progress_show(const char *doing, const char *name, const char *amount)
{
    if (!is_enabled || clock_now() < due)
        return;
    struct buffer safe = {0};
    utf8_add_safe(&safe, utf8_tail(str_of(name), NAME_CELLS));
    fprintf(stderr, "\rheaptop: %s %s: %s\033[K", doing, buffer_text(&safe), amount);
    buffer_free(&safe);
    is_shown = true;
    due = clock_now() + interval;
}

void progress_clear(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
