/* Growing bytes, always followed by a NUL. A zeroed buffer is empty. */
#ifndef HEAPTOP_BASE_BUFFER_H
#define HEAPTOP_BASE_BUFFER_H

#include <stdarg.h>

#include "base/alloc.h"
#include "base/str.h"

struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
};

static inline const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

static inline struct str buffer_str(const struct buffer *buffer)
{
    return (struct str){buffer_text(buffer), buffer->length};
}

void buffer_add(struct buffer *buffer, struct str bytes);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_set(struct buffer *buffer, struct str bytes);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Starts the next item of a list: adds the separator unless the buffer is empty. */
void buffer_separate(struct buffer *buffer, const char *separator);
void buffer_truncate(struct buffer *buffer, size_t length);
/* From `start` on, replaces every byte that is among the unwanted ones. */
void buffer_replace(struct buffer *buffer, size_t start, const char *unwanted, char replacement);
void buffer_drop_front(struct buffer *buffer, size_t count);
void buffer_free(struct buffer *buffer);

/* Replaces the buffer with a message and returns false, for `return fail(error, ...)`. */
bool fail(struct buffer *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* A formatted string that the caller frees. */
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2);
char *xvformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* A list of owned strings, ending in NULL once it has any, like argv. */
struct words {
    char **items;
    size_t count;
    size_t capacity;
};

void words_add(struct words *words, struct str word);
/* Adds an allocated string, which the list then owns. */
void words_take(struct words *words, char *word);
void words_free(struct words *words);

#endif
