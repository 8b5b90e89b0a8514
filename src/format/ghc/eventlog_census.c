/* Heap samples from an eventlog's events, with their cost-centre stacks and addresses named. */
#include <inttypes.h>
#include <stdlib.h>

#include "format/ghc/eventlog.h"
#include "format/place_text.h"

/* A band that is always a smaller part of the heap is in no finding, so its place is not kept. */
enum { PLACED_FROM_ONE_IN = 1000 };

/* Maps byte strings to numbers. */
struct index {
    struct names keys;
    uint32_t *values;
    size_t capacity;
};

struct census_reader {
    const struct column_spec *column;
    bool has_end_events;
    bool is_open;
    bool has_samples;
    double time;
    int64_t last_total;

    struct names labels;
    struct index cost_centres; /* the id's four bytes -> label */
    struct index definitions;  /* the same -> label, module and span, with a NUL after each */
    struct index addresses;    /* "0x4162a0" -> label */
    struct index stacks;       /* the ids' bytes -> band */
    struct index strings;      /* the name as sent -> band */
    struct buffer text;
    bool *is_placed; /* by band */
    size_t placed_capacity;
    bool *is_ignored; /* by name */
    size_t ignored_capacity;
    size_t ignored_count;
};

static uint32_t index_get(const struct index *index, struct str key)
{
    const name_id slot = names_find(&index->keys, key);
    return slot == NO_NAME ? NO_NAME : index->values[slot];
}

static void index_set(struct index *index, struct str key, uint32_t value)
{
    const name_id slot = names_intern(&index->keys, key);
    RESERVE(index->values, index->capacity, (size_t)slot + 1);
    index->values[slot] = value;
}

static void index_free(struct index *index)
{
    names_free(&index->keys);
    free(index->values);
}

struct census_reader *census_reader_new(const struct column_spec *column, bool has_end_events)
{
    struct census_reader *census = xcalloc(1, sizeof *census);
    census->column = column;
    census->has_end_events = has_end_events;
    return census;
}

void census_reader_free(struct census_reader *census)
{
    if (!census)
        return;
    names_free(&census->labels);
    index_free(&census->cost_centres);
    index_free(&census->definitions);
    free(census->is_placed);
    free(census->is_ignored);
    index_free(&census->addresses);
    index_free(&census->stacks);
    index_free(&census->strings);
    buffer_free(&census->text);
    free(census);
}

bool census_reader_has_samples(const struct census_reader *census)
{
    return census->has_samples;
}

static void send_sample(struct census_reader *census, struct parser *parser)
{
    if (census->is_open && parser->sample.count > 0) {
        census->last_total = parser->sample.total;
        parser_send_sample(parser, EVENTLOG_HEAP, census->time);
        census->has_samples = true;
    }
    census->is_open = false;
}

bool census_reader_end(struct census_reader *census, struct parser *parser, bool at_end_mark)
{
    if (at_end_mark && !census->has_end_events)
        send_sample(census, parser);
    const bool lost = census->is_open && parser->sample.count > 0;
    census->is_open = false;
    sample_builder_clear(&parser->sample);
    return lost;
}

static void begin_sample(struct census_reader *census, struct parser *parser, uint64_t time)
{
    /* The next census shows that the one before is over, with or without its end event. */
    send_sample(census, parser);
    census->is_open = true;
    census->time = event_seconds(time);
}

static void remember_label(struct census_reader *census, struct parser *parser, struct index *index,
                           struct str key)
{
    if (census->labels.bytes + index->keys.bytes > MAX_NAME_BYTES)
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d MiB of names",
                    MAX_NAME_BYTES / MIB);
    else
        index_set(index, key, names_intern(&census->labels, buffer_str(&census->text)));
}

/* As in a .hp file, a module's CAF is the only label that gets its module. */
static void take_cost_centre(struct census_reader *census, struct parser *parser,
                             struct str payload)
{
    const struct str id = str_head(payload, 4);
    payload = str_from(payload, 4);
    buffer_set(&census->text, payload);
    remember_label(census, parser, &census->definitions, id);

    const struct str label = str_cut(&payload, '\0');
    buffer_truncate(&census->text, 0);
    if (str_is(label, "CAF")) {
        buffer_add(&census->text, str_cut(&payload, '\0'));
        buffer_add_char(&census->text, '.');
    }
    buffer_add(&census->text, label);
    remember_label(census, parser, &census->cost_centres, id);
}

bool census_reader_cost_centre(const struct census_reader *census, struct str id,
                               struct cost_centre *centre)
{
    const name_id definition = index_get(&census->definitions, id);
    struct str rest = definition == NO_NAME ? STR("") : names_text(&census->labels, definition);
    centre->label = str_cut(&rest, '\0');
    centre->module = str_cut(&rest, '\0');
    centre->span = str_cut(&rest, '\0');
    return definition != NO_NAME;
}

void census_reader_ignore_names(struct census_reader *census, size_t first, size_t end)
{
    RESERVE(census->is_ignored, census->ignored_capacity, end);
    for (size_t name = first; name < end; name++)
        census->is_ignored[name] = true;
    census->ignored_count += end - first;
}

/* Different stacks or tables can read alike, and then the later ones get a number. */
static struct str unique_text(struct census_reader *census, const struct parser *parser)
{
    const name_id namesake = names_find(parser->names, buffer_str(&census->text));
    if (namesake < census->ignored_capacity && census->is_ignored[namesake]) {
        census->is_ignored[namesake] = false;
        census->ignored_count--;
    } else if (namesake != NO_NAME) {
        struct buffer numbered = {0};
        buffer_printf(&numbered, "(%zu)", parser->names->count - census->ignored_count);
        buffer_add(&numbered, buffer_str(&census->text));
        buffer_free(&census->text);
        census->text = numbered;
    }
    return buffer_str(&census->text);
}

static void take_info_table(struct census_reader *census, struct parser *parser, struct str payload)
{
    const struct label address = label_printf("0x%" PRIx64, take_number(&payload, 8));
    const struct str table = str_cut(&payload, '\0');
    str_cut(&payload, '\0'); /* the closure type's number */
    const struct str type = str_cut(&payload, '\0');
    const struct str label = str_cut(&payload, '\0');
    const struct str module = str_cut(&payload, '\0');
    const struct str location = str_cut(&payload, '\0');

    buffer_truncate(&census->text, 0);
    buffer_printf(&census->text, "%.*s", STR_ARG(table));
    if (type.length > 0)
        buffer_printf(&census->text, " :: %.*s", STR_ARG(type));
    buffer_printf(&census->text, " (%.*s%s%.*s", STR_ARG(module), label.length > 0 ? "." : "",
                  STR_ARG(label));
    if (location.length > 1)
        buffer_printf(&census->text, " %.*s", STR_ARG(location));
    buffer_add_char(&census->text, ')');
    remember_label(census, parser, &census->addresses, str_of(address.text));

    const name_id seen_before = index_get(&census->strings, str_of(address.text));
    if (seen_before != NO_NAME && str_is(names_text(parser->names, seen_before), address.text))
        names_rename(parser->names, seen_before, unique_text(census, parser));
}

static name_id add_band(struct census_reader *census, struct parser *parser, struct index *index,
                        struct str key)
{
    const name_id band = parser_band(parser, unique_text(census, parser));
    if (band != NO_NAME)
        index_set(index, key, band);
    return band;
}

static name_id stack_band(struct census_reader *census, struct parser *parser, struct str ids)
{
    const name_id known = index_get(&census->stacks, ids);
    if (known != NO_NAME)
        return known;
    if (census->stacks.keys.count == 0) {
        struct column_spec stacked = *census->column;
        stacked.key = KEYED_BY_NAMED_STACK;
        TELL(parser, define_column, EVENTLOG_HEAP, &stacked);
    }

    buffer_set(&census->text, ids.length == 0 ? STR("MAIN") : STR(""));
    for (struct str rest = ids; rest.length > 0;) {
        const name_id label = index_get(&census->cost_centres, str_head(rest, 4));
        const uint64_t id = take_number(&rest, 4);
        buffer_separate(&census->text, "/");
        if (label == NO_NAME)
            buffer_printf(&census->text, "cc%" PRIu64, id);
        else
            buffer_add(&census->text, names_text(&census->labels, label));
    }
    return add_band(census, parser, &census->stacks, ids);
}

static name_id named_band(struct census_reader *census, struct parser *parser, struct str sent)
{
    const name_id known = index_get(&census->strings, sent);
    if (known != NO_NAME)
        return known;
    const name_id label = index_get(&census->addresses, sent);
    if (label == NO_NAME && str_starts(sent, "0x"))
        parser_note(parser, NOTE_HINT,
                    "An address stays unnamed where its module was built "
                    "without -finfo-table-map.");
    buffer_set(&census->text, label == NO_NAME ? sent : names_text(&census->labels, label));
    return add_band(census, parser, &census->strings, sent);
}

/* The innermost cost centre of the program's own, or else the innermost that has a line. */
static void place_stack(struct census_reader *census, struct parser *parser, name_id band,
                        struct str ids)
{
    RESERVE(census->is_placed, census->placed_capacity, (size_t)band + 1);
    if (census->is_placed[band])
        return;
    census->is_placed[band] = true;
    struct band_facts facts = {0};
    for (; ids.length > 0 && !facts.place.is_own; ids = str_from(ids, 4)) {
        struct cost_centre centre;
        census_reader_cost_centre(census, str_head(ids, 4), &centre);
        const struct source_place place =
            place_of_ghc_span(centre.module, centre.label, centre.span);
        if (place.is_own || (place.line > 0 && facts.place.line == 0))
            facts.place = place;
    }
    if (facts.place.line > 0)
        TELL(parser, describe_band, band, &facts);
}

static void take_band(struct census_reader *census, struct parser *parser,
                      const struct event *event)
{
    struct str payload = str_from(event->payload, 1);
    const uint64_t bytes = take_number(&payload, 8);
    name_id band;
    if (event->id == EVENT_STACK_BAND) {
        const size_t depth = (size_t)take_number(&payload, 1);
        const struct str ids = str_head(payload, 4 * depth);
        band = stack_band(census, parser, ids);
        if (band != NO_NAME && census->has_samples &&
            bytes >= (uint64_t)census->last_total / PLACED_FROM_ONE_IN)
            place_stack(census, parser, band, ids);
    } else {
        band = named_band(census, parser, str_cut(&payload, '\0'));
    }
    if (bytes > INT64_MAX)
        parser->sample.overflowed = true;
    if (band != NO_NAME)
        sample_builder_add(&parser->sample, band, (int64_t)(bytes & INT64_MAX));
}

void census_reader_take(struct census_reader *census, struct parser *parser,
                        const struct event *event)
{
    struct str payload = event->payload;
    switch (event->id) {
    case EVENT_STACK_BAND:
    case EVENT_NAMED_BAND:
        if (census->is_open)
            take_band(census, parser, event);
        break;
    case EVENT_SAMPLE_BEGIN:
        begin_sample(census, parser, event->time);
        break;
    case EVENT_BIOGRAPHY_BEGIN:
        /* These are all written at exit, so the census's own time follows the era. */
        take_number(&payload, 8);
        begin_sample(census, parser, take_number(&payload, 8));
        break;
    case EVENT_SAMPLE_END:
        send_sample(census, parser);
        break;
    case EVENT_COST_CENTRE:
        take_cost_centre(census, parser, payload);
        break;
    case EVENT_INFO_TABLE:
        take_info_table(census, parser, payload);
        break;
    default:
        break;
    }
}
