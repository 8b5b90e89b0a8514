#include "app/config.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "app/options.h"
#include "app/yaml_file.h"
#include "base/system.h"
#include "input/tail.h"

enum { MOST_OPTIONS = 64 };

struct reading {
    struct settings *settings;
    const struct option_spec *option;
    enum action_id action;
    size_t next_group; /* a later file's rules go before an earlier file's */
};

static bool set_option(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    const struct reading *reading = context;
    const char *text = yaml_text(file, node);
    return text &&
           (reading->option->set(reading->settings, text, file->error) ||
            yaml_fail(file, node, "%s: %s", reading->option->name, buffer_text(file->error)));
}

static bool read_defaults(struct yaml_file *file, const yaml_node_t *node, struct reading *reading)
{
    const struct option_spec *specs[MOST_OPTIONS];
    const char *keys[MOST_OPTIONS] = {NULL};
    const yaml_node_t *values[MOST_OPTIONS];
    size_t count = 0;
    for (size_t i = 0; i < option_count; i++) {
        specs[count] = &option_specs[i];
        keys[count] = option_specs[i].name;
        count += option_specs[i].shapes_view;
    }
    bool is_valid = yaml_take_keys(file, node, keys, count, values);
    for (size_t i = 0; i < count && is_valid; i++) {
        reading->option = specs[i];
        if (values[i] && specs[i]->reset) {
            specs[i]->reset(reading->settings);
            is_valid = yaml_each_item(file, values[i], set_option, reading);
        } else if (values[i]) {
            is_valid = set_option(file, values[i], reading);
        }
    }
    return is_valid;
}

static bool add_colour(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    struct theme *theme = context;
    const char *text = yaml_text(file, node);
    if (text && theme->palette_size == MAX_PALETTE)
        return yaml_fail(file, node, "more than the limit of %d colours", MAX_PALETTE);
    return text &&
           (parse_colour(str_of(text), &theme->palette[theme->palette_size++]) ||
            yaml_fail(file, node,
                      "\"%s\" is not a colour such as \"#5f87d7\" (in quotes), 68 or blue", text));
}

static bool read_theme(struct yaml_file *file, const yaml_node_t *node, struct settings *settings)
{
    if (!node)
        return true;
    if (node->type != YAML_SEQUENCE_NODE) {
        const char *name = yaml_text(file, node);
        return name && (theme_named(str_of(name), &settings->theme) ||
                        choose_word(str_of(name), theme_names, SIZE_MAX, file->error) >= 0 ||
                        yaml_fail(file, node, "theme: %s", buffer_text(file->error)));
    }
    struct theme theme;
    theme_named(STR("default"), &theme);
    theme.palette_size = 0;
    theme.is_in_order = true;
    if (!yaml_each_item(file, node, add_colour, &theme))
        return false;
    if (theme.palette_size < 2)
        return yaml_fail(file, node,
                         "a theme needs at least two colours, so that neighbours differ");
    settings->theme = theme;
    return true;
}

static bool bind_key(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    const struct reading *reading = context;
    const char *text = yaml_text(file, node);
    if (!text)
        return false;
    const key_code key = key_named(str_of(text));
    if (key == PRESS_NONE)
        return yaml_fail(
            file, node,
            "\"%s\" is not a key such as q, Space, Enter, Esc, Tab, Up, PageDown, F10 or Ctrl-X",
            text);
    return key_map_bind(&reading->settings->keys, reading->action, key) ||
           yaml_fail(file, node, "more than the limit of %d keys for one action", KEYS_PER_ACTION);
}

static bool read_keys(struct yaml_file *file, const yaml_node_t *node, struct reading *reading)
{
    const char *keys[ACTION_COUNT] = {NULL};
    const yaml_node_t *values[ACTION_COUNT];
    for (enum action_id i = 0; i < ACTION_COUNT; i++)
        keys[i] = actions[i].name;
    bool is_valid = yaml_take_keys(file, node, keys, ACTION_COUNT, values);
    for (enum action_id i = 0; i < ACTION_COUNT && is_valid; i++) {
        reading->action = i;
        if (values[i])
            key_map_clear(&reading->settings->keys, i);
        is_valid = yaml_each_item(file, values[i], bind_key, reading);
    }
    return is_valid;
}

/* Leaves `copy` NULL if the key is absent. */
static bool copy_text(const struct yaml_file *file, const yaml_node_t *node, char **copy)
{
    const char *text = node ? yaml_text(file, node) : NULL;
    if (text && !*text)
        return yaml_fail(file, node, "the value is empty");
    *copy = text ? xstrdup(text) : NULL;
    return text || !node;
}

/* `values` starts with those of "name" and "match". */
static bool read_named_pattern(const struct yaml_file *file, const yaml_node_t *node,
                               const yaml_node_t *const *values, char **name,
                               struct pattern *pattern)
{
    if (!values[0] || !values[1])
        return yaml_fail(file, node, "\"%s\" is missing", values[0] ? "match" : "name");
    const char *source = copy_text(file, values[0], name) ? yaml_text(file, values[1]) : NULL;
    return source && (pattern_compile(pattern, str_of(source), 0, file->error) ||
                      yaml_fail(file, values[1], "%s", buffer_text(file->error)));
}

static bool add_group(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    static const char *const keys[] = {"name", "match"};
    struct reading *reading = context;
    struct settings *settings = reading->settings;
    RESERVE(settings->groups, settings->group_capacity, settings->group_count + 1);
    struct group_rule *rule = &settings->groups[reading->next_group];
    memmove(rule + 1, rule, (settings->group_count++ - reading->next_group++) * sizeof *rule);
    *rule = (struct group_rule){0};
    const yaml_node_t *values[COUNT_OF(keys)];
    return yaml_take_keys(file, node, keys, COUNT_OF(keys), values) &&
           read_named_pattern(file, node, values, &rule->name, &rule->pattern);
}

static bool read_capture(const struct yaml_file *file, const yaml_node_t *node,
                         const struct pattern *pattern, size_t *group)
{
    const size_t groups = MIN(pattern->compiled->re_nsub, (size_t)MAX_PATTERN_GROUPS - 1);
    const char *text = node ? yaml_text(file, node) : NULL;
    int64_t number = 0;
    if (text && (parse_count(str_of(text), &number) != NUMBER_OK || number < 1 ||
                 (uint64_t)number > groups))
        return yaml_fail(file, node,
                         "\"%s\" is not the number of a capture group; the expression has %zu",
                         text, groups);
    *group = (size_t)number;
    return text || !node;
}

static bool read_unit(const struct yaml_file *file, const yaml_node_t *node, enum unit *unit)
{
    static const char *const names[] = {"bytes", "count", "s", "us", "percent", "bytes/s"};
    const char *text = node ? yaml_text(file, node) : "count";
    if (text && strcmp(text, "seconds") == 0)
        text = "s";
    return text && (choose_word(str_of(text), names, COUNT_OF(names), file->error) >= 0
                        ? unit_from_name(str_of(text), unit)
                        : yaml_fail(file, node, "unit: %s", buffer_text(file->error)));
}

static bool add_format(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    enum { NAME, MATCH, TIME, BAND, VALUE, UNIT, KEYS };
    static const char *const keys[KEYS] = {"name", "match", "time", "band", "value", "unit"};
    struct settings *settings = ((struct reading *)context)->settings;
    RESERVE(settings->formats, settings->format_capacity, settings->format_count + 1);
    struct custom_format *format = &settings->formats[settings->format_count++];
    const yaml_node_t *values[KEYS];
    if (!yaml_take_keys(file, node, keys, KEYS, values) ||
        !read_named_pattern(file, node, values, &format->name, &format->pattern))
        return false;
    if (format_named(str_of(format->name)))
        return yaml_fail(file, values[NAME], "\"%s\" is the name of a built-in format",
                         format->name);
    if (!values[VALUE])
        return yaml_fail(file, node, "\"value\" is missing");
    return read_capture(file, values[TIME], &format->pattern, &format->time_group) &&
           read_capture(file, values[BAND], &format->pattern, &format->band_group) &&
           read_capture(file, values[VALUE], &format->pattern, &format->value_group) &&
           read_unit(file, values[UNIT], &format->unit);
}

static bool read_limit(const struct yaml_file *file, const yaml_node_t *node, enum limit_kind kind,
                       struct limit *limit)
{
    static const char *const examples[LIMIT_KINDS] = {"200MiB",      "1KiB/s", "0",    "0",
                                                      "10% or 1MiB", "2s",     "500ms"};
    if (!copy_text(file, node, &limit->text) || !limit->text)
        return !node;
    struct str per = str_of(limit->text);
    const struct str amount = kind == LIMIT_GROWTH ? str_cut(&per, '/') : per;
    struct quantity period = {1, QUANTITY_TIME};
    bool is_valid = parse_quantity(amount, &limit->quantity) &&
                    (limit->quantity.value >= 0 || kind == LIMIT_OVER_BASELINE);
    if (kind == LIMIT_GROWTH && per.length > 0)
        is_valid =
            is_valid &&
            parse_quantity(str_of(label_printf("1%.*s", STR_ARG(str_trim(per))).text), &period) &&
            period.kind == QUANTITY_TIME;
    if (kind == LIMIT_SUSPECTS || kind == LIMIT_FINDINGS)
        is_valid = str_all_digits(amount) && is_valid;
    if (is_valid)
        limit->quantity.value /= period.value;
    return is_valid || yaml_fail(file, node, "%s: \"%s\" is not a value such as %s",
                                 limit_names[kind], limit->text, examples[kind]);
}

static bool read_flag(const struct yaml_file *file, const yaml_node_t *node, bool *flag)
{
    const char *text = node ? yaml_text(file, node) : "false";
    return text && (read_switch(text, flag, file->error) ||
                    yaml_fail(file, node, "%s", buffer_text(file->error)));
}

static bool add_budget(struct yaml_file *file, const yaml_node_t *node, void *context)
{
    enum { COLUMN = LIMIT_KINDS, BAND, FRAME, OPTIONAL, EACH, KEYS };
    const char *keys[KEYS] = {[OPTIONAL] = "optional",
                              [EACH] = "each",
                              [COLUMN] = "column",
                              [BAND] = "band",
                              [FRAME] = "frame"};
    memcpy(keys, limit_names, sizeof limit_names);
    struct settings *settings = ((struct reading *)context)->settings;
    RESERVE(settings->budgets, settings->budget_capacity, settings->budget_count + 1);
    struct budget *budget = &settings->budgets[settings->budget_count++];
    *budget = (struct budget){.place = xformat("%s:%zu", file->name, node->start_mark.line + 1)};

    const yaml_node_t *values[KEYS];
    bool is_valid = yaml_take_keys(file, node, keys, KEYS, values) &&
                    copy_text(file, values[COLUMN], &budget->column) &&
                    copy_text(file, values[BAND], &budget->band) &&
                    copy_text(file, values[FRAME], &budget->frame) &&
                    read_flag(file, values[OPTIONAL], &budget->is_optional) &&
                    read_flag(file, values[EACH], &budget->tests_each);
    if (is_valid && budget->tests_each && (values[LIMIT_SUSPECTS] || values[LIMIT_FINDINGS]))
        return yaml_fail(
            file, values[EACH],
            "each does not go with suspects or findings, which count over all matches");
    bool has_limit = false;
    for (enum limit_kind kind = 0; kind < LIMIT_KINDS && is_valid; kind++) {
        is_valid = read_limit(file, values[kind], kind, &budget->limits[kind]);
        has_limit = has_limit || values[kind];
    }
    return is_valid && (has_limit || yaml_fail(file, node,
                                               "this budget limits nothing; add peak, growth, "
                                               "suspects, findings, over_baseline, total or self"));
}

bool config_read(struct settings *settings, const char *name, struct str text, bool keeps_budgets,
                 struct buffer *error)
{
    enum { DEFAULTS, THEME, KEYS, GROUPS, FORMATS, BUDGETS, SECTIONS };
    static const char *const sections[SECTIONS] = {"defaults", "theme",   "keys",
                                                   "groups",   "formats", "budgets"};
    struct yaml_file file = {.name = name, .error = error};
    if (!yaml_file_load(&file, text))
        return false;

    struct reading reading = {.settings = settings};
    const size_t budgets_before = settings->budget_count;
    const yaml_node_t *values[SECTIONS];
    const bool is_valid = yaml_take_keys(&file, yaml_document_get_root_node(&file.document),
                                         sections, SECTIONS, values) &&
                          read_defaults(&file, values[DEFAULTS], &reading) &&
                          read_theme(&file, values[THEME], settings) &&
                          read_keys(&file, values[KEYS], &reading) &&
                          yaml_each_item(&file, values[GROUPS], add_group, &reading) &&
                          yaml_each_item(&file, values[FORMATS], add_format, &reading) &&
                          yaml_each_item(&file, values[BUDGETS], add_budget, &reading);
    while (!keeps_budgets && settings->budget_count > budgets_before)
        budget_free(&settings->budgets[--settings->budget_count]);
    yaml_document_delete(&file.document);
    return is_valid;
}

/* A file that nobody named is read only if it is a regular one: a FIFO would hang heaptop. */
static bool load(struct settings *settings, const char *path, bool is_named, struct buffer *error)
{
    struct stat status;
    if (!path || (!is_named && (stat(path, &status) != 0 || !S_ISREG(status.st_mode))))
        return true;
    struct buffer text = {0};
    const bool is_valid =
        read_file(path, MAX_YAML_BYTES, &text)
            ? config_read(settings, path, buffer_str(&text), path == settings->check, error)
            : fail(error, "%s: %s", path,
                   errno == EFBIG ? "larger than the limit of 256 KiB" : strerror(errno));
    buffer_free(&text);
    return is_valid;
}

bool config_load_all(struct settings *settings, struct buffer *error)
{
    const char *base = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    char *users = base && *base ? xformat("%s/heaptop/config.yaml", base)
                  : home        ? xformat("%s/.config/heaptop/config.yaml", home)
                                : NULL;
    const char *local = ".heaptop.yaml";
    if (is_another_users(local)) {
        if (!settings->config || !same_path(settings->config, local))
            complain("%s: warning: it belongs to another user and is ignored; --config %s obeys it",
                     local, local);
        local = NULL;
    }
    const bool is_valid = load(settings, users, false, error) &&
                          load(settings, local, false, error) &&
                          load(settings, settings->config, true, error) &&
                          load(settings, settings->check, true, error);
    free(users);
    return is_valid;
}
