/* Turning arbitrary bytes into text that is safe to show, and measuring it in cells. */
#ifndef HEAPTOP_BASE_UTF8_H
#define HEAPTOP_BASE_UTF8_H

#include <stdint.h>

#include "base/buffer.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/*
 * Every program calls this first, since the functions below need LC_CTYPE to be UTF-8. True if the
 * user's locale is; otherwise it takes C.UTF-8. Numbers never follow the locale.
 */
bool utf8_use_locale(void);

/* Takes one character from non-empty text. A broken sequence gives one U+FFFD. */
uint32_t utf8_next(struct str *text);
/* The same, but white space becomes a blank, and a control or bidirectional character U+FFFD. */
uint32_t utf8_next_safe(struct str *text);
/* A surrogate gives U+FFFD. */
void utf8_add(struct buffer *out, uint32_t character);
/* Appends text as one safe line. */
void utf8_add_safe(struct buffer *out, struct str text);
/* Appends text as a data field: like utf8_add_safe, but tab, CR and LF are kept. */
void utf8_add_field(struct buffer *out, struct str text);

/* 0, 1 or 2 cells. */
int utf8_character_width(uint32_t character);
/* Counting stops once the width exceeds `most`, so a huge name costs no more than a short one. */
int utf8_width(struct str text, int most);
/* The longest start, and the longest end, that fit in `width` cells. */
struct str utf8_head(struct str text, int width);
struct str utf8_tail(struct str text, int width);

#endif
