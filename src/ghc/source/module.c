#include "ghc/source/module.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "ghc/source/parse_binding.h"
#include "ghc/source/parse_data.h"

/* The rest of a longer declaration, such as a generated table, is passed over. */
enum { MOST_TOKENS = 1 << 16 };

struct parser {
    struct source_module *module;
    struct names *names;
    struct lexer lexer;
    struct token next;

    /* The declaration that was gathered last. */
    struct token *tokens;
    size_t count;
    size_t capacity;
    uint32_t last_line;
};

struct str module_name(struct str source)
{
    struct lexer lexer = lexer_start(source);
    struct token token = lexer_next(&lexer);
    while (token.kind == TOKEN_PRAGMA)
        token = lexer_next(&lexer);
    return token_is(&token, "module") ? lexer_next(&lexer).text : STR("Main");
}

static void read_setting(struct source_module *module, struct str word)
{
    module->is_strict |= str_is(word, "Strict") || str_is(word, "StrictData");
    module->unboxes_all |= str_is(word, "-funbox-strict-fields");
    module->keeps_small_boxes |= str_is(word, "-fno-unbox-small-strict-fields");
    module->is_unoptimised |= str_is(word, "-O0");
}

static void read_settings(struct source_module *module, struct str text)
{
    for (size_t start = 0, i = 0; i <= text.length; i++) {
        if (i < text.length && text.at[i] != ',' && (unsigned char)text.at[i] > ' ')
            continue;
        read_setting(module, str_between(text.at + start, text.at + i));
        start = i + 1;
    }
}

/* A pragma that may be under #if is like one in a cabal file: it is possible, but not certain. */
static void read_pragmas(struct parser *parser)
{
    bool is_certain = true;
    for (; parser->next.kind == TOKEN_PRAGMA; parser->next = lexer_next(&parser->lexer)) {
        is_certain &= !parser->next.follows_directive;
        if (is_certain)
            read_settings(parser->module, parser->next.text);
    }
}

static void gather_token(struct parser *parser)
{
    if (parser->count < MOST_TOKENS) {
        RESERVE(parser->tokens, parser->capacity, parser->count + 1);
        parser->tokens[parser->count++] = parser->next;
    }
    parser->last_line = parser->next.last_line;
    parser->next = lexer_next(&parser->lexer);
}

static int compare_names(const void *a, const void *b)
{
    return ORDER(*(const name_id *)a, *(const name_id *)b);
}

/* The constructors in a type's own parentheses are left out. */
static struct name_list read_list(struct parser *parser, struct tokens tokens)
{
    struct source_module *module = parser->module;
    struct name_list list = {.is_given = tokens_start(tokens, "("), .first = module->listed_count};
    for (struct tokens items = tokens_inside(tokens); items.count > 0;) {
        const struct token *token = tokens_next(&items).at;
        if (token->kind != TOKEN_UPPER)
            continue;
        const char *dot = str_find_last(token->text, '.');
        const struct str name = dot ? str_between(dot + 1, str_end(token->text)) : token->text;
        RESERVE(module->listed, module->listed_capacity, module->listed_count + 1);
        module->listed[module->listed_count++] = names_intern(parser->names, name);
        list.count++;
    }
    if (list.count > 0)
        sort_array(module->listed + list.first, list.count, sizeof(name_id), compare_names);
    return list;
}

static void read_header(struct parser *parser)
{
    if (!token_is(&parser->next, "module"))
        return;
    while (parser->next.kind != TOKEN_END && !token_is(&parser->next, "where"))
        gather_token(parser);
    parser->next = lexer_next(&parser->lexer);
    if (!tokens_pair_brackets(parser->tokens, parser->count))
        return;
    struct tokens tokens = {parser->tokens, parser->count};
    tokens_take(&tokens, "module");
    tokens_next(&tokens);
    parser->module->exports = read_list(parser, tokens);
    parser->module->exports_modules = tokens_have(tokens_inside(tokens), "module");
}

static void read_import(struct parser *parser, struct tokens tokens)
{
    struct source_module *module = parser->module;
    tokens_take(&tokens, "safe");
    struct source_import import = {.is_qualified = tokens_take(&tokens, "qualified")};
    if (tokens_first(tokens)->kind == TOKEN_LITERAL)
        tokens_next(&tokens); /* the name of a package */
    import.module = names_intern(parser->names, tokens_first(tokens_next(&tokens))->text);
    import.is_qualified |= tokens_take(&tokens, "qualified");
    import.qualifier = tokens_take(&tokens, "as")
                           ? names_intern(parser->names, tokens_first(tokens_next(&tokens))->text)
                           : import.module;
    import.is_hiding = tokens_take(&tokens, "hiding");
    import.list = read_list(parser, tokens);
    RESERVE(module->imports, module->import_capacity, module->import_count + 1);
    module->imports[module->import_count++] = import;
}

/* A binding's signature and equations are joined, with the comments between them. */
static void add_binding(struct parser *parser, const struct token *name, bool may_join)
{
    struct source_module *module = parser->module;
    const name_id id = names_intern(parser->names, name->text);
    if (!may_join || module->bindings[module->binding_count - 1].name != id) {
        RESERVE(module->bindings, module->binding_capacity, module->binding_count + 1);
        module->bindings[module->binding_count++] =
            (struct source_binding){.name = id, .first_line = parser->tokens[0].line};
    }
    module->bindings[module->binding_count - 1].last_line = parser->last_line;
}

static bool declares_type(const struct token *token)
{
    return token_is(token, "data") || token_is(token, "newtype") || token_is(token, "type");
}

/* Between braces the layout does not count, but a keyword ends a brace that was never closed. */
static void gather_declaration(struct parser *parser, uint32_t column)
{
    const struct token *next = &parser->next;
    bool ends_at_semicolon = declares_type(next) || token_is(next, "import");
    size_t braces = 0;
    parser->count = 0;
    do {
        if (token_is(next, "{"))
            braces++;
        else if (token_is(next, "}") && braces > 0)
            braces--;
        ends_at_semicolon &= !token_is(next, "where");
        gather_token(parser);
        if (ends_at_semicolon && token_is(next, ";")) {
            parser->next = lexer_next(&parser->lexer);
            return;
        }
    } while (next->kind != TOKEN_END && !(next->starts_line && next->column <= column &&
                                          (braces == 0 || declares_type(next))));
}

static void read_declarations(struct parser *parser)
{
    const uint32_t column = parser->next.column;
    const struct token *binding = NULL;
    while (parser->next.kind != TOKEN_END) {
        gather_declaration(parser, column);
        const bool is_balanced = tokens_pair_brackets(parser->tokens, parser->count);
        const bool follows_binding = binding != NULL;
        struct tokens tokens = {parser->tokens, parser->count};
        binding = NULL;
        if (declares_type(tokens_first(tokens)))
            parse_data(parser->module, parser->names, tokens,
                       is_balanced && parser->count < MOST_TOKENS);
        else if (tokens_take(&tokens, "import"))
            read_import(parser, tokens);
        else
            binding = parse_binding(tokens);
        if (binding)
            add_binding(parser, binding, follows_binding);
    }
}

static int compare_types(const void *a, const void *b)
{
    return ORDER(((const struct source_type *)a)->name, ((const struct source_type *)b)->name);
}

static void sort_types(struct source_module *module)
{
    struct source_type *types = module->types;
    sort_array(types, module->type_count, sizeof *types, compare_types);
    for (size_t i = 1; i < module->type_count; i++) {
        if (types[i].name == types[i - 1].name)
            types[i].kind = types[i - 1].kind = KIND_OPAQUE;
    }
}

struct source_module *module_parse(struct str source, const char *file, struct names *names)
{
    struct source_module *module = xcalloc(1, sizeof *module);
    module->file = file;
    struct parser parser = {.module = module, .names = names, .lexer = lexer_start(source)};
    parser.next = lexer_next(&parser.lexer);
    read_pragmas(&parser);
    read_header(&parser);
    read_declarations(&parser);
    sort_types(module);
    free(parser.tokens);
    return module;
}

void module_free(struct source_module *module)
{
    if (!module)
        return;
    free(module->imports);
    free(module->listed);
    free(module->types);
    free(module->constructors);
    free(module->fields);
    free(module->bindings);
    free(module);
}

const struct source_type *module_type(const struct source_module *module, name_id name)
{
    const struct source_type key = {.name = name};
    return module->type_count > 0
               ? bsearch(&key, module->types, module->type_count, sizeof key, compare_types)
               : NULL;
}

bool module_lists(const struct source_module *module, struct name_list list, name_id name)
{
    return list.count > 0 &&
           bsearch(&name, module->listed + list.first, list.count, sizeof name, compare_names);
}

static int compare_line(const void *line, const void *element)
{
    const uint32_t wanted = *(const uint32_t *)line;
    const struct source_binding *binding = element;
    return (wanted > binding->last_line) - (wanted < binding->first_line);
}

name_id module_binding_at(const struct source_module *module, uint32_t line)
{
    const struct source_binding *binding =
        module->binding_count > 0
            ? bsearch(&line, module->bindings, module->binding_count, sizeof *binding, compare_line)
            : NULL;
    return binding ? binding->name : NO_NAME;
}
