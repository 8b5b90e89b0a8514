/* Valgrind's Massif, and heaptrack's imitation of it. */
#include <stdlib.h>

#include "format/parser.h"
#include "format/place_text.h"
#include "format/rust_name.h"

enum { HEAP, DETAILED, TOTAL };
enum { SNAPSHOTS_TO_JUDGE = 10 };

struct massif {
    struct run_spec run;
    double ticks_per_unit;
    uint64_t detailed_count;
    bool has_snapshots;

    enum { BETWEEN, IN_FIGURES, IN_TREE } stage;
    double time;
    int64_t heap;
    int64_t overhead;
    int64_t stacks;
    bool is_peak;
    int64_t nodes_promised; /* by the child counts, and not seen yet */

    struct sample_builder tree; /* by stack: a node's bytes less those of its children */
    stack_id *path;             /* the open nodes below the root */
    size_t depth;
    size_t path_capacity;
    bool seeks_place; /* the path is a site's largest, and has none of the program's code yet */
};

static struct column_spec heap_column(const struct massif *massif)
{
    return (struct column_spec){
        .name = "heap",
        .unit = UNIT_BYTES,
        .key = KEYED_BY_STACK,
        .stepped = true,
        /* A site is zero wherever there is no tree, which would hide its floor. */
        .judged_by = massif->detailed_count >= SNAPSHOTS_TO_JUDGE ? "detailed" : "total",
    };
}

static bool claims_line(struct str line)
{
    return str_starts(line, "mem_heap_B=") || str_starts(line, "time_unit: ");
}

static void begin_run(struct parser *parser)
{
    struct massif *massif = parser->state;
    massif->run = (struct run_spec){
        .format = "massif",
        .has_command_title = true,
        .time_unit = UNIT_INSTRUCTIONS,
        .time_label = "instructions",
    };
    massif->ticks_per_unit = 1;
    massif->detailed_count = 0;
    massif->has_snapshots = false;
    const struct column_spec columns[] = {
        [HEAP] = heap_column(massif),
        [DETAILED] = {.name = "detailed",
                      .unit = UNIT_BYTES,
                      .key = KEYED_BY_STACK,
                      .hidden = true},
        [TOTAL] = {.name = "total", .unit = UNIT_BYTES, .hidden = true, .itemised_in = "detailed"},
    };
    parser_begin_run(parser, &massif->run, columns, COUNT_OF(columns));
}

static void add_band(struct parser *parser, struct str text, int64_t bytes)
{
    const name_id band = bytes > 0 ? parser_band(parser, text) : NO_NAME;
    if (band != NO_NAME)
        sample_builder_add(&parser->sample, parser_stack(parser, NO_STACK, text, band), bytes);
}

static void send_snapshot(struct parser *parser)
{
    struct massif *massif = parser->state;
    const struct sample_builder *tree = &massif->tree;
    const bool has_tree =
        massif->stage == IN_TREE && tree->total <= massif->heap && !tree->overflowed;
    for (size_t i = 0; has_tree && i < tree->count; i++) {
        if (tree->values[i] != 0)
            sample_builder_add(&parser->sample, tree->keys[i], tree->values[i]);
    }
    if (!has_tree && massif->heap > 0)
        parser_note(parser, NOTE_HINT,
                    "Only some snapshots record allocation sites; "
                    "--detailed-freq=1 makes Massif record all.");
    add_band(parser, STR(UNATTRIBUTED_BAND), massif->heap - parser->sample.total);
    add_band(parser, STR(OVERHEAD_BAND), massif->overhead);
    add_band(parser, STR("(stacks)"), massif->stacks);

    const struct sample sample = sample_built(&parser->sample, massif->time);
    if (has_tree && !parser->sample.overflowed) {
        TELL(parser, add_sample, DETAILED, &sample);
        if (++massif->detailed_count == SNAPSHOTS_TO_JUDGE) {
            const struct column_spec judged_by_site = heap_column(massif);
            TELL(parser, define_column, HEAP, &judged_by_site);
        }
    }
    parser_send_value(parser, TOTAL, massif->time, (struct decimal){sample.total, 0});
    parser_send_sample(parser, HEAP, massif->time);
    if (massif->is_peak)
        TELL(parser, add_marker, massif->time, STR("peak"), false);
    massif->stage = BETWEEN;
    massif->has_snapshots = true;
}

static void end_snapshot(struct parser *parser, bool input_ends)
{
    struct massif *massif = parser->state;
    const bool tree_is_cut = input_ends && massif->nodes_promised > 0 && massif->heap > 0;
    if (massif->stage == IN_TREE && !tree_is_cut)
        send_snapshot(parser);
    else if (massif->stage != BETWEEN)
        parser_note(parser, NOTE_DAMAGE, "a snapshot is unfinished and is left out");
    massif->stage = BETWEEN;
    sample_builder_clear(&massif->tree);
}

/* One function can appear under several addresses, so the address goes unless it is all we have. */
static struct str site_name(struct str label)
{
    if (str_starts(label, "in ") && str_has(label, "threshold"))
        return STR("(below threshold)");
    struct str rest = label;
    if (str_starts(label, "0x") && str_ends(str_word(&rest), ":") && !str_starts(rest, " ???"))
        return str_trim(rest);
    return label;
}

/* Callers come largest first. A site's place is the first of the program's own on that path. */
static void place_site(struct parser *parser, size_t depth, struct str frame, name_id band)
{
    struct massif *massif = parser->state;
    massif->seeks_place = depth == 1 || (massif->seeks_place && depth > massif->depth);
    if (!massif->seeks_place)
        return;
    const struct band_facts facts = {.place = place_of_native_frame(frame)};
    if (depth == 1 || facts.place.is_own)
        TELL(parser, describe_band, band, &facts);
    massif->seeks_place = !facts.place.is_own;
}

/* A tree's first level is the allocation sites, which are the bands; below each are its callers. */
static void add_node(struct parser *parser, size_t depth, struct str frame, int64_t bytes)
{
    struct massif *massif = parser->state;
    depth = MIN(depth, massif->depth + 1);
    if (depth > MAX_DEPTH) {
        parser_fail_depth(parser);
        return;
    }
    const stack_id parent = depth > 1 ? massif->path[depth - 2] : NO_STACK;
    const name_id band =
        parent == NO_STACK ? parser_band(parser, frame) : stacks_band(parser->stacks, parent);
    if (band == NO_NAME)
        return;

    place_site(parser, depth, frame, band);
    RESERVE(massif->path, massif->path_capacity, depth);
    massif->path[depth - 1] = parser_stack(parser, parent, frame, band);
    massif->depth = depth;
    if (parent != NO_STACK)
        sample_builder_add(&massif->tree, parent, -bytes);
    sample_builder_add(&massif->tree, massif->path[depth - 1], bytes);
}

/* Depth comes from the indentation, since heaptrack's child counts are wrong. */
static bool read_node(struct parser *parser, struct str line)
{
    struct massif *massif = parser->state;
    const size_t depth = str_indent(line);
    struct str count = str_word(&line);
    int64_t children;
    int64_t bytes;
    if (massif->stage != IN_TREE || !str_take(&count, "n") || !str_take_end(&count, ":") ||
        parse_count(count, &children) != NUMBER_OK ||
        !parser_count(parser, str_word(&line), &bytes))
        return false;
    massif->nodes_promised = add_saturating(massif->nodes_promised, children - 1);
    struct str frame = site_name(str_trim(line));
    if (rust_name(frame, &parser->demangled))
        frame = buffer_str(&parser->demangled);
    if (depth > 0)
        add_node(parser, depth, frame, bytes);
    return true;
}

static bool read_figure(struct parser *parser, struct str line)
{
    struct massif *massif = parser->state;
    if (str_take(&line, "time=") && parse_real(line, &massif->time)) {
        massif->time /= massif->ticks_per_unit;
        return true;
    }
    if (str_take(&line, "mem_heap_B="))
        return parser_count(parser, line, &massif->heap);
    if (str_take(&line, "mem_heap_extra_B="))
        return parser_count(parser, line, &massif->overhead);
    if (str_take(&line, "mem_stacks_B="))
        return parser_count(parser, line, &massif->stacks);
    if (!str_take(&line, "heap_tree="))
        return false;

    massif->is_peak = str_is(line, "peak");
    massif->nodes_promised = 1;
    massif->depth = 0;
    if (str_is(line, "empty"))
        send_snapshot(parser);
    else
        massif->stage = IN_TREE;
    return true;
}

static void read_time_unit(struct parser *parser, struct str unit)
{
    struct massif *massif = parser->state;
    if (str_is(unit, "B")) {
        massif->run.time_unit = UNIT_BYTES;
        massif->run.time_label = "bytes allocated and freed";
    } else if (str_ends(unit, "s")) {
        massif->run.time_unit = UNIT_SECONDS;
        massif->run.time_label = "elapsed time";
        massif->ticks_per_unit = str_is(unit, "ms") ? 1000 : 1;
    }
    TELL(parser, describe_run, &massif->run);
}

static bool read_heading(struct parser *parser, struct str line)
{
    struct massif *massif = parser->state;
    const bool is_snapshot = str_take(&line, "snapshot=");
    if (!is_snapshot && !str_starts(line, "desc:") && !str_starts(line, "cmd:") &&
        !str_starts(line, "time_unit:"))
        return false;
    end_snapshot(parser, false);

    /* heaptrack puts its header last; any other header after snapshots starts another run. */
    const bool starts_run = str_starts(line, "desc:") && !str_has(line, "heaptrack");
    if (!parser->names || (starts_run && massif->has_snapshots))
        begin_run(parser);
    if (is_snapshot) {
        massif->stage = IN_FIGURES;
        massif->heap = massif->overhead = massif->stacks = 0;
    } else if (str_take(&line, "cmd:")) {
        TELL(parser, set_title, str_trim(line));
    } else if (str_take(&line, "time_unit:")) {
        read_time_unit(parser, str_trim(line));
    }
    return true;
}

static void read_line(struct parser *parser, struct str line)
{
    const struct massif *massif = parser->state;
    const struct str trimmed = str_trim(line);
    if (!str_starts(line, "#") && !read_node(parser, line) && !read_heading(parser, trimmed) &&
        !(massif->stage == IN_FIGURES && read_figure(parser, trimmed)))
        parser_skip(parser, line);
}

static void resync(struct parser *parser)
{
    end_snapshot(parser, true);
}

/* The file has no end mark, but it is written only when the program exits. */
static void finish(struct parser *parser)
{
    end_snapshot(parser, true);
    if (parser->names)
        parser_end_run(parser);
}

static void release(struct parser *parser)
{
    struct massif *massif = parser->state;
    sample_builder_free(&massif->tree);
    free(massif->path);
}

const struct format massif_format = {
    .name = "massif",
    .state_size = sizeof(struct massif),
    .claims_line = claims_line,
    .line = read_line,
    .resync = resync,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};
