#include "format/compilers/lean_source.h"

#include <stdlib.h>

#include "base/utf8.h"

enum { TITLE_CELLS = 60 };
/* Stands where a documentation comment or a list of attributes began. */
#define PREFIX_MARK "\1"

static const char *const modifiers[] = {PREFIX_MARK, "private", "protected", "public",
                                        "partial",   "unsafe",  "nonrec",    "noncomputable",
                                        "meta",      "local",   "scoped",    NULL};
static const char *const keywords[] = {"theorem",   "lemma",     "def",   "abbrev",
                                       "instance",  "structure", "class", "opaque",
                                       "inductive", "axiom",     NULL};
static const char *const scope_words[] = {"namespace", "section", "mutual", "end", NULL};
/* These go on with a command, even at the start of a line. */
static const char *const continuations[] = {
    "where", "termination_by", "decreasing_by", "deriving", "by",  "with", "partial_fixpoint",
    "do",    "then",           "else",          "calc",     "fun", NULL};

static const char *word_among(struct str word, const char *const *words)
{
    while (*words && !str_is(word, *words))
        words++;
    return *words;
}

static struct str first_word(struct str text)
{
    return str_word(&text);
}

static struct str without_modifiers(struct str text)
{
    while (word_among(first_word(text), modifiers))
        str_word(&text);
    return str_trim(text);
}

const char *lean_read_declaration(struct str text, struct str *name)
{
    *name = STR("");
    text = without_modifiers(text);
    const char *keyword = word_among(str_word(&text), keywords);
    if (!keyword)
        return NULL;
    struct str word = str_word(&text);
    if (word_among(word, keywords))
        word = str_word(&text);
    size_t length = 0;
    while (length < word.length && !strchr(":({[", word.at[length]))
        length++;
    *name = str_head(word, length);
    str_take_end(name, ".");
    return keyword;
}

/* Of a stretch that starts with `open`, and may hold others of its kind. */
static size_t nested_length(struct str text, const char *open, const char *close)
{
    struct str rest = text;
    size_t depth = 0;
    do {
        if (str_take(&rest, open))
            depth++;
        else if (str_take(&rest, close))
            depth--;
        else
            rest = str_from(rest, 1);
    } while (depth > 0 && rest.length > 0);
    return text.length - rest.length;
}

static size_t string_length(struct str text)
{
    size_t length = 1;
    while (length < text.length && text.at[length] != '"')
        length += text.at[length] == '\\' ? 2 : 1;
    return MIN(length + 1, text.length);
}

/* A copy in which comments and attributes are blanks, and strings are all quotes. */
static char *bare_copy(struct str source)
{
    char *bare = str_copy(source);
    for (size_t at = 0; at < source.length;) {
        struct str rest = str_from(source, at);
        const bool is_prefix = str_starts(rest, "/--") || str_starts(rest, "@[");
        const bool is_string =
            rest.at[0] == '"' && !(at > 0 && str_starts(rest, "\"'") && source.at[at - 1] == '\'');
        const size_t length = is_string                ? string_length(rest)
                              : str_starts(rest, "/-") ? nested_length(rest, "/-", "-/")
                              : str_starts(rest, "@[")
                                  ? 1 + nested_length(str_from(rest, 1), "[", "]")
                              : str_starts(rest, "--") ? str_cut(&rest, '\n').length
                                                       : rest.at[0] == '\r';
        for (size_t i = at; i < at + length; i++)
            bare[i] = bare[i] == '\n' ? '\n' : is_string ? '"' : ' ';
        if (is_prefix)
            bare[at] = PREFIX_MARK[0];
        at += MAX(length, 1);
    }
    return bare;
}

struct reading {
    struct lean_commands commands;
    struct str source;
    const char *bare;
    struct words scopes; /* the namespace inside each, with a last dot; may be empty */
    uint32_t line;
    uint32_t prefix_line; /* where what stands before the next keyword began, or zero */
};

static const char *namespace_of(const struct reading *reading)
{
    return reading->scopes.count > 0 ? reading->scopes.items[reading->scopes.count - 1] : "";
}

static void follow_scope(struct reading *reading, struct str text)
{
    struct words *scopes = &reading->scopes;
    const struct str word = str_word(&text);
    if (str_is(word, "namespace"))
        words_take(scopes, xformat("%s%.*s.", namespace_of(reading), STR_ARG(first_word(text))));
    else if (!str_is(word, "end"))
        words_add(scopes, str_of(namespace_of(reading)));
    else if (scopes->count > 0)
        free(scopes->items[--scopes->count]);
    if (scopes->items)
        scopes->items[scopes->count] = NULL;
}

static char *title_of(const struct reading *reading, struct str text)
{
    struct str name;
    const char *keyword = lean_read_declaration(text, &name);
    if (name.length > 0) {
        const char *space = str_take(&name, "_root_.") ? "" : namespace_of(reading);
        return xformat("%s %s%.*s", keyword, space, STR_ARG(name));
    }
    const char *body = str_find(text, STR(" :="));
    text = body ? str_between(text.at, body) : text;
    str_take_end(&text, " where");
    text.at = reading->source.at + (text.at - reading->bare);
    const struct str head = utf8_head(text, TITLE_CELLS);
    return xformat("%.*s%s", STR_ARG(str_trim(head)), head.length < text.length ? " ..." : "");
}

static bool declares(struct str text)
{
    struct str name;
    return lean_read_declaration(text, &name) || str_is(first_word(text), "example") ||
           str_starts(text, "example:");
}

static bool starts_command(struct str text, bool is_indented)
{
    const struct str word = first_word(text);
    if (declares(text) || word_among(word, scope_words) || str_starts(text, "deriving instance"))
        return true;
    if (word.length > 1 && word.at[0] == '#')
        return is_letter(word.at[1]);
    return !is_indented && is_letter(word.at[0]) && !word_among(word, continuations);
}

static void read_line(struct reading *reading, struct str line)
{
    struct str text = without_modifiers(line);
    const uint32_t first_line = reading->prefix_line > 0 ? reading->prefix_line : reading->line;
    if (text.length == 0) {
        reading->prefix_line = str_trim(line).length > 0 ? first_line : reading->prefix_line;
        return;
    }
    reading->prefix_line = 0;
    if (!starts_command(text, is_blank(line.at[0])) && !str_starts(text, "set_option "))
        return;
    const char *inner = declares(text) ? NULL : str_find(text, STR(" in "));
    if (inner && declares(str_between(inner + strlen(" in "), str_end(text))))
        text = without_modifiers(str_between(inner + strlen(" in "), str_end(text)));
    if (!declares(text) && str_ends(text, " in")) {
        reading->prefix_line = first_line;
        return;
    }
    if (!starts_command(text, is_blank(line.at[0])))
        return;
    struct lean_commands *commands = &reading->commands;
    RESERVE(commands->items, commands->capacity, commands->count + 1);
    commands->items[commands->count++] =
        (struct lean_command){first_line, reading->line, title_of(reading, text)};
    if (word_among(first_word(text), scope_words))
        follow_scope(reading, text);
}

struct lean_commands lean_commands_read(struct str source)
{
    str_take(&source, "\uFEFF");
    char *bare = bare_copy(source);
    struct reading reading = {.source = source, .bare = bare, .line = 1};
    for (struct str rest = {bare, source.length}; rest.length > 0; reading.line++)
        read_line(&reading, str_cut(&rest, '\n'));
    words_free(&reading.scopes);
    free(bare);
    return reading.commands;
}

const struct lean_command *lean_command_at(const struct lean_commands *commands, uint32_t line)
{
    size_t low = 0;
    for (size_t high = commands->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (commands->items[middle].first_line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &commands->items[low - 1] : NULL;
}

void lean_commands_free(struct lean_commands *commands)
{
    for (size_t i = 0; i < commands->count; i++)
        free(commands->items[i].title);
    free(commands->items);
    *commands = (struct lean_commands){0};
}
