#include "format/table/json_row.h"

#include "format/json_stream.h"
#include "format/lines.h"

/* Arrays, and objects that lie deeper than this, are one cell of text. */
enum { DEEPEST_OBJECT = 8 };

struct splitting {
    struct json_row *row;
    size_t depth;
    size_t opaque_depth;                 /* of the value that is being passed over, or zero */
    size_t path_lengths[DEEPEST_OBJECT]; /* by depth, less one */
    struct {
        size_t start;
        size_t length;
    } cells[MAX_COLUMNS];
};

static int put(struct splitting *splitting, struct str text, bool is_number)
{
    struct json_row *row = splitting->row;
    if (splitting->opaque_depth)
        return 1;
    const struct str key = buffer_str(&row->path);
    const name_id column = row->is_closed || row->keys.count == MAX_COLUMNS
                               ? names_find(&row->keys, key)
                               : names_intern(&row->keys, key);
    if (column != NO_NAME) {
        splitting->cells[column].start = row->texts.length;
        splitting->cells[column].length = text.length;
        buffer_add(&row->texts, text);
    } else if (is_number && row->unknown_key.length == 0) {
        buffer_set(&row->unknown_key, key);
    }
    return 1;
}

static int take_null(void *splitting)
{
    return put(splitting, STR("null"), false);
}

static int take_boolean(void *splitting, int is_true)
{
    return put(splitting, is_true ? STR("true") : STR("false"), false);
}

static int take_number(void *splitting, const char *text, size_t length)
{
    return put(splitting, (struct str){text, length}, true);
}

static int take_string(void *splitting, const unsigned char *text, size_t length)
{
    return put(splitting, str_trim(json_text(text, length)), false);
}

static int take_key(void *context, const unsigned char *text, size_t length)
{
    struct splitting *splitting = context;
    struct buffer *path = &splitting->row->path;
    if (splitting->opaque_depth)
        return 1;
    buffer_truncate(path, splitting->path_lengths[splitting->depth - 1]);
    buffer_separate(path, ".");
    buffer_add(path, json_text(text, length));
    return 1;
}

static int open_opaque(void *context)
{
    struct splitting *splitting = context;
    put(splitting, STR("several"), false);
    splitting->depth++;
    if (!splitting->opaque_depth)
        splitting->opaque_depth = splitting->depth;
    return 1;
}

static int open_object(void *context)
{
    struct splitting *splitting = context;
    if (splitting->opaque_depth || splitting->depth == DEEPEST_OBJECT)
        return open_opaque(splitting);
    splitting->path_lengths[splitting->depth++] = splitting->row->path.length;
    return 1;
}

static int close_value(void *context)
{
    struct splitting *splitting = context;
    if (splitting->depth-- == splitting->opaque_depth)
        splitting->opaque_depth = 0;
    return 1;
}

bool json_row_split(struct json_row *row, struct str line, struct fields *fields)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = take_null,
        .yajl_boolean = take_boolean,
        .yajl_number = take_number,
        .yajl_string = take_string,
        .yajl_start_map = open_object,
        .yajl_map_key = take_key,
        .yajl_end_map = close_value,
        .yajl_start_array = open_opaque,
        .yajl_end_array = close_value,
    };
    line = str_trim(line);
    if (!str_starts(line, "{"))
        return false;
    struct splitting splitting = {row};
    buffer_truncate(&row->path, 0);
    buffer_truncate(&row->texts, 0);
    yajl_handle handle = json_parser_new(&callbacks, &splitting);
    const bool is_object =
        yajl_parse(handle, (const unsigned char *)line.at, line.length) == yajl_status_ok &&
        yajl_complete_parse(handle) == yajl_status_ok;
    yajl_free(handle);

    fields->count = row->keys.count;
    fields->quoting = QUOTES_PAIRED;
    for (size_t i = 0; i < fields->count; i++)
        fields->cells[i] = (struct str){buffer_text(&row->texts) + splitting.cells[i].start,
                                        splitting.cells[i].length};
    return is_object;
}

bool json_row_learn(struct json_row *row, struct str start, size_t most_lines)
{
    struct fields fields;
    size_t objects = 0;
    size_t others = 0;
    for (size_t i = 0; i < most_lines && start.length > 0; i++) {
        const struct str line = lines_take(&start);
        if (json_row_split(row, line, &fields))
            objects++;
        else
            others += str_trim(line).length > 0;
    }
    row->is_closed = true;
    return objects > 0 && objects >= others;
}

void json_row_free(struct json_row *row)
{
    names_free(&row->keys);
    buffer_free(&row->unknown_key);
    buffer_free(&row->path);
    buffer_free(&row->texts);
    *row = (struct json_row){0};
}
