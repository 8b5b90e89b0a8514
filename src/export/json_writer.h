/* JSON through yajl, from any bytes and exact numbers. A key is NULL inside an array. */
#ifndef HEAPTOP_EXPORT_JSON_WRITER_H
#define HEAPTOP_EXPORT_JSON_WRITER_H

#include <yajl/yajl_gen.h>

#include "base/number.h"
#include "export/outfile.h"

struct json_writer {
    yajl_gen generator;
    struct outfile *file;
    struct buffer text;
};

struct json_writer json_writer_new(struct outfile *file);
/* Lets another value follow a finished one, with nothing in between. */
void json_writer_restart(struct json_writer *json);
void json_writer_free(struct json_writer *json);

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);
/* Also for a key that comes from an input. */
void json_text(struct json_writer *json, const char *key, struct str text);
void json_number(struct json_writer *json, const char *key, struct label number);
void json_count(struct json_writer *json, const char *key, uint64_t count);
void json_bool(struct json_writer *json, const char *key, bool value);
void json_null(struct json_writer *json, const char *key);

#endif
