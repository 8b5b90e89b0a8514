#include "export/json_writer.h"

#include <inttypes.h>

#include "base/utf8.h"

static void print(void *file, const char *bytes, size_t length)
{
    buffer_add(&((struct outfile *)file)->text, (struct str){bytes, length});
}

struct json_writer json_writer_new(struct outfile *file)
{
    const struct json_writer json = {.generator = must_have(yajl_gen_alloc(NULL)), .file = file};
    yajl_gen_config(json.generator, yajl_gen_print_callback, print, file);
    return json;
}

void json_writer_restart(struct json_writer *json)
{
    yajl_gen_reset(json->generator, NULL);
}

void json_writer_free(struct json_writer *json)
{
    yajl_gen_free(json->generator);
    buffer_free(&json->text);
}

static void add_string(struct json_writer *json, struct str text)
{
    yajl_gen_string(json->generator, (const unsigned char *)text.at, text.length);
}

static yajl_gen after_key(struct json_writer *json, const char *key)
{
    if (key)
        add_string(json, str_of(key));
    return json->generator;
}

void json_begin_object(struct json_writer *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
}

void json_end_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
    outfile_flush_if_full(json->file);
}

void json_begin_array(struct json_writer *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
}

void json_end_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void json_text(struct json_writer *json, const char *key, struct str text)
{
    after_key(json, key);
    buffer_truncate(&json->text, 0);
    utf8_add_field(&json->text, text);
    add_string(json, buffer_str(&json->text));
}

void json_number(struct json_writer *json, const char *key, struct label number)
{
    yajl_gen_number(after_key(json, key), number.text, strlen(number.text));
}

void json_count(struct json_writer *json, const char *key, uint64_t count)
{
    json_number(json, key, label_printf("%" PRIu64, count));
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    yajl_gen_bool(after_key(json, key), value);
}

void json_null(struct json_writer *json, const char *key)
{
    yajl_gen_null(after_key(json, key));
}
