#include "format/compilers/lean_owner.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/compilers/lean_source.h"
#include "format/placed_name.h"

/* A command is known by a name without its namespace for this many later declarations. */
enum { RECENT = 4, HEAD_CELLS = 60 };

struct declaration {
    name_id frame;
    name_id name; /* among the known ones; NO_NAME for an example and the like */
    bool is_qualified;
    bool has_namesake; /* an earlier one, before either was qualified */
    const char *keyword;
    uint32_t line;
};

static void skip_past(struct str *text, const char *end)
{
    const char *at = str_find(*text, str_of(end));
    *text = at ? str_trim(str_between(at + strlen(end), str_end(*text))) : STR("");
}

/* "@[simp] private theorem foo (a : Nat)" gives "theorem" and "foo". Either may be missing. */
static const char *read_command(struct str text, struct str *name)
{
    if (str_starts(text, "/--"))
        skip_past(&text, "-/");
    if (str_starts(text, "@["))
        skip_past(&text, "] ");
    const char *keyword = lean_read_declaration(text, name);
    str_take(name, "_root_.");
    return keyword;
}

static bool is_auxiliary(struct str part)
{
    return str_starts(part, "_") || str_is(part, "eq_def") ||
           ((str_take(&part, "match_") || str_take(&part, "proof_") || str_take(&part, "eq_")) &&
            str_all_digits(str_cut(&part, '_')));
}

/* "_private.Main.0.ack._proof_1" is part of "ack". Empty for "_example" and the like. */
static struct str source_name(struct str name)
{
    if (str_starts(name, "_private."))
        skip_past(&name, ".0.");
    size_t length = 0;
    for (struct str rest = name; rest.length > 0;) {
        const struct str part = str_cut(&rest, '.');
        if (str_is(part, "_example"))
            return STR("");
        if (is_auxiliary(part))
            break;
        length = (size_t)(str_end(part) - name.at);
    }
    return str_head(name, length);
}

static const struct mention {
    const char *start;
    const char *keyword; /* for a declaration whose command was too quick to be printed */
    bool is_proof;
} mentions[] = {
    {"elaborating proof of ", "theorem", true},
    {"typechecking declarations [", "declaration", false},
    {"compiling: [", "def", false},
};

static const struct mention *read_mention(struct str message, struct str *name)
{
    for (const struct mention *mention = mentions; mention < mentions + COUNT_OF(mentions);
         mention++) {
        if (!str_take(&message, mention->start))
            continue;
        *name = str_word(&message);
        if (!str_take_end(name, ","))
            str_take_end(name, "]");
        *name = source_name(*name);
        return mention;
    }
    return NULL;
}

static bool is_command(struct str class)
{
    return str_is(class, "Elab.command") || str_is(class, "Elab.input");
}

bool lean_needs_child(struct str class, struct str message)
{
    struct str name;
    return str_is(class, "Elab.async") && !read_mention(message, &name);
}

/* To `label`, which has the rest. */
static void set_label(struct lean_owners *owners, struct parser *parser,
                      const struct declaration *declaration)
{
    if (declaration->line > 0)
        buffer_printf(&owners->label, " (%s:%" PRIu32 ")", buffer_text(&owners->file),
                      declaration->line);
    names_rename(parser->names, declaration->frame, buffer_str(&owners->label));
}

static void set_name(struct lean_owners *owners, struct parser *parser, size_t index,
                     struct str name)
{
    struct declaration *declaration = &owners->items[index];
    declaration->has_namesake = names_find(&owners->known, name) != NO_NAME;
    declaration->name = names_intern(&owners->known, name);
    RESERVE(owners->index_of, owners->index_capacity, (size_t)declaration->name + 1);
    owners->index_of[declaration->name] = index;
    buffer_truncate(&owners->label, 0);
    buffer_printf(&owners->label, "%s %.*s", declaration->keyword, STR_ARG(name));
    set_label(owners, parser, declaration);
}

/* Its frame is its own even if another has the same text, since a namespace may yet be learnt. */
static size_t declare(struct lean_owners *owners, struct parser *parser, const char *keyword,
                      uint32_t line)
{
    const size_t serial[] = {0, parser->names->count};
    RESERVE(owners->items, owners->capacity, owners->count + 1);
    owners->items[owners->count] = (struct declaration){
        .frame = names_intern(parser->names, (struct str){(const char *)serial, sizeof serial}),
        .name = NO_NAME,
        .keyword = keyword ? keyword : "declaration",
        .line = line,
    };
    return owners->count++;
}

static size_t declare_command(struct lean_owners *owners, struct parser *parser,
                              const struct lean_root *root)
{
    struct str name;
    const char *keyword = read_command(root->message, &name);
    const size_t index = declare(owners, parser, keyword, root->place.line);
    if (name.length > 0) {
        set_name(owners, parser, index, name);
        return index;
    }
    /* The dots keep it apart from the command's own frame. */
    struct str head = root->message;
    str_take_end(&head, " [...]");
    buffer_set(&owners->label, str_trim(utf8_head(head, HEAD_CELLS)));
    buffer_add(&owners->label, STR(" ..."));
    set_label(owners, parser, &owners->items[index]);
    return index;
}

/* Its index plus one, or zero. A command has only the end of the name. */
static size_t find_declaration(struct lean_owners *owners, struct parser *parser, struct str name)
{
    for (struct str end = name; end.length > 0; str_cut(&end, '.')) {
        const name_id known = names_find(&owners->known, end);
        if (known == NO_NAME)
            continue;
        const size_t index = owners->index_of[known];
        struct declaration *declaration = &owners->items[index];
        const bool is_likely =
            owners->is_unordered ? !declaration->has_namesake : owners->count - index <= RECENT;
        if (owners->is_unordered && !is_likely && !declaration->is_qualified)
            return 0;
        if (declaration->name == known && end.length == name.length) {
            declaration->is_qualified = true;
            return index + 1;
        }
        if (!declaration->is_qualified && is_likely) {
            declaration->is_qualified = true;
            set_name(owners, parser, index, name);
            return index + 1;
        }
    }
    return 0;
}

/* A tree that names nothing goes with the one before it, unless its place says otherwise. */
static size_t present_at(const struct lean_owners *owners, struct lean_place place)
{
    if (owners->present_after == 0 || owners->is_unordered)
        return 0;
    const uint32_t line = owners->items[owners->present_after - 1].line;
    return place.line < line || (place.starts_line && place.line > line) ? 0
                                                                         : owners->present_after;
}

static size_t find_owner(struct lean_owners *owners, struct parser *parser,
                         const struct lean_root *root)
{
    if (is_command(root->class))
        return owners->present_after = declare_command(owners, parser, root) + 1;
    struct str name;
    const struct mention *mention = read_mention(root->message, &name);
    if (!mention && lean_needs_child(root->class, root->message))
        mention = read_mention(root->first_child, &name);
    size_t after = present_at(owners, root->place);
    if (!mention)
        return after;
    if (name.length == 0)
        return after > 0 && owners->items[after - 1].name == NO_NAME ? after : 0;

    after = find_declaration(owners, parser, name);
    if (after == 0) {
        after = declare(owners, parser, mention->keyword, root->place.line) + 1;
        owners->items[after - 1].is_qualified = true;
        set_name(owners, parser, after - 1, name);
    }
    if (!mention->is_proof)
        return after;
    /* The kernel's check, which tells no keyword, may have come first. */
    if (strcmp(owners->items[after - 1].keyword, "declaration") == 0) {
        owners->items[after - 1].keyword = mention->keyword;
        set_name(owners, parser, after - 1, name);
    }
    return owners->present_after = after;
}

name_id lean_owner_of(struct lean_owners *owners, struct parser *parser,
                      const struct lean_root *root, bool *is_new)
{
    const bool is_full = names_full(parser->names);
    if (is_full || !str_equal(buffer_str(&owners->file), root->place.file)) {
        buffer_set(&owners->file, root->place.file);
        names_free(&owners->known);
        owners->count = owners->present_after = 0;
    }
    const size_t count = owners->count;
    const size_t after = is_full ? 0 : find_owner(owners, parser, root);
    *is_new = after > count;
    return after > 0 ? owners->items[after - 1].frame : NO_NAME;
}

name_id lean_task_name(struct lean_owners *owners, struct parser *parser,
                       const struct lean_root *root, name_id owner)
{
    const char *task = str_has(root->message, "Lean.addDecl")       ? "checking "
                       : str_has(root->message, "Lean.compileDecl") ? "compiling "
                                                                    : NULL;
    if (!task || !str_is(root->class, "Elab.async"))
        return NO_NAME;
    struct placed_name placed = {.text = names_text(parser->names, owner)};
    placed_name_read(placed.text, &placed);
    buffer_set(&owners->label, str_of(task));
    buffer_add(&owners->label, placed.text);
    return parser_frame(parser, buffer_str(&owners->label));
}

bool lean_is_definition(struct str class)
{
    return str_is(class, "Elab.definition.header") || str_is(class, "Elab.definition.value");
}

void lean_owner_learn(struct lean_owners *owners, struct parser *parser, struct str name)
{
    name = source_name(name);
    if (owners->present_after == 0 || name.length == 0 || str_has(name, " "))
        return;
    struct declaration *declaration = &owners->items[owners->present_after - 1];
    const struct str known =
        declaration->name == NO_NAME ? STR("") : names_text(&owners->known, declaration->name);
    struct str end = name;
    while (end.length > known.length)
        str_cut(&end, '.');
    if (declaration->is_qualified || !str_equal(end, known))
        return;
    declaration->is_qualified = true;
    set_name(owners, parser, owners->present_after - 1, name);
}

void lean_owners_free(struct lean_owners *owners)
{
    buffer_free(&owners->file);
    buffer_free(&owners->label);
    names_free(&owners->known);
    free(owners->items);
    free(owners->index_of);
}
