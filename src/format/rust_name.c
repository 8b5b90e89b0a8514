#include "format/rust_name.h"

#include "format/demangle.h"

enum { HASH_DIGITS = 16, FEWEST_CRATE_DIGITS = 12 };

static size_t count_hex(struct str text)
{
    size_t count = 0;
    while (count < text.length &&
           (is_digit(text.at[count]) || (text.at[count] >= 'a' && text.at[count] <= 'f')))
        count++;
    return count;
}

/* The older mangling ends every path with "::h" and a hash. NULL if there is none. */
static const char *find_hash(struct str text)
{
    for (const char *at; (at = str_find(text, STR("::h")));) {
        text = str_between(at + strlen("::h"), str_end(text));
        if (count_hex(text) == HASH_DIGITS &&
            (text.length == HASH_DIGITS || !is_letter(text.at[HASH_DIGITS])))
            return at;
    }
    return NULL;
}

/* The number that LLVM adds to a local symbol differs between builds too. */
static struct str without_llvm_suffix(struct str rest)
{
    static const char *const forms[][2] = {
        {".llvm.", ""}, {" (.llvm.", ")"}, {" [clone .llvm.", "]"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct str after = rest;
        if (!str_take(&after, forms[i][0]))
            continue;
        after = str_from(after, count_hex(after));
        if (str_take(&after, forms[i][1]))
            return after;
    }
    return rest;
}

/* Each of these three appends the name, and leaves what follows the symbol in *text. */

static bool take_mangled(struct str *text, struct buffer *name)
{
    struct str rest = *text;
    if (str_starts(rest, "__"))
        str_take(&rest, "_"); /* as in Mach-O */
    if (!str_starts(rest, "_R") && !str_starts(rest, "_ZN"))
        return false;
    size_t length = 0;
    while (length < rest.length && !strchr(" +@(", rest.at[length]) &&
           !str_starts(str_from(rest, length), ".llvm."))
        length++;
    struct buffer symbol = {0};
    buffer_set(&symbol, str_head(rest, length));
    const bool is_rust = demangle_rust(buffer_text(&symbol), name);
    buffer_free(&symbol);
    *text = is_rust ? str_from(rest, length) : *text;
    return is_rust;
}

/* A demangler for C++ parts the path, but leaves "$LT$" and the like. So it is mangled again. */
static bool take_hashed(struct str *text, struct buffer *name)
{
    const char *hash = find_hash(*text);
    if (!hash)
        return false;
    const char *end = hash + strlen("::h") + HASH_DIGITS;
    struct buffer symbol = {0};
    buffer_add(&symbol, STR("_ZN"));
    for (struct str rest = str_between(text->at, end); rest.length > 0; str_take(&rest, ":")) {
        const struct str part = str_cut(&rest, ':');
        buffer_printf(&symbol, "%zu%.*s", part.length, STR_ARG(part));
    }
    buffer_add_char(&symbol, 'E');
    if (!demangle_rust(buffer_text(&symbol), name))
        buffer_add(name, str_between(text->at, hash));
    buffer_free(&symbol);
    *text = str_between(end, str_end(*text));
    return true;
}

/* A verbose demangler writes the newer mangling's crates as "std[e28293b1aa0f68bd]::". */
static bool take_verbose(struct str *text, struct buffer *name)
{
    const char *copied = text->at;
    for (struct str rest = *text; rest.length > 0;) {
        const char *bracket = str_end(str_cut(&rest, '['));
        struct str after = str_from(rest, count_hex(rest));
        if (count_hex(rest) >= FEWEST_CRATE_DIGITS && str_take(&after, "]") &&
            str_starts(after, "::")) {
            buffer_add(name, str_between(copied, bracket));
            copied = after.at;
        }
    }
    const bool has_crates = copied > text->at;
    *text = str_between(copied, str_end(*text));
    return has_crates;
}

/* The newer mangling has "<app::Server>::login" where the older has "app::Server::login". */
static void unwrap_type(struct buffer *name, size_t start)
{
    const struct str text = str_from(buffer_str(name), start);
    if (!str_starts(text, "<") || !is_letter(text.at[1]) || str_starts(text, "<dyn "))
        return;
    size_t end = 1;
    for (size_t depth = 1; end < text.length; end++) {
        if (depth == 1 && text.at[end] == ' ')
            return;
        depth += text.at[end] == '<';
        if (text.at[end] == '>' && text.at[end - 1] != '-' && --depth == 0)
            break;
    }
    if (!str_starts(str_from(text, end), ">::") || !str_has(str_head(text, end), "::"))
        return;
    char *at = name->bytes + start;
    memmove(at, at + 1, end - 1);
    memmove(at + end - 1, at + end + 1, text.length - end - 1);
    buffer_truncate(name, name->length - 2);
}

bool rust_name(struct str frame, struct buffer *name)
{
    /* DTrace's stacks have "module`symbol". */
    const char *tick = memchr(frame.at, '`', frame.length);
    const size_t start = tick ? (size_t)(tick + 1 - frame.at) : 0;
    struct str rest = str_from(frame, start);
    buffer_set(name, str_head(frame, start));
    if (!take_mangled(&rest, name) && !take_hashed(&rest, name) && !take_verbose(&rest, name))
        return false;
    buffer_add(name, without_llvm_suffix(rest));
    unwrap_type(name, start);
    return true;
}
