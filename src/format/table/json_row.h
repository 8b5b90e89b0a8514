/* A JSON object on one line as a table's row. A nested member's name is "outer.inner". */
#ifndef HEAPTOP_FORMAT_TABLE_JSON_ROW_H
#define HEAPTOP_FORMAT_TABLE_JSON_ROW_H

#include "base/names.h"
#include "format/table/fields.h"

/* Zeroed, it has no columns. */
struct json_row {
    struct names keys;         /* numbered as the columns are */
    bool is_closed;            /* no more are added */
    struct buffer unknown_key; /* the first that had a number after that */

    struct buffer path;
    struct buffer texts; /* of the cells */
};

/* False if the line is no object. The cells are valid until the next call. */
bool json_row_split(struct json_row *row, struct str line, struct fields *fields);
/* Takes its keys from the first lines, and closes. False unless most of them are objects. */
bool json_row_learn(struct json_row *row, struct str start, size_t most_lines);
void json_row_free(struct json_row *row);

#endif
