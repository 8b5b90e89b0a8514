#include "ghc/source/tokens.h"

#include "base/alloc.h"

enum { DEEPEST_BRACKETS = 256 };

bool tokens_pair_brackets(struct token *tokens, size_t count)
{
    size_t open[DEEPEST_BRACKETS];
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        if (tokens[i].kind == TOKEN_OPEN) {
            if (depth == DEEPEST_BRACKETS)
                return false;
            open[depth++] = i;
        } else if (tokens[i].kind == TOKEN_CLOSE) {
            if (depth == 0)
                return false;
            depth--;
            tokens[open[depth]].span = (uint32_t)(i - open[depth] + 1);
        }
    }
    return depth == 0;
}

const struct token *tokens_first(struct tokens tokens)
{
    static const struct token end = {.kind = TOKEN_END, .text = {"", 0}, .span = 1};
    return tokens.count > 0 ? tokens.at : &end;
}

struct tokens tokens_next(struct tokens *tokens)
{
    const struct tokens item = {tokens->at, MIN(tokens_first(*tokens)->span, tokens->count)};
    if (item.count > 0)
        *tokens = (struct tokens){tokens->at + item.count, tokens->count - item.count};
    return item;
}

bool tokens_take(struct tokens *tokens, const char *text)
{
    if (!tokens_start(*tokens, text))
        return false;
    tokens_next(tokens);
    return true;
}

struct tokens tokens_cut(struct tokens *tokens, const char *separator)
{
    struct tokens piece = {tokens->at, 0};
    while (tokens->count > 0 && !tokens_take(tokens, separator))
        piece.count += tokens_next(tokens).count;
    return piece;
}

bool tokens_have(struct tokens tokens, const char *text)
{
    const size_t count = tokens.count;
    return tokens_cut(&tokens, text).count < count;
}

struct tokens tokens_inside(struct tokens tokens)
{
    const struct tokens item = tokens_next(&tokens);
    return item.count >= 2 ? (struct tokens){item.at + 1, item.count - 2}
                           : (struct tokens){item.at, 0};
}
