/* A borrowed run of tokens, in which a pair of brackets with its contents is one item. */
#ifndef HEAPTOP_GHC_SOURCE_TOKENS_H
#define HEAPTOP_GHC_SOURCE_TOKENS_H
#include "ghc/source/lexer.h"

struct tokens {
    const struct token *at;
    size_t count;
};

/* Sets the span of each opening bracket to reach its partner. False if some have none. */
bool tokens_pair_brackets(struct token *tokens, size_t count);

/* A TOKEN_END if there is none. */
const struct token *tokens_first(struct tokens tokens);
/* Removes the first token if it has that text. */
bool tokens_take(struct tokens *tokens, const char *text);
/* Whether an item is that token. */
bool tokens_have(struct tokens tokens, const char *text);
/* What is between the brackets of the first item. */
struct tokens tokens_inside(struct tokens tokens);

/* Each of these returns a piece and leaves the rest in *tokens. */
struct tokens tokens_next(struct tokens *tokens);
struct tokens tokens_cut(struct tokens *tokens, const char *separator);

static inline bool tokens_start(struct tokens tokens, const char *text)
{
    return token_is(tokens_first(tokens), text);
}

#endif
