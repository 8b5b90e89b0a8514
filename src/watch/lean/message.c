#include "watch/lean/message.h"

#include <stdlib.h>
#include <yajl/yajl_tree.h>

static yajl_val parse(struct str json)
{
    char *terminated = str_copy(json);
    yajl_val tree = yajl_tree_parse(terminated, NULL, 0);
    free(terminated);
    return tree;
}

static const char *text_of(yajl_val message, const char *key)
{
    yajl_val value = yajl_tree_get(message, (const char *[]){key, NULL}, yajl_t_string);
    return value ? value->u.string : "";
}

/* -1 if the message lacks that position. */
static long long number_of(yajl_val message, const char *position, const char *key)
{
    yajl_val value = yajl_tree_get(message, (const char *[]){position, key, NULL}, yajl_t_number);
    return YAJL_IS_INTEGER(value) ? YAJL_GET_INTEGER(value) : -1;
}

static struct str escaped_data(struct str json)
{
    static const char key[] = "\"data\":\"";
    const char *start = str_find(json, STR("\"data\":\""));
    if (!start)
        return (struct str){NULL, 0};
    const char *end = start += strlen(key);
    while (end < str_end(json) && *end != '"')
        end += *end == '\\' ? 2 : 1;
    return str_between(start, end);
}

bool lean_message_read(struct str line, struct lean_message *message)
{
    /* Some versions sort the keys up, and others down. */
    const char *start = str_find(line, STR("{\"caption\":"));
    start = start ? start : str_find(line, STR("{\"severity\":"));
    const struct str json = start ? str_between(start, str_end(line)) : STR("");
    yajl_val tree = parse(json);
    if (!tree)
        return false;
    const struct str severity = str_of(text_of(tree, "severity"));
    *message = (struct lean_message){
        .before = str_between(line.at, start),
        .json = json,
        .data = escaped_data(json),
        .severity = str_is(severity, "error")     ? LEAN_ERROR
                    : str_is(severity, "warning") ? LEAN_WARNING
                                                  : LEAN_INFORMATION,
        .line = (uint32_t)MAX(number_of(tree, "pos", "line"), 0),
        .has_end = number_of(tree, "endPos", "line") >= 0,
    };
    yajl_tree_free(tree);
    return message->data.at != NULL;
}

struct str lean_take_escaped_line(struct str *data, bool *is_ended)
{
    const char *start = data->at;
    for (*is_ended = false; data->length > 0;
         *data = str_from(*data, data->at[0] == '\\' ? 2 : 1)) {
        const char *end = data->at;
        *is_ended = str_take(data, "\\n");
        if (*is_ended)
            return str_between(start, end);
    }
    return str_between(start, data->at);
}

static void add_heading(yajl_val message, bool shows_end, struct buffer *text)
{
    buffer_printf(text, "%s:%lld:%lld", text_of(message, "fileName"),
                  number_of(message, "pos", "line"), number_of(message, "pos", "column"));
    if (shows_end && number_of(message, "endPos", "line") >= 0)
        buffer_printf(text, "-%lld:%lld", number_of(message, "endPos", "line"),
                      number_of(message, "endPos", "column"));
    buffer_printf(text, ": %s", text_of(message, "severity"));
    struct str kind = str_of(text_of(message, "kind"));
    if (str_take_end(&kind, "._namedError"))
        buffer_printf(text, "(%.*s)", STR_ARG(kind));
    buffer_add(text, STR(": "));
}

void lean_message_render(struct str json, bool shows_end, struct buffer *text)
{
    yajl_val message = parse(json);
    const size_t start = text->length;
    if (strcmp(text_of(message, "severity"), "information") != 0)
        add_heading(message, shows_end, text);
    if (*text_of(message, "caption"))
        buffer_printf(text, "%s:\n", text_of(message, "caption"));
    buffer_add(text, str_of(text_of(message, "data")));
    if (text->length == start || !str_ends(buffer_str(text), "\n"))
        buffer_add_char(text, '\n');
    yajl_tree_free(message);
}
