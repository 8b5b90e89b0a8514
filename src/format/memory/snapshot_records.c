/* heaptop-formats(7) has the grammar. A snapshot lists only the holdings and kinds that changed. */
#include "format/memory/snapshot_records.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "format/memory/process.h"

/* More than this could overflow when it is added up. */
#define LARGEST_AMOUNT (INT64_C(1) << 50)

enum { MOST_LISTED = 1 << 12 };

static const struct column_spec columns[SNAPSHOT_COLUMNS] = {
    [LIVE] = {"live", UNIT_BYTES, .key = KEYED_BY_NAME, .is_measured = true, .is_preferred = true,
              .is_of_snapshots = true, .counts_in = "live-objects", .kinds_in = "live-kinds"},
    [THREADS] = {"threads", UNIT_COUNT, .key = KEYED_BY_NAME, .is_measured = true,
                 .judged_by = "live"},
    [ACCOUNT] = {"account", UNIT_BYTES, .key = KEYED_BY_NAME, .is_measured = true,
                 .judged_by = "live"},
    [LIVE_OBJECTS] = {"live-objects", UNIT_COUNT, .key = KEYED_BY_NAME, .hidden = true,
                      .is_measured = true, .kinds_in = "live-kind-objects"},
    [LIVE_SLACK] = {"live-slack", UNIT_BYTES, .key = KEYED_BY_NAME, .hidden = true,
                    .is_measured = true},
    [LIVE_KINDS] = {"live-kinds", UNIT_BYTES, .key = KEYED_BY_NAME, .hidden = true,
                    .is_measured = true, .has_ghc_names = true, .counts_in = "live-kind-objects"},
    [LIVE_KIND_OBJECTS] = {"live-kind-objects", UNIT_COUNT, .key = KEYED_BY_NAME, .hidden = true,
                           .is_measured = true, .has_ghc_names = true},
    [LIVE_BOUND] = {"live-bound", UNIT_BYTES, .hidden = true, .is_measured = true},
};

void snapshot_records_define_columns(struct snapshot_records *records, struct parser *parser)
{
    for (size_t i = 0; i < SNAPSHOT_COLUMNS; i++)
        TELL(parser, define_column, records->first_column + i, &columns[i]);
    RESERVE(records->texts, records->text_capacity, 1);
    RESERVE(records->steps, records->step_capacity, 1);
    records->text_count = MAX(records->text_count, 1);
    records->step_count = MAX(records->step_count, 1);
}

/* The fields of one line. Any that is missing or out of range makes it invalid, and reads as 0. */
struct fields {
    struct snapshot_records *records;
    struct str rest;
    bool is_valid;
};

static int64_t number_below(struct fields *fields, int64_t end)
{
    int64_t number;
    if (parse_count(str_cut(&fields->rest, '\t'), &number) == NUMBER_OK && number < end)
        return number;
    fields->is_valid = false;
    return 0;
}

static int64_t amount(struct fields *fields)
{
    return number_below(fields, LARGEST_AMOUNT);
}

static uint32_t small_number(struct fields *fields)
{
    return (uint32_t)number_below(fields, UINT32_MAX);
}

static struct known_text *known_text(struct fields *fields)
{
    return &fields->records->texts[number_below(fields, (int64_t)fields->records->text_count)];
}

static struct known_step *known_step(struct fields *fields)
{
    return &fields->records->steps[number_below(fields, (int64_t)fields->records->step_count)];
}

static void read_text(struct fields *fields, struct parser *parser)
{
    struct snapshot_records *records = fields->records;
    fields->is_valid = (size_t)number_below(fields, MAX_RECORDED_STEPS) == records->text_count &&
                       !names_full(&parser->paths->texts);
    if (!fields->is_valid)
        return;
    RESERVE(records->texts, records->text_capacity, records->text_count + 1);
    struct buffer text = {0};
    utf8_add_safe(&text, fields->rest);
    records->texts[records->text_count++].name = owner_paths_name(parser->paths, buffer_str(&text));
    buffer_free(&text);
    fields->rest.length = 0;
}

static struct line_place read_place(struct fields *fields)
{
    const name_id file = known_text(fields)->name;
    return (struct line_place){file, small_number(fields)};
}

static void read_step(struct fields *fields, struct parser *parser)
{
    struct snapshot_records *records = fields->records;
    const bool is_next = (size_t)number_below(fields, MAX_RECORDED_STEPS) == records->step_count;
    const struct known_step parent = *known_step(fields);
    struct path_step step = {parent.number};
    step.kind = (uint32_t)number_below(fields, STEP_KINDS);
    step.flags = (uint32_t)number_below(fields, STEP_FLAGS_END);
    step.name = known_text(fields)->name;
    step.place = read_place(fields);
    step.field = small_number(fields) - 1;
    step.field_name = known_text(fields)->name;
    step.field_place = read_place(fields);
    fields->is_valid = fields->is_valid && is_next && parent.depth < MAX_PATH_STEPS;
    if (!fields->is_valid)
        return;
    RESERVE(records->steps, records->step_capacity, records->step_count + 1);
    records->steps[records->step_count++] =
        (struct known_step){owner_paths_add(parser->paths, step), parent.depth + 1};
}

static void read_heading(struct fields *fields, struct parser *parser)
{
    struct snapshot *snapshot = &fields->records->snapshot;
    (void)parser;
    snapshot_free(snapshot);
    fields->is_valid = parse_real(str_cut(&fields->rest, '\t'), &snapshot->time) &&
                       parse_real(str_cut(&fields->rest, '\t'), &snapshot->paused) &&
                       snapshot->paused >= 0;
    snapshot->unread = amount(fields);
    for (size_t i = ACCOUNT_GARBAGE; i < ACCOUNT_PARTS; i++)
        snapshot->account[i] = amount(fields);
    fields->records->is_open = fields->is_valid;
}

static void read_bound(struct fields *fields, struct parser *parser)
{
    double time;
    fields->is_valid = parse_real(str_cut(&fields->rest, '\t'), &time);
    const int64_t bytes = amount(fields);
    if (fields->is_valid)
        parser_send_value(parser, fields->records->first_column + LIVE_BOUND, time,
                          (struct decimal){bytes, 0});
}

static void read_holding(struct fields *fields, struct parser *parser)
{
    struct known_step *step = known_step(fields);
    (void)parser;
    fields->is_valid = fields->is_valid && step != fields->records->steps;
    step->holding = (struct holding){step->number, known_text(fields)->name};
    step->holding.own.bytes = amount(fields);
    step->holding.own.objects = amount(fields);
    step->holding.own.shared = amount(fields);
    step->holding.own.slack = amount(fields);
    step->holding.own.viewed = amount(fields);
}

static void read_kind(struct fields *fields, struct parser *parser)
{
    struct known_text *text = known_text(fields);
    (void)parser;
    text->kind.name = text->name;
    text->kind.bytes = amount(fields);
    text->kind.objects = amount(fields);
}

static void read_threads(struct fields *fields, struct parser *parser)
{
    struct thread_group group = {known_step(fields)->number};
    (void)parser;
    group.function = known_step(fields)->number;
    group.stack = known_step(fields)->number;
    group.state = (uint32_t)number_below(fields, THREAD_STATES);
    group.label = known_text(fields)->name;
    group.count = amount(fields);
    group.retained = amount(fields);
    fields->is_valid = fields->is_valid && fields->records->snapshot.thread_count < MOST_LISTED;
    snapshot_add_threads(&fields->records->snapshot, group);
}

static void read_other(struct fields *fields, struct parser *parser)
{
    struct other_path other = {known_step(fields)->number};
    (void)parser;
    other.other = known_step(fields)->number;
    other.bytes = amount(fields);
    fields->is_valid = fields->is_valid && fields->records->snapshot.other_count < MOST_LISTED;
    snapshot_add_other(&fields->records->snapshot, other);
}

bool snapshot_records_read(struct snapshot_records *records, struct parser *parser,
                           struct str keyword, struct str line)
{
    static const struct {
        const char *keyword;
        void (*read)(struct fields *fields, struct parser *parser);
        bool is_inside; /* a snapshot */
    } kinds[] = {
        {"h", read_holding, true},  {"k", read_kind, true}, {"t", read_threads, true},
        {"o", read_other, true},    {"step", read_step},    {"text", read_text},
        {"snapshot", read_heading}, {"bound", read_bound},
    };
    struct fields fields = {records, line, true};
    for (size_t i = 0; i < COUNT_OF(kinds) && records->step_count > 0; i++) {
        if (str_is(keyword, kinds[i].keyword) && kinds[i].is_inside == records->is_open) {
            kinds[i].read(&fields, parser);
            return fields.is_valid && fields.rest.length == 0;
        }
    }
    return false;
}

static void add_to_sample(struct parser *parser, struct str name, int64_t value)
{
    const name_id band = value > 0 ? parser_band(parser, name) : NO_NAME;
    if (band != NO_NAME)
        sample_builder_add(&parser->sample, band, value);
}

static void send_owners(const struct snapshot_records *records, struct parser *parser,
                        size_t column)
{
    const struct snapshot *snapshot = &records->snapshot;
    for (size_t i = 1; i < snapshot->holding_count; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        add_to_sample(parser, owner_paths_text(parser->paths, holding->owner),
                      column == LIVE           ? holding->own.bytes
                      : column == LIVE_OBJECTS ? holding->own.objects
                                               : holding->own.slack);
    }
    parser_send_sample(parser, records->first_column + column, snapshot->time);
}

static void send_kinds(const struct snapshot_records *records, struct parser *parser, size_t column)
{
    for (size_t i = 0; i < records->text_count; i++) {
        const struct kind_total *kind = &records->texts[i].kind;
        add_to_sample(parser, owner_paths_text(parser->paths, kind->name),
                      column == LIVE_KINDS ? kind->bytes : kind->objects);
    }
    parser_send_sample(parser, records->first_column + column, records->snapshot.time);
}

static void send_threads(const struct snapshot_records *records, struct parser *parser)
{
    const struct snapshot *snapshot = &records->snapshot;
    struct buffer name = {0};
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        buffer_truncate(&name, 0);
        thread_group_write_name(&snapshot->threads[i], parser->paths, &name);
        add_to_sample(parser, buffer_str(&name), snapshot->threads[i].count);
    }
    buffer_free(&name);
    parser_send_sample(parser, records->first_column + THREADS, snapshot->time);
}

void snapshot_records_end(struct snapshot_records *records, struct parser *parser)
{
    struct snapshot *snapshot = &records->snapshot;
    records->is_open = false;
    for (size_t i = 1; i < records->step_count; i++) {
        if (records->steps[i].holding.owner != NO_TEXT && records->steps[i].number != TOP_STEP)
            snapshot_add_holding(snapshot, records->steps[i].holding);
    }
    snapshot_link(snapshot, parser->paths);
    snapshot->account[ACCOUNT_LIVE] = snapshot->holdings[0].retained;
    send_owners(records, parser, LIVE);
    send_owners(records, parser, LIVE_OBJECTS);
    send_owners(records, parser, LIVE_SLACK);
    send_kinds(records, parser, LIVE_KINDS);
    send_kinds(records, parser, LIVE_KIND_OBJECTS);
    send_threads(records, parser);
    for (size_t i = 0; i < ACCOUNT_RSS; i++)
        add_to_sample(parser, str_of(account_part_words[i]), snapshot->account[i]);
    parser_send_sample(parser, records->first_column + ACCOUNT, snapshot->time);
    TELL(parser, add_snapshot, snapshot);
}

void snapshot_records_start_afresh(struct snapshot_records *records)
{
    for (size_t i = 0; i < records->step_count; i++)
        records->steps[i].holding = (struct holding){0};
    for (size_t i = 0; i < records->text_count; i++)
        records->texts[i].kind = (struct kind_total){0};
}

void snapshot_records_free(struct snapshot_records *records)
{
    free(records->texts);
    free(records->steps);
    snapshot_free(&records->snapshot);
}
