#include "ghc/source/parse_binding.h"

#include "base/alloc.h"

static bool starts_with_keyword(struct tokens tokens)
{
    static const char *const keywords[] = {"class", "default", "deriving", "foreign",
                                           "infix", "infixl",  "infixr",   "instance"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (tokens_start(tokens, keywords[i]))
            return true;
    }
    /* This is a keyword only before a constructor. */
    return tokens_take(&tokens, "pattern") &&
           (tokens_first(tokens)->kind == TOKEN_UPPER || tokens_start(tokens, "("));
}

/* These belong to an argument's pattern. */
static bool is_pattern_mark(const struct token *token)
{
    return token_is(token, "@") || token_is(token, "@~") || token_is(token, "@!") ||
           (token->is_prefix && (token_is(token, "!") || token_is(token, "~")));
}

static const struct token *defined_name(struct tokens left)
{
    for (struct tokens rest = left; rest.count > 0;) {
        const struct token *token = tokens_next(&rest).at;
        if (token_is(token, ","))
            return NULL;
        if (token_is(token, "`"))
            return tokens_first(rest)->kind == TOKEN_LOWER ? rest.at : NULL;
        if (token->kind == TOKEN_OPERATOR && token != left.at && !is_pattern_mark(token))
            return token;
    }
    const struct tokens inside = tokens_inside(left);
    if (inside.count == 1 && inside.at->kind == TOKEN_OPERATOR)
        return inside.at;
    return tokens_first(left)->kind == TOKEN_LOWER ? left.at : NULL;
}

const struct token *parse_binding(struct tokens tokens)
{
    if (starts_with_keyword(tokens))
        return NULL;
    struct tokens left = {tokens.at, 0};
    while (tokens.count > 0 && !tokens_start(tokens, "=") && !tokens_start(tokens, "|") &&
           !tokens_start(tokens, "::"))
        left.count += tokens_next(&tokens).count;
    const struct token *name = tokens.count > 0 ? defined_name(left) : NULL;
    return name && !str_starts(name->text, ":") ? name : NULL;
}
