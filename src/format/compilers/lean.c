/* Lean 4's trace.profiler text: plain, from lake build, or inside lean --json. */
#include <stdlib.h>
#include <yajl/yajl_tree.h>

#include "base/utf8.h"
#include "format/lines.h"

enum { TIME, HEARTBEATS };
enum { MAIN_THREAD, PARALLEL_THREAD };
enum { MICROSECOND_PLACES = 6, JOINED_NAME_CELLS = 200, DEEPEST_JSON = 1000 };

struct node {
    size_t indent;
    struct str class;
    struct str message;
    bool is_timed;
    bool in_seconds; /* the 2023 form says so */
    int64_t millionths;
};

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

    /* The latest timed node, which waits for the lines that continue its message. */
    bool is_waiting;
    struct buffer name;
    name_id class;
    int64_t millionths;
};

static const struct run_spec run = {.format = "lean"};

static bool take_time(struct str *text, struct node *node)
{
    struct str rest = *text;
    if (!str_take(&rest, " [") || !str_has(str_head(rest, 32), "]"))
        return false;
    struct str number = str_cut(&rest, ']');
    node->in_seconds = str_take_end(&number, "s");
    if (!str_has(number, ".") || !is_digit(number.at[0]) ||
        parse_scaled(number, MICROSECOND_PLACES, &node->millionths) != NUMBER_OK)
        return false;
    *text = rest;
    return true;
}

/* Without the leading status sign, or the trailing triangle that an editor adds. */
static struct str plain_message(struct str message)
{
    message = str_trim(message);
    if (str_take(&message, "\u2705") || str_take(&message, "\u274C") ||
        str_take(&message, "\U0001F4A5"))
        str_take(&message, "\uFE0F");
    if (!str_take_end(&message, "\u25B6"))
        str_take_end(&message, "\u25BC");
    return str_trim(message);
}

static bool read_bare_node(struct str line, struct node *node)
{
    *node = (struct node){.indent = str_indent(line)};
    line = str_from(line, node->indent);
    if (node->indent % 2 != 0 || !str_take(&line, "[") || !str_has(line, "]"))
        return false;
    node->class = str_cut(&line, ']');
    node->is_timed = take_time(&line, node);
    node->message = plain_message(line);
    return !str_has(node->class, " ") &&
           (node->is_timed || (node->class.length > 0 && is_letter(node->class.at[0])));
}

/* Lake puts "info: F.lean:6:11: " before a root. */
static bool read_node(struct str line, struct node *node)
{
    if (read_bare_node(line, node))
        return true;
    const char *colon = str_indent(line) == 0 ? str_find(line, STR(": [")) : NULL;
    return colon && read_bare_node(str_between(colon + 2, str_end(line)), node) && node->is_timed;
}

static bool claims_line(struct str line)
{
    struct node node;
    return read_node(line, &node) && node.is_timed &&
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
                "time: some run in parallel, or inside another command.");
}

static void send_waiting(struct parser *parser)
{
    struct lean *lean = parser->state;
    if (!lean->is_waiting)
        return;
    lean->is_waiting = false;
    const name_id name =
        lean->name.length > 0 ? parser_frame(parser, buffer_str(&lean->name)) : lean->class;
    TELL(parser, enter, lean->thread, name, lean->class, 0);
    TELL(parser, add_cost, lean->thread, TIME, (struct decimal){lean->millionths, 0});
    if (lean->counts_heartbeats)
        TELL(parser, add_cost, lean->thread, HEARTBEATS,
             (struct decimal){lean->millionths / 1000000, 0});
}

static void close_levels(struct parser *parser, size_t indent)
{
    struct lean *lean = parser->state;
    send_waiting(parser);
    while (lean->depth > 0 && lean->levels[lean->depth - 1].indent >= indent) {
        if (lean->levels[--lean->depth].is_frame)
            TELL(parser, leave, lean->thread, 0);
    }
}

static void begin_tree(struct parser *parser, const struct node *root)
{
    struct lean *lean = parser->state;
    const uint64_t parts[] = {hash_bytes(root->class), hash_bytes(root->message),
                              (uint64_t)root->millionths};
    const uint64_t hash = hash_bytes((struct str){(const char *)parts, sizeof parts});
    const struct str key = {(const char *)&hash, sizeof hash};
    lean->thread = str_is(root->class, "Elab.async") ? PARALLEL_THREAD : MAIN_THREAD;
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

static void open_node(struct parser *parser, const struct node *node)
{
    struct lean *lean = parser->state;
    if (!parser->names)
        begin_run(parser);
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
    lean->was_interrupted = false;
    if (!is_frame)
        return;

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

static void read_text_line(struct parser *parser, struct str line)
{
    struct lean *lean = parser->state;
    struct node node;
    if (str_trim(line).length == 0)
        return;
    const bool is_node = read_node(line, &node);
    const bool in_tree = lean->depth > 0 && str_indent(line) > 0;
    const bool too_deep = in_tree && str_indent(line) > lean->levels[lean->depth - 1].indent + 2;

    if (is_node && !too_deep && (node.is_timed || (in_tree && !lean->was_interrupted))) {
        open_node(parser, &node);
    } else if (in_tree && !lean->was_interrupted) {
        continue_message(lean, line);
    } else {
        /* A build tool's line can land inside a tree, so timed nodes may still follow. */
        lean->was_interrupted = true;
        if (is_node && node.indent == 0)
            close_levels(parser, 0);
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

static bool read_json_message(struct parser *parser, struct str line)
{
    if (!is_shallow_json(line))
        return false;
    static const char *data_path[] = {"data", NULL};
    char *terminated = str_copy(line);
    yajl_val message = yajl_tree_parse(terminated, NULL, 0);
    yajl_val data = yajl_tree_get(message, data_path, yajl_t_string);
    for (struct str rest = data ? str_of(data->u.string) : STR("");
         rest.length > 0 && !parser->failed;)
        read_text_line(parser, lines_take(&rest));
    close_levels(parser, 0);
    yajl_tree_free(message);
    free(terminated);
    return data != NULL;
}

static void read_line(struct parser *parser, struct str line)
{
    if (!str_starts(line, "{\""))
        read_text_line(parser, line);
    else if (read_json_message(parser, line))
        return;
    else if (parser->line_is_cut)
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a message");
    else
        parser_pass_over(parser, line);
}

static void finish(struct parser *parser)
{
    close_levels(parser, 0);
}

static void release(struct parser *parser)
{
    struct lean *lean = parser->state;
    names_free(&lean->roots);
    buffer_free(&lean->name);
    free(lean->levels);
}

const struct format lean_format = {
    .name = "lean",
    .state_size = sizeof(struct lean),
    .claims_line = claims_line,
    .claims_fragment = claims_fragment,
    .line = read_line,
    .flush = send_waiting,
    .resync = finish,
    .finish = finish,
    .release = release,
    .longest_line = MAX_LEAN_LINE_BYTES,
    .mixes_output = true,
};
