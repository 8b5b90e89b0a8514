#include "ghc/source/parse_data.h"

#include "base/alloc.h"

struct reading {
    struct source_module *module;
    struct names *names;
    bool is_understood;
};

static struct tokens without_parentheses(struct tokens tokens)
{
    while (tokens_start(tokens, "(") && tokens.at->span == tokens.count &&
           tokens_inside(tokens).count > 0 && !tokens_have(tokens_inside(tokens), ","))
        tokens = tokens_inside(tokens);
    return tokens;
}

static bool has_operator(struct tokens tokens)
{
    while (tokens.count > 0) {
        const struct token *token = tokens_next(&tokens).at;
        if (token->kind == TOKEN_OPERATOR || token_is(token, "`") || token_is(token, "forall"))
            return true;
    }
    return false;
}

static struct type_use named_type(struct names *names, struct str text)
{
    const char *dot = str_find_last(text, '.');
    return (struct type_use){
        .form = TYPE_NAMED,
        .qualifier = dot ? names_intern(names, str_between(text.at, dot)) : NO_NAME,
        .name = names_intern(names, dot ? str_between(dot + 1, str_end(text)) : text),
    };
}

static struct type_use read_type(struct names *names, struct tokens tokens)
{
    tokens = without_parentheses(tokens);
    const struct token *first = tokens_first(tokens);
    struct tokens inside = tokens_inside(tokens);
    if (str_starts(first->text, "#") || str_starts(tokens_first(inside)->text, "#"))
        return (struct type_use){.form = TYPE_UNBOXED_TUPLE};
    if (tokens_have(tokens, "->") && !tokens_have(tokens, "::"))
        return (struct type_use){.form = TYPE_FUNCTION};
    if (has_operator(tokens))
        return (struct type_use){.form = TYPE_UNREADABLE};
    if (first->kind == TOKEN_UPPER)
        return named_type(names, first->text);
    if (first->kind == TOKEN_LOWER)
        return (struct type_use){.form = TYPE_VARIABLE};
    if (token_is(first, "["))
        return (struct type_use){.form = TYPE_LIST};
    if (!token_is(first, "(") || first->span != tokens.count)
        return (struct type_use){.form = TYPE_UNREADABLE};
    struct type_use tuple = {.form = TYPE_TUPLE};
    for (; inside.count > 0; tokens_cut(&inside, ","))
        tuple.components++;
    return tuple;
}

/* Takes the pragma and the mark of strictness that stand before a field's type. */
static struct source_field take_marks(struct tokens *tokens)
{
    const struct token *first = tokens_first(*tokens);
    struct source_field field = {
        .name = NO_NAME,
        .line = first->line,
        .has_unpack = token_is_pragma(first, "unpack"),
        .has_nounpack = token_is_pragma(first, "nounpack"),
    };
    if (first->kind == TOKEN_PRAGMA)
        tokens_next(tokens);
    field.has_bang = tokens_take(tokens, "!");
    field.has_tilde = tokens_take(tokens, "~");
    return field;
}

static struct source_field read_field(struct reading *reading, struct tokens tokens)
{
    struct source_field field = take_marks(&tokens);
    field.type = read_type(reading->names, tokens);
    reading->is_understood &= tokens.count > 0;
    return field;
}

static void add_field(struct source_module *module, struct source_field field)
{
    RESERVE(module->fields, module->field_capacity, module->field_count + 1);
    module->fields[module->field_count++] = field;
}

/* Takes a name, or an operator in parentheses. NULL if neither comes next. */
static const struct token *take_name(struct tokens *tokens)
{
    const struct tokens item = tokens_next(tokens);
    const struct token *first = tokens_first(item);
    if (first->kind == TOKEN_LOWER || first->kind == TOKEN_UPPER)
        return first;
    return item.count == 3 && item.at[1].kind == TOKEN_OPERATOR ? &item.at[1] : NULL;
}

static void read_record(struct reading *reading, struct tokens tokens)
{
    while (tokens.count > 0) {
        struct tokens labels = tokens_cut(&tokens, "::");
        const struct tokens type = tokens_cut(&tokens, ",");
        struct source_field field = read_field(reading, type);
        reading->is_understood &= labels.count > 0 && !tokens_have(type, "::");
        while (labels.count > 0) {
            const struct token *label = take_name(&labels);
            if (!label || (labels.count > 0 && !tokens_take(&labels, ","))) {
                reading->is_understood = false;
                return;
            }
            field.name = names_intern(reading->names, label->text);
            field.line = label->line;
            add_field(reading->module, field);
        }
    }
}

/* Takes the quantifier and the constraints, whose dictionaries are stored before the fields. */
static struct source_constructor take_context(struct reading *reading, struct tokens *tokens)
{
    struct source_constructor constructor = {.first_field = reading->module->field_count};
    if (tokens_take(tokens, "forall")) {
        tokens_cut(tokens, ".");
        constructor.may_be_existential = true;
    }
    while (tokens_have(*tokens, "=>")) {
        constructor.may_be_existential = true;
        struct tokens context = without_parentheses(tokens_cut(tokens, "=>"));
        if (tokens_start(context, "(") && context.at->span == context.count)
            context = tokens_inside(context);
        while (context.count > 0) {
            const struct tokens constraint = without_parentheses(tokens_cut(&context, ","));
            if (tokens_have(constraint, "~") || tokens_have(constraint, "~~") ||
                tokens_start(constraint, "Coercible"))
                constructor.equalities++;
            else
                constructor.dictionaries++;
        }
    }
    return constructor;
}

/* Its fields are those that were added since its context was taken. */
static void add_constructor(struct reading *reading, struct source_constructor constructor,
                            const struct token *name)
{
    struct source_module *module = reading->module;
    if (!name) {
        reading->is_understood = false;
        return;
    }
    constructor.name = names_intern(reading->names, name->text);
    constructor.line = name->line;
    constructor.field_count = module->field_count - constructor.first_field;
    RESERVE(module->constructors, module->constructor_capacity, module->constructor_count + 1);
    module->constructors[module->constructor_count++] = constructor;
}

static bool is_constructor_operator(const struct token *token)
{
    return token->kind == TOKEN_OPERATOR && str_starts(token->text, ":") && !token_is(token, "::");
}

/* The name of an infix constructor, whose two fields are then added; or NULL. */
static const struct token *read_infix(struct reading *reading, struct tokens tokens)
{
    struct tokens left = {tokens.at, 0};
    while (tokens.count > 0 && !tokens_start(tokens, "`") && !is_constructor_operator(tokens.at))
        left.count += tokens_next(&tokens).count;
    if (tokens.count == 0)
        return NULL;
    const bool is_quoted = tokens_take(&tokens, "`");
    const struct token *name = tokens_first(tokens_next(&tokens));
    reading->is_understood &= !is_quoted || tokens_take(&tokens, "`");
    add_field(reading->module, read_field(reading, left));
    add_field(reading->module, read_field(reading, tokens));
    return name;
}

static void read_constructor(struct reading *reading, struct tokens tokens)
{
    const struct source_constructor constructor = take_context(reading, &tokens);
    const struct token *name = read_infix(reading, tokens);
    if (name) {
        add_constructor(reading, constructor, name);
        return;
    }
    name = take_name(&tokens);
    if (tokens_start(tokens, "{")) {
        read_record(reading, tokens_inside(tokens_next(&tokens)));
        reading->is_understood &= tokens.count == 0;
    }
    while (tokens.count > 0) {
        struct source_field field = take_marks(&tokens);
        const struct tokens type = tokens_next(&tokens);
        const enum token_kind kind = tokens_first(type)->kind;
        reading->is_understood &= kind == TOKEN_UPPER || kind == TOKEN_LOWER || kind == TOKEN_OPEN;
        field.type = read_type(reading->names, type);
        add_field(reading->module, field);
    }
    add_constructor(reading, constructor, name);
}

/* "A, B :: Show a => { x :: a } -> T", or the same with arrows between the fields. */
static void read_signature(struct reading *reading, struct tokens tokens)
{
    struct tokens labels = tokens_cut(&tokens, "::");
    struct source_constructor constructor = take_context(reading, &tokens);
    constructor.may_be_existential = true;
    reading->is_understood &= tokens.count > 0;
    if (tokens_start(tokens, "{")) {
        read_record(reading, tokens_inside(tokens));
    } else {
        while (tokens_have(tokens, "->"))
            add_field(reading->module, read_field(reading, tokens_cut(&tokens, "->")));
    }
    while (labels.count > 0) {
        add_constructor(reading, constructor, take_name(&labels));
        tokens_take(&labels, ",");
    }
}

/* Semicolons or the layout separate them. */
static void read_signatures(struct reading *reading, struct tokens tokens)
{
    const bool has_braces = tokens_start(tokens, "{");
    if (has_braces)
        tokens = tokens_inside(tokens);
    const uint32_t column = tokens_first(tokens)->column;
    while (tokens.count > 0) {
        struct tokens signature = {tokens.at, 0};
        while (tokens.count > 0 && !tokens_take(&tokens, ";")) {
            if (!has_braces && signature.count > 0 && tokens.at->starts_line &&
                tokens.at->column <= column)
                break;
            signature.count += tokens_next(&tokens).count;
        }
        if (signature.count > 0)
            read_signature(reading, signature);
    }
}

static bool has_directive(struct tokens tokens)
{
    for (size_t i = 1; i < tokens.count; i++) {
        if (tokens.at[i].follows_directive)
            return true;
    }
    return false;
}

/* A type that is declared infix gets no name, and so stays unknown where it is used. */
static void add_type(struct reading *reading, struct tokens head, struct source_type type)
{
    struct source_module *module = reading->module;
    if (tokens_have(head, "=>"))
        tokens_cut(&head, "=>");
    if (tokens_first(head)->kind != TOKEN_UPPER)
        return;
    type.name = names_intern(reading->names, head.at->text);
    if (!reading->is_understood)
        type.kind = KIND_OPAQUE;
    RESERVE(module->types, module->type_capacity, module->type_count + 1);
    module->types[module->type_count++] = type;
}

static void read_synonym(struct reading *reading, struct tokens tokens)
{
    const bool is_family = tokens_take(&tokens, "family");
    const struct tokens head = tokens_cut(&tokens, "=");
    if (is_family)
        add_type(reading, head, (struct source_type){.kind = KIND_OPAQUE});
    else if (tokens.count > 0)
        add_type(
            reading, head,
            (struct source_type){.kind = KIND_ALIAS, .alias = read_type(reading->names, tokens)});
}

static void read_data(struct reading *reading, struct tokens tokens, bool is_newtype)
{
    struct source_module *module = reading->module;
    const size_t first = module->constructor_count;
    tokens_take(&tokens, "family");
    const bool has_signatures = tokens_have(tokens, "where");
    const struct tokens head = tokens_cut(&tokens, has_signatures ? "where" : "=");
    if (has_signatures)
        read_signatures(reading, tokens);
    while (!has_signatures && tokens.count > 0)
        read_constructor(reading, tokens_cut(&tokens, "|"));

    const size_t count = module->constructor_count - first;
    for (size_t i = first; i < module->constructor_count; i++)
        module->constructors[i].is_understood = reading->is_understood;
    struct source_type type = {.kind = KIND_OPAQUE, .constructor = first};
    if (is_newtype && count == 1 && module->constructors[first].field_count == 1) {
        type.kind = KIND_ALIAS;
        type.alias = module->fields[module->constructors[first].first_field].type;
    } else if (!is_newtype && count > 0) {
        type.kind = count == 1 ? KIND_PRODUCT : KIND_SUM;
    }
    if (is_newtype)
        module->constructor_count = first;
    add_type(reading, head, type);
}

void parse_data(struct source_module *module, struct names *names, struct tokens tokens,
                bool is_balanced)
{
    tokens = tokens_cut(&tokens, "deriving");
    struct reading reading = {module, names, is_balanced && !has_directive(tokens)};
    const struct tokens keyword = tokens_next(&tokens);
    if (tokens_start(keyword, "type"))
        read_synonym(&reading, tokens);
    else
        read_data(&reading, tokens, tokens_start(keyword, "newtype"));
}
