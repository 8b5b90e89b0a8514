/* A borrowed run of bytes. It need not end in NUL and may contain one. */
#ifndef HEAPTOP_BASE_STR_H
#define HEAPTOP_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct str {
    const char *at;
    size_t length;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define STR_ARG(text) (int)(text).length, (text).at

static inline struct str str_of(const char *text)
{
    return (struct str){text, strlen(text)};
}

static inline struct str str_between(const char *start, const char *end)
{
    return (struct str){start, (size_t)(end - start)};
}

static inline const char *str_end(struct str text)
{
    return text.at + text.length;
}

/* At most the first `count` bytes, and what follows them. */
static inline struct str str_head(struct str text, size_t count)
{
    return (struct str){text.at, count < text.length ? count : text.length};
}

static inline struct str str_from(struct str text, size_t count)
{
    return str_between(str_end(str_head(text, count)), str_end(text));
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool str_is(struct str text, const char *word)
{
    return str_equal(text, str_of(word));
}

static inline bool str_starts(struct str text, const char *prefix)
{
    return str_is(str_head(text, strlen(prefix)), prefix);
}

/* Whether text that is still arriving starts with the prefix, or may yet. */
static inline bool str_may_start(struct str text, struct str prefix)
{
    return str_equal(str_head(text, prefix.length), str_head(prefix, text.length));
}

/* Removes the prefix if it is there. */
static inline bool str_take(struct str *text, const char *prefix)
{
    if (!str_starts(*text, prefix))
        return false;
    *text = str_from(*text, strlen(prefix));
    return true;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c)
{
    return is_upper(c) || (c >= 'a' && c <= 'z');
}

bool str_ends(struct str text, const char *suffix);
bool str_take_end(struct str *text, const char *suffix);
bool str_is_caseless(struct str text, const char *word);
bool str_all_digits(struct str text);
bool str_all_zeros(struct str bytes);
int str_compare(struct str a, struct str b);
/* NULL if absent. */
const char *str_find(struct str text, struct str needle);
const char *str_find_last(struct str text, char c);
bool str_has(struct str text, const char *needle);
size_t str_indent(struct str text);
struct str str_trim(struct str text);

/* Each of these returns a piece and leaves the rest in *text. */
struct str str_cut(struct str *text, char separator);
struct str str_word(struct str *text);
struct str str_last_word(struct str *text);

/* A NUL-terminated copy that the caller frees. */
char *str_copy(struct str text);
/* The number of single-character edits between two short words. */
size_t str_distance(struct str a, struct str b);

#endif
