/* Lean 4's trace.profiler text: plain, from lake build, or inside lean --json. */
#include <stdlib.h>
#include <yajl/yajl_tree.h>

#include "base/utf8.h"
#include "format/compilers/lean_owner.h"
#include "format/frame_kind.h"
#include "format/lines.h"

enum { TIME, HEARTBEATS };
enum { MAIN_THREAD, PARALLEL_THREAD };
enum { JOINED_NAME_CELLS = 200, DEEPEST_JSON = 1000 };

struct level {
    size_t indent;
    bool is_frame; /* false for a node without a time */
};

struct lean {
    bool counts_heartbeats;
    struct names roots; /* a hash of each, to detect a tree that is printed again */
    uint64_t repeated_trees;

    struct level *levels;
    size_t depth;
    size_t level_capacity;
    uint32_t thread;
    bool is_repeat;
    bool was_interrupted; /* by a line that is no part of the tree */
    bool is_in_message;   /* an error or a warning, which can go on for many lines */

    /* Of the present tree. */
    struct buffer file;
    struct lean_place place; /* its file is the one above */
    bool is_command;
    size_t detail_depth; /* how many frames stand above its root in detail */

    struct lean_owners owners;
    struct names files;
    uint64_t *place_hashes; /* by the name of a root; zero for none */
    size_t place_capacity;

    /* The latest timed node, which waits for the lines that continue its message. */
    bool is_waiting;
    struct buffer name;
    name_id class;
    int64_t millionths;
};

static const struct run_spec run = {.format = "lean", .joins_threads = true};

static bool claims_line(struct str line)
{
    struct lean_node node;
    return lean_read_node(line, &node) && node.is_timed &&
           (node.class.length == 0 ? node.in_seconds : is_letter(node.class.at[0]));
}

static bool claims_fragment(struct str fragment)
{
    return str_has(fragment, "\"data\":\"[Elab.") || str_has(fragment, "\"kind\":\"trace\"") ||
           str_has(fragment, "\"kind\": \"trace\"");
}

/* Nothing names the unit. It is heartbeats for as long as every fraction is zero. */
static void define_columns(struct parser *parser, bool counts_heartbeats)
{
    const struct column_spec columns[] = {
        [TIME] = {"time", UNIT_MICROSECONDS, COLUMN_TOTAL_COST, .hidden = counts_heartbeats},
        [HEARTBEATS] = {"heartbeats", UNIT_COUNT, COLUMN_TOTAL_COST, .hidden = !counts_heartbeats},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TELL(parser, define_column, i, &columns[i]);
    ((struct lean *)parser->state)->counts_heartbeats = counts_heartbeats;
}

static void begin_run(struct parser *parser)
{
    parser_begin_run(parser, &run, NULL, 0);
    define_columns(parser, true);
    TELL(parser, name_thread, MAIN_THREAD, STR("main thread"));
    TELL(parser, name_thread, PARALLEL_THREAD, STR("parallel work (Elab.async)"));
    parser_note(parser, NOTE_HINT,
                "The total adds up all trees, so it can exceed the elapsed "
                "time: some run in parallel, inside another command, or wait for a proof.");
}

/* A name that is at several places has none. */
static void describe_place(struct parser *parser, name_id name)
{
    struct lean *lean = parser->state;
    const uint64_t hash = (hash_bytes(lean->place.file) + lean->place.line) << 1 | 1;
    const uint64_t several = 2;
    RESERVE(lean->place_hashes, lean->place_capacity, (size_t)name + 1);
    uint64_t *known = &lean->place_hashes[name];
    if (*known == hash || *known == several)
        return;
    struct band_facts facts = {0};
    if (*known == 0)
        facts.place = (struct source_place){.file = lean->place.file, .line = lean->place.line};
    *known = *known == 0 ? hash : several;
    TELL(parser, describe_band, name, &facts);
}

static void enter_above_root(struct parser *parser, name_id name, struct str class, bool is_new)
{
    struct lean *lean = parser->state;
    const struct detail_frame frame = {name, parser_frame(parser, class), .calls = is_new};
    TELL(parser, enter_detail, lean->thread, &frame, 0);
    lean->detail_depth++;
}

/* Returns what the root is called in detail, or NO_NAME. */
static name_id enter_owners(struct parser *parser, struct str first_child)
{
    struct lean *lean = parser->state;
    if (lean->place.is_from_lake && !names_full(&lean->files)) {
        const size_t known = lean->files.count;
        const bool is_new = names_intern(&lean->files, lean->place.file) == known;
        enter_above_root(parser, parser_frame(parser, lean->place.file), STR(FILE_CLASS), is_new);
    }
    const struct lean_root root = {names_text(parser->names, lean->class), buffer_str(&lean->name),
                                   first_child, lean->place};
    bool is_new;
    const name_id owner = lean_owner_of(&lean->owners, parser, &root, &is_new);
    if (owner == NO_NAME)
        return NO_NAME;
    enter_above_root(parser, owner, STR(DECLARATION_CLASS), is_new);
    return lean_task_name(&lean->owners, parser, &root, owner);
}

/* `first_child` is that node's message, if it has come. */
static void send_waiting(struct parser *parser, struct str first_child)
{
    struct lean *lean = parser->state;
    if (!lean->is_waiting)
        return;
    lean->is_waiting = parser->holds_sample = false;
    const name_id name =
        lean->name.length > 0 ? parser_frame(parser, buffer_str(&lean->name)) : lean->class;
    const name_id task = lean->depth == 1 ? enter_owners(parser, first_child) : NO_NAME;
    if (lean->depth == 1 && lean->place.line > 0)
        describe_place(parser, name);
    if (task != NO_NAME)
        TELL(parser, enter_about, lean->thread, name, lean->class, task, 0);
    else
        TELL(parser, enter, lean->thread, name, lean->class, 0);
    TELL(parser, add_cost, lean->thread, TIME, (struct decimal){lean->millionths, 0});
    if (lean->counts_heartbeats)
        TELL(parser, add_cost, lean->thread, HEARTBEATS,
             (struct decimal){lean->millionths / 1000000, 0});
}

static void close_levels(struct parser *parser, size_t indent)
{
    struct lean *lean = parser->state;
    send_waiting(parser, STR(""));
    while (lean->depth > 0 && lean->levels[lean->depth - 1].indent >= indent) {
        if (lean->levels[--lean->depth].is_frame)
            TELL(parser, leave, lean->thread, 0);
    }
    for (; lean->depth == 0 && lean->detail_depth > 0; lean->detail_depth--)
        TELL(parser, leave_detail, lean->thread, 0);
}

static void begin_tree(struct parser *parser, const struct lean_node *root)
{
    struct lean *lean = parser->state;
    const uint64_t parts[] = {hash_bytes(root->class), hash_bytes(root->message),
                              (uint64_t)root->millionths};
    const uint64_t hash = hash_bytes((struct str){(const char *)parts, sizeof parts});
    const struct str key = {(const char *)&hash, sizeof hash};
    lean->thread = str_is(root->class, "Elab.async") ? PARALLEL_THREAD : MAIN_THREAD;
    lean->is_command = str_is(root->class, "Elab.command");
    lean->place = root->place;
    buffer_set(&lean->file, root->place.file);
    lean->place.file = buffer_str(&lean->file);
    lean->is_repeat = names_find(&lean->roots, key) != NO_NAME;
    if (lean->is_repeat) {
        const struct label trees = format_plural(++lean->repeated_trees, "repeated tree");
        char *remark = xformat("%s counted once", trees.text);
        TELL(parser, set_remark, remark);
        free(remark);
        return;
    }
    /* A repeat follows its original closely, so old hashes can be dropped. */
    if (names_full(&lean->roots))
        names_free(&lean->roots);
    names_intern(&lean->roots, key);
}

static void open_node(struct parser *parser, const struct lean_node *node)
{
    struct lean *lean = parser->state;
    if (!parser->names)
        begin_run(parser);
    if (lean->depth == 1 && node->indent > lean->levels[0].indent)
        send_waiting(parser, node->message);
    close_levels(parser, node->indent);
    if (lean->depth == MAX_DEPTH) {
        parser_fail_depth(parser);
        return;
    }
    if (lean->depth == 0)
        begin_tree(parser, node);

    const bool is_frame = node->is_timed && !lean->is_repeat;
    RESERVE(lean->levels, lean->level_capacity, lean->depth + 1);
    lean->levels[lean->depth++] = (struct level){node->indent, is_frame};
    lean->was_interrupted = lean->is_in_message = false;
    if (!is_frame)
        return;
    if (lean_is_definition(node->class) && lean->is_command && lean->depth == 2)
        lean_owner_learn(&lean->owners, parser, node->message);

    if (lean->counts_heartbeats && (node->in_seconds || node->millionths % 1000000 != 0))
        define_columns(parser, false);
    lean->is_waiting = true;
    lean->class = parser_frame(parser, node->class.length > 0 ? node->class : STR("(no class)"));
    lean->millionths = node->millionths;
    buffer_set(&lean->name, node->message);
}

/* "expected type: Nat, term" says nothing without the term on the next line. */
static void continue_message(struct lean *lean, struct str line)
{
    const int room = JOINED_NAME_CELLS - utf8_width(buffer_str(&lean->name), JOINED_NAME_CELLS);
    if (lean->is_waiting && room > 1) {
        buffer_separate(&lean->name, " ");
        buffer_add(&lean->name, utf8_head(str_trim(line), room - 1));
    }
}

/* `place` is that of the JSON message which holds the line, or NULL. */
static void read_text_line(struct parser *parser, struct str line, const struct lean_place *place)
{
    struct lean *lean = parser->state;
    struct lean_node node;
    if (str_trim(line).length == 0)
        return;
    const bool is_node = lean_read_node(line, &node);
    const bool in_tree = lean->depth > 0 && str_indent(line) > 0;
    const bool too_deep = in_tree && str_indent(line) > lean->levels[lean->depth - 1].indent + 2;

    if (is_node && !too_deep && (node.is_timed || (in_tree && !lean->was_interrupted))) {
        if (place)
            node.place = *place;
        open_node(parser, &node);
    } else if (in_tree && !lean->was_interrupted) {
        continue_message(lean, line);
    } else {
        /* A build tool's line can land inside a tree, so timed nodes may still follow. */
        lean->was_interrupted = true;
        if (parser->names && str_is(line, "error: build failed"))
            parser_note(parser, NOTE_DAMAGE,
                        "the build failed; the profile lacks what it did not reach");
        if (is_node && node.indent == 0)
            close_levels(parser, 0);
        lean->is_in_message = lean->is_in_message || place || lean_starts_message(line);
        /* That would be a tree's line, and a mangled one. */
        if (lean->is_in_message && !str_has(line, "[Elab."))
            TELL(parser, add_output, line);
        else
            parser_pass_over(parser, line);
    }
}

/* yajl frees its tree by recursion. */
static bool is_shallow_json(struct str line)
{
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < line.length && depth < DEEPEST_JSON; i++) {
        const char c = line.at[i];
        if (in_string && c == '\\')
            i++;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return depth == 0 && !in_string;
}

static int64_t json_position(yajl_val message, const char *key)
{
    const char *path[] = {"pos", key, NULL};
    yajl_val number = yajl_tree_get(message, path, yajl_t_number);
    return YAJL_IS_INTEGER(number) ? YAJL_GET_INTEGER(number) : 0;
}

static struct lean_place json_place(yajl_val message)
{
    static const char *file_path[] = {"fileName", NULL};
    yajl_val file = yajl_tree_get(message, file_path, yajl_t_string);
    const int64_t line = json_position(message, "line");
    if (!file || line <= 0 || line > UINT32_MAX)
        return (struct lean_place){.file = STR("")};
    return (struct lean_place){str_of(file->u.string), (uint32_t)line,
                               json_position(message, "column") == 0};
}

static bool read_json_message(struct parser *parser, struct str line)
{
    if (!is_shallow_json(line))
        return false;
    static const char *data_path[] = {"data", NULL};
    char *terminated = str_copy(line);
    yajl_val message = yajl_tree_parse(terminated, NULL, 0);
    yajl_val data = yajl_tree_get(message, data_path, yajl_t_string);
    const struct lean_place place = json_place(message);
    for (struct str rest = data ? str_of(data->u.string) : STR("");
         rest.length > 0 && !parser->failed;)
        read_text_line(parser, lines_take(&rest), &place);
    close_levels(parser, 0);
    yajl_tree_free(message);
    free(terminated);
    return data != NULL;
}

static void read_line(struct parser *parser, struct str line)
{
    if (!str_starts(line, "{\""))
        read_text_line(parser, line, NULL);
    else if (read_json_message(parser, line))
        return;
    else if (parser->line_is_cut)
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a message");
    else
        parser_pass_over(parser, line);
}

static void flush(struct parser *parser)
{
    const struct lean *lean = parser->state;
    parser->holds_sample =
        lean->is_waiting && lean->depth == 1 &&
        lean_needs_child(names_text(parser->names, lean->class), buffer_str(&lean->name));
    if (!parser->holds_sample)
        send_waiting(parser, STR(""));
}

static void finish(struct parser *parser)
{
    close_levels(parser, 0);
}

static void release(struct parser *parser)
{
    struct lean *lean = parser->state;
    names_free(&lean->roots);
    names_free(&lean->files);
    lean_owners_free(&lean->owners);
    buffer_free(&lean->name);
    buffer_free(&lean->file);
    free(lean->place_hashes);
    free(lean->levels);
}

const struct format lean_format = {
    .name = "lean",
    .state_size = sizeof(struct lean),
    .claims_line = claims_line,
    .may_be_stamped = true,
    .claims_fragment = claims_fragment,
    .line = read_line,
    .flush = flush,
    .resync = finish,
    .finish = finish,
    .release = release,
    .longest_line = MAX_LEAN_LINE_BYTES,
    .mixes_output = true,
};
