/* Places in the source, read from the texts in which GHC and Valgrind give them. */
#ifndef HEAPTOP_FORMAT_PLACE_TEXT_H
#define HEAPTOP_FORMAT_PLACE_TEXT_H

#include "format/band_facts.h"

/* Each result borrows from the arguments. Whose code it is, is a guess from its name. */

/* The span is "A.hs:12:1-30", "A.hs:(12,1)-(14,9)", or such as "<entire-module>". */
struct source_place place_of_ghc_span(struct str module, struct str function, struct str span);
/* A band of +RTS -hi: "sat_info :: Int (Main.step A.hs:12:1-30)". Empty for any other name. */
struct source_place place_of_info_table(struct str band);
/* A frame of Massif: "grow (table.c:12)" or "strdup (in /lib/libc.so.6)". */
struct source_place place_of_native_frame(struct str frame);

#endif
