/*
 * What +RTS -pj writes before its tree is not always JSON. Depending on its version, the runtime
 * leaves backslashes and quotes in names unescaped, and it follows the locale's decimal mark.
 */
#ifndef HEAPTOP_FORMAT_GHC_PROF_JSON_MEND_H
#define HEAPTOP_FORMAT_GHC_PROF_JSON_MEND_H

#include "base/buffer.h"

/* Appends the piece, a line or one cost centre, as JSON. What is JSON already stays as it is. */
void prof_json_mend(struct str piece, struct buffer *mended);

#endif
