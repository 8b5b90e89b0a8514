/* GHC's time and allocation profile as JSON, from +RTS -pj. */
#include <stdlib.h>

#include "format/ghc/prof_json_mend.h"
#include "format/ghc/prof_run.h"
#include "format/json_stream.h"

enum { LONGEST_PIECE = MIB, LONGEST_TITLE = 64 * KIB };

enum key {
    KEY_OTHER,
    KEY_ID,
    KEY_ENTRIES,
    KEY_ALLOC,
    KEY_TICKS,
    KEY_CHILDREN,
    KEY_LABEL,
    KEY_MODULE,
    KEY_SPAN,
    KEY_PROGRAM,
    KEY_ARGUMENTS,
    KEY_TOTAL_TICKS,
    KEY_TICK_INTERVAL,
    KEY_TOTAL_ALLOC,
    KEY_CENTRES,
    KEY_PROFILE,
    KEY_COUNT,
};

static const char *const key_names[KEY_COUNT] = {
    "",          "id",          "entries",       "alloc",       "ticks",
    "children",  "label",       "module",        "src_loc",     "program",
    "arguments", "total_ticks", "tick_interval", "total_alloc", "cost_centres",
    "profile",
};

struct definition {
    name_id texts[3]; /* by key from KEY_LABEL */
    bool has_frame;
    struct centre_frame frame;
};

struct document {
    enum key section; /* the present key of the outermost object */
    enum key key;
    struct prof_totals totals;
    struct buffer title;

    struct names texts;
    struct names ids; /* their digits; they number the definitions */
    struct definition *definitions;
    size_t capacity;
    struct definition open_definition;
    name_id open_id;
    struct centre_places places;

    size_t frames;     /* that are open */
    bool awaits_id;    /* of the node that has just opened */
    size_t ignored_at; /* the depth of an unknown value that is being passed over, or zero */
};

struct prof_json {
    struct json_stream stream;
    struct buffer piece; /* before the tree: a line, or one cost centre */
    struct buffer mended;
    bool is_past_header;
    bool is_lost; /* after damage nothing tells whose callee a node is */
    struct document document;
};

static struct prof_json *state_of(void *parser)
{
    return ((struct parser *)parser)->state;
}

/* Messages name the place of the present token. */
static struct parser *at_token(struct parser *parser)
{
    const struct json_stream *stream = &state_of(parser)->stream;
    parser->offset = stream->offset + yajl_get_bytes_consumed(stream->handle);
    return parser;
}

static int give_up(struct parser *parser, const char *cause)
{
    if (!state_of(parser)->is_lost)
        parser_note(parser, NOTE_DAMAGE, "%s; the rest is left out", cause);
    state_of(parser)->is_lost = true;
    return 0;
}

static void document_free(struct document *document)
{
    buffer_free(&document->title);
    names_free(&document->texts);
    names_free(&document->ids);
    free(document->definitions);
    centre_places_free(&document->places);
    *document = (struct document){0};
}

static void add_to_title(struct parser *parser, struct str word)
{
    struct buffer *title = &state_of(parser)->document.title;
    if (title->length >= LONGEST_TITLE)
        return;
    buffer_separate(title, " ");
    buffer_add(title, str_head(word, LONGEST_TITLE));
    TELL(parser, set_title, buffer_str(title));
}

static int take_key(void *parser, const unsigned char *text, size_t length)
{
    struct prof_json *json = state_of(parser);
    struct document *document = &json->document;
    enum key key = KEY_ID;
    while (key < KEY_COUNT && !str_is(json_text(text, length), key_names[key]))
        key++;
    document->key = key < KEY_COUNT && !document->ignored_at ? key : KEY_OTHER;
    if (json->stream.depth == 1)
        document->section = document->key;
    if (json->stream.depth == 1 && key == KEY_PROFILE && document->totals.tick_microseconds == 0)
        return give_up(at_token(parser), "no \"tick_interval\" comes before the \"profile\"");
    if (document->awaits_id && key != KEY_ID)
        return give_up(at_token(parser), "a node does not start with its \"id\"");
    return 1;
}

static int take_string(void *parser, const unsigned char *text, size_t length)
{
    struct document *document = &state_of(parser)->document;
    const enum key key = document->key;
    if (document->section == KEY_PROGRAM || document->section == KEY_ARGUMENTS) {
        add_to_title(parser, json_text(text, length));
    } else if (document->section == KEY_CENTRES && key >= KEY_LABEL && key <= KEY_SPAN) {
        if (document->texts.bytes > MAX_NAME_BYTES)
            return give_up(at_token(parser), "the cost centres' names are above the limit");
        document->open_definition.texts[key - KEY_LABEL] =
            names_intern(&document->texts, json_text(text, length));
    } else if (document->section == KEY_PROFILE && key >= KEY_ID && key <= KEY_CHILDREN) {
        return give_up(at_token(parser), "a node has a text in place of a number");
    }
    return 1;
}

static int enter_node(struct parser *parser, struct str id)
{
    struct document *document = &state_of(parser)->document;
    const name_id known = names_find(&document->ids, id);
    if (known == NO_NAME || known >= document->capacity)
        return give_up(parser, "a node's \"id\" is not among the \"cost_centres\" before it");
    struct definition *definition = &document->definitions[known];
    if (!definition->has_frame) {
        const struct cost_centre centre = {names_text(&document->texts, definition->texts[0]),
                                           names_text(&document->texts, definition->texts[1]),
                                           names_text(&document->texts, definition->texts[2])};
        definition->frame = cost_centre_frame(&document->places, parser, &centre);
        definition->has_frame = true;
    }
    TELL(parser, enter, 0, definition->frame.name, definition->frame.module, 0);
    document->frames++;
    document->awaits_id = false;
    return 1;
}

static int take_number(void *context, const char *text, size_t length)
{
    struct parser *parser = at_token(context);
    struct document *document = &state_of(parser)->document;
    struct prof_totals *totals = &document->totals;
    const struct str digits = {text, length};
    const enum key key = document->key;
    const bool is_total =
        key == document->section && key >= KEY_TOTAL_TICKS && key <= KEY_TOTAL_ALLOC;
    const bool is_cost = document->frames > 0 && key >= KEY_ENTRIES && key <= KEY_TICKS;
    int64_t count = 0;
    if ((is_total || is_cost) && !parser_count(parser, digits, &count))
        return give_up(parser, "a figure is not a count");
    if (is_total)
        *(key == KEY_TOTAL_TICKS     ? &totals->ticks
          : key == KEY_TICK_INTERVAL ? &totals->tick_microseconds
                                     : &totals->bytes) = count;
    else if (is_cost)
        prof_add_exact(parser, totals,
                       key == KEY_TICKS   ? PROF_TIME
                       : key == KEY_ALLOC ? PROF_ALLOC
                                          : PROF_ENTRIES,
                       count);
    else if (document->awaits_id)
        return enter_node(parser, digits);
    else if (document->section == KEY_CENTRES && key == KEY_ID && !names_full(&document->ids))
        document->open_id = names_intern(&document->ids, digits);
    return !parser->failed;
}

static int open_map(void *parser)
{
    struct prof_json *json = state_of(parser);
    struct document *document = &json->document;
    const size_t depth = json->stream.depth;
    if (json->is_lost)
        return 0;
    if (depth == 0) {
        document_free(document);
        names_intern(&document->texts, STR(""));
        prof_begin_run(parser);
    } else if (document->ignored_at) {
        return json_stream_open(&json->stream);
    } else if (document->section == KEY_CENTRES && depth == 2) {
        document->open_definition = (struct definition){0};
        document->open_id = NO_NAME;
    } else if (document->section == KEY_PROFILE && depth == 2 * document->frames + 1 &&
               !document->awaits_id) {
        document->awaits_id = true;
    } else {
        document->ignored_at = depth;
    }
    return json_stream_open(&json->stream);
}

static int open_array(void *parser)
{
    struct prof_json *json = state_of(parser);
    struct document *document = &json->document;
    const size_t depth = json->stream.depth;
    if (json->is_lost)
        return 0;
    if (depth == 0)
        return give_up(at_token(parser), "an array stands in place of the profile");
    if (!document->ignored_at && depth > 1 &&
        (document->key != KEY_CHILDREN || depth != 2 * document->frames))
        document->ignored_at = depth;
    return json_stream_open(&json->stream);
}

static int close_array(void *parser)
{
    struct prof_json *json = state_of(parser);
    if (json->document.ignored_at + 1 == json->stream.depth)
        json->document.ignored_at = 0;
    json->document.key = KEY_OTHER;
    return json_stream_close(&json->stream);
}

static int close_map(void *context)
{
    struct parser *parser = context;
    struct prof_json *json = state_of(parser);
    struct document *document = &json->document;
    if (document->ignored_at)
        return close_array(parser);
    if (document->awaits_id)
        return give_up(at_token(parser), "a node has no \"id\"");
    if (json->stream.depth == 1) {
        prof_check_sums(at_token(parser), &document->totals);
        parser_end_run(parser);
        json->is_past_header = false;
    } else if (document->section == KEY_PROFILE && document->frames > 0) {
        TELL(parser, leave, 0, 0);
        document->frames--;
    } else if (document->section == KEY_CENTRES && document->open_id != NO_NAME) {
        RESERVE(document->definitions, document->capacity, (size_t)document->open_id + 1);
        document->definitions[document->open_id] = document->open_definition;
    }
    document->key = KEY_OTHER;
    return json_stream_close(&json->stream);
}

static const char *restart(struct parser *parser)
{
    give_up(parser, "the JSON is malformed");
    return NULL;
}

static void start(struct parser *parser, struct str text)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = take_number,
        .yajl_string = take_string,
        .yajl_start_map = open_map,
        .yajl_map_key = take_key,
        .yajl_end_map = close_map,
        .yajl_start_array = open_array,
        .yajl_end_array = close_array,
    };
    (void)text;
    state_of(parser)->stream =
        (struct json_stream){.parser = parser, .callbacks = &callbacks, .restart = restart};
}

/* The runtime may escape nothing in a program's arguments, so their line need not be JSON. */
static bool take_arguments(struct parser *parser, struct str line)
{
    str_take_end(&line, "\n");
    str_take_end(&line, "\r");
    line = str_trim(line);
    if (!str_take(&line, "\"arguments\": [\"") || !str_take_end(&line, "\"],"))
        return false;
    /* The first is the program again. */
    for (const char *gap = str_find(line, STR("\", \"")); gap;) {
        line = str_between(gap + strlen("\", \""), str_end(line));
        gap = str_find(line, STR("\", \""));
        add_to_title(parser, gap ? str_between(line.at, gap) : line);
    }
    return true;
}

static void end_piece(struct parser *parser)
{
    struct prof_json *json = parser->state;
    const struct str piece = buffer_str(&json->piece);
    const uint64_t end = json->stream.offset + piece.length;
    json->is_past_header = str_has(piece, "\"profile\":") || piece.length == LONGEST_PIECE;
    buffer_truncate(&json->mended, 0);
    if (json->stream.depth != 1 || !take_arguments(parser, piece))
        prof_json_mend(piece, &json->mended);
    json_stream_feed(&json->stream, buffer_str(&json->mended));
    json->stream.offset = end;
    buffer_truncate(&json->piece, 0);
}

/* Returns what it has taken, which ends at a newline or a brace at the latest. */
static struct str add_to_piece(struct parser *parser, struct str bytes)
{
    struct buffer *piece = &state_of(parser)->piece;
    size_t length = 1;
    while (length < bytes.length && bytes.at[length - 1] != '\n' && bytes.at[length - 1] != '}')
        length++;
    bytes = str_head(bytes, MIN(length, LONGEST_PIECE - piece->length));
    buffer_add(piece, bytes);
    const struct str held = buffer_str(piece);
    if (str_ends(held, "\n") || str_ends(held, "false}") || str_ends(held, "true}") ||
        str_ends(held, "[]}") || held.length == LONGEST_PIECE)
        end_piece(parser);
    return bytes;
}

/* A line and then its end, since after damage the stream would go on with the next line. */
static struct str pass_on(struct prof_json *json, struct str bytes)
{
    const char *newline = memchr(bytes.at, '\n', bytes.length);
    if (newline)
        bytes = str_between(bytes.at, newline + (newline == bytes.at));
    json_stream_feed(&json->stream, bytes);
    return bytes;
}

static void feed(struct parser *parser, struct str bytes)
{
    struct prof_json *json = parser->state;
    while (bytes.length > 0 && !json->is_lost && !parser->failed) {
        const struct str taken =
            json->is_past_header ? pass_on(json, bytes) : add_to_piece(parser, bytes);
        bytes = str_from(bytes, taken.length);
    }
}

static void resync(struct parser *parser)
{
    state_of(parser)->is_lost = true;
}

static void finish(struct parser *parser)
{
    struct prof_json *json = parser->state;
    if (!json->is_lost && json->piece.length > 0)
        end_piece(parser);
    if (!json->is_lost && !json_stream_finish(&json->stream))
        parser_note(parser, NOTE_DAMAGE, "the input ends inside the JSON");
    for (; json->document.frames > 0; json->document.frames--)
        TELL(parser, leave, 0, 0);
}

static void release(struct parser *parser)
{
    struct prof_json *json = parser->state;
    json_stream_free(&json->stream);
    buffer_free(&json->piece);
    buffer_free(&json->mended);
    document_free(&json->document);
}

static bool claims_fragment(struct str fragment)
{
    return str_has(fragment, "\"rts_arguments\":");
}

const struct format prof_json_format = {
    .name = "prof",
    .state_size = sizeof(struct prof_json),
    .claims_fragment = claims_fragment,
    .start = start,
    .feed = feed,
    .resync = resync,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
