#include "ui/waiting.h"

enum { WIDEST = 66, COMMAND_WIDTH = 38, MOST_COMMANDS = 3 };

struct advice {
    const char *format;
    const char *ending; /* of the usual file name */
    const char *commands[MOST_COMMANDS][2];
};

static const struct advice advice_by_producer[] = {
    {"hp",
     ".hp",
     {{"./prog +RTS -hT -i0.1", "link with -rtsopts"},
      {"./prog +RTS -hc", "build with -prof"},
      {"heaptop -- ./prog", "or any build, with no flags"}}},
    {"stats", ".stat", {{"./prog +RTS -S |& heaptop", "any build"}}},
    {"eventlog", ".eventlog", {{"./prog +RTS -l -hT", "link with -rtsopts"}}},
    {"prof", ".prof", {{"./prog +RTS -p", "it is written at the end"}}},
    {"memlog", "memory.log", {{"nitc --trace-memory prog.nit", "then run the program"}}},
    {"lean",
     ".lean",
     {{"lean -D trace.profiler=true F.lean", "into a pipe or a file"},
      {"heaptop -- lean F.lean", "or let heaptop run it"}}},
    {"coq-time",
     ".timing",
     {{"coqc -time F.v", ""}, {"heaptop -- coqc F.v", "or let heaptop add the flag"}}},
    {"core", ".core"},
};

static const struct advice for_anything = {
    .commands = {{"heaptop -- PROGRAM", "runs and profiles a program"},
                 {"man heaptop-formats", "what heaptop reads"}}};

static const struct advice *advice_for(const struct tab *tab)
{
    for (size_t i = 0; i < COUNT_OF(advice_by_producer); i++) {
        const struct advice *advice = &advice_by_producer[i];
        if (tab->format ? strcmp(tab->format, advice->format) == 0
                        : str_ends(str_of(tab->name), advice->ending))
            return advice;
    }
    return &for_anything;
}

void draw_waiting(const struct tab *tab, struct grid *grid)
{
    const struct box text = {MAX((grid->width - WIDEST) / 2, 1), MAX((grid->height - 8) / 3, 0),
                             MIN(grid->width - 2, WIDEST), MIN(grid->height, 3)};
    const int y =
        text.y + 1 +
        MIN(grid_paragraph(grid, text, str_of(tab->awaits), style_pen(grid->style, ROLE_STRONG)),
            text.height);
    const struct advice *advice = advice_for(tab);
    for (int i = 0; i < MOST_COMMANDS && advice->commands[i][0] && !tab->is_program; i++) {
        grid_say(grid, text.x, y + i, advice->commands[i][0], ROLE_ACCENT);
        if (text.width == WIDEST)
            grid_say(grid, text.x + COMMAND_WIDTH, y + i, advice->commands[i][1], ROLE_FAINT);
    }
}
