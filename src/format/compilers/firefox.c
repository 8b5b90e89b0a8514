/*
 * Lean's trace.profiler.output, a Firefox Profiler file. Each thread is a set of parallel arrays
 * with the strings last, so a thread is gathered whole and then sent as enters and leaves.
 */
#include <stdlib.h>

#include "base/spill.h"
#include "format/compilers/lean_owner.h"
#include "format/frame_kind.h"
#include "format/json_stream.h"

enum { THREAD_DEPTH = 3, TABLE_DEPTH = 4, ARRAY_DEPTH = 5 };
enum { NANOSECOND_PLACES = 6, ROUNDING_NANOSECONDS = 1000, NONE = -1 };

enum array { STACK_FRAME, STACK_PARENT, FRAME_FUNC, FUNCTION_NAME, STRINGS, TABLES };
enum { SAMPLE_STACK = TABLES, SAMPLE_TIME, SAMPLE_WEIGHT, NO_ARRAY };

static const struct {
    const char *table;
    const char *key;
} array_names[NO_ARRAY] = {
    [STACK_FRAME] = {"stackTable", "frame"}, [STACK_PARENT] = {"stackTable", "prefix"},
    [FRAME_FUNC] = {"frameTable", "func"},   [FUNCTION_NAME] = {"funcTable", "name"},
    [STRINGS] = {"stringArray", ""},         [SAMPLE_STACK] = {"samples", "stack"},
    [SAMPLE_TIME] = {"samples", "time"},     [SAMPLE_WEIGHT] = {"samples", "weight"},
};

struct numbers {
    int64_t *items;
    size_t count;
    size_t capacity;
};

struct firefox {
    struct json_stream stream;
    bool in_threads;
    struct buffer table; /* the thread's present key */
    size_t array;        /* being read */
    struct numbers tables[TABLES];
    struct spill_log samples[NO_ARRAY - TABLES];

    uint32_t thread;
    bool has_origin;
    int64_t origin;
    struct numbers open; /* stacks, outermost first */
    struct numbers wanted;

    struct lean_owners owners;
    struct numbers
        owner_after; /* by stack: its declaration's frame plus one, or zero if not known */
    bool is_in_command;
    size_t owned_depth; /* of the open stack that has a declaration above it, or zero */
};

static const struct run_spec run = {
    .format = "firefox",
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
};

static const struct column_spec clock_column = {"time", UNIT_MICROSECONDS, .kind = COLUMN_CLOCK};

static bool claims_fragment(struct str fragment)
{
    return str_has(fragment, "\"preprocessedProfileVersion\"") ||
           str_has(fragment, "\"stackTable\"");
}

static void push(struct numbers *numbers, int64_t number)
{
    RESERVE(numbers->items, numbers->capacity, numbers->count + 1);
    numbers->items[numbers->count++] = number;
}

static int64_t look_up(const struct firefox *firefox, enum array array, int64_t index)
{
    const struct numbers *numbers = &firefox->tables[array];
    return index >= 0 && (uint64_t)index < numbers->count ? numbers->items[index] : NONE;
}

static int64_t stack_name(const struct firefox *firefox, int64_t stack)
{
    const int64_t function = look_up(firefox, FRAME_FUNC, look_up(firefox, STACK_FRAME, stack));
    return look_up(firefox, STRINGS, look_up(firefox, FUNCTION_NAME, function));
}

/* Leaves the stack's ancestry in `wanted`, innermost first. A parent comes before its children. */
static bool unwind(struct parser *parser, int64_t stack)
{
    struct firefox *firefox = parser->state;
    firefox->wanted.count = 0;
    for (int64_t child = INT64_MAX; stack != NONE; stack = look_up(firefox, STACK_PARENT, stack)) {
        if (firefox->wanted.count == MAX_DEPTH)
            parser_fail_depth(parser);
        else if (stack >= child || stack_name(firefox, stack) == NONE)
            parser_note(parser, NOTE_DAMAGE, "a sample's stack is not in the thread's tables");
        else
            push(&firefox->wanted, child = stack);
        if (child != stack)
            return false;
    }
    return true;
}

/* With trace.profiler.output.pp, a name is "CLASS: MESSAGE", and a command's "CLASS: KIND: TEXT".
 */
static void enter_owner(struct parser *parser, size_t stack, struct str class, struct str message,
                        int64_t time)
{
    struct firefox *firefox = parser->state;
    if (firefox->owned_depth > 0) {
        if (firefox->owned_depth + 1 == firefox->open.count && lean_is_definition(class) &&
            firefox->is_in_command)
            lean_owner_learn(&firefox->owners, parser, message);
        return;
    }
    firefox->is_in_command = str_is(class, "Elab.command");
    if (firefox->is_in_command)
        str_cut(&message, ':');
    RESERVE(firefox->owner_after.items, firefox->owner_after.capacity, stack + 1);
    int64_t *known = &firefox->owner_after.items[stack];
    bool is_new = false;
    if (*known == 0 && message.length > 0) {
        const struct lean_root root = {class, str_trim(message), STR(""), {.file = STR("")}};
        firefox->owners.is_unordered = true;
        const name_id owner = lean_owner_of(&firefox->owners, parser, &root, &is_new);
        *known = owner == NO_NAME ? 0 : (int64_t)owner + 1;
    }
    if (*known == 0)
        return;
    const struct detail_frame frame = {
        (name_id)(*known - 1), parser_frame(parser, STR(DECLARATION_CLASS)), .calls = is_new};
    TELL(parser, enter_detail, firefox->thread, &frame, time);
    firefox->owned_depth = firefox->open.count;
}

static void leave_innermost(struct parser *parser, int64_t time)
{
    struct firefox *firefox = parser->state;
    TELL(parser, leave, firefox->thread, time);
    if (firefox->open.count-- == firefox->owned_depth) {
        TELL(parser, leave_detail, firefox->thread, time);
        firefox->owned_depth = 0;
    }
}

static void move_to_wanted(struct parser *parser, int64_t time)
{
    struct firefox *firefox = parser->state;
    const struct numbers *wanted = &firefox->wanted;
    struct numbers *open = &firefox->open;
    size_t shared = 0;
    while (shared < MIN(open->count, wanted->count) &&
           open->items[shared] == wanted->items[wanted->count - 1 - shared])
        shared++;
    while (open->count > shared)
        leave_innermost(parser, time);
    while (open->count < wanted->count) {
        const int64_t stack = wanted->items[wanted->count - 1 - open->count];
        const name_id name = (name_id)stack_name(firefox, stack);
        struct str text = names_text(parser->names, name);
        push(open, stack);
        const struct str class = str_cut(&text, ':');
        enter_owner(parser, (size_t)stack, class, str_trim(text), time);
        TELL(parser, enter, firefox->thread, name, parser_frame(parser, class), time);
    }
}

static void leave_all(struct parser *parser, int64_t time)
{
    ((struct firefox *)parser->state)->wanted.count = 0;
    move_to_wanted(parser, time);
}

/* A sample's weight is the time that its stack spent up to the sample's own time. */
static void send_samples(struct parser *parser, struct spill_reader readers[3])
{
    struct firefox *firefox = parser->state;
    int64_t now = -INT64_MAX;
    while (!spill_reader_done(&readers[0]) && !parser->failed) {
        const int64_t stack = spill_read_number(&readers[0]);
        const int64_t end = MAX(spill_read_number(&readers[1]), 0);
        const int64_t weight = spill_read_number(&readers[2]);
        if (weight <= 0)
            continue;
        if (!firefox->has_origin)
            firefox->origin = end - weight;
        firefox->has_origin = true;

        const int64_t start = add_saturating(end - weight, -firefox->origin);
        if (start > add_saturating(now, ROUNDING_NANOSECONDS)) {
            leave_all(parser, now);
            now = start;
        }
        if (unwind(parser, stack)) {
            move_to_wanted(parser, now);
            now = add_saturating(now, weight);
        }
    }
    leave_all(parser, now);
}

static void forget_thread(struct firefox *firefox)
{
    for (size_t i = 0; i < TABLES; i++)
        firefox->tables[i].count = 0;
    for (size_t i = 0; i < COUNT_OF(firefox->samples); i++)
        spill_free(&firefox->samples[i]);
    free(firefox->owner_after.items);
    firefox->owner_after = (struct numbers){0};
    firefox->array = NO_ARRAY;
}

static void end_thread(struct parser *parser)
{
    struct firefox *firefox = parser->state;
    struct spill_reader readers[COUNT_OF(firefox->samples)];
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        spill_require_whole(&firefox->samples[i]);
        readers[i] = spill_reader_at(&firefox->samples[i], 0);
    }
    if (!spill_reader_done(&readers[0]) && spill_reader_done(&readers[2]))
        parser_note(parser, NOTE_FAILURE,
                    "the samples have no weights, so this Firefox profile "
                    "is not from Lean's trace.profiler.output");
    send_samples(parser, readers);
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        spill_reader_free(&readers[i]);
    forget_thread(firefox);
    if (++firefox->thread == MAX_THREADS)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d threads", MAX_THREADS);
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    struct parser *parser = context;
    struct firefox *firefox = parser->state;
    const struct str key = json_text(bytes, length);
    const size_t depth = firefox->stream.depth;
    if (depth == 1) {
        firefox->in_threads = str_is(key, "threads");
        if (!parser->names && (firefox->in_threads || str_is(key, "meta")))
            parser_begin_run(parser, &run, &clock_column, 1);
    }
    if (depth == THREAD_DEPTH)
        buffer_set(&firefox->table, key);
    firefox->array = NO_ARRAY;
    for (size_t i = 0; firefox->in_threads && i < NO_ARRAY; i++) {
        if (str_is(buffer_str(&firefox->table), array_names[i].table) &&
            (depth == THREAD_DEPTH ? i == STRINGS
                                   : depth == TABLE_DEPTH && str_is(key, array_names[i].key)))
            firefox->array = i;
    }
    return 1;
}

static int add_item(struct firefox *firefox, int64_t item)
{
    firefox->stream.value_bytes = 0;
    if (firefox->array < TABLES)
        push(&firefox->tables[firefox->array], item);
    else if (firefox->array < NO_ARRAY)
        spill_write_number(&firefox->samples[firefox->array - TABLES], item);
    return 1;
}

static int on_null(void *context)
{
    struct firefox *firefox = ((struct parser *)context)->state;
    return firefox->stream.depth != ARRAY_DEPTH || add_item(firefox, NONE);
}

static int on_number(void *context, const char *text, size_t length)
{
    struct firefox *firefox = ((struct parser *)context)->state;
    const int places = firefox->array >= SAMPLE_TIME ? NANOSECOND_PLACES : 0;
    int64_t number;
    if (firefox->stream.depth != ARRAY_DEPTH || firefox->array == STRINGS)
        return 1;
    const bool valid = parse_scaled((struct str){text, length}, places, &number) == NUMBER_OK;
    return add_item(firefox, valid ? number : NONE);
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    struct parser *parser = context;
    struct firefox *firefox = parser->state;
    if (firefox->array == STRINGS) {
        /* Lean writes "class: message" even where there is no message. */
        struct str name = json_text(bytes, length);
        str_take_end(&name, ": ");
        return add_item(firefox, parser_frame(parser, name));
    }
    if (firefox->in_threads && firefox->stream.depth == THREAD_DEPTH &&
        str_is(buffer_str(&firefox->table), "name")) {
        const struct str name = json_text(bytes, length);
        char *label = xformat("thread %.*s", STR_ARG(name));
        TELL(parser, name_thread, firefox->thread, str_of(label));
        free(label);
        if (firefox->thread == 0)
            TELL(parser, set_title, name);
    }
    return 1;
}

static int on_open(void *context)
{
    return json_stream_open(&((struct firefox *)((struct parser *)context)->state)->stream);
}

static int on_close(void *context)
{
    struct parser *parser = context;
    struct firefox *firefox = parser->state;
    firefox->array = NO_ARRAY;
    if (firefox->in_threads && firefox->stream.depth == THREAD_DEPTH)
        end_thread(parser);
    if (firefox->stream.depth == 1 && parser->names)
        parser_end_run(parser);
    return json_stream_close(&firefox->stream);
}

static const char *restart(struct parser *parser)
{
    struct firefox *firefox = parser->state;
    parser_note(parser, NOTE_DAMAGE, "the JSON is malformed, and the rest of it is left out");
    forget_thread(firefox);
    firefox->in_threads = false;
    return NULL;
}

static void start(struct parser *parser, struct str text)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_open,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    struct firefox *firefox = parser->state;
    (void)text;
    firefox->stream =
        (struct json_stream){.parser = parser, .callbacks = &callbacks, .restart = restart};
    firefox->array = NO_ARRAY;
}

static void feed(struct parser *parser, struct str bytes)
{
    json_stream_feed(&((struct firefox *)parser->state)->stream, bytes);
}

static void finish(struct parser *parser)
{
    if (!json_stream_finish(&((struct firefox *)parser->state)->stream))
        parser_note(parser, NOTE_DAMAGE,
                    "the input ends inside the JSON; an unfinished thread is left out");
}

static void release(struct parser *parser)
{
    struct firefox *firefox = parser->state;
    forget_thread(firefox);
    for (size_t i = 0; i < TABLES; i++)
        free(firefox->tables[i].items);
    free(firefox->open.items);
    free(firefox->wanted.items);
    lean_owners_free(&firefox->owners);
    buffer_free(&firefox->table);
    json_stream_free(&firefox->stream);
}

const struct format firefox_format = {
    .name = "firefox",
    .state_size = sizeof(struct firefox),
    .claims_fragment = claims_fragment,
    .start = start,
    .feed = feed,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
