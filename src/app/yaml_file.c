#include "app/yaml_file.h"

#include <stdlib.h>

#include "app/options.h"

enum { DEEPEST_YAML = 16, MOST_ALIASES = 256, MOST_VALUES = 10000 };

static bool fail_at(const struct yaml_file *file, yaml_mark_t mark, const char *problem)
{
    return fail(file->error, "%s:%zu:%zu: %s", file->name, mark.line + 1, mark.column + 1, problem);
}

static bool fail_as_parser(const struct yaml_file *file, const yaml_parser_t *parser)
{
    const bool is_at_tab =
        parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t';
    return fail_at(file, parser->problem_mark,
                   is_at_tab         ? "a tab; YAML is indented with spaces"
                   : parser->problem ? parser->problem
                                     : "out of memory");
}

static void start_parser(yaml_parser_t *parser, struct str text)
{
    if (!yaml_parser_initialize(parser))
        fatal("out of memory");
    yaml_parser_set_input_string(parser, (const unsigned char *)text.at, text.length);
}

/* libyaml's time grows with the square of the nesting, so it is measured before loading. */
static bool is_within_limits(const struct yaml_file *file, yaml_parser_t *parser)
{
    size_t depth = 0;
    size_t aliases = 0;
    size_t documents = 0;
    for (size_t events = 0;; events++) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail_as_parser(file, parser);
        const yaml_event_type_t type = event.type;
        const yaml_mark_t mark = event.start_mark;
        yaml_event_delete(&event);
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        aliases += type == YAML_ALIAS_EVENT;
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > DEEPEST_YAML)
            return fail_at(file, mark, "nested deeper than the limit of 16 levels");
        if (aliases > MOST_ALIASES || events > MOST_VALUES)
            return fail_at(file, mark, "more than the limit of 256 aliases or 10000 values");
        if (documents > 1)
            return fail_at(file, mark, "a second document; keep everything in one");
        if (type == YAML_STREAM_END_EVENT)
            return true;
    }
}

bool yaml_file_load(struct yaml_file *file, struct str text)
{
    yaml_parser_t parser;
    /* libyaml counts a byte order mark as a column, which misaligns the first key. */
    str_take(&text, "\xEF\xBB\xBF");
    start_parser(&parser, text);
    bool is_valid = is_within_limits(file, &parser);
    yaml_parser_delete(&parser);
    if (!is_valid)
        return false;

    start_parser(&parser, text);
    is_valid = yaml_parser_load(&parser, &file->document) || fail_as_parser(file, &parser);
    yaml_parser_delete(&parser);
    return is_valid;
}

bool yaml_fail(const struct yaml_file *file, const yaml_node_t *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *problem = xvformat(format, arguments);
    va_end(arguments);
    fail_at(file, node->start_mark, problem);
    free(problem);
    return false;
}

const char *yaml_text(const struct yaml_file *file, const yaml_node_t *node)
{
    if (node->type == YAML_SCALAR_NODE)
        return (const char *)node->data.scalar.value;
    yaml_fail(file, node, "expected a single value, not a %s",
              node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
    return NULL;
}

/* A key with nothing after it. */
static bool is_empty(const yaml_node_t *node)
{
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0);
}

bool yaml_each_item(struct yaml_file *file, const yaml_node_t *node,
                    bool (*visit)(struct yaml_file *, const yaml_node_t *, void *), void *context)
{
    if (is_empty(node))
        return true;
    if (node->type != YAML_SEQUENCE_NODE)
        return visit(file, node, context);
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++) {
        if (!visit(file, yaml_document_get_node(&file->document, *item), context))
            return false;
    }
    return true;
}

bool yaml_take_keys(struct yaml_file *file, const yaml_node_t *node, const char *const *keys,
                    size_t count, const yaml_node_t **values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = NULL;
    if (is_empty(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return yaml_fail(file, node, "expected keys with values, such as {%s: ...}", keys[0]);

    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&file->document, pair->key);
        const char *text = yaml_text(file, key);
        if (!text)
            return false;
        const int index = choose_word(str_of(text), keys, count, file->error);
        if (index < 0)
            return yaml_fail(file, key, "unknown key%s",
                             buffer_text(file->error) + strlen("unknown"));
        if (values[index])
            return yaml_fail(file, key, "\"%s\" is given twice", text);
        values[index] = yaml_document_get_node(&file->document, pair->value);
    }
    return true;
}
