/* The value of a cell: a number in any of the listed forms, with or without a unit. */
#ifndef HEAPTOP_FORMAT_TABLE_CELL_H
#define HEAPTOP_FORMAT_TABLE_CELL_H

#include "format/parser.h"

enum cell_kind {
    CELL_EMPTY,
    CELL_MISSING, /* a word for it, such as NA */
    CELL_NUMBER,
    CELL_TOO_LARGE,
    CELL_QUANTITY,   /* a size or a duration */
    CELL_SCALED,     /* such as 250m, which is MiB to top, thousandths to kubectl, or minutes */
    CELL_OTHER_UNIT, /* such as 70 W */
    CELL_INSTANT,    /* never from cell_read, to which it is text */
    CELL_TEXT,
    CELL_KINDS,
};

/* What decides between 1,500 and 1.500. */
struct notation {
    char separator;    /* of the cells */
    char decimal_mark; /* zero unless the table's numbers prove one, and only one */
};

struct table_cell {
    enum cell_kind kind;
    struct decimal number;       /* of a quantity, in bytes or seconds */
    enum quantity_kind measures; /* QUANTITY_PLAIN unless it is a quantity */
    struct str unit;             /* as written */
    char proven_mark;            /* its decimal mark, if that can be nothing else */
    bool is_ambiguous;           /* nothing tells its one mark from a thousands separator */
};

struct table_cell cell_read(struct str text, struct notation notation);
/* Says how an ambiguous number was read. */
void cell_warn_of_mark(struct parser *parser, struct str text, const struct table_cell *cell);

#endif
