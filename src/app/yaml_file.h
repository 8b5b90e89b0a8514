/* A YAML document, loaded within limits, and errors that name their place in it. */
#ifndef HEAPTOP_APP_YAML_FILE_H
#define HEAPTOP_APP_YAML_FILE_H

#include <yaml.h>

#include "base/buffer.h"

enum { MAX_YAML_BYTES = 256 * 1024 };

struct yaml_file {
    const char *name;
    struct buffer *error;
    yaml_document_t document;
};

/* Set `name` and `error` first. On success, free the document with yaml_document_delete. */
bool yaml_file_load(struct yaml_file *file, struct str text);
/* Sets "name:line:column: ..." and returns false. */
bool yaml_fail(const struct yaml_file *file, const yaml_node_t *node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* NULL, with the error set, unless the node is a single value. */
const char *yaml_text(const struct yaml_file *file, const yaml_node_t *node);

/* Visits each item of a list; anything else counts as a list of one. */
bool yaml_each_item(struct yaml_file *file, const yaml_node_t *node,
                    bool (*visit)(struct yaml_file *, const yaml_node_t *, void *), void *context);
/* Sets values[i] to the value of keys[i], or NULL. Any other key is an error, as is a repeated one.
 */
bool yaml_take_keys(struct yaml_file *file, const yaml_node_t *node, const char *const *keys,
                    size_t count, const yaml_node_t **values);

#endif
