/* Splits Haskell source into tokens. It accepts any bytes, and takes time in proportion. */
#ifndef HEAPTOP_GHC_SOURCE_LEXER_H
#define HEAPTOP_GHC_SOURCE_LEXER_H
#include <stdint.h>

#include "base/str.h"

enum token_kind {
    TOKEN_END,
    TOKEN_LOWER, /* a variable or a keyword */
    TOKEN_UPPER, /* with its qualifier; also a name whose first letter is not ASCII */
    TOKEN_OPERATOR,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_PUNCTUATION,
    TOKEN_LITERAL, /* also a quasi-quotation */
    TOKEN_PRAGMA,  /* the text is what stands between its brackets */
};

struct token {
    enum token_kind kind;
    struct str text; /* the ASCII spelling of a Unicode symbol */
    uint32_t line;
    uint32_t last_line;
    uint32_t column;
    uint32_t span; /* see tokens_pair_brackets */
    bool starts_line;
    bool is_prefix;         /* it has space before it and none after, like the bang in `f !x` */
    bool follows_directive; /* of the C preprocessor */
};

struct lexer {
    struct str rest;
    uint32_t line;
    uint32_t column;
    uint32_t last_token_line;
    bool has_no_quotation_end;
};

struct lexer lexer_start(struct str source);
/* Comments are skipped, and so are the pragmas that cannot change a constructor's layout. */
struct token lexer_next(struct lexer *lexer);

/* Pragmas are named in any case. */
bool token_is_pragma(const struct token *token, const char *name);

static inline bool token_is(const struct token *token, const char *text)
{
    return token->kind != TOKEN_PRAGMA && str_is(token->text, text);
}

#endif
