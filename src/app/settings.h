/* What the configuration files and the command line ask for. */
#ifndef HEAPTOP_APP_SETTINGS_H
#define HEAPTOP_APP_SETTINGS_H

#include <sys/types.h>

#include "compare/budget.h"
#include "export/export.h"
#include "format/reader.h"
#include "input/core_bytes.h"
#include "ui/actions.h"
#include "watch/core/core_reading.h"
#include "watch/launch/launch.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_OVER_BUDGET };

enum { BY_NAME = -1 };

/* For --format. A core file is not read as a stream, so it has no parser. */
#define CORE_FORMAT "core"

enum colour_choice { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

/* Plain pointers to text are borrowed from argv. */
struct settings {
    struct view view;
    struct theme theme;
    enum colour_choice colour;
    bool is_ascii;
    struct size size;
    struct key_map keys;

    struct words inputs;
    char *const *command; /* or NULL */
    pid_t pid;            /* zero for none, or BY_NAME */
    const char *pid_name; /* what -p was given */
    const char *process;  /* which GHC process of the tree, or NULL */
    enum census_choice census;
    bool tracks_malloc;
    bool wants_snapshot; /* only one */
    bool may_pause;
    double interval;        /* between snapshots or censuses, or zero */
    double duration;        /* or zero */
    const char *load;       /* or NULL */
    double every;           /* or zero */
    const char *on_finding; /* or NULL */
    const char *format;
    const char *executable; /* of a core file, or NULL */
    const char *root;       /* where a core file's libraries are, or NULL */
    struct table_options table;
    bool merges; /* the inputs are one build */
    bool follows;
    bool makes_fifo;
    bool is_strict;
    const char *record;
    bool is_headless;    /* an option other than an output rules the screen out */
    double replay_speed; /* zero for none */

    const char *config;
    const char *baseline;
    const char *check;
    const struct exporter *to;
    struct destination *outputs;
    size_t output_count;
    size_t output_capacity;
    bool wants_help;
    bool wants_version;

    struct group_rule *groups;
    size_t group_count;
    size_t group_capacity;
    struct custom_format *formats;
    size_t format_count;
    size_t format_capacity;
    struct budget *budgets;
    size_t budget_count;
    size_t budget_capacity;
};

struct settings settings_new(void);
void settings_free(struct settings *settings);
struct reader_options settings_reader_options(const struct settings *settings);
struct watcher_wishes settings_watcher_wishes(const struct settings *settings);
/* Whether the options ask for a heap to be read from outside. */
bool settings_name_census(const struct settings *settings);
/* For verdicts and alerts. Standard output stays fit for a parser if an output goes there. */
int settings_descriptor_for_lines(const struct settings *settings);
/* `colours` is what the terminal has, or zero for a file. */
struct style settings_style(const struct settings *settings, int colours);

static inline bool settings_mean_core(const struct settings *settings, const char *input)
{
    return settings->format ? strcmp(settings->format, CORE_FORMAT) == 0 : is_core_file(input);
}

/* A baseline may be of another build than --exe. */
static inline struct core_request settings_core_request(const struct settings *settings,
                                                        const char *path, bool is_input)
{
    return (struct core_request){
        path,
        {settings->executable, is_input, settings->root ? settings->root : ""},
        settings->view.source};
}

/* Prints "heaptop: ..." on standard error, as one line that is safe for a terminal. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
