#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_add(struct buffer *buffer, struct str bytes)
{
    RESERVE(buffer->bytes, buffer->capacity, buffer->length + bytes.length + 1);
    if (bytes.length > 0)
        memcpy(buffer->bytes + buffer->length, bytes.at, bytes.length);
    buffer->length += bytes.length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, (struct str){&c, 1});
}

void buffer_set(struct buffer *buffer, struct str bytes)
{
    buffer->length = 0;
    buffer_add(buffer, bytes);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        return;
    RESERVE(buffer->bytes, buffer->capacity, buffer->length + (size_t)length + 1);
    vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
    buffer->length += (size_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_separate(struct buffer *buffer, const char *separator)
{
    if (buffer->length > 0)
        buffer_add(buffer, str_of(separator));
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->bytes[length] = '\0';
    }
}

void buffer_replace(struct buffer *buffer, size_t start, const char *unwanted, char replacement)
{
    for (size_t i = start; i < buffer->length; i++) {
        if (buffer->bytes[i] != '\0' && strchr(unwanted, buffer->bytes[i]))
            buffer->bytes[i] = replacement;
    }
}

void buffer_drop_front(struct buffer *buffer, size_t count)
{
    if (count == 0)
        return;
    memmove(buffer->bytes, buffer->bytes + count, buffer->length - count);
    buffer_truncate(buffer, buffer->length - count);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

char *xvformat(const char *format, va_list arguments)
{
    char *text;
    return must_have(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    return text;
}

bool fail(struct buffer *error, const char *format, ...)
{
    /* Built in a new buffer, since an argument may point into the old message. */
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    buffer_free(error);
    *error = message;
    return false;
}

void words_take(struct words *words, char *word)
{
    RESERVE(words->items, words->capacity, words->count + 2);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add(struct words *words, struct str word)
{
    words_take(words, str_copy(word));
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}
