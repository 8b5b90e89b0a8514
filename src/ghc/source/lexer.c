#include "ghc/source/lexer.h"

#include "base/alloc.h"

enum { TAB_STOP = 8, LONGEST_CHARACTER = 12 };

static const struct {
    const char *unicode;
    const char *ascii;
} spellings[] = {{"∷", "::"}, {"→", "->"}, {"⊸", "->"}, {"⇒", "=>"}, {"∀", "forall"}};

struct lexer lexer_start(struct str source)
{
    str_take(&source, "\xEF\xBB\xBF");
    return (struct lexer){.rest = source, .line = 1};
}

static char byte_at(struct str text, size_t i)
{
    return i < text.length ? text.at[i] : '\0';
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_symbol(char c)
{
    return is_one_of(c, "!#$%&*+./<=>?@\\^|-~:");
}

/* Unicode's arrows and mathematical signs all start with this byte, and no usual letter does. */
static bool is_unicode_symbol(struct str text, size_t i)
{
    return byte_at(text, i) == '\xE2' && (unsigned char)byte_at(text, i + 1) >= 0x86;
}

static bool starts_name(struct str text, size_t i)
{
    const char c = byte_at(text, i);
    return is_letter(c) || c == '_' || ((unsigned char)c >= 0x80 && !is_unicode_symbol(text, i));
}

static struct str advance(struct lexer *lexer, size_t count)
{
    const struct str taken = str_head(lexer->rest, count);
    for (size_t i = 0; i < taken.length; i++) {
        if (taken.at[i] == '\n') {
            lexer->line++;
            lexer->column = 0;
        } else if (taken.at[i] == '\t') {
            lexer->column += TAB_STOP - lexer->column % TAB_STOP;
        } else if (((unsigned char)taken.at[i] & 0xC0) != 0x80) {
            lexer->column++;
        }
    }
    lexer->rest = str_from(lexer->rest, count);
    return taken;
}

static size_t line_length(struct str text)
{
    return str_cut(&text, '\n').length;
}

static size_t symbols_length(struct str text)
{
    size_t i = 0;
    while (is_symbol(byte_at(text, i)))
        i++;
    return i;
}

/* Dashes that run into another symbol are an operator. */
static bool starts_line_comment(struct str text)
{
    size_t i = 0;
    while (byte_at(text, i) == '-')
        i++;
    return i >= 2 && !is_symbol(byte_at(text, i));
}

static size_t nested_comment_length(struct str text)
{
    size_t i = 2;
    for (size_t depth = 1; depth > 0 && i < text.length; i++) {
        if (text.at[i] == '{' && byte_at(text, i + 1) == '-') {
            depth++;
            i++;
        } else if (text.at[i] == '-' && byte_at(text, i + 1) == '}') {
            depth--;
            i++;
        }
    }
    return i;
}

/* A script's "#!" line counts too. */
static bool starts_directive(struct str text)
{
    if (!str_take(&text, "#"))
        return false;
    return str_starts(text, "!") || is_letter(byte_at(text, str_indent(text)));
}

static size_t directive_length(struct str text)
{
    for (struct str rest = text;;) {
        const struct str line = str_cut(&rest, '\n');
        if (!str_ends(line, "\\") && !str_ends(line, "\\\r"))
            return (size_t)(str_end(line) - text.at);
    }
}

/* With the qualifiers before it, and the hashes of a primitive's name after it. */
static size_t name_length(struct str text, enum token_kind *kind)
{
    size_t i = 0;
    for (;; i++) {
        const char first = text.at[i];
        *kind = is_upper(first) || (unsigned char)first >= 0x80 ? TOKEN_UPPER : TOKEN_LOWER;
        while (starts_name(text, i) || is_digit(byte_at(text, i)) || byte_at(text, i) == '\'')
            i++;
        if (!is_upper(first) || byte_at(text, i) != '.' || !starts_name(text, i + 1))
            break;
    }
    while (byte_at(text, i) == '#')
        i++;
    return i;
}

/* One that is not closed ends with its line, so that it cannot hide the rest of the file. */
static size_t string_length(struct str text)
{
    const char *quotes = str_starts(text, "\"\"\"") ? "\"\"\"" : "\"";
    const size_t width = strlen(quotes);
    size_t i = width;
    for (; i < text.length && (width > 1 || text.at[i] != '\n'); i++) {
        if (text.at[i] == '"' && str_starts(str_from(text, i), quotes))
            return i + width;
        if (text.at[i] != '\\')
            continue;
        /* This passes the escaped character, or a gap and the backslash that ends it. */
        for (i++; is_space(byte_at(text, i));)
            i++;
    }
    return i;
}

/* 1 for the tick that promotes or quotes a name. */
static size_t character_length(struct str text)
{
    if (byte_at(text, 1) != '\\')
        return byte_at(text, 2) == '\'' ? 3 : 1;
    for (size_t i = 3; i < LONGEST_CHARACTER; i++) {
        if (byte_at(text, i) == '\'')
            return i + 1;
    }
    return 1;
}

/* Of "[quoter|...|]", or 0. The extension may be set elsewhere, so the end is the evidence. */
static size_t quotation_length(struct lexer *lexer)
{
    const struct str text = lexer->rest;
    if (text.at[0] != '[' || !starts_name(text, 1) || lexer->has_no_quotation_end)
        return 0;
    enum token_kind kind;
    const size_t bar = 1 + name_length(str_from(text, 1), &kind);
    if (kind != TOKEN_LOWER || byte_at(text, bar) != '|')
        return 0;
    const char *end = str_find(str_from(text, bar + 1), STR("|]"));
    lexer->has_no_quotation_end = !end;
    return end ? (size_t)(end - text.at) + 2 : 0;
}

static size_t token_length(struct lexer *lexer, enum token_kind *kind)
{
    const struct str text = lexer->rest;
    const char c = text.at[0];
    if (starts_name(text, 0))
        return name_length(text, kind);
    *kind = TOKEN_OPERATOR;
    if (is_symbol(c))
        return symbols_length(text);
    if (is_unicode_symbol(text, 0))
        return 3;
    *kind = TOKEN_LITERAL;
    if (c == '"')
        return string_length(text);
    if (c == '\'')
        return character_length(text);
    const size_t quotation = quotation_length(lexer);
    if (quotation > 0)
        return quotation;
    if (is_one_of(c, "([{"))
        *kind = TOKEN_OPEN;
    else if (is_one_of(c, ")]}"))
        *kind = TOKEN_CLOSE;
    else if (is_one_of(c, ",;`"))
        *kind = TOKEN_PUNCTUATION;
    return 1;
}

bool token_is_pragma(const struct token *token, const char *name)
{
    const size_t length = strlen(name);
    return token->kind == TOKEN_PRAGMA && str_is_caseless(str_head(token->text, length), name) &&
           !starts_name(token->text, length);
}

/* Reads a comment in braces. True if it is a pragma that matters. */
static bool read_pragma(struct lexer *lexer, struct token *token)
{
    struct str text = advance(lexer, nested_comment_length(lexer->rest));
    if (!str_take(&text, "{-#") || !str_take_end(&text, "#-}"))
        return false;
    while (is_space(byte_at(text, 0)))
        text = str_from(text, 1);
    token->kind = TOKEN_PRAGMA;
    token->text = text;
    return token_is_pragma(token, "unpack") || token_is_pragma(token, "nounpack") ||
           token_is_pragma(token, "language") || token_is_pragma(token, "options_ghc");
}

static void read_token(struct lexer *lexer, struct token *token)
{
    token->text = advance(lexer, token_length(lexer, &token->kind));
    for (size_t i = 0; token->kind == TOKEN_OPERATOR && i < COUNT_OF(spellings); i++) {
        if (str_is(token->text, spellings[i].unicode))
            token->text = str_of(spellings[i].ascii);
    }
}

struct token lexer_next(struct lexer *lexer)
{
    const char *start = lexer->rest.at;
    bool follows_directive = false;
    while (lexer->rest.length > 0) {
        const struct str text = lexer->rest;
        if (is_space(text.at[0])) {
            advance(lexer, 1);
            continue;
        }
        if (starts_line_comment(text)) {
            advance(lexer, line_length(text));
            continue;
        }
        if (lexer->column == 0 && starts_directive(text)) {
            advance(lexer, directive_length(text));
            follows_directive = true;
            continue;
        }
        struct token token = {
            .line = lexer->line,
            .column = lexer->column,
            .span = 1,
            .starts_line = lexer->line > lexer->last_token_line,
            .follows_directive = follows_directive,
        };
        if (!str_starts(text, "{-"))
            read_token(lexer, &token);
        else if (!read_pragma(lexer, &token))
            continue;
        token.is_prefix = text.at > start && !is_space(byte_at(lexer->rest, 0));
        token.last_line = lexer->last_token_line = lexer->line;
        return token;
    }
    return (struct token){.kind = TOKEN_END, .text = STR(""), .span = 1};
}
